"""The engine's histograms as values and counts."""

import ctypes
from typing import Any

from simcore.engine.counters import BINS, LOWEST_BID, TRICKS_PER_BID, Histogram, Histograms
from simcore.notation import bid_name
from simcore.rules.lower import lower
from simcore.runs.columns import histogram_shifts
from simcore.studies.figures import Counts


def _histogram(counts: Counts, name: str, shift: int = 0, strategy: int = 0) -> dict[str, Any]:
    """Each value is the low end of its bin."""
    offset = getattr(Histograms, name).offset + strategy * ctypes.sizeof(Histogram)
    start = (offset + vars(Histogram)["counts"].offset) // 8
    bins = counts.tally.bins[counts.number]
    used = sorted(place for place in bins if start <= place < start + BINS)
    return {
        "bin_width": 1 << shift,
        "values": [place - start - BINS // 2 << shift for place in used],
        "counts": [bins[place] for place in used],
    }


def distributions(counts: Counts) -> dict[str, Any]:
    book = lower(counts.arm.rules)
    hand_shift, total_shift = histogram_shifts(book)
    found: dict[str, Any] = {
        name: [
            {"name": strategy, **_histogram(counts, name, shift, number)}
            for number, strategy in enumerate(counts.arm.strategy_names)
        ]
        for name, shift in (("hand_scores", hand_shift), ("final_scores", total_shift))
    }
    found["game_length"] = _histogram(counts, "game_length")
    found["winning_margin"] = _histogram(counts, "winning_margin", total_shift)
    if book.is_spades:
        pairs = _histogram(counts, "bid_tricks")
        found["bid_tricks"] = {
            "bids": [bid_name(value // TRICKS_PER_BID + LOWEST_BID) for value in pairs["values"]],
            "tricks": [value % TRICKS_PER_BID for value in pairs["values"]],
            "counts": pairs["counts"],
        }
    return found
