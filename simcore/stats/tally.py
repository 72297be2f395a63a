"""Sums and cross-products over blocks, as exact integers, so that they merge in any order."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# int64 while that is safe, and Python's own integers beyond.
Integers: TypeAlias = NDArray[Any]
Bins: TypeAlias = Counter[tuple[str, int]]

_EXACT_IN_FLOAT = 2**53
_ROWS_IN_CACHE = 1024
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


def sums_by_group(rows: Integers, first_block: int, groups: int) -> Integers:
    """Block b belongs to group b % groups."""
    sums = [rows[(group - first_block) % groups :: groups].sum(axis=0) for group in range(groups)]
    return np.array(sums, np.int64).reshape(groups, rows.shape[1])


@dataclass
class Tally:
    """By arm: the sum of each column, and the count in each named histogram's non-empty bins.

    Where the blocks fall into groups that differ by chance, `groups` has the sums of each.
    """

    blocks: int
    sums: list[Integers]
    products: dict[tuple[int, int], Integers]
    bins: list[Bins]
    groups: list[Integers]

    @classmethod
    def of_rows(
        cls,
        rows: Sequence[Integers],
        pairs: Iterable[tuple[int, int]],
        bins: list[Bins],
        groups: list[Integers],
    ) -> "Tally":
        """`rows` has a matrix for each arm, with a row for each block.

        The first column must be the same in every row, so that its products hold the sums.
        """
        pairs = [(arm, arm) for arm in range(len(rows))] + list(pairs)
        products = {(a, b): exact_products(rows[a], rows[b]) for a, b in pairs}
        sums = [products[n, n][0] // each[:1, 0].max(initial=1) for n, each in enumerate(rows)]
        return cls(len(rows[0]), sums, products, bins, groups)

    @classmethod
    def of_independent_arms(
        cls, parts: Sequence["Tally"], places: Sequence[tuple[int, int]]
    ) -> "Tally":
        """Gather arms from tallies of equally many blocks. A place is a tally and an arm of it."""
        return cls(
            parts[0].blocks,
            [parts[part].sums[arm] for part, arm in places],
            {(n, n): parts[part].products[arm, arm] for n, (part, arm) in enumerate(places)},
            [parts[part].bins[arm] for part, arm in places],
            [parts[part].groups[arm] for part, arm in places],
        )

    def add(self, other: "Tally") -> None:
        self.blocks += other.blocks
        self.sums = list(map(exact_sum, self.sums, other.sums))
        self.groups = list(map(exact_sum, self.groups, other.groups))
        for pair, products in other.products.items():
            self.products[pair] = exact_sum(self.products[pair], products)
        for ours, theirs in zip(self.bins, other.bins, strict=True):
            ours.update(theirs)

    def to_json(self) -> dict[str, Any]:
        groups = {"groups": [sums.tolist() for sums in self.groups]}
        return (groups if any(map(len, self.groups)) else {}) | {
            "blocks": self.blocks,
            "sums": [sums.tolist() for sums in self.sums],
            "products": [[*pair, matrix.tolist()] for pair, matrix in self.products.items()],
            "bins": [[[*place, n] for place, n in sorted(bins.items())] for bins in self.bins],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Tally":
        return cls(
            data["blocks"],
            [_integers(sums) for sums in data["sums"]],
            {(a, b): _integers(matrix) for a, b, matrix in data["products"]},
            [Counter({(name, place): n for name, place, n in bins}) for bins in data["bins"]],
            [
                _integers(groups).reshape(-1, len(sums))
                for sums, groups in zip(
                    data["sums"], data.get("groups", itertools.repeat([])), strict=False
                )
            ],
        )


def _integers(numbers: list[Any]) -> Integers:
    exact = np.array(numbers, dtype=object)
    return exact.astype(np.int64) if _peak(exact) < _SAFE_IN_INT64 else exact
