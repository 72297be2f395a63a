"""The decisions that a rating judges: one seat's in one hand, and those where two players part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from simcore.engine.state import State
from simcore.errors import InputError, unknown
from simcore.records.following import Record, single_moves, start_of
from simcore.results.judging import GameName, HandName
from simcore.text import as_name


@dataclass(frozen=True)
class SeatHand:
    """One seat's decisions in one hand, each as the state before it and the move."""

    player: str
    number: int  # the hand's place among all that are rated, from 0
    where: HandName
    decisions: list[tuple[State, int]]
    scores: list[int]  # of every side
    seat_names: list[str] | None = None


@dataclass(frozen=True)
class Fork:
    """A position in which a player made `move`, where another made `other`."""

    hand: SeatHand
    state: State
    move: int
    other: int


def seat_hands_in(
    games: Iterable[tuple[GameName, Record]], wanted: str | None
) -> Iterator[list[SeatHand]]:
    """Yield the seats of each recorded hand, or just those of the wanted player.

    A seat with no name is known by its number. Names that differ only in case are one player.
    """
    spellings: dict[str, str] = {}
    number = 0
    for where, record in games:
        typed = enumerate(record.players or [""] * record.rules.book.players)
        names = [name.strip() or f"seat {seat}" for seat, name in typed]
        names = [spellings.setdefault(as_name(name), name) for name in names]
        seats = [n for n, name in enumerate(names) if as_name(wanted or name) == as_name(name)]
        decisions, scores = _follow_hands(record)
        shown = record.names_of_seats
        for hand in range(len(record.hands) if seats else 0):
            place: HandName = {**where, "hand": hand + 1}
            yield [
                SeatHand(names[seat], number, place, decisions[hand, seat], scores[hand], shown)
                for seat in seats
            ]
            number += 1
    if wanted and as_name(wanted) not in spellings:
        raise unknown("player", wanted, spellings.values())
    if not number:
        raise InputError("these games have no hand that is over, so there is nothing to rate")


def _follow_hands(
    record: Record,
) -> tuple[dict[tuple[int, int], list[tuple[State, int]]], list[list[int]]]:
    """Replay a record. Return each seat's moves in each hand, and each hand's scores by side.

    The moves are keyed by hand number and seat, and each comes with the state before it.
    """
    stepper, decisions = start_of(record), defaultdict(list)
    for state, move in single_moves(record, stepper):
        decisions[state.table.hand_number, state.to_move].append((state, move))
    return decisions, [hand["scores"][: record.rules.sides] for hand in stepper.finished_hands()]
