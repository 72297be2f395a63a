"""Claims such as "largest" and "most". Each is made here, from the rows that a report shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from simcore.stats.intervals import Estimate, lies_above, value_of

Row = TypeVar("Row")


@dataclass(frozen=True)
class Ranking(Generic[Row]):
    """Some rows by one figure, the largest first. A table and its sentence share a ranking."""

    rows: list[Row]
    figure: Callable[[Row], Estimate]

    @property
    def clear(self) -> list[Row]:
        """The rows whose figure is clearly above zero."""
        return [row for row in self.rows if lies_above(self.figure(row), 0)]

    @property
    def largest(self) -> Row | None:
        """The first row, if its figure is clearly above zero. No other is called the largest."""
        return self.rows[0] if self.rows and lies_above(self.figure(self.rows[0]), 0) else None

    def only_clear(self, most: int | None = None) -> "Ranking[Row]":
        return Ranking(self.clear[:most], self.figure)


def ranked(rows: Iterable[Row], figure: Callable[[Row], Estimate]) -> Ranking[Row]:
    return Ranking(sorted(rows, key=lambda row: -value_of(figure(row))), figure)
