"""The figures that people feel at the table, and whether they would notice a change in one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from simcore.engine.family import family_of
from simcore.engine.keys import sides_of
from simcore.results.common import figure_of
from simcore.results.comparing import Comparison, Effect, Scope, Variant
from simcore.results.play import Play
from simcore.stats.intervals import Estimate, half_width, value_of
from simcore.stats.metrics import Metric, Quality
from simcore.studies.comparing.compare import find_metric

from ..wording import names
from ..wording.numbers import rounded, rounded_pair, what_narrows

# A change is clear and large enough to notice, clear but too small, known to be too small,
# not known well enough, or of something that one of the two rule sets does not have.
FELT, SLIGHT, SAME, UNSURE, ONE_SIDED = "felt", "slight", "same", "unsure", "one-sided"


@dataclass(frozen=True)
class Column:
    """One such figure. `scope`, `strategy` and `name` are as an effect has them."""

    scope: Scope
    strategy: str | None
    name: str

    @property
    def metric(self) -> Metric:
        return find_metric(self.scope, self.name)

    @property
    def quality(self) -> Quality:
        assert self.metric.quality
        return self.metric.quality

    def estimate(self, variant: Variant) -> Estimate:
        run = variant["run"]
        places: dict[Scope, Mapping[str, object]] = {
            "table": run["metrics"],
            "strategy": next((e for e in run["strategies"] if e["name"] == self.strategy), {}),
            "skill": variant.get("skill", {}),
        }
        return figure_of(places[self.scope], self.name)

    def applies(self, variant: Variant) -> bool:
        is_known = self.estimate(variant)["value"] is not None
        return is_known and bool(self.metric.matters(variant["run"]["rules"]))

    def even_share(self, variant: Variant) -> float:
        """Return the figure's value among equals if it is a share of the wins, and otherwise 0."""
        return 1 / sides_of(variant["run"]["rules"]) if self.metric.is_share_of_wins else 0.0

    def is_about(self, effect: Effect) -> bool:
        own = self.scope, self.strategy, self.name
        return (effect["scope"], effect["strategy"], effect["metric"]) == own

    def clause(self, amount: str) -> str:
        subject = f"{names.player(self.strategy)} " if self.strategy else ""
        return subject + self.quality.clause.format(amount)

    def about(self, estimate: Estimate) -> str:
        return self.clause(f"about {rounded(value_of(estimate), self.metric.unit)}")


def _felt_metrics(run: Play) -> list[Column]:
    table = family_of(run["rules"]).statistics.table_metrics.items()
    return [Column("table", None, name) for name, metric in table if metric.quality]


def columns(result: Comparison) -> list[Column]:
    """Return the figures of the scorecard. The length of a game comes first, and then skill."""
    variants, first = result["variants"], result["variants"][0]
    found = list(
        dict.fromkeys(column for each in variants for column in _felt_metrics(each["run"]))
    )
    if "skill" in first:
        found.insert(1, Column("skill", first["skill"]["a"], "win_share"))
    elif len(first["run"]["strategies"]) > 1:
        best = max(first["run"]["strategies"], key=lambda each: value_of(each["win_rate"]))
        found.insert(1, Column("strategy", best["name"], "win_rate"))
    return [column for column in found if any(map(column.applies, variants))]


@dataclass(frozen=True)
class Change:
    """How one column changes from the first variant to another."""

    column: Column
    variant: int
    before: Estimate
    after: Estimate
    verdict: str
    size: float = 0.0  # in multiples of what is noticed
    difference: Estimate | None = None
    remedy: str = ""  # what it would take to tell, if the verdict is UNSURE
    even_shares: tuple[float, float] = (0.0, 0.0)  # after and before, of a share of the wins

    @property
    def amount(self) -> float:
        """How much the figure has risen, beyond any rise of an even share."""
        rise = value_of(self.after) - value_of(self.before)
        return rise - (self.even_shares[0] - self.even_shares[1])

    @property
    def values(self) -> tuple[str, str]:
        """After, and before. Where an even share has changed too, each says what that is."""
        texts = rounded_pair(value_of(self.after), value_of(self.before), self.column.metric.unit)
        if self.even_shares[0] == self.even_shares[1]:
            return texts
        after, before = (
            f"{text} ({share:.0%} is even)"
            for text, share in zip(texts, self.even_shares, strict=True)
        )
        return after, before


def changes(result: Comparison) -> list[Change]:
    by_variant: dict[int, list[Effect]] = {}
    for effect in result["effects"]:
        by_variant.setdefault(effect["variant"], []).append(effect)
    shown = columns(result)
    return [
        _change(result["variants"], number, column, by_variant.get(number, []))
        for number in range(1, len(result["variants"]))
        for column in shown
    ]


def _change(variants: list[Variant], number: int, column: Column, effects: list[Effect]) -> Change:
    pair = variants[0], variants[number]
    before, after = map(column.estimate, pair)
    effect = next(filter(column.is_about, effects), None)
    if not (effect and all(map(column.applies, pair))):
        return Change(column, number, before, after, ONE_SIDED)
    threshold = column.quality.threshold(value_of(before), value_of(after))
    size = abs(value_of(effect["difference"])) / threshold
    shares = column.even_share(pair[1]), column.even_share(pair[0])
    change = Change(column, number, before, after, SAME, 0, effect["difference"], "", shares)
    if effect["clear"]:
        return replace(change, verdict=FELT if size >= 1 else SLIGHT, size=size)
    margin = half_width(effect["difference"])
    if size + margin / threshold < 1:
        return change
    # A margin below this would show either that the change is real or that it is small.
    wanted = threshold * max(size, 1 - size)
    remedy = what_narrows(margin, effect.get("margin_of_games", margin), min(wanted, margin))
    return replace(change, verdict=UNSURE, remedy=remedy)


def is_unchanged(result: Comparison, number: int) -> bool:
    """Whether a variant played the very same games as the first, as far as any figure shows."""
    differences = [e["difference"]["value"] for e in result["effects"] if e["variant"] == number]
    return bool(differences) and not any(differences)
