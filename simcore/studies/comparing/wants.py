"""Wishes such as "about eight hands, and as much skill as possible", and judging by them."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from simcore.engine.statistics import FELT_SHARE
from simcore.errors import InputError, brief, unknown
from simcore.notices import notice
from simcore.results.common import Estimates, figure_of
from simcore.results.comparing import Variant, Want
from simcore.rules.ruleset import RuleSet
from simcore.stats.intervals import half_width
from simcore.stats.metrics import RATE, Metric
from simcore.studies.strength.match import SKILL_METRICS
from simcore.text import as_name

SKILL, _MINUTES, _LENGTH = "skill", "minutes", "hands_per_game"
MOST, LEAST = "max", "min"
_NEAR = 0.1  # of a number that is wanted
_SURE = 1.5  # times its interval, before a variant is dropped

# How far a variant misses the numbers, falls short of the extremes, and lies from the numbers.
Shortfall: TypeAlias = tuple[float, float, float]


def wanted_metrics(variants: Sequence[RuleSet]) -> dict[str, Metric]:
    """Return the figures that all the variants have, and that some of them can move."""
    shared = {
        name: metric
        for name, metric in variants[0].family.statistics.table_metrics.items()
        if all(name in rules.family.statistics.table_metrics for rules in variants)
        and any(metric.matters(rules.values) for rules in variants)
    }
    return {SKILL: SKILL_METRICS["win_share"]} | shared


def read_wants(
    given: Sequence[tuple[str, object]], variants: Sequence[RuleSet], minutes_a_hand: object = None
) -> list[Want]:
    metrics = wanted_metrics(variants)
    known = [*metrics, _MINUTES] if _LENGTH in metrics else list(metrics)
    if minutes_a_hand is not None and _MINUTES not in (as_name(name) for name, _ in given):
        notice("--minutes-a-hand has no effect without --want minutes=N.")
    wants: dict[str, Want] = {}
    for written, goal in given:
        name = as_name(written)
        if name not in known:
            raise unknown("figure to want", written, known, f"these rules have {', '.join(known)}")
        if name == _MINUTES:
            want = _in_hands(_read_want(name, goal, is_rate=False), minutes_a_hand)
        else:
            want = _read_want(name, goal, metrics[name].unit == RATE)
        if want["figure"] in wants:
            raise InputError(f"--want names {want['figure']} twice; keep one")
        wants[want["figure"]] = want
    return list(wants.values())


def _in_hands(in_minutes: Want, minutes_a_hand: object) -> Want:
    if minutes_a_hand is None:
        raise InputError("--want minutes needs the pace of your table, such as --minutes-a-hand 4")
    pace = 0.0
    with contextlib.suppress(ValueError):
        pace = float(str(minutes_a_hand))
    if not 0 < pace < math.inf:
        raise InputError(
            f"--minutes-a-hand takes a number such as 4.5; not {brief(minutes_a_hand)}"
        )
    want = Want(figure=_LENGTH, goal=in_minutes["goal"], minutes_a_hand=pace)
    if "tolerance" in in_minutes:
        want["goal"], want["tolerance"] = float(want["goal"]) / pace, in_minutes["tolerance"] / pace
    return want


def _read_want(name: str, goal: object, is_rate: bool) -> Want:
    text = str(goal).strip().lower()
    if text in (MOST, LEAST):
        return Want(figure=name, goal=text)
    try:
        number = float(text[:-1]) / 100 if is_rate and text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (is_rate and not 0 <= number <= 1):
        kind = "a share such as 0.3 or 30%" if is_rate else "a number"
        raise InputError(f"--want {name} takes max, min or {kind}; not {brief(goal)}")
    tolerance = min(_NEAR * abs(number), FELT_SHARE if is_rate else math.inf)
    return Want(figure=name, goal=number, tolerance=tolerance)


def as_typed(want: Want) -> list[str]:
    """Return the command-line options that state this goal."""
    figure, goal, pace = want["figure"], want["goal"], want.get("minutes_a_hand")
    if pace is None:
        return ["--want", f"{figure}={str(goal).removesuffix('.0')}"]
    minutes = goal if isinstance(goal, str) else f"{goal * pace:.10g}"
    return ["--want", f"{_MINUTES}={minutes}", "--minutes-a-hand", f"{pace:.10g}"]


def figures_of(variant: Variant, wants: Sequence[Want]) -> Estimates:
    found = variant["run"]["metrics"] | {SKILL: figure_of(variant.get("skill", {}), "win_share")}
    return {want["figure"]: found[want["figure"]] for want in wants}


def meets(figures: Estimates, wants: Sequence[Want]) -> bool:
    """Whether each number that is wanted is near enough."""
    numbers = ((figures[want["figure"]]["value"], want) for want in wants if "tolerance" in want)
    return all(
        value is not None and abs(value - float(want["goal"])) <= want["tolerance"]
        for value, want in numbers
    )


@dataclass(frozen=True)
class Judge:
    """Numbers come first, as far as they are missed. Each figure counts in its own `ranges`."""

    wants: Sequence[Want]
    ranges: Mapping[str, float]

    @classmethod
    def of(cls, wants: Sequence[Want], everyone: Sequence[Estimates]) -> "Judge":
        ranges = {}
        for name in (want["figure"] for want in wants):
            values = [value for each in everyone if (value := each[name]["value"]) is not None]
            ranges[name] = max(values, default=0) - min(values, default=0) or 1.0
        return cls(wants, ranges)

    def shortfall(self, figures: Estimates, luck: float = 0.0) -> Shortfall:
        """With `luck`, each figure is taken to be so many intervals better than it came out."""
        missed = short = away = 0.0
        for want in self.wants:
            estimate, scale = figures[want["figure"]], self.ranges[want["figure"]]
            if estimate["value"] is None:
                return (-math.inf if luck > 0 else math.inf,) * 3
            gain = luck * half_width(estimate) if luck else 0.0
            if "tolerance" in want:
                distance = max(abs(estimate["value"] - float(want["goal"])) - gain, 0.0)
                missed += max(distance - want["tolerance"], 0.0) / scale
                away += distance / scale
            else:
                short += ((1 if want["goal"] == LEAST else -1) * estimate["value"] - gain) / scale
        return missed, short, away

    def hopeful(self, figures: Mapping[int, Estimates]) -> list[int]:
        """Those that could still come first, and in any case the best two."""
        to_beat = min(self.shortfall(each, -_SURE) for each in figures.values())
        best = sorted(figures, key=lambda number: self.shortfall(figures[number]))[:2]
        return [
            n for n, each in figures.items() if n in best or self.shortfall(each, _SURE) <= to_beat
        ]
