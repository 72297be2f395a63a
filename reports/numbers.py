"""Estimates as text, with only the digits that their intervals support."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from simcore.stats.metrics import RATE

UNKNOWN = "n/a"
_MOST_DECIMALS = 8


def _decimals(reach: float) -> int:
    """One digit of the interval, or two when the first is a 1 or a 2."""
    return min(max(-math.floor(math.log10(reach / 3)), 0), _MOST_DECIMALS)


def _fixed(number: float, decimals: int, signed: bool = False) -> str:
    return f"{round(number, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}"


def show(estimate: Mapping[str, Any], unit: str = "", signed: bool = False) -> str:
    """`1.3 ± 0.2`, or `0.0% (0.0 to 1.2)` where the interval is lopsided."""
    if estimate["value"] is None:
        return UNKNOWN
    scale, mark = (100, "%") if unit == RATE else (1, "")
    value = estimate["value"] * scale
    plain = _fixed(value, 2, signed and value != 0).rstrip("0").rstrip(".") + mark
    if estimate["low"] is None:
        return f"{plain} (no interval)"
    low, high = estimate["low"] * scale, estimate["high"] * scale
    reach = max(high - value, value - low)
    if reach <= 0:
        return plain
    decimals = _decimals(reach)
    text = _fixed(value, decimals, signed)
    if min(high - value, value - low) < 0.75 * reach:
        return f"{text}{mark} ({_fixed(low, decimals)} to {_fixed(high, decimals)})"
    return f"{text} ± {_fixed(reach, decimals)}{mark}"


def magnitude(estimate: Mapping[str, Any], unit: str = "") -> str:
    """A difference without its sign. That of two rates is in percentage points."""
    if estimate["value"] < 0:
        low, high = estimate["low"], estimate["high"]
        estimate = {"value": -estimate["value"], "low": high and -high, "high": low and -low}
    text = show(estimate, unit)
    return text.replace("%", "") + " percentage points" if unit == RATE else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]
