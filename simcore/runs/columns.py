"""Where the engine keeps each named counter and histogram, and how histograms are scaled."""

import ctypes
import functools
import math

from simcore.compiler.structs import offsets
from simcore.games.layouts import Counters, Histograms
from simcore.rules.ruleset import RuleSet
from simcore.tricks.counters import BINS, Histogram


@functools.cache
def counter_places() -> dict[str, int]:
    """The place of each counter when `Counters` is read as plain numbers."""
    found = offsets(Counters, of=ctypes.c_int64)
    return {path.removeprefix("events."): offset // 8 for path, offset in found}


def histograms_by_name(histograms: Histograms) -> dict[str, Histogram]:
    found = offsets(Histograms, of=Histogram)
    return {name: Histogram.from_buffer(histograms, offset) for name, offset in found}


def histogram_shifts(rules: RuleSet) -> dict[str, int]:
    """The narrowest bins that hold all but freak results. Other histograms have bins of one."""
    book = rules.book
    hand = rules.family.counting.largest_score(book)
    total = min(hand * book.max_hands, 2 * book.target + hand)
    reaches = {"hand_scores": hand, "final_scores": total, "winning_margin": total}
    return {name: _shift_for(reach) for name, reach in reaches.items()}


def _shift_for(reach: int) -> int:
    return max(math.ceil(math.log2((reach + 1) / (BINS // 2))), 0)
