"""What does a score sheet say: who is best, how much is luck, and which level plays like this?"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np

from simcore.engine.counting import LEAD_BANDS, lead_and_band, lead_of
from simcore.engine.course import EVERY_SIDE, leading_sides, winning_sides
from simcore.engine.state import NOBODY
from simcore.engine.statistics import counter_grid
from simcore.errors import InputError, unknown
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.scores import FittedLevel, LevelTable, ScoresResult, SheetPlayer, Standings
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import optional
from simcore.score_sheets.games import ScoreSheet, SheetGame
from simcore.score_sheets.layouts import GAMES, LAYOUTS
from simcore.stats import intervals
from simcore.stats.figures import Counts
from simcore.stats.intervals import Estimate
from simcore.stats.table_ratings import rate_tables
from simcore.stats.tally import Tally
from simcore.studies.judging.levels import LevelTables
from simcore.studies.request import Settings, heading_of
from simcore.studies.runner import Session
from simcore.text import as_name

_LEAD_COUNTERS = counter_grid("leads", range(LEAD_BANDS), "seen hits")
# A sheet has too few shared wins to tell levels apart by them.
_LEFT_OUT_OF_FITS = ("tie_rate",)
_Unit: TypeAlias = Literal["games", "hands"]


class SheetSettings(Settings, frozen=True):
    """What the user says of a score sheet. The reader works out what is None."""

    kind: ClassVar[str] = "scores"

    layout: str | None
    has_totals: bool | None
    tab: str | None

    @classmethod
    def read(cls, layout: str | None, totals: bool, per_hand: bool, tab: str | None) -> Self:
        if totals and per_hand:
            raise InputError("--totals and --per-hand say opposite things; give one of them")
        if layout is not None and as_name(layout) not in LAYOUTS:
            raise unknown("layout", layout, LAYOUTS)
        return cls(layout and as_name(layout), totals if totals or per_hand else None, tab)

    def words(self, strategies: Sequence[Strategy] = ()) -> list[str]:
        return [
            *optional("--totals", self.has_totals is True),
            *optional("--per-hand", self.has_totals is False),
            *optional("--layout", self.layout),
            *optional("--tab", self.tab),
        ]


@dataclass(frozen=True)
class _Measured:
    estimate: Estimate
    unit: _Unit
    cases: int  # of that unit


def _winners(game: SheetGame, rules: RuleSet) -> list[int]:
    leaders = leading_sides(rules.book, game.totals[-1], EVERY_SIDE)  # type: ignore[arg-type]
    return winning_sides(leaders) if game.is_over else []


def describe_players(sheet: ScoreSheet, rules: RuleSet) -> Standings:
    """Rate the players by the hand, or by the game where the sheet has only final totals."""
    games, wins = Counter[str](), Counter[str]()
    for game in sheet.games:
        games.update(game.names)
        for side in (winners := _winners(game, rules)):
            wins[game.names[side]] += math.factorial(rules.sides) // len(winners)
    names = sorted(games, key=str.casefold)
    places = {name: place for place, name in enumerate(names)}
    seated, results = [], []
    for game in sheet.games:
        own = game.totals if sheet.layout == GAMES else [scores for scores, _ in game.sound_hands]
        seated += [[places[name] for name in game.names]] * len(own)
        results += own
    shape = -1, rules.sides
    signed = rules.book.sign * np.array(results, float).reshape(shape)
    ratings = rate_tables(len(names), np.array(seated, int).reshape(shape), signed)
    players: list[SheetPlayer] = [
        {
            "name": name,
            "games": games[name],
            "wins": _whole_if_possible(wins[name] / math.factorial(rules.sides)),
            "edge": ratings.edge(place),
            "clear": ratings.is_clear(place),
        }
        for place, name in enumerate(names)
    ]
    leader = max(range(len(names)), key=ratings.standard_score)
    rivals = (place for place in range(len(names)) if place != leader)
    is_best = ratings.is_clear(leader) and all(ratings.is_ahead(leader, n) for n in rivals)
    growth = ratings.growth_to_be_clear(leader)
    more_games = (growth - 1) * games[names[leader]] if growth else 0
    return {
        "players": sorted(players, key=lambda each: -(each["edge"]["value"] or 0)),
        "edge_per": "game" if sheet.layout == GAMES else "hand",
        "leader": None if growth is None else names[leader],
        "is_leader_best": is_best,
        "groups": len(set(ratings.groups.tolist())),
        "luck": ratings.luck and float(f"{ratings.luck:.9g}"),
        "games_needed": None if growth is None else math.ceil(round(more_games, 6)),
    }


def _whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


def _counts_of_games(sheet: ScoreSheet, rules: RuleSet) -> Iterator[dict[str, int]]:
    """Yield what each finished game would add to the counters of a run."""
    book, no_leads = rules.book, dict.fromkeys(_LEAD_COUNTERS, 0)
    for game in (game for game in sheet.games if game.is_over):
        winners, hands = _winners(game, rules), len(game.totals)
        margin = lead_of(book, game.totals[-1], winners[0])  # type: ignore[arg-type]
        counts = {"games": 1, "margin": margin, "ties": int(len(winners) > 1)}
        counts["close_finishes"] = margin <= book.close_margin
        if sheet.layout != GAMES:
            counts |= {"hands": hands, **no_leads}
            leader, band = lead_and_band(book, game.totals[hands // 2 - 1])  # type: ignore[arg-type]
            if leader != NOBODY and hands > 1:
                counts |= {f"leads.{band}.seen": 1, f"leads.{band}.hits": leader in winners}
        yield counts


def _counts_of_hands(sheet: ScoreSheet, rules: RuleSet) -> Iterator[dict[str, int]]:
    team_size = rules.book.team_size
    for scores, counts in (hand for game in sheet.games for hand in game.sound_hands):
        squares = team_size * sum(score * score for score in scores)
        yield {"hands": 1, "points": team_size * sum(scores), "squared_points": squares, **counts}


def _measure(cases: list[dict[str, int]], unit: _Unit, rules: RuleSet) -> dict[str, _Measured]:
    """Return each figure of a run that can be made from these counters alone."""
    statistics = rules.family.statistics
    columns = max(cases, key=len, default={})
    rows = [[case[name] for name in columns] for case in cases if len(case) == len(columns)]
    if not rows:
        return {}
    tally = Tally.of_rows([np.array(rows, np.int64)], (), [Counter()], [np.zeros((0, 0), np.int64)])
    movable = statistics.counter_names(rules.book, 1, False)
    counts = Counts(tally, 0, {name: n for n, name in enumerate(columns)}, movable, rules.book)
    metrics = (each for each in statistics.table_metrics.items() if each[1].matters(rules.values))
    return {
        name: _Measured(metric.estimate(figure, tally), unit, len(rows))
        for name, metric in metrics
        if (figure := metric.formula(counts)).value is not None
    }


def describe_sheet(
    sheet: ScoreSheet, rules: RuleSet, seed: int, session: Session, command: str
) -> ScoresResult:
    """Return the sheet's standings, and its figures beside those of the simulated levels."""
    started = time.perf_counter()
    expert = session.adapter.equip(read_strategy(LEARNED), rules)
    levels = session.simulate(LevelTables(rules, expert, seed))
    standings = describe_players(sheet, rules)
    found = _measure(list(_counts_of_games(sheet, rules)), "games", rules)
    found |= _measure(list(_counts_of_hands(sheet, rules)), "hands", rules)
    found = {name: found[name] for name in rules.family.statistics.table_metrics if name in found}
    return {
        **heading_of("scores", seed, command, {"seconds": time.perf_counter() - started}),
        **rules.description(),
        "layout": sheet.layout,
        "totals": sheet.has_totals,
        "unused_columns": sheet.unused_columns,
        "games": len(sheet.games),
        "unfinished": sum(not game.is_over for game in sheet.games),
        "hands": 0 if sheet.layout == GAMES else sum(len(game.totals) for game in sheet.games),
        **standings,
        "metrics": {name: each.estimate for name, each in found.items()},
        "levels": [_beside_level(found, level) for level in levels],
        "problems": [{"row": row, "message": text} for row, text in sheet.problems],
    }


def _beside_level(found: Mapping[str, _Measured], level: LevelTable) -> FittedLevel:
    """A sheet fits a level unless a figure is further off than that level's own sheets would be."""
    p_values = {}
    for name in (name for name in found if name not in _LEFT_OUT_OF_FITS):
        own, simulated = found[name], level["metrics"][name]
        if simulated["value"] is not None:
            gap = intervals.value_of(own.estimate) - simulated["value"]
            reach = intervals.half_width(simulated) * math.sqrt(1 + level[own.unit] / own.cases)
            p_values[name] = intervals.p_value(intervals.around(gap, reach), level["games"])
    clear = intervals.holm(list(p_values.values()))
    misfits = [name for name, is_clear in zip(p_values, clear, strict=True) if is_clear]
    metrics = {name: level["metrics"][name] for name in found}
    return {**level, "metrics": metrics, "fits": not misfits, "misfits": misfits}
