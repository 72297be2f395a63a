"""Arithmetic on sums over blocks that keeps track of how each sum moves the result.

That gradient and the covariance between blocks give any figure's variance (the delta method),
for a ratio, a standard deviation or a paired difference alike. It is all done in fractions, so
the difference of two equal figures is exactly zero.
"""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, TypeVar

from simcore.stats.tally import Tally

Column = tuple[int, int]  # the arm, and the place in its row
Book = TypeVar("Book", covariant=True)  # a game's rulebook


@dataclass(frozen=True)
class Figure:
    """`value` is None after a division by zero. `cases` is the least that it was divided by."""

    value: Fraction | None
    gradient: Mapping[Column, Fraction]
    cases: float = math.inf

    def __add__(self, other: "Figure") -> "Figure":
        if self.value is None or other.value is None:
            return UNKNOWN
        return _combine(self.value + other.value, (self, 1), (other, 1))

    def __sub__(self, other: "Figure") -> "Figure":
        return self + other * -1

    def __mul__(self, factor: "Figure | Fraction | int") -> "Figure":
        other = factor if isinstance(factor, Figure) else constant(factor)
        if self.value is None or other.value is None:
            return UNKNOWN
        return _combine(self.value * other.value, (self, other.value), (other, self.value))

    def __truediv__(self, divisor: "Figure | int") -> "Figure":
        if isinstance(divisor, int):
            return self * Fraction(1, divisor)
        if self.value is None or not divisor.value:
            return UNKNOWN
        value = self.value / divisor.value
        ratio = _combine(value, (self, 1 / divisor.value), (divisor, -value / divisor.value))
        return Figure(value, ratio.gradient, min(ratio.cases, float(divisor.value)))

    def sqrt(self) -> "Figure":
        if not self.value:
            return self
        root = Fraction(math.sqrt(self.value))
        return _combine(root, (self, 1 / (2 * root)))


UNKNOWN = Figure(None, {})


def constant(value: Fraction | int) -> Figure:
    return Figure(Fraction(value), {})


def total(figures: Iterable[Figure]) -> Figure:
    return sum(figures, constant(0))


def _combine(value: Fraction, *terms: tuple[Figure, Fraction | int]) -> Figure:
    gradient: dict[Column, Fraction] = {}
    for figure, weight in terms:
        for column, slope in figure.gradient.items():
            gradient[column] = gradient.get(column, 0) + slope * weight
    return Figure(value, gradient, min(figure.cases for figure, _ in terms))


@dataclass(frozen=True)
class Counts(Generic[Book]):
    """One arm's counters by name, as figures.

    `movable` names the counters that its rulebook, `rules`, can move. One of those that has no
    column did not exist when the study began, and is unknown. An `owner`, such as "rivals.0.",
    comes before every name.
    """

    tally: Tally
    number: int
    columns: Mapping[str, int]
    movable: Container[str]
    rules: Book
    owner: str = field(default="", kw_only=True)

    def __getitem__(self, name: str) -> Figure:
        """A counter that these rules cannot move is zero."""
        place = self.columns.get(self.owner + name)
        if place is None:
            return UNKNOWN if self.owner + name in self.movable else constant(0)
        return Figure(Fraction(self.count(name)), {(self.number, place): Fraction(1)})

    def count(self, name: str) -> int:
        place = self.columns.get(self.owner + name)
        return 0 if place is None else int(self.tally.sums[self.number][place])

    def histogram(self, name: str) -> dict[int, int]:
        """The count in each non-empty bin, in order."""
        bins = sorted(self.tally.bins[self.number].items())
        return {place: count for (owner, place), count in bins if owner == name}


def variance(figure: Figure, tally: Tally) -> float:
    """Needs two blocks or more. Where an arm's groups differ more than their blocks explain,
    that counts too."""
    excesses = (max(between - within, 0) for between, within in _group_variances(figure, tally))
    return block_variance(figure, tally) + sum(excesses)


def group_size(figure: Figure, tally: Tally) -> float:
    """As how many cases the groups count: one more than Welch's degrees of freedom."""
    groups = max((len(tally.groups[arm]) for arm, _ in figure.gradient), default=0)
    if not groups:
        return math.inf
    if tally.blocks < 2 * groups:
        return 0
    spreads = [between for between, _ in _group_variances(figure, tally)]
    squares = sum(spread * spread for spread in spreads)
    return 1 + (groups - 1) * (sum(spreads) ** 2 / squares if squares else 1)


def _group_variances(figure: Figure, tally: Tally) -> Iterator[tuple[float, float]]:
    """For each arm that has groups: the variance of its part as they show it, and as blocks do."""
    for arm in sorted({arm for arm, _ in figure.gradient if len(tally.groups[arm])}):
        slopes = {column: slope for column, slope in figure.gradient.items() if column[0] == arm}
        groups = tally.groups[arm].tolist()
        parts = [
            sum(slope * sums[place] for (_, place), slope in slopes.items()) for sums in groups
        ]
        per_game = Fraction(sum(parts), sum(sums[0] for sums in groups))
        squares = sum(
            (part - per_game * sums[0]) ** 2 for part, sums in zip(parts, groups, strict=True)
        )
        between = float(squares * len(groups) / (len(groups) - 1))
        yield between, block_variance(Figure(None, slopes), tally)


def block_variance(figure: Figure, tally: Tally) -> float:
    # Whole numbers over one denominator are much quicker than fractions.
    scale = math.lcm(*(slope.denominator for slope in figure.gradient.values()))
    slopes = {column: int(slope * scale) for column, slope in figure.gradient.items()}
    blocks, result = tally.blocks, 0
    for (arm, place), slope in slopes.items():
        own_sum = int(tally.sums[arm][place])
        for (other, other_place), other_slope in slopes.items():
            if (arm, other) in tally.products:
                product = int(tally.products[arm, other][place, other_place])
            else:
                product = int(tally.products[other, arm][other_place, place])
            spread = blocks * product - own_sum * int(tally.sums[other][other_place])
            result += slope * other_slope * spread
    return result / (scale * scale * (blocks - 1))
