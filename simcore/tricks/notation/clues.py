"""What a user has told of a position, and what the cards played so far tell of the hidden ones."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from simcore.cards.notation import as_holding
from simcore.cards.sets import Card, Cards
from simcore.compiler.primitives import clear, like
from simcore.engine.course import start_game
from simcore.engine.state import copy_of
from simcore.errors import InputError
from simcore.fields import Fields
from simcore.tricks.hand.play import legal_cards, narrow_plays, open_trick
from simcore.tricks.hand.steps import TrickSteps
from simcore.tricks.view import TrickEvents, TrickRules, TrickSeat, TrickTable

# Who played, if that was given, and the card.
Play: TypeAlias = tuple[int | None, Card]


SomeTable = TypeVar("SomeTable", bound=TrickTable)


@dataclass
class Clues:
    """What is None was left out. `fields` has those that only one game knows."""

    fields: Fields
    hand: list[Card]
    plays: list[Play]
    passed: list[Card]
    received: Cards
    seat: int | None
    dealer: int | None
    direction: int | None
    hand_number: int | None
    decision: int
    is_seat_known: bool
    untold: int = 0  # how many of the first plays are made up
    shown: list[list[Card]] = field(default_factory=list)  # the face-up cards, by seat
    seats_of_plays: list[int] = field(default_factory=list)  # set once the seat is worked out

    def played_by(self, seat: int) -> list[Card]:
        pairs = zip(self.seats_of_plays, self.plays, strict=True)
        return [card for player, (_, card) in pairs if player == seat]

    def need_seat_for(self, name: str, by_seat: Sequence[object]) -> None:
        if not self.is_seat_known and len(set(by_seat)) > 1:
            raise InputError(f"{name} go by seat, and yours is not known; add --seat")

    def give_hand(self, own: TrickSeat, size: int | None) -> None:
        """Give the seat its cards. `size` is how many it must hold, if that is known."""
        if size not in (None, len(self.hand)):
            raise InputError(
                f"seat {own.seat} must hold {size} cards here, but the hand has {len(self.hand)}"
            )
        held = as_holding(self.hand)
        own.hand, own.twice = held.cards, held.twice
        own.passed, own.received = as_holding(self.passed).cards, self.received


def blank_state(book: TrickRules) -> Any:
    """Return a state with these rules, before the deal of the first hand."""
    return copy_of(_blank_state(type(book), bytes(book)))


@functools.lru_cache(16)
def _blank_state(layout: type[TrickRules], content: bytes) -> Any:
    book = layout.from_buffer_copy(content)
    state = like(book, TrickSteps)()
    state.table.rules = book
    start_game(state)
    state.clear_hand()
    return state


def without_hooks(table: SomeTable) -> SomeTable:
    """Return a copy that asks no rule in Python. Such a rule may need to see a whole hand."""
    public = copy_of(table)
    clear(public.rules.has_hook)
    return public


def course_of(start: TrickSteps, plays: list[Card]) -> list[tuple[int, TrickTable]]:
    """Return the seat to move and the table before each card, and last those after all the cards.

    The seats count from the first leader.
    """
    state, course = copy_of(start), []
    open_trick(state, 0, 0)
    for card in plays:
        course.append((state.to_move, without_hooks(state.table)))
        play_unseen_card(state, card)
    return [*course, (state.to_move, state.table)]


def could_play(table: TrickTable, card: Card, others: Cards) -> bool:
    """Whether a seat that also holds the other cards may play this one, by the rule keys."""
    own = like(table, TrickSeat)(hand=card | others, legal=legal_cards(table, card | others))
    narrow_plays(table, own, like(table, TrickEvents)())
    return card & own.legal != 0


def play_unseen_card(state: TrickSteps, card: Card) -> None:
    """The seat's other cards are not known, so it is given this one just in time."""
    state.seats[state.to_move].hand = state.seats[state.to_move].legal = card
    state.apply(card)
