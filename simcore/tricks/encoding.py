"""A decision as a learner's network gets it: lists of the features that hold.

A feature is a small table, such as "my length in a suit, by the number unseen". Each of its cells
is a row of the network's first layer, and an encoding lists the rows to add up.
"""

from typing import Annotated, TypeAlias

import numpy as np

from simcore.cards.sets import Cards, count
from simcore.compiler.primitives import extract_bits, inline
from simcore.compiler.rows import Int16
from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.rulebook import TrickRules

# The kinds of decision. Each has its own upper layers. The last rates the sides' chances to win.
LEADING, FOLLOWING, DISCARDING, PASSING_CARDS, DRAWING, BIDDING, STANDING = range(7)
CONTEXTS = 7
CARD_CONTEXTS = 5

MOST_MOVES = 30
_MOST_ROWS = 640

# The first row of a feature, and the sizes of its three dimensions.
Feature: TypeAlias = tuple[int, int, int, int]


class FeatureSpace:
    """Hands out rows. Weights are stored under the names, so features can be added later."""

    def __init__(self, start: "FeatureSpace | None" = None) -> None:
        self.features: dict[str, Feature] = dict(start.features) if start else {}

    @property
    def size(self) -> int:
        return sum(a * b * c for _, a, b, c in self.features.values())

    def add(self, name: str, a: int, b: int = 1, c: int = 1) -> Feature:
        assert name not in self.features
        self.features[name] = self.size, a, b, c
        return self.features[name]


@struct
class Encoding(Struct):
    """The rows of the position come first, and then those of each move in turn.

    A move's rows begin with those of its suit, unless the move before it has the same.
    """

    rows: Annotated[Array[Int16], _MOST_ROWS]
    suit_ends: Annotated[Array[Int16], 32]
    ends: Annotated[Array[Int16], 32]
    context: int
    position_end: int
    move_count: int
    moves: Annotated[Array[int], MOST_MOVES]


@struct
class RowCount(Struct):
    """It stands apart from the rows, so that it can stay in a register."""

    rows: int


Writer: TypeAlias = tuple[Encoding, RowCount]


@inline
def note(writer: Writer, feature: Feature, a: int, b: int, c: int) -> None:
    """The numbers are not negative. One that is too large counts as the largest."""
    first, a_size, b_size, c_size = feature
    cell = (min(a, a_size - 1) * b_size + min(b, b_size - 1)) * c_size + min(c, c_size - 1)
    writer[0].rows[writer[1].rows] = first + cell
    writer[1].rows += 1


@inline
def end_position(writer: Writer, context: int) -> None:
    writer[0].context, writer[0].position_end, writer[0].move_count = context, writer[1].rows, 0


@inline
def start_move(writer: Writer, move: int) -> None:
    """What was noted since the last move's end is about this move's suit."""
    encoding = writer[0]
    encoding.moves[encoding.move_count] = move
    encoding.suit_ends[encoding.move_count] = writer[1].rows


@inline
def end_move(writer: Writer) -> None:
    writer[0].ends[writer[0].move_count] = writer[1].rows
    writer[0].move_count += 1


# 0, 1, 2, 3, then two steps to each doubling.
_STEPS = np.searchsorted([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64], np.arange(65), "right")
COARSE, SIGNED_COARSE = 13, 25


@inline
def coarse(number: int) -> int:
    """One of COARSE steps, which widen as the number grows. Below zero it counts as zero."""
    return int(_STEPS[min(max(number, 0), 64)])


@inline
def signed_coarse(number: int) -> int:
    return COARSE - 1 + coarse(number) - coarse(-number)


@inline
def in_units(rules: TrickRules, points: int) -> int:
    """The points may be NEVER."""
    return min(max(points, -(2**24)), 2**24) * rules.per_unit >> 20


@inline
def around(number: int, reach: int) -> int:
    """A number from -reach to reach, counted from 0."""
    return min(max(number, -reach), reach) + reach


@inline
def top_pattern(cards: Cards, live: Cards, size: int) -> int:
    """Which of a suit's highest live cards are among these. Below 2 ** (size + 1)."""
    return (extract_bits(cards, live) | 1 << count(live)) >> max(count(live) - size, 0)


@inline
def bottom_pattern(cards: Cards, live: Cards, size: int) -> int:
    """Which of a suit's lowest live cards are among these. Below 2 ** size."""
    return extract_bits(cards, live) & (1 << size) - 1
