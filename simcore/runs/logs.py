"""An arm's log of hands as lines of a record, and as rows of tables."""

import itertools
import json
import os
import pickle
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from simcore.engine.state import edge
from simcore.engine.stepping import logged_hands
from simcore.files import writing
from simcore.records.following import write_record
from simcore.runs.batch_runner import Decisions
from simcore.runs.experiment import Arm, Experiment
from simcore.stats.tally import Integers

Rows: TypeAlias = dict[str, Any]  # a table's columns by name

_SPOOL_BYTES = 2**23  # beyond this, a spool moves from memory to a temporary file


@dataclass
class Logs:
    """What is written about some games: each record's block and line, and rows for the tables."""

    lines: list[tuple[int, str]] = field(default_factory=list)
    hands: list[Rows] = field(default_factory=list)
    decisions: list[Rows] = field(default_factory=list)

    @property
    def records(self) -> bytes:
        return "".join(line for _, line in sorted(self.lines, key=lambda each: each[0])).encode()


class Spool:
    """A chunk's logs on their way to the files. One block can have more than memory holds."""

    def __init__(self, packed: bytes = b"") -> None:
        self._file = tempfile.SpooledTemporaryFile(_SPOOL_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(packed)

    def add(self, logs: Logs) -> None:
        with writing(Path(tempfile.gettempdir())):
            pickle.dump(zlib.compress(pickle.dumps(logs), 1), self._file)

    def __iter__(self) -> Iterator[Logs]:
        end = self._file.seek(0, os.SEEK_END)
        self._file.seek(0)
        while self._file.tell() < end:
            yield pickle.loads(zlib.decompress(pickle.load(self._file)))

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        self._file.seek(0)
        return Spool, (self._file.read(),)


def record_lines(arm: Arm, log: Any) -> Iterator[tuple[int, str]]:
    """Yield each game's number and its line. The log holds whole games."""
    for game, hands in itertools.groupby(logged_hands(log), key=lambda logged: logged["game"]):
        names = [arm.entrants[entrant].name for entrant in arm.seatings[game % len(arm.seatings)]]
        record = write_record(arm.rules, names, list(hands))
        yield game, json.dumps(record, separators=(",", ":")) + "\n"


def _game_columns(experiment: Experiment, number: int, games: Integers) -> dict[str, Integers]:
    """Return the three columns that name each game. `number` is the arm's place."""
    arm = experiment.arms[number]
    block, seating = np.divmod(games, len(arm.seatings))
    variant = np.full(len(games), number if arm.variant is None else arm.variant)
    return {"variant": variant, "block": block + experiment.first_block_number, "seating": seating}


def hand_rows(experiment: Experiment, number: int, log: Any) -> dict[str, Integers]:
    """Return one row for each hand and side."""
    arm = experiment.arms[number]
    sides, seating = arm.rules.sides, log["game"] % len(arm.seatings)
    lineups = ([arm.entrants[entrant].name for entrant in seats] for seats in arm.seatings)
    by_side = [
        [" + ".join(dict.fromkeys(each[n::sides])) for n in range(sides)] for each in lineups
    ]
    names = np.array(by_side, dtype=object)
    return {
        **_game_columns(experiment, number, log["game"].repeat(sides)),
        "hand": (log["hand_number"] + 1).repeat(sides),
        "side": np.tile(np.arange(sides), len(log)),
        "strategy": names[seating].ravel(),
        "dealer": log["dealer"].repeat(sides),
        **arm.rules.family.records.table_columns(log, arm.rules.book),
        "score": log["scores"][:, :sides].flatten(),
        "total": log["totals"][:, :sides].flatten(),
        "last_hand": (log["winners"] != 0).repeat(sides),
        "won": (log["winners"][:, None] >> np.arange(sides) & 1).astype(bool).ravel(),
    }


def decision_rows(
    experiment: Experiment, number: int, log: Any, parts: list[Decisions]
) -> dict[str, Any]:
    """Return one row for each action, game by game. The log holds the same games, in order."""
    arm, entries = experiment.arms[number], np.concatenate([part.entries for part in parts])
    order = np.argsort(entries["game"], kind="stable")
    entries, seatings = entries[order], np.array(arm.seatings)
    seating = entries["game"] % len(seatings)
    side = entries["seat"] % arm.rules.sides
    hand = np.searchsorted(log["game"], entries["game"]) + entries["hand_number"]
    last = np.searchsorted(log["game"], entries["game"], "right") - 1
    names = np.array([each.name for each in arm.entrants], object)
    return {
        **_game_columns(experiment, number, entries["game"]),
        "hand": entries["hand_number"] + 1,
        "seat": entries["seat"].copy(),
        "strategy": names[seatings[seating, entries["seat"]]],
        "ask": np.array([each.ask for each in arm.rules.family.notation.decisions], object)[
            entries["decision"]
        ],
        "observation": np.concatenate([part.observations for part in parts])[order],
        "mask": np.concatenate([part.masks for part in parts])[order],
        "action": entries["action"].copy(),
        "outcome": _edges(arm, log["scores"])[hand, side],
        "score": log["scores"][hand, side],
        "won": (log["winners"][last] >> side & 1).astype(bool),
    }


def _edges(arm: Arm, scores: Integers) -> Any:
    """Return the edge of each side in each hand."""
    return np.transpose([edge(arm.rules.book, scores.T, side) for side in range(arm.rules.sides)])
