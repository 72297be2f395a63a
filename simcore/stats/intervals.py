"""95% intervals from the variance between blocks.

Two players or rule sets may differ only rarely, and then by much. A sample that holds few such
cases has too small a variance. So the interval of a difference takes a `jump`, which is how far one
large case would move the estimate, and allows for the few of them that the sample may have missed.
"""

import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import scipy  # it loads `special` when that is first used, which takes a tenth of a second

from simcore.stats.figures import Figure, block_variance, group_size, variance
from simcore.stats.tally import Integers, Tally

ALPHA = 0.05
FEW_BLOCKS = 30  # with fewer, the variance itself is too uncertain to stop on
# The confidence sequence is tightest at about ten times this many blocks.
_SEQUENCE_SCALE = 50
_LARGE = 4  # a large difference is this many standard deviations of the outcome itself
_UNSEEN = 1.96**2  # a sample may well miss an event that is due so many times
_MANY_JUMPS = 50  # a sample that varies as much as so many jumps would make it needs no allowance


class Estimate(TypedDict):
    value: float | None
    low: float | None
    high: float | None


UNKNOWN_ESTIMATE: Estimate = {"value": None, "low": None, "high": None}


def value_of(estimate: Estimate) -> float:
    """Return an estimate's value, or 0 if that is unknown."""
    return estimate["value"] or 0.0


def bounds_of(estimate: Estimate) -> tuple[float, float]:
    """Return the ends of an interval. An estimate that has none may be anything."""
    low, high = estimate["low"], estimate["high"]
    return (-math.inf, math.inf) if low is None or high is None else (low, high)


def is_apart(higher: Estimate, lower: Estimate) -> bool:
    """Whether the whole of the first interval lies above the second."""
    return bounds_of(higher)[0] > bounds_of(lower)[1]


def negated(estimate: Estimate) -> Estimate:
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    return {"value": value and -value, "low": high and -high, "high": low and -low}


def gap_between(one: Estimate, other: Estimate) -> Estimate:
    """Return how far one estimate lies above another that is independent of it."""
    reach = math.hypot(half_width(one), half_width(other))
    gap = value_of(one) - value_of(other)
    return around(gap, reach) if math.isfinite(reach) else {"value": gap, "low": None, "high": None}


def exactly(value: float) -> Estimate:
    """A figure that follows from the line-up or the rules, and was not sampled."""
    return {"value": value, "low": value, "high": value}


def without_interval(figure: Figure) -> Estimate:
    value = None if figure.value is None else float(figure.value)
    return {"value": value, "low": None, "high": None}


def sample_size(figure: Figure, tally: Tally) -> float:
    """The blocks, or the cases if something came up less often than once a block.

    Where several trainings share the blocks, it is those that count.
    """
    return min(tally.blocks, figure.cases, group_size(figure, tally))


def multiplier(size: float, anytime: bool = False) -> float:
    """How many standard errors an interval reaches to each side.

    With `anytime`, the interval holds at every look: Robbins' normal-mixture boundary, widened
    by Student's t as the fixed interval is.
    """
    tail = ALPHA / 2
    if anytime:
        growth = 1 + size / _SEQUENCE_SCALE
        boundary = math.sqrt((1 + _SEQUENCE_SCALE / size) * math.log(growth / ALPHA**2))
        tail = float(scipy.special.ndtr(-boundary))
    return -float(scipy.special.stdtrit(max(size - 1, 1), tail))


def jump_of(deviation: float, cases: float) -> float:
    """Return how far one large difference moves the mean of so many cases.

    `deviation` is the standard deviation of one case's outcome, such as a hand's score.
    """
    return _LARGE * deviation / (cases + _UNSEEN)


def with_unseen(spread: float, jump: float) -> float:
    """Add an allowance for jumps that were not seen to the variance of an estimate.

    If nothing varied, an interval then reaches about four jumps, as Wilson's does for a rate that
    was never seen. The allowance fades as the sample shows more variance.
    """
    return spread + _UNSEEN * max(jump**2 - spread / _MANY_JUMPS, 0.0)


def _reach(spread: float, jump: float, errors: float) -> float:
    return errors * math.sqrt(with_unseen(spread, jump))


def mean(figure: Figure, tally: Tally, anytime: bool = False, jump: float = 0.0) -> Estimate:
    size = sample_size(figure, tally)
    if figure.value is None or size < 2:
        return without_interval(figure)
    reach = _reach(variance(figure, tally), jump, multiplier(size, anytime))
    if reach == 0 and figure.cases < tally.blocks:  # a few cases that happen to agree prove nothing
        return without_interval(figure)
    return around(float(figure.value), reach)


def block_deviation(one: Figure, other: Figure, tally: Tally) -> float:
    """Return the standard deviation of a figure in one block, pooled over two variants."""
    if tally.blocks < 2:
        return 0.0
    return math.sqrt((block_variance(one, tally) + block_variance(other, tally)) / 2 * tally.blocks)


def difference(change: Figure, deviation: float, tally: Tally, is_rate: bool) -> Estimate:
    """Estimate the change in a figure between variants. `deviation` is its `block_deviation`."""
    if deviation:
        jump = max(jump_of(deviation, tally.blocks), 1 / (change.cases + _UNSEEN))
    else:
        jump = 1 / (_trials(change, tally) + _UNSEEN) if is_rate else 0.0
    found = mean(change, tally, jump=jump)
    if is_rate and found["low"] is not None and found["high"] is not None:
        found["low"], found["high"] = max(found["low"], -1.0), min(found["high"], 1.0)
    return found


def margin_of_games(figure: Figure, tally: Tally) -> float | None:
    """Return the half width that an interval would have without the luck of training."""
    size = min(tally.blocks, figure.cases)
    if figure.value is None or size < 2:
        return None
    return multiplier(size) * math.sqrt(block_variance(figure, tally))


def rate(figure: Figure, tally: Tally, anytime: bool = False, jump: float = 0.0) -> Estimate:
    """Wilson's interval, on as many independent trials as would give the variance seen.

    With no variance to go by, each block is one trial.
    """
    if figure.value is None or min(tally.blocks, group_size(figure, tally)) < 2:
        return without_interval(figure)
    value, size, spread = float(figure.value), sample_size(figure, tally), variance(figure, tally)
    if 0 < value < 1:
        spread = with_unseen(spread, jump)
    if not spread:
        return _wilson(value, 0, _trials(figure, tally), multiplier(tally.blocks, anytime))
    return _wilson(value, spread, size, multiplier(size, anytime))


def _trials(figure: Figure, tally: Tally) -> float:
    """Of a rate that never varied. Trainings that all agree exactly add no luck of their own."""
    return min(tally.blocks, figure.cases)


def _wilson(value: float, spread: float, size: float, errors: float) -> Estimate:
    trials = value * (1 - value) / spread if spread else size
    pull = errors**2 / trials
    centre = (value + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    low, high = min(max(centre - reach, 0.0), value), max(min(centre + reach, 1.0), value)
    return {"value": value, "low": low, "high": high}


def ratio_of_batches(
    totals: Integers, cases: Integers, is_rate: bool = False, jump: float = 0.0
) -> Estimate:
    """As `mean` or `rate`, for two or more batches whose own sums are at hand."""
    size, value = len(totals), int(totals.sum()) / int(cases.sum())
    squares = math.fsum(((totals - value * cases) ** 2).tolist())
    is_constant = cases.all() and np.ptp(totals / cases) == 0
    spread = 0.0 if is_constant else squares * size / (size - 1) / int(cases.sum()) ** 2
    if is_rate:
        return _wilson(value, spread, size, multiplier(size))
    return around(value, _reach(spread, jump, multiplier(size)))


def mean_of_values(values: Sequence[float], looks: int = 1, jump: float = 0.0) -> Estimate:
    """Return the mean of independent values. The interval holds at all of so many planned looks."""
    size, value = len(values), math.fsum(values) / len(values)
    if size < 2:
        return {"value": value, "low": None, "high": None}
    spread = math.fsum((each - value) ** 2 for each in values) / (size - 1) / size
    return around(value, _reach(spread, jump, widening(size, looks) * multiplier(size)))


def widening(size: float, picks: int) -> float:
    """Return how much wider an interval must be to hold for all of so many picks (Bonferroni)."""
    return -float(scipy.special.stdtrit(max(size - 1, 1), ALPHA / 2 / picks)) / multiplier(size)


def around(value: float, reach: float) -> Estimate:
    return {"value": value, "low": value - reach, "high": value + reach}


def lies_below(estimate: Estimate, level: float) -> bool:
    return estimate["high"] is not None and estimate["high"] < level


def lies_above(estimate: Estimate, level: float) -> bool:
    return estimate["low"] is not None and estimate["low"] > level


def p_value(estimate: Estimate, size: float) -> float:
    """Of there being no difference, from a difference's interval."""
    value, reach = estimate["value"], half_width(estimate)
    if not value or math.isinf(reach):
        return 1.0
    if reach == 0:
        return 0.0
    return 2 * float(scipy.special.stdtr(max(size - 1, 1), -abs(value) / reach * multiplier(size)))


def half_width(estimate: Estimate) -> float:
    """The longer side of the interval."""
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None or low is None or high is None:
        return math.inf
    return max(high - value, value - low)


def holm(p_values: list[float]) -> list[bool]:
    """Which stand out, with at most a 5% chance that any of them does so by luck."""
    clear = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > ALPHA / (len(p_values) - rank):
            break
        clear[index] = True
    return clear
