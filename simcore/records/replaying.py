"""Checks recorded games move by move, and works out what they leave out."""

import collections
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from simcore.errors import IllegalRecordError, brief
from simcore.formats import Json
from simcore.notices import notice
from simcore.records.following import follow, start_of
from simcore.records.model import Record
from simcore.records.reading import read_records
from simcore.records.writing import write_record
from simcore.rules.ruleset import RuleSet


@dataclass(frozen=True)
class HandCourse:
    """How a hand went. A trick that is held over has the winner -1."""

    leaders: list[int]
    trick_winners: list[int]
    totals: list[int]


class Replayed:
    """A game that keeps to its rules. A mere check never pays for `record` or `course`."""

    def __init__(self, given: Record) -> None:
        self.line, self.hand_count = given.line, len(given.hands)
        self._given, self._stepper = given, start_of(given)
        collections.deque(follow(given, self._stepper), maxlen=0)

    @functools.cached_property
    def record(self) -> Json:
        """Complete, and in the spelling that tricksim writes."""
        written = write_record(self._given.rules, self._given.players, self._logged)
        for hand, given in zip(written["hands"], self._given.hands, strict=True):
            hand.update(given.others)
        return written | self._given.others

    @functools.cached_property
    def course(self) -> list[HandCourse]:
        book = self._given.rules.book
        return [
            HandCourse(
                hand["leaders"][: book.hand_size],
                hand["trick_winners"][: book.hand_size],
                hand["totals"][: book.sides],
            )
            for hand in self._logged
        ]

    @functools.cached_property
    def _logged(self) -> list[Json]:
        return self._stepper.finished_hands()


def replay_file(path: Path, named: RuleSet | None = None) -> Iterator[Replayed]:
    told: set[str] = set()
    is_unused = True
    for record in read_records(path, named):
        is_unused &= not (record.rules.file or (named and record.rules.values == named.values))
        for name in sorted(set(record.others).union(*(h.others for h in record.hands)) - told):
            told.add(name)
            notice(f"{path}: line {record.line}: the field {brief(name)} is kept, but not checked.")
        try:
            yield Replayed(record)
        except IllegalRecordError as error:
            raise IllegalRecordError(f"{path}: line {record.line}, {error}") from None
    if named and is_unused:
        notice("--rules has no effect, since these games state their own rules and name no Python.")
