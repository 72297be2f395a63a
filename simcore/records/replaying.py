"""Checks recorded games move by move, and works out what they leave out."""

import collections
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


@dataclass(frozen=True)
class Replayed:
    line: int
    record: Json  # complete, and in the spelling that tricksim writes
    course: list[HandCourse]


def replay_file(path: Path, named: RuleSet | None = None) -> Iterator[Replayed]:
    told: set[str] = set()
    is_unused = True
    for record in read_records(path, named):
        is_unused &= not (record.rules.file or (named and record.rules.values == named.values))
        for name in sorted(set(record.others).union(*(h.others for h in record.hands)) - told):
            told.add(name)
            notice(f"{path}: line {record.line}: the field {brief(name)} is kept, but not checked.")
        try:
            yield replay(record)
        except IllegalRecordError as error:
            raise IllegalRecordError(f"{path}: line {record.line}, {error}") from None
    if named and is_unused:
        notice("--rules has no effect, since these games state their own rules and name no Python.")


def replay(record: Record) -> Replayed:
    stepper, book = start_of(record), record.rules.book
    collections.deque(follow(record, stepper), maxlen=0)
    logged = stepper.finished_hands()
    written = write_record(record.rules, record.players, logged)
    for hand, given in zip(written["hands"], record.hands, strict=True):
        hand.update(given.others)
    course = [
        HandCourse(
            hand["leaders"][: book.hand_size],
            hand["trick_winners"][: book.hand_size],
            hand["totals"][: book.sides],
        )
        for hand in logged
    ]
    return Replayed(record.line, written | record.others, course)
