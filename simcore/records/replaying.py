"""Checks recorded games move by move, and works out what they leave out."""

import collections
import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from simcore.errors import IllegalRecordError, InputError, brief
from simcore.formats import Json
from simcore.notices import notice
from simcore.records.following import Record, follow, start_of, write_record
from simcore.records.reading import read_record, read_records
from simcore.results.judging import GameName
from simcore.rules.ruleset import RuleSet
from simcore.text import listed


class Replayed:
    """A game that keeps to its rules. A mere check never pays for `record` or `course`."""

    def __init__(self, given: Record) -> None:
        self.line, self.hand_count, self.family = given.line, len(given.hands), given.rules.family
        self.rules, self._given, self._stepper = given.rules, given, start_of(given)
        self.names_of_seats = given.names_of_seats
        collections.deque(follow(given, self._stepper), maxlen=0)
        self.has_assumed_scores = any(h.is_assumed and not h.scores for h in given.hands)

    def notice_guesses(self) -> None:
        """This is for a command that shows the deals or judges by them."""
        if guessed := [str(n) for n, h in enumerate(self._given.hands, 1) if h.is_guessed]:
            notice(f"Line {self.line}: {self.family.records.guess.format(listed(guessed))}.")

    @functools.cached_property
    def record(self) -> Json:
        """Complete, and in the spelling that tricksim writes."""
        written = write_record(self._given.rules, self._given.players, self._logged)
        for hand, given in zip(written["hands"], self._given.hands, strict=True):
            hand.update(given.others)
        if self._given.seats:
            written["seat_names"] = self._given.seats
        return written | self._given.others

    @functools.cached_property
    def course(self) -> list[Json]:
        """How each hand went, as far as its record leaves that to be worked out."""
        book, display = self._given.rules.book, self.family.display
        totals = (hand["totals"][: book.sides] for hand in self._logged)
        return [display.course(hand, book) | {"totals": next(totals)} for hand in self._logged]

    def scoring(self) -> list[Json]:
        """Return what each hand's scores came from, for the card table."""
        return [self.family.display.scoring(hand, self.rules.book) for hand in self._logged]

    @functools.cached_property
    def _logged(self) -> list[Json]:
        return self._stepper.finished_hands()


def replay_file(path: Path, named: RuleSet | None = None) -> Iterator[Replayed]:
    told: set[str] = set()
    is_used = False
    for record in read_records(path, named):
        is_used |= uses_rules(record, named)
        for name in sorted(set(record.others).union(*(h.others for h in record.hands)) - told):
            told.add(name)
            notice(f"{path}: line {record.line}: the field {brief(name)} is kept, but not checked.")
        try:
            yield Replayed(record)
        except IllegalRecordError as error:
            raise IllegalRecordError(f"{path}: line {record.line}, {error}") from None
    notice_unused_rules(named, is_used)


def checked_games(
    sources: Iterable[Path | Mapping[str, Any]], named: RuleSet | None
) -> Iterator[tuple[GameName, Record]]:
    """Yield each game of some files, with the fields that name it in a result.

    The games must keep to their rules, and all must have the same rules.
    """
    first, sources = None, list(sources)
    for place, source in enumerate(sources, 1):
        is_file = isinstance(source, Path)
        records = (
            read_records(source, named)
            if isinstance(source, Path)
            else [read_record(place, dict(source), named)]
        )
        for number, record in enumerate(records, 1 if is_file else place):
            line = f"{source}: line {record.line}" if is_file else f"line {record.line}"
            if first is None:
                first = record.rules
                notice_unused_rules(named, uses_rules(record, named))
            elif record.rules.values != first.values:
                raise InputError(f"{line} has other rules than the first game; take each by itself")
            try:
                Replayed(record).notice_guesses()
            except IllegalRecordError as error:
                raise IllegalRecordError(f"{line}, {error}") from None
            file = GameName(file=str(source)) if is_file and len(sources) > 1 else GameName()
            yield {**file, "game": number}, record


def uses_rules(record: Record, named: RuleSet | None) -> bool:
    """Whether the record is played by the rules that the user has named."""
    return bool(record.rules.file or (named and record.rules.values == named.values))


def notice_unused_rules(named: RuleSet | None, is_used: bool) -> None:
    if named and not is_used:
        notice("--rules has no effect, since these games state their own rules and name no Python.")
