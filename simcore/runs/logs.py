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

from simcore.files import writing
from simcore.games.catalog import DECISIONS
from simcore.records.writing import logged_hands, write_record
from simcore.runs.batch_runner import Decisions
from simcore.runs.experiment import Arm, Experiment
from simcore.stats.tally import Integers
from simcore.tricks.passing import pass_name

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
    """Each game's number and its line. The log holds whole games."""
    for game, hands in itertools.groupby(logged_hands(log), key=lambda logged: logged["game"]):
        names = [arm.entrants[entrant].name for entrant in arm.seatings[game % len(arm.seatings)]]
        record = write_record(arm.rules, names, list(hands))
        yield game, json.dumps(record, separators=(",", ":")) + "\n"


def _game_columns(experiment: Experiment, number: int, games: Integers) -> dict[str, Integers]:
    """Return the three columns that name each game. `number` is the arm's place."""
    arm = experiment.arms[number]
    block, seating = np.divmod(games, len(arm.seatings))
    return {
        "variant": np.full(len(games), number if arm.variant is None else arm.variant),
        "block": block + experiment.first_block_number,
        "seating": seating,
    }


def hand_rows(experiment: Experiment, number: int, log: Any) -> dict[str, Integers]:
    """One row for each hand and side."""
    arm = experiment.arms[number]
    players, sides, seating = arm.rules["players"], arm.rules.sides, log["game"] % len(arm.seatings)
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
        **_game_columns(experiment, number, log["game"].repeat(sides)),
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


def decision_rows(
    experiment: Experiment, number: int, log: Any, parts: list[Decisions]
) -> dict[str, Any]:
    """One row for each action, game by game. The log holds the same games, in order."""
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
