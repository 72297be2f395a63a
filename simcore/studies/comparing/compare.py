"""What does this house rule change? Every variant plays the same deals."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from simcore.cards.streams import derive_seed
from simcore.engine.family import families
from simcore.engine.routine import ORDINARY_LEVEL
from simcore.players import sources
from simcore.players.networks import Adapter, learned_parts
from simcore.players.specs import objects_among
from simcore.results.common import Estimates, stamp
from simcore.results.comparing import (
    CompareResult,
    Comparison,
    Difference,
    Effect,
    KeyEffects,
    Level,
    Scope,
    Variant,
    VariantRun,
)
from simcore.runs.experiment import lineup_arm
from simcore.stats import intervals
from simcore.stats.figures import Figure, constant
from simcore.stats.intervals import Estimate
from simcore.stats.metrics import POINTS, RATE, Metric
from simcore.stats.tally import Tally
from simcore.studies.comparing.across_levels import across_levels
from simcore.studies.comparing.settings import CompareSettings
from simcore.studies.describing import describe_run, is_precise, strategy_figures, table_figures
from simcore.studies.guides.habits import Survey, Surveyor, changes_between
from simcore.studies.request import Request
from simcore.studies.strength.match import SKILL_METRICS, Match
from simcore.studies.study import Progress, Study

# A player's habits are counted in Python, which is about a hundred times slower than plain play.
# So they are counted in one hand for so many that the comparison has played.
_PLAYED_FOR_ONE_WATCHED = 500
_FEWEST_WATCHED, _MOST_WATCHED = 300, 1200  # hands under each variant


def find_metric(scope: Scope, name: str) -> Metric:
    """Return a figure of the table, of a strategy or of skill, whichever game it is from."""
    if scope == "skill":
        return SKILL_METRICS[name]
    of_games = (getattr(family.statistics, f"{scope}_metrics") for family in families())
    metrics: dict[str, Metric] = next((each for each in of_games if name in each), {})
    return metrics[name]


# A figure's scope, the strategy it is about, and its name.
FigureKey = tuple[Scope, str | None, str]


@dataclass
class _Effect:
    table: int  # its first arm
    variant: int
    key: FigureKey
    difference: Estimate
    p_value: float
    size: float  # in standard deviations of a block, so that unlike figures can be ranked
    matters: bool
    margin_of_games: float | None  # only where the luck of training is in the interval
    is_clear: bool = False


class Compare(Study[CompareSettings, CompareResult]):
    """Each table plays every variant. There is one table, or with `levels` one for each level.

    The duels for skill have arms of their own. With `each`, the variants after the first two serve
    only to tell the changed keys apart.
    """

    def __init__(self, request: Request[CompareSettings], comparisons: int = 1) -> None:
        """The chance of a false finding is shared among so many comparisons."""
        self._comparisons = comparisons
        settings, variants, seed = request.settings, request.variants, request.seed
        self._match = Match(*request.strategies[-2:]) if settings.skill else None
        lineup = settings.seated(request.strategies)
        tables = [[each] for each in lineup] if settings.levels else [list(lineup)]
        seating, single_hands = settings.seating, request.single_hands
        rows = [
            [lineup_arm(rules, table, seating, seed, single_hands) for rules in variants]
            for table in tables
        ]
        if self._match:
            # With every seating, a duel of learned players would take most of the time.
            alternate = bool(learned_parts(request.strategies[-2:]))
            rows.append([self._match.arm(each, seed, single_hands, alternate) for each in variants])
        # If a variant repeats an earlier one, its players adapt with other seeds.
        repeats = [
            [r.values for r in variants[:n]].count(rules.values) for n, rules in enumerate(variants)
        ]
        repeated = (pair for row in rows for pair in zip(row, repeats, strict=True))
        arms = [replace(arm, seed_offset=n * request.trainings) for arm, n in repeated]
        starts = range(0, len(arms), len(variants))
        self._tables, self._duels = starts[: len(tables)], starts[-1]
        self._leading_table = settings.levels.index(ORDINARY_LEVEL) if settings.levels else 0
        self._shown = variants[:2] if settings.each else variants
        pairs = dict.fromkeys((n, 0) for n in range(1, len(variants)))
        for entry in settings.each:
            places = sorted({1, entry["alone"], entry["without"]}, reverse=True)
            pairs |= dict.fromkeys(itertools.combinations(places, 2))
        super().__init__(request, arms, [(s + a, s + b) for s in starts for a, b in pairs])

    @property
    def looks(self) -> bool:
        return self.settings.precision is not None

    def look(self, progress: Progress) -> bool:
        arms = (self.counts(progress.tally, n) for n in range(self._tables.stop))
        return is_precise(arms, self.settings.precision)

    def result(self, progress: Progress) -> CompareResult:
        """Holm's correction runs over all levels at once. The casual level stands for them."""
        others = range(1, len(self._shown))
        places = itertools.product(self._tables, others)
        effects = [each for table, n in places for each in self._effects(progress.tally, table, n)]
        judged = [effect for effect in effects if effect.matters]
        for effect, is_clear in zip(
            judged, intervals.holm([e.p_value * self._comparisons for e in judged]), strict=True
        ):
            effect.is_clear = is_clear
        found = [
            self._comparison(progress, table, [e for e in effects if e.table == table])
            for table in self._tables
        ]
        result: CompareResult = {**found[self._leading_table]}
        if self.settings.levels:
            named = zip(self.settings.levels, found, strict=True)
            result["levels"] = [Level(name=name, comparison=each) for name, each in named]
            result["across_levels"] = across_levels(result["levels"])
        return result

    def _comparison(self, progress: Progress, table: int, effects: list[_Effect]) -> Comparison:
        found: Comparison = {
            **self.heading(progress),
            "grid": self.settings.grid,
            "effects": _ranked([effect for effect in effects if effect.matters]),
            "variants": [
                self._variant(progress, table, number, [e for e in effects if e.variant == number])
                for number in range(len(self._shown))
            ],
        }
        if self.settings.each:
            found["each"] = self._each_key(progress.tally, table)
        return found

    def _variant(self, progress: Progress, table: int, number: int, own: list[_Effect]) -> Variant:
        run: VariantRun = {
            **stamp("run", self.request.seed),
            "complete": progress.complete,
            **describe_run(self.counts(progress.tally, table + number), self.settings.seating),
        }
        if objects := objects_among(self.request.strategies):
            run["objects"] = objects
        difference = _difference(own) if number else None
        variant = Variant(label=self._shown[number].name, run=run, difference=difference)
        if self._match:
            duel = self._match.estimates(self.counts(progress.tally, self._duels + number))
            variant["skill"] = {"a": self._match.a.name, "b": self._match.b.name, **duel}
        return variant

    def _each_key(self, tally: Tally, table: int) -> list[KeyEffects]:
        """Return each change's effect alone, and what the last variant loses without it."""
        entries: list[KeyEffects] = []
        tests = []
        for plan in self.settings.each:
            numbers = 0, 1, plan["alone"], plan["without"]
            baseline, target, alone, without = (self._figures(tally, table, n) for n in numbers)
            clear: dict[str, list[str]] = {"alone": [], "left_out": [], "together": []}
            found: dict[str, Estimates] = {part: {} for part in clear}
            for key in (key for key in baseline if key[0] != "strategy"):
                parts = {
                    "alone": alone[key] - baseline[key],
                    "left_out": target[key] - without[key],
                }
                parts["together"] = parts["left_out"] - parts["alone"]
                ends = {"alone": (alone, baseline), "left_out": (target, without)}
                is_rate = find_metric(key[0], key[2]).unit == RATE
                for part, figure in parts.items():
                    one, other = ends.get(part, (target, baseline))
                    deviation = intervals.block_deviation(one[key], other[key], tally)
                    effect = intervals.difference(figure, deviation, tally, is_rate)
                    found[part][key[2]] = effect
                    if figure.value:
                        p_value = intervals.p_value(effect, intervals.sample_size(figure, tally))
                        tests.append((p_value, clear[part], key[2]))
            entries.append(
                {
                    "key": plan["key"],
                    "keys": plan["keys"],
                    "alone": found["alone"],
                    "left_out": found["left_out"],
                    "clear": clear,
                    "matters": False,
                }
            )
        verdicts = intervals.holm([p_value for p_value, _, _ in tests])
        for _, names, name in itertools.compress(tests, verdicts):
            names.append(name)
        return [{**entry, "matters": any(entry["clear"].values())} for entry in entries]

    def add_habits(self, result: CompareResult, adapter: Adapter) -> None:
        """Say how the play of a learned player differs from the first variant's."""
        start, family = self._tables[self._leading_table], self._shown[0].family
        arms = self.experiment.arms[start : start + len(self._shown)]
        entrants = enumerate(arms[0].entrants)
        learned = next((n for n, each in entrants if sources.uses_network(each.origin)), None)
        is_one_game = all(arm.rules.family is family for arm in arms)
        if learned is None or not (family.guide and is_one_game):
            return
        habits = family.guide.habits(*(arm.rules.book for arm in arms))
        played = result["variants"][0]["run"]["hands"]
        watched = max(played // _PLAYED_FOR_ONE_WATCHED, _FEWEST_WATCHED)
        hands = min(watched, _MOST_WATCHED, played) // max(arms[0].trainings, 1)
        surveys: list[list[Survey]] = []
        for arm in replace(self.experiment, arms=arms).equipped(adapter).arms:
            adapter.show("watching how play has changed", len(surveys) / len(arms))
            surveyors = (Surveyor(arm.rules, each[learned], habits) for each in arm.trained)
            seeds = (derive_seed(self.request.seed, f"habits {n}") for n in itertools.count())
            surveys.append([each.survey(next(seeds), hands, {}) for each in surveyors])
        for variant, own in zip(result["variants"][1:], surveys[1:], strict=True):
            variant["habit_changes"] = changes_between(surveys[0], own)

    def _figures(self, tally: Tally, table: int, number: int) -> dict[FigureKey, Figure]:
        """Return a variant's figures, with each share of the wins as its excess over an even one.

        So a table of another size is not taken for a change in who wins.
        """
        counts = self.counts(tally, table + number)
        groups: dict[tuple[Scope, str | None], dict[str, Figure]] = {
            ("table", None): table_figures(counts)
        }
        for entrant, strategy in enumerate(counts.arm.entrants):
            groups["strategy", strategy.name] = strategy_figures(counts, entrant)
        if self._match:
            groups["skill", self._match.a.name] = self._match.figures(
                self.counts(tally, self._duels + number)
            )
        even = constant(Fraction(1, counts.arm.rules.sides))
        found = {(*group, name): each for group in groups for name, each in groups[group].items()}
        shares = (key for key in found if find_metric(key[0], key[2]).is_share_of_wins)
        return found | {key: found[key] - even for key in shares}

    def _effects(self, tally: Tally, table: int, number: int) -> Iterator[_Effect]:
        rules, baseline = self.request.variants[number], self.request.variants[0]
        ours, theirs = self._figures(tally, table, number), self._figures(tally, table, 0)
        is_one_strategy = len(self.experiment.arms[0].entrants) == 1
        for key in filter(theirs.__contains__, ours):
            scope, _, name = key
            metric = find_metric(scope, name)
            if metric.unit == POINTS and rules["game"] != baseline["game"]:
                continue
            figure = ours[key] - theirs[key]
            # Alone at the table, a strategy's rates repeat the table's, and its win rate is fixed.
            is_repeat = scope == "strategy" and is_one_strategy and metric.unit == RATE
            arm = self.experiment.arms[self._duels if scope == "skill" else table]
            is_same = rules.values == baseline.values and not arm.adapting
            deviation = intervals.block_deviation(ours[key], theirs[key], tally)
            difference = intervals.difference(figure, deviation, tally, metric.unit == RATE)
            if is_same or (is_repeat and metric.is_share_of_wins):
                difference = intervals.exactly(0.0)
            p_value = intervals.p_value(difference, intervals.sample_size(figure, tally))
            used = any(metric.matters(each.values) for each in (rules, baseline)) or bool(
                figure.value
            )
            matters = used and not is_repeat and difference["value"] is not None
            size = _standard_size(figure, deviation) if p_value < 1 else 0.0
            margin = intervals.margin_of_games(figure, tally) if arm.trainings > 1 else None
            yield _Effect(table, number, key, difference, p_value, size, matters, margin)


def _ranked(effects: list[_Effect]) -> list[Effect]:
    """Return the effects as a result has them: the clear ones first, and among them the largest."""
    ranked = []
    for effect in sorted(effects, key=lambda effect: (not effect.is_clear, -effect.size)):
        scope, strategy, metric = effect.key
        entry: Effect = {
            "variant": effect.variant,
            "scope": scope,
            "strategy": strategy,
            "metric": metric,
            "difference": effect.difference,
            "size": effect.size,
            "clear": effect.is_clear,
        }
        if effect.margin_of_games:
            entry["margin_of_games"] = effect.margin_of_games
        ranked.append(entry)
    return ranked


def _standard_size(change: Figure, deviation: float) -> float:
    return abs(float(change.value or 0)) / deviation if deviation else 1.0


def _difference(effects: list[_Effect]) -> Difference:
    groups: dict[tuple[Scope, str | None], Estimates] = {}
    for effect in effects:
        groups.setdefault(effect.key[:2], {})[effect.key[2]] = effect.difference
    difference = Difference(metrics=groups["table", None], strategies=[])
    for (scope, name), found in groups.items():
        if scope == "strategy":
            difference["strategies"].append({"name": name, **found})
        elif scope == "skill":
            difference["skill"] = found
    return difference
