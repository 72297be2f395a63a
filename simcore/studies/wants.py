"""Wishes such as "about eight hands, and as much skill as possible", and judging by them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from simcore.engine.statistics import FELT_SHARE
from simcore.errors import InputError, brief, unknown
from simcore.formats import Json
from simcore.rules.ruleset import RuleSet
from simcore.stats.intervals import half_width
from simcore.stats.metrics import RATE, Metric
from simcore.studies.duel import SKILL_METRICS
from simcore.text import as_name

SKILL = "skill"
MOST, LEAST = "max", "min"
_NEAR = 0.1  # of a number that is wanted
_SURE = 1.5  # times its interval, before a variant is dropped

# How far a variant misses the numbers, falls short of the extremes, and lies from the numbers.
Shortfall: TypeAlias = tuple[float, float, float]


def wanted_metrics(variants: Sequence[RuleSet]) -> dict[str, Metric]:
    """Those that all the variants have, and that some can move."""
    shared = {
        name: metric
        for name, metric in variants[0].family.statistics.table_metrics.items()
        if all(name in rules.family.statistics.table_metrics for rules in variants)
        and any(metric.matters(rules.values) for rules in variants)
    }
    return {SKILL: SKILL_METRICS["win_share"]} | shared


def read_wants(given: Iterable[tuple[str, object]], variants: Sequence[RuleSet]) -> list[Json]:
    """Each has its `figure` and `goal`. A number also has the `tolerance` that meets it."""
    metrics, wants = wanted_metrics(variants), {}
    for written, goal in given:
        name = as_name(written)
        if name not in metrics:
            raise unknown(
                "figure to want", written, metrics, f"these rules have {', '.join(metrics)}"
            )
        if name in wants:
            raise InputError(f"--want names {name} twice; keep one")
        wants[name] = {"figure": name, **_read_goal(goal, name, metrics[name].unit == RATE)}
    return list(wants.values())


def _read_goal(goal: object, name: str, is_rate: bool) -> Json:
    text = str(goal).strip().lower()
    if text in (MOST, LEAST):
        return {"goal": text}
    try:
        number = float(text[:-1]) / 100 if is_rate and text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (is_rate and not 0 <= number <= 1):
        kind = "a share such as 0.3 or 30%" if is_rate else "a number"
        raise InputError(f"--want {name} takes max, min or {kind}; not {brief(goal)}")
    tolerance = _NEAR * abs(number)
    return {"goal": number, "tolerance": min(tolerance, FELT_SHARE) if is_rate else tolerance}


def figures_of(variant: Json, wants: Sequence[Json]) -> Json:
    found = variant["run"]["metrics"] | {SKILL: variant.get(SKILL, {}).get("win_share")}
    return {want["figure"]: found[want["figure"]] for want in wants}


def meets(figures: Json, wants: Sequence[Json]) -> bool:
    """Whether each number that is wanted is near enough."""
    goals = ((figures[want["figure"]]["value"], want) for want in wants if "tolerance" in want)
    return all(v is not None and abs(v - want["goal"]) <= want["tolerance"] for v, want in goals)


@dataclass(frozen=True)
class Judge:
    """Numbers come first, as far as they are missed. Each figure counts in its own `ranges`."""

    wants: Sequence[Json]
    ranges: Mapping[str, float]

    @classmethod
    def of(cls, wants: Sequence[Json], everyone: Sequence[Json]) -> "Judge":
        ranges = {}
        for name in (want["figure"] for want in wants):
            values = [each[name]["value"] for each in everyone if each[name]["value"] is not None]
            ranges[name] = max(values, default=0) - min(values, default=0) or 1.0
        return cls(wants, ranges)

    def shortfall(self, figures: Json, luck: float = 0.0) -> Shortfall:
        """With `luck`, each figure is taken to be so many intervals better than it came out."""
        missed = short = away = 0.0
        for want in self.wants:
            estimate, scale = figures[want["figure"]], self.ranges[want["figure"]]
            if estimate["value"] is None:
                return (-math.inf if luck > 0 else math.inf,) * 3
            gain = luck * half_width(estimate) if luck else 0.0
            if "tolerance" in want:
                distance = max(abs(estimate["value"] - want["goal"]) - gain, 0.0)
                missed += max(distance - want["tolerance"], 0.0) / scale
                away += distance / scale
            else:
                short += ((1 if want["goal"] == LEAST else -1) * estimate["value"] - gain) / scale
        return missed, short, away

    def hopeful(self, figures: Mapping[int, Json]) -> list[int]:
        """Those that could still come first, and in any case the best two."""
        to_beat = min(self.shortfall(each, -_SURE) for each in figures.values())
        best = sorted(figures, key=lambda number: self.shortfall(figures[number]))[:2]
        return [
            n for n, each in figures.items() if n in best or self.shortfall(each, _SURE) <= to_beat
        ]
