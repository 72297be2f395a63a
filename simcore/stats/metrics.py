"""How a game declares its figures: each formula, and its words for people."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from simcore.formats import Json
from simcore.stats import intervals
from simcore.stats.figures import Counts, Figure
from simcore.stats.intervals import Estimate
from simcore.stats.tally import Tally

RATE, POINTS, NUMBER = "rate", "points", "number"

Rows: TypeAlias = list[Json]


@dataclass(frozen=True)
class Quality:
    """How a figure is felt at the table. Findings lead with such figures, in the order declared.

    `heading` is for the scorecard, `topic` names it in a list, and {} in `clause` is its value.
    People notice a change of both `least_change` and `least_part` of the larger value.
    """

    heading: str
    topic: str
    clause: str
    least_change: float
    least_part: float = 0.0

    def threshold(self, one: float, other: float) -> float:
        return max(self.least_change, self.least_part * max(abs(one), abs(other)))


def drama(heading: str, topic: str, clause: str, least_change: float = 0.01) -> Quality:
    """For an event that players remember, whose rate is felt in proportion."""
    return Quality(heading, topic, clause, least_change, least_part=0.15)


@dataclass(frozen=True)
class Metric:
    """`change` says what a difference means: {} is its size, and (up|down) picks a word."""

    label: str
    unit: str
    formula: Callable[..., Figure]
    change: str
    matters: Callable[[Mapping[str, Any]], object] = lambda rules: True
    quality: Quality | None = None
    is_share_of_wins: bool = False  # then an even share depends on the number of sides

    def estimate(self, figure: Figure, tally: Tally, jump: float = 0.0) -> Estimate:
        return (intervals.rate if self.unit == RATE else intervals.mean)(figure, tally, jump=jump)


@dataclass(frozen=True)
class Breakdown:
    """Results split by something. `columns` has the heading and the unit of each estimate.

    With `axes`, the labels of a chart's two axes, it also gets a chart. `note` explains the table.
    """

    title: str
    heading: str
    rows: Callable[[Counts[Any]], Rows]
    row_name: Callable[[Json], object]
    columns: Mapping[str, tuple[str, str]]
    axes: tuple[str, str] | None = None
    note: str = ""
    tables_apart: tuple[str, ...] = ()  # a title for each column, if their rows mean other things


@dataclass(frozen=True)
class CrossTable:
    """A histogram of pairs. `rows` and `columns` have a name in JSON, one in CSV, and a label."""

    title: str
    split: Callable[[int], tuple[object, int]]
    rows: tuple[str, str, str]
    columns: tuple[str, str, str]


def per(numerator: str, denominator: str) -> Callable[[Counts[Any]], Figure]:
    return lambda counts: counts[numerator] / counts[denominator]


def case_rows(
    counts: Counts[Any],
    name: str,
    labels: Mapping[int, Mapping[str, object]],
    hits: str | None = None,
    average: str | None = None,
    seats: int = 1,
) -> Rows:
    """A row for each case that came up, with the rate of its hits and the mean of its total."""
    rows = []
    for index, label in labels.items():
        seen, row = counts[f"{name}.{index}.seen"], dict(label)
        row["cases"] = counts.count(f"{name}.{index}.seen")
        if hits:
            row[hits] = intervals.rate(counts[f"{name}.{index}.hits"] / seen, counts.tally)
        if average:
            row[average] = intervals.mean(
                counts[f"{name}.{index}.total"] / seen / seats, counts.tally
            )
        rows += [row] if row["cases"] else []
    return rows
