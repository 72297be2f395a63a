"""What a user has told of a position, from which each game sets up its state."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from simcore.cards.notation import as_holding, names_in
from simcore.cards.sets import Card, Cards
from simcore.compiler.primitives import clear
from simcore.errors import InputError
from simcore.fields import Fields
from simcore.tricks.rulebook import TrickRules
from simcore.tricks.view import TrickSeat, TrickTable

Table = TypeVar("Table", bound=TrickTable)
# Who played, if that was given, and the card.
Play: TypeAlias = tuple[int | None, Card]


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
    seats_of_plays: list[int] = field(default_factory=list)  # set once the seat is worked out

    def played_by(self, seat: int) -> list[Card]:
        pairs = zip(self.seats_of_plays, self.plays, strict=True)
        return [card for player, (_, card) in pairs if player == seat]

    def need_seat_for(self, name: str, by_seat: Sequence[object]) -> None:
        if not self.is_seat_known and len(set(by_seat)) > 1:
            raise InputError(f"{name} go by seat, and yours is not known; add --seat")

    def give_hand(self, own: TrickSeat, size: int | None) -> None:
        """`size` is how many cards the seat must hold, if that is known."""
        if size not in (None, len(self.hand)):
            raise InputError(
                f"seat {own.seat} must hold {size} cards here, but the hand has {len(self.hand)}"
            )
        held = as_holding(self.hand)
        own.hand, own.twice = held.cards, held.twice
        own.passed, own.received = as_holding(self.passed).cards, self.received


def check_copies(book: TrickRules, cards: list[Card]) -> None:
    for card, copies in Counter(cards).items():
        name = names_in(book).of[card]
        if not card & book.deck:
            raise InputError(f"{name} is not in the deck under these rules")
        if copies > 1 + bool(card & book.deck_twice):
            raise InputError(f"{name} appears {copies} times, which the deck does not allow")


def without_hooks(table: Table) -> Table:
    """Return a copy that asks no rule in Python. Such a rule may need to see a whole hand."""
    copy = type(table).from_buffer_copy(table)
    clear(copy.rules.has_hook)
    return copy
