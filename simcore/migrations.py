"""Brings what an earlier release stored into today's form, as it is read.

No other module knows an earlier format. The types in `results/` only mark some fields as optional.
"""

from pathlib import Path
from typing import Any

from simcore.engine.family import lower, with_every_key
from simcore.formats import Json, checksum, hash_of
from simcore.user_code import hashing, loading

# Format 1 kept all the histograms in one row. Each had its shift, and then its bins.
_HISTOGRAMS = [
    *(f"{name}.{strategy}" for name in ("hand_scores", "final_scores") for strategy in range(6)),
    *("game_length", "winning_margin", "bid_tricks"),
]
_HISTOGRAM_WORDS, _BIN_OF_ZERO = 4097, 2049
_FIRST_POLICY = {"name": "heuristic", "origin": "strategies.heuristic", "values": {}, "command": []}


def upgrade_checkpoint(state: Json, stored_format: int) -> None:
    request = state["request"]
    for rules in request["variants"]:
        rules["values"] = with_every_key(rules["values"])
    if request["kind"] == "duel":  # this was missing at first, and later named the method
        request["settings"]["explain"] = bool(request["settings"].get("explain"))
    for note in state["progress"]["notes"] if "wants" in request["settings"] else ():
        note.setdefault("broken", [])
    # A study whose sums are not grouped by training was played by one network.
    if not any(state["progress"]["tally"].get("groups", ())):
        request["trainings"] = 1
    if stored_format < 3:
        state["knows_users_code"] = False  # those formats hashed it in other ways
    if stored_format == 1:
        _upgrade_format_1(state)


def _upgrade_format_1(state: Json) -> None:
    tally = state["progress"]["tally"]
    tally["bins"] = [
        [
            [_HISTOGRAMS[place // _HISTOGRAM_WORDS], place % _HISTOGRAM_WORDS - _BIN_OF_ZERO, count]
            for place, count in arm
        ]
        for arm in tally["bins"]
    ]
    del state["columns"][len(tally["sums"]) :]  # a tuning kept those of its first generation
    if state["witness"]:
        state["witness"]["format"] = 1
    for strategy in state["request"]["strategies"]:
        if strategy["origin"] == "strategies.search":
            strategy["policy"] = _FIRST_POLICY


def checksum_as_witnessed(tally: Json, witness: Json) -> str:
    """Return a tally's checksum, taken in the way that this witness's was."""
    if witness.get("format") != 1:
        return checksum(tally)
    bins = [
        sorted(
            [_HISTOGRAMS.index(name) * _HISTOGRAM_WORDS + _BIN_OF_ZERO + place, count]
            for name, place, count in arm
            if name in _HISTOGRAMS
        )
        for arm in tally["bins"]
    ]
    return checksum(tally | {"bins": bins})


def upgraded_result(part: Any) -> Any:
    """Return a copy of a result in which every rule set has all of today's keys."""
    if isinstance(part, list):
        return [upgraded_result(each) for each in part] if part and type(part[0]) is dict else part
    if not isinstance(part, dict):
        return part
    found = {name: upgraded_result(each) for name, each in part.items()}
    if "rules" in part and "changes" in part:
        found["rules"] = with_every_key(part["rules"])
        if "distributions" in part and "close_margin" not in part:
            found["close_margin"] = lower(found["rules"]).close_margin
    return found


def earlier_hashes(rule_file: str) -> list[str]:
    """Return the hashes by which earlier records, players and checkpoints may name a rule file.

    They covered only source text, and left out a helper that the program had already imported.
    """
    own, *helpers = loading.files_of(rule_file)
    choices: list[list[Path]] = [loading.imported_helpers(rule_file), helpers, []]
    return [hash_of(map(hashing.source_of, [own, *paths]))[:32] for paths in choices]
