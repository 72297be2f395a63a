"""Estimates as text, with only the digits that their intervals support."""

import math
from collections.abc import Sequence

from simcore.stats.intervals import Estimate, half_width, negated, value_of
from simcore.stats.metrics import RATE

UNKNOWN = "n/a"
NO_INTERVAL = " (no interval)"
NOT_PLAYED = "-"  # these rules have no such thing
_MOST_DECIMALS = 8
_MOSTLY_TRAINING = 1.5  # times the margin that the games alone would give


def _decimals(reach: float) -> int:
    """One digit of the interval, or two when the first is a 1 or a 2."""
    return min(max(-math.floor(math.log10(reach / 3)), 0), _MOST_DECIMALS)


def _fixed(number: float, decimals: int, signed: bool = False) -> str:
    return f"{round(number, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}"


def show(estimate: Estimate, unit: str = "", signed: bool = False) -> str:
    """`1.3 ± 0.2`, or `0.0% (0.0 to 1.2)` where the interval is lopsided."""
    if estimate["value"] is None:
        return UNKNOWN
    scale, mark = (100, "%") if unit == RATE else (1, "")
    value = estimate["value"] * scale
    plain = _fixed(value, 2, signed and value != 0).rstrip("0").rstrip(".") + mark
    if estimate["low"] is None or estimate["high"] is None:
        return plain + NO_INTERVAL
    low, high = estimate["low"] * scale, estimate["high"] * scale
    reach = max(high - value, value - low)
    if reach <= 0:
        return plain
    decimals = _decimals(reach)
    text = _fixed(value, decimals, signed)
    if min(high - value, value - low) < 0.75 * reach:
        return f"{text}{mark} ({_fixed(low, decimals)} to {_fixed(high, decimals)})"
    return f"{text} ± {_fixed(reach, decimals)}{mark}"


def magnitude(estimate: Estimate, unit: str = "") -> str:
    """A difference without its sign. That of two rates is in percentage points."""
    text = show(negated(estimate) if value_of(estimate) < 0 else estimate, unit)
    return text.replace("%", "") + " percentage points" if unit == RATE else text


def _spoken_decimals(size: float, unit: str) -> int:
    """Return the decimals that one would say. A percentage is whole, unless it is small."""
    if unit == RATE:
        return 0 if size >= 10 or not size else 1
    return 2 if 0 < size < 1 else 1


def rounded(number: float, unit: str = "") -> str:
    """Write a number with as few digits as one would say."""
    return rounded_pair(number, number, unit)[0]


def rounded_pair(one: float, other: float, unit: str = "") -> tuple[str, str]:
    """Write two numbers with as many digits as show their difference to within a quarter."""
    scale, mark = (100, "%") if unit == RATE else (1, "")
    one, other = one * scale, other * scale
    decimals, gap = _spoken_decimals(max(abs(one), abs(other)), unit), one - other
    while decimals < _MOST_DECIMALS and (
        abs(round(one, decimals) - round(other, decimals) - gap) > abs(gap) / 4
    ):
        decimals += 1
    first, second = (_fixed(each, decimals if each else 0) + mark for each in (one, other))
    return first, second


def column(estimates: Sequence[Estimate], unit: str = "") -> tuple[list[str], str]:
    """Values with the same digits, and a margin that holds for them all."""
    scale, mark = (100, "%") if unit == RATE else (1, "")
    known = [each for each in estimates if each["value"] is not None]
    reach = max((half_width(each) * scale for each in known), default=math.inf)
    is_small = unit != RATE and all(abs(value_of(each)) < 1 for each in known)
    decimals = 0 if 3 <= reach < math.inf else 1 + is_small
    texts = [
        UNKNOWN if each["value"] is None else _fixed(each["value"] * scale, decimals) + mark
        for each in estimates
    ]
    if math.isinf(reach):
        return texts, UNKNOWN
    return texts, f"± {_fixed(math.ceil(reach * 10**decimals) / 10**decimals, decimals)}"


def what_narrows(margin: float, margin_of_games: float, wanted: float) -> str:
    """Say what would narrow an interval to the wanted margin.

    `margin_of_games` is the margin that the interval would have without the luck of training.
    """
    if margin_of_games < wanted <= margin:
        return "more trainings of the learned players"
    is_mixed = margin > _MOSTLY_TRAINING * margin_of_games
    return "more games and more trainings of the learned players" if is_mixed else "more games"
