"""The result of a comparison of rule sets."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from simcore.results.common import Estimates, Heading, Several, Stamp
from simcore.results.guides import HabitChange
from simcore.results.play import Run
from simcore.results.strength import Skill
from simcore.stats.intervals import Estimate

Scope: TypeAlias = Literal["table", "strategy", "skill"]  # what a figure is about


class VariantRun(Stamp, Run):
    complete: bool
    objects: NotRequired[list[str]]


class Difference(TypedDict):
    """A variant's figures less the baseline's. Each of `strategies` also has its `name`."""

    metrics: Estimates
    strategies: list[dict[str, Any]]
    skill: NotRequired[Estimates]


class Variant(TypedDict):
    label: str
    run: VariantRun
    difference: Difference | None  # None for the first variant, which is the baseline
    skill: NotRequired[Skill]
    habit_changes: NotRequired[list[HabitChange]]


class Effect(TypedDict):
    variant: int
    scope: Scope
    strategy: str | None
    metric: str
    difference: Estimate
    size: float
    clear: bool
    margin_of_games: NotRequired[float]  # of the difference, without the luck of training


class KeyEffects(TypedDict):
    """What one changed key does, under `--each`.

    `alone` is the variant with just this change, less the first variant. `left_out` is the second
    variant, less the one without this change. `clear` lists the metrics that are clear "alone",
    "left_out" and "together".
    """

    key: str
    keys: Several[str]
    alone: Estimates
    left_out: Estimates
    clear: dict[str, list[str]]
    matters: bool


class Comparison(Heading):
    """The comparison at one table of players."""

    grid: dict[str, list[str]]
    effects: list[Effect]
    variants: Several[Variant]
    each: NotRequired[list[KeyEffects]]


class Level(TypedDict):
    name: str
    comparison: Comparison


class EffectAcrossLevels(TypedDict):
    variant: int
    scope: Scope
    metric: str
    verdict: Literal["holds", "reverses", "some"]
    differences: Estimates
    clear: Several[str]


class Want(TypedDict):
    """The `goal` is "max", "min", or a number, which is met within its `tolerance`."""

    figure: str
    goal: str | float
    tolerance: NotRequired[float]
    minutes_a_hand: NotRequired[float]  # if the length of a game was wanted in minutes


class Fit(TypedDict):
    """How well a variant fits what is wanted."""

    variant: int
    games: int
    broken: NotRequired[bool]
    meets: bool
    figures: Estimates


class RankedFit(Fit):
    label: str
    dropped: bool


class ConfirmedFit(Fit):
    seed: int


class CompareResult(Comparison):
    """With `--levels`, the inherited fields describe the table of `casual`.

    With `--want`, `ranking` has the best variant first, and `confirmation` its fresh games.
    """

    levels: NotRequired[Several[Level]]
    across_levels: NotRequired[list[EffectAcrossLevels]]
    wants: NotRequired[Several[Want]]
    ranking: NotRequired[Several[RankedFit]]
    confirmation: NotRequired[ConfirmedFit | None]
