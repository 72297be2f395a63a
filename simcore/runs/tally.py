"""Sums and cross-products over blocks, as exact integers, so that they merge in any order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from simcore.runs.experiment import Experiment

# int64 while that is safe, and Python's own integers beyond.
Integers: TypeAlias = NDArray[Any]

_EXACT_IN_FLOAT = 2**53
_ROWS_IN_CACHE = 256
_SAFE_IN_INT64 = 2**62


def _peak(numbers: Integers) -> int:
    return max(int(numbers.max(initial=0)), -int(numbers.min(initial=0)))


def exact_sum(a: Integers, b: Integers) -> Integers:
    if _peak(a) + _peak(b) >= _SAFE_IN_INT64:
        a = a.astype(object)
    total: Integers = a + b
    return total


def exact_products(a: Integers, b: Integers) -> Integers:
    """The matrix a.T @ b. Floating point is fast, and exact while no sum can pass 2**53."""
    sums = np.zeros((a.shape[1], b.shape[1]))
    for start in range(0, len(a), _ROWS_IN_CACHE):
        left = a[start : start + _ROWS_IN_CACHE].astype(np.float64)
        sums += left.T @ (left if b is a else b[start : start + _ROWS_IN_CACHE].astype(np.float64))
    # No partial sum exceeds the largest sum of squares, which saves a pass over the rows.
    if (sums.max() if b is a else _peak(a) * _peak(b) * len(a)) < _EXACT_IN_FLOAT:
        return sums.astype(np.int64)
    if _peak(a) < _peak(b):
        return exact_products(b, a).T
    base = 1 << _peak(a).bit_length() // 2
    high, low = (exact_products(part, b).astype(object) for part in np.divmod(a, base))
    products: Integers = high * base + low
    return products


@dataclass
class Tally:
    """By arm: the sum of each column, and the non-empty bins of the engine's histograms."""

    blocks: int
    sums: list[Integers]
    products: dict[tuple[int, int], Integers]
    bins: list[Counter[int]]

    @classmethod
    def of_rows(
        cls, experiment: Experiment, rows: Sequence[Integers], bins: list[Counter[int]]
    ) -> "Tally":
        """`rows` has a matrix for each arm, with a row for each block."""
        pairs = [(arm, arm) for arm in range(len(rows))] + list(experiment.pairs)
        products = {(a, b): exact_products(rows[a], rows[b]) for a, b in pairs}
        # Every block has one game for each seating, so that column's products hold the sums.
        sums = [
            products[n, n][arm.columns["games"]] // len(arm.seatings)
            for n, arm in enumerate(experiment.arms)
        ]
        return cls(len(rows[0]), sums, products, bins)

    @classmethod
    def empty(cls, experiment: Experiment) -> "Tally":
        rows = [np.zeros((0, len(arm.columns)), np.int64) for arm in experiment.arms]
        return cls.of_rows(experiment, rows, [Counter() for _ in rows])

    def add(self, other: "Tally") -> None:
        self.blocks += other.blocks
        self.sums = list(map(exact_sum, self.sums, other.sums))
        for pair, products in other.products.items():
            self.products[pair] = exact_sum(self.products[pair], products)
        for ours, theirs in zip(self.bins, other.bins, strict=True):
            ours.update(theirs)

    def to_json(self) -> dict[str, Any]:
        return {
            "blocks": self.blocks,
            "sums": [sums.tolist() for sums in self.sums],
            "products": [[*pair, matrix.tolist()] for pair, matrix in self.products.items()],
            "bins": [sorted(bins.items()) for bins in self.bins],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tally":
        return cls(
            data["blocks"],
            [_integers(sums) for sums in data["sums"]],
            {(a, b): _integers(matrix) for a, b, matrix in data["products"]},
            [Counter(dict(bins)) for bins in data["bins"]],
        )


def _integers(numbers: list[Any]) -> Integers:
    exact = np.array(numbers, dtype=object)
    return exact.astype(np.int64) if _peak(exact) < _SAFE_IN_INT64 else exact
