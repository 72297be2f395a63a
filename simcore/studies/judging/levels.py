"""The levels of `expert`, simulated so that real players can be set beside them."""

import math

import numpy as np

from simcore.engine.routine import LEVELS
from simcore.players.levels import at_level, at_strength
from simcore.players.specs import Strategy
from simcore.results.judging import Losses, RatedPlayer, ScaleStep
from simcore.results.scores import LevelTable
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import lineup_arm
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.describing import table_estimates
from simcore.studies.request import Request, Settings
from simcore.studies.study import Progress, Study

_STRENGTHS = (0.0, 0.25, 0.5, 0.75)  # at 1 the edge is zero
_SCALE_HANDS = 16_000  # for each strength
_TABLE_GAMES = 1500  # for each level


def _request(rules: RuleSet, expert: Strategy, seed: int, games: int) -> Request[Settings]:
    return Request(
        settings=Settings(), variants=(rules,), strategies=(expert,), seed=seed, games=games
    )


class StrengthScale(Study[Settings, list[ScaleStep]]):
    """Measures the edge of `expert:strength` at several strengths, alone among `expert`.

    The rules must be those of single hands.
    """

    def __init__(self, rules: RuleSet, expert: Strategy, seed: int) -> None:
        weaker, others = (at_strength(expert, s) for s in _STRENGTHS), rules["players"] - 1
        arms = [
            lineup_arm(rules, [one, *[expert] * others], "rotate", seed, True) for one in weaker
        ]
        super().__init__(_request(rules, expert, seed, _SCALE_HANDS), arms, [])

    @property
    def stage(self) -> str:
        return "measuring the levels"

    def result(self, progress: Progress) -> list[ScaleStep]:
        edges = [self._edge(progress, arm) for arm in range(len(_STRENGTHS))]
        steps = zip((*_STRENGTHS, 1.0), (*edges, intervals.exactly(0.0)), strict=True)
        names = {strength: name for name, strength in LEVELS.items()}
        return [ScaleStep(strength=s, level=names.get(s), edge=edge) for s, edge in steps]

    def _edge(self, progress: Progress, arm: int) -> Estimate:
        counts = self.counts(progress.tally, arm)
        book, own = counts.rules, counts["entrants.0.points"] / counts["entrants.0.hands"]
        all_sides = counts["points"] / counts["hands"] / int(book.team_size)
        others = (all_sides - own) / int(book.sides - 1)
        return intervals.mean((own - others) * int(book.sign), progress.tally)


def place_on_scale(losses: Losses, scale: list[ScaleStep]) -> RatedPlayer:
    """Add the nearest level, and the strength at which `expert` has the player's edge."""
    edge, value = losses["edge"], intervals.value_of(losses["edge"])
    levels = {step["level"]: intervals.value_of(step["edge"]) for step in scale if step["level"]}
    nearest = min(levels, key=lambda level: abs(levels[level] - value))
    edges = np.maximum.accumulate([min(intervals.value_of(step["edge"]), 0.0) for step in scale])
    strengths = [step["strength"] for step in scale]
    of_scale = np.interp(value, edges, [intervals.half_width(step["edge"]) for step in scale])
    reach = math.hypot(intervals.half_width(edge), of_scale)
    low, middle, high = np.interp([value - reach, value, value + reach], edges, strengths).tolist()
    return {**losses, "level": nearest, "strength": {"value": middle, "low": low, "high": high}}


class LevelTables(Study[Settings, list[LevelTable]]):
    """Plays whole games at a table of each level."""

    def __init__(self, rules: RuleSet, expert: Strategy, seed: int) -> None:
        arms = [lineup_arm(rules, [at_level(expert, n)], "fixed", seed, False) for n in LEVELS]
        super().__init__(_request(rules, expert, seed, _TABLE_GAMES), arms, [])

    @property
    def stage(self) -> str:
        return "playing the levels"

    def result(self, progress: Progress) -> list[LevelTable]:
        tables = {name: self.counts(progress.tally, arm) for arm, name in enumerate(LEVELS)}
        return [
            {
                "name": name,
                "games": counts.count("games"),
                "hands": counts.count("hands"),
                "metrics": table_estimates(counts),
            }
            for name, counts in tables.items()
        ]
