"""An arm's log of hands as lines of a record, and as rows of tables."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from simcore.games.catalog import DECISIONS
from simcore.records.writing import logged_hands, write_record
from simcore.runs.batch_runner import Decisions
from simcore.runs.experiment import Arm
from simcore.stats.tally import Integers
from simcore.tricks.passing import pass_name


def record_lines(arm: Arm, log: Any) -> Iterator[tuple[int, str]]:
    """Each game's number and its line. The log holds whole games."""
    for game, hands in itertools.groupby(logged_hands(log), key=lambda logged: logged["game"]):
        names = [arm.entrants[entrant].name for entrant in arm.seatings[game % len(arm.seatings)]]
        record = write_record(arm.rules, names, list(hands))
        yield game, json.dumps(record, separators=(",", ":")) + "\n"


def hand_rows(number: int, arm: Arm, log: Any) -> dict[str, Integers]:
    """One row for each hand and side."""
    players, sides = arm.rules["players"], arm.rules.sides
    block, seating = np.divmod(log["game"], len(arm.seatings))
    names = np.array(
        [
            [
                " + ".join(dict.fromkeys(arm.entrants[n].name for n in seats[side::sides]))
                for side in range(sides)
            ]
            for seats in arm.seatings
        ],
        dtype=object,
    )
    directions = {way: pass_name(way, players) for way in set(log["pass_way"].tolist())}

    def by_side(by_seat: Integers) -> Integers:
        return np.asarray(by_seat[:, :players].reshape(len(log), -1, sides).sum(axis=1).ravel())

    return {
        "variant": np.full(len(log) * sides, number),
        "block": block.repeat(sides),
        "seating": seating.repeat(sides),
        "hand": (log["hand_number"] + 1).repeat(sides),
        "side": np.tile(np.arange(sides), len(log)),
        "strategy": names[seating].ravel(),
        "dealer": log["dealer"].repeat(sides),
        "pass": np.array([directions[n] for n in log["pass_way"].tolist()], object).repeat(sides),
        "contract": log["contracts"][:, :sides].flatten(),
        "nils": log["nils"][:, :sides].flatten(),
        "tricks": by_side(log["tricks"]),
        "score": log["scores"][:, :sides].flatten(),
        "total": log["totals"][:, :sides].flatten(),
        "last_hand": (log["winners"] != 0).repeat(sides),
        "won": (log["winners"][:, None] >> np.arange(sides) & 1).astype(bool).ravel(),
    }


def decision_rows(number: int, arm: Arm, log: Any, parts: list[Decisions]) -> dict[str, Any]:
    """One row for each action, game by game. The log holds the same games, in order."""
    entries = np.concatenate([part.entries for part in parts])
    order = np.argsort(entries["game"], kind="stable")
    entries, seatings = entries[order], np.array(arm.seatings)
    block, seating = np.divmod(entries["game"], len(seatings))
    side = entries["seat"] % arm.rules.sides
    hand = np.searchsorted(log["game"], entries["game"]) + entries["hand_number"]
    last = np.searchsorted(log["game"], entries["game"], "right") - 1
    names = np.array([each.name for each in arm.entrants], object)
    return {
        "variant": np.full(len(entries), number),
        "block": block,
        "seating": seating,
        "hand": entries["hand_number"] + 1,
        "seat": entries["seat"].copy(),
        "strategy": names[seatings[seating, entries["seat"]]],
        "ask": np.array([each.ask for each in DECISIONS], object)[entries["decision"]],
        "observation": np.concatenate([part.observations for part in parts])[order],
        "mask": np.concatenate([part.masks for part in parts])[order],
        "action": entries["action"].copy(),
        "outcome": _edges(arm, log["scores"][hand], side),
        "score": log["scores"][hand, side],
        "won": (log["winners"][last] >> side & 1).astype(bool),
    }


def _edges(arm: Arm, scores: Integers, side: Integers) -> Any:
    """Each side's points against the mean of the other sides', signed so that more is better."""
    own, sides = scores[np.arange(len(side)), side], arm.rules.sides
    return arm.rules.book.sign * (own - (scores[:, :sides].sum(axis=1) - own) / (sides - 1))
