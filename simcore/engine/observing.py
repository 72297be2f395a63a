"""What a seat knows as a flat array of numbers, which is the form that machine learners take.

Environments, `choose` and tables of decisions all use the one observation that a game declares.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from simcore.cards.sets import Cards
from simcore.compiler.primitives import inline
from simcore.compiler.rows import Float32, Int8
from simcore.compiler.structs import Array, Struct, pointer_to
from simcore.engine.state import Rules

OBSERVATION_VERSION = 1  # raise it with any change to a game's layout or actions


# Where a field starts: at the first number, plus the second for each player.
Place: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Field:
    place: Place
    size: int
    by_seat: bool
    low: float
    high: float

    def span(self, players: int) -> slice:
        start = self.place[0] + self.place[1] * players
        return slice(start, start + self.size * (players if self.by_seat else 1))


class Layout:
    """Hands out the places of an observation's fields, each after the last."""

    def __init__(self, start: "Layout | None" = None) -> None:
        self.fields: dict[str, Field] = dict(start.fields) if start else {}

    def add(
        self, name: str, size: int = 1, by_seat: bool = False, low: float = 0, high: float = 1
    ) -> Place:
        fields = self.fields.values()
        by_seats = sum(field.size for field in fields if field.by_seat)
        place = sum(field.size for field in fields) - by_seats, by_seats
        self.fields[name] = Field(place, size, by_seat, low, high)
        return place

    def size(self, players: int) -> int:
        return int(max(field.span(players).stop for field in self.fields.values()))


class Observations(Struct):
    """Rows of observations, and of masks of the legal actions. They are zero until written.

    An action is a whole move, except that a set of cards takes an action for each card. `picked`
    holds the cards that have been chosen for such a move so far.
    """

    numbers: Array[Float32]
    masks: Array[Int8]
    row_size: int
    mask_size: int

    def observe(self, number: int, table: Any, own: Any, decision: int, picked: Cards) -> None:
        """Write one row. `decision` is NO_DECISION for a seat that is not to move."""
        raise NotImplementedError

    def is_legal(self, table: Any, own: Any, decision: int, picked: Cards, action: int) -> bool:
        raise NotImplementedError

    def move_of(self, decision: int, action: int) -> int:
        """Return the move that a legal action stands for. In a set of cards, that is one card."""
        raise NotImplementedError

    def action_of(self, decision: int, move: int) -> int:
        raise NotImplementedError

    def wants_more(self, table: Any, own: Any, decision: int, picked: Cards) -> bool:
        """Whether the move needs another action before it can be made."""
        raise NotImplementedError


@dataclass(frozen=True)
class Observation:
    """A game's layout and the names of its actions. After a game, the last action alone is legal.

    `prepare` fills in what the game's own `Observations` need to know of a rulebook.
    """

    layout: Layout
    actions: tuple[int | str, ...]
    prepare: Callable[[Any, Any], None]

    def set_up(self, rows: Observations, book: Rules) -> None:
        rows.row_size, rows.mask_size = self.layout.size(book.players), len(self.actions)
        self.prepare(rows, book)

    def action_text(self, action: int) -> str:
        name = self.actions[action] if 0 <= action < len(self.actions) else "there is none such"
        return f"action {action} ({name})"


def new_rows(rows: Observations, size: int) -> tuple[Any, Any]:
    """Return fresh arrays of observations and masks, into which the next rows will be written."""
    numbers = np.zeros((size, rows.row_size), np.float32)
    masks = np.zeros((size, rows.mask_size), np.int8)
    rows.numbers, rows.masks = pointer_to(numbers), pointer_to(masks)
    return numbers, masks


# The rows, the index at which one row starts, and the number of players.
ObservationRow: TypeAlias = tuple[Any, int, int]


@inline
def add_number(row: ObservationRow, place: Place, index: int, number: float) -> None:
    rows, start, players = row
    rows.numbers[start + place[0] + place[1] * players + index] += number
