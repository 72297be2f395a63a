"""What does a score sheet say: who is best, how much is luck, and which level plays like this?"""

import contextlib
import math
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, TypeAlias

from simcore.engine.counting import LEAD_BANDS, lead_and_band, lead_of
from simcore.engine.state import NOBODY
from simcore.engine.statistics import counter_grid
from simcore.errors import InputError, brief, unknown
from simcore.notices import notice
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.scores import FittedLevel, GameOnSheet, LevelTable, ScoresResult
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import optional
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.endings import ENDS
from simcore.score_sheets.games import SheetGame
from simcore.score_sheets.lines import LAYOUTS
from simcore.score_sheets.readings import FINALS, TOTALS
from simcore.score_sheets.sheet import ScoreSheet, Told
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.judging.levels import LevelTables
from simcore.studies.request import Settings, heading_of
from simcore.studies.runner import Session
from simcore.studies.standings import counts_of, describe_bidders, describe_players
from simcore.text import as_name, plain_punctuation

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
    players: str | None = None
    ends: str | None = None
    skip: str | None = None

    @classmethod
    def read(
        cls,
        *,
        layout: str | None,
        totals: bool,
        per_hand: bool,
        tab: str | None,
        players: str | Iterable[str] | None,
        ends: str | None,
        skip: str | int | Iterable[int] | None,
    ) -> Self:
        if totals and per_hand:
            raise InputError("--totals and --per-hand say opposite things; give one of them")
        for what, given, known in (("layout", layout, LAYOUTS), ("end of a game", ends, ENDS)):
            if given is not None and as_name(given) not in known:
                raise unknown(what, given, known)
        return cls(
            layout=layout and as_name(layout),
            has_totals=totals if totals or per_hand else None,
            tab=tab,
            players=_with_commas(players),
            ends=ends and as_name(ends),
            skip=_with_commas(skip),
        )

    def told(self) -> Told:
        sides = [] if self.players is None else _read_sides(self.players)
        rows = [] if self.skip is None else list(map(_read_rows, self.skip.split(",")))
        return Told(self.layout, self.has_totals, self.tab, sides, self.ends, rows)

    def words(self, strategies: Sequence[Strategy] = ()) -> list[str]:
        return [
            *optional("--totals", self.has_totals is True),
            *optional("--per-hand", self.has_totals is False),
            *optional("--layout", self.layout),
            *optional("--tab", self.tab),
            *optional("--players", self.players),
            *optional("--ends", self.ends),
            *optional("--skip", self.skip),
        ]


def _with_commas(given: object) -> str | None:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return ",".join(map(str, given))
    return None if given is None else str(given)


def _read_sides(text: str) -> list[list[str]]:
    sides = [[name.strip() for name in side.split("&")] for side in text.split(",")]
    names = [as_name(name) for side in sides for name in side]
    if len(sides) < 2 or not all(names) or len(set(names)) < len(names):
        raise InputError(
            '--players takes two or more different names, as in "Ann,Bo" or "Ann & Cy,Bo & Di"; '
            f"not {brief(text)}"
        )
    return sides


def _read_rows(text: str) -> range:
    found = re.fullmatch(r"([0-9]{1,7})(?: ?- ?([0-9]{1,7}))?", plain_punctuation(text).strip())
    if not found or not (rows := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InputError(f"--skip takes the numbers of rows, as in 5,9-12; not {brief(text)}")
    return rows


@dataclass(frozen=True)
class _Measured:
    estimate: Estimate
    unit: _Unit
    cases: int  # of that unit


def _sizes_of(game: SheetGame) -> tuple[int, ...]:
    """Return the sizes of a game's hands, or nothing unless the sheet tells them all."""
    sizes = [hand.line.cards for hand in game.hands]
    return tuple(sizes) if all(sizes) else ()


def _usual_table(sheet: ScoreSheet, checks: Checks) -> tuple[RuleSet, list[SheetGame]] | None:
    """Return the rules for the sheet's most common table, and the games at such tables.

    Return None if the sheet's games were not played by these rules.
    """
    played = [game for game in sheet.games if not game.is_forfeit]
    if not (played and sheet.reading["fits_scoring"] and sheet.reading["fits_ends"]):
        return None
    ((sides, _),) = Counter(len(game.totals[-1]) for game in played).most_common(1)
    rules, check = checks.rules_for(sides), checks.of(sides)
    if not (rules and check):
        return None
    games = [game for game in played if len(game.totals[-1]) == sides]
    sequences = Counter(_sizes_of(game) for game in games if game.is_over and check.has_sizes)
    sizes = max(sequences, key=sequences.__getitem__, default=())
    if sizes:
        with contextlib.suppress(InputError):
            rules = rules.changed(check.keys_for(sizes).items()).checked()
            return rules, [game for game in games if _sizes_of(game) == sizes[: len(game.hands)]]
        return None
    return rules, games


def _counts_of_games(
    games: list[SheetGame], rules: RuleSet, has_finals: bool
) -> Iterator[dict[str, int]]:
    """Yield what each finished game would add to the counters of a run."""
    book, no_leads = rules.book, dict.fromkeys(_LEAD_COUNTERS, 0)
    for game in (game for game in games if game.is_over and game.is_whole):
        names, hands = list(game.totals[-1]), len(game.totals)
        winners = list(map(names.index, game.winners(book.sign)))
        final, halfway = ([game.totals[n][name] for name in names] for n in (-1, hands // 2 - 1))
        margin = lead_of(book, final, winners[0])
        counts = {"games": 1, "margin": margin, "ties": int(len(winners) > 1)}
        counts["close_finishes"] = margin <= book.close_margin
        if not has_finals:
            counts |= {"hands": hands, **no_leads}
            leader, band = lead_and_band(book, halfway)
            if leader != NOBODY and hands > 1:
                counts |= {f"leads.{band}.seen": 1, f"leads.{band}.hits": leader in winners}
        yield counts


def _counts_of_hands(games: list[SheetGame], rules: RuleSet) -> Iterator[dict[str, int]]:
    team_size, sides = rules.book.team_size, rules.sides
    for hand in (hand for game in games for hand in game.hands):
        if not hand.fault and len(scores := hand.scores) == sides:
            squares = team_size * sum([score * score for score in scores])
            points = team_size * sum(scores)
            yield {"hands": 1, "points": points, "squared_points": squares, **hand.counts}


def _measure(cases: list[dict[str, int]], unit: _Unit, rules: RuleSet) -> dict[str, _Measured]:
    """Return each figure of a run that can be made from these counters alone."""
    statistics = rules.family.statistics
    counts = counts_of(cases, statistics.counter_names(rules.book, 1, False), rules.book)
    if counts is None:
        return {}
    metrics = (each for each in statistics.table_metrics.items() if each[1].matters(rules.values))
    return {
        name: _Measured(metric.estimate(figure, counts.tally), unit, counts.tally.blocks)
        for name, metric in metrics
        if (figure := metric.formula(counts)).value is not None
    }


def describe_sheet(
    sheet: ScoreSheet, rules: RuleSet, seed: int, session: Session, command: str
) -> ScoresResult:
    """Return the sheet's standings, and its figures beside those of the simulated levels."""
    started, checks = time.perf_counter(), Checks(rules)
    found: dict[str, _Measured] = {}
    levels: list[LevelTable] = []
    if usual := _usual_table(sheet, checks):
        rules, games = usual
        expert = session.adapter.equip(read_strategy(LEARNED), rules)
        levels = session.simulate(LevelTables(rules, expert, seed))
        found = _measure(list(_counts_of_games(games, rules, sheet.has_finals)), "games", rules)
        if not sheet.has_finals:
            found |= _measure(list(_counts_of_hands(games, rules)), "hands", rules)
    found = {name: found[name] for name in rules.family.statistics.table_metrics if name in found}
    played = [game for game in sheet.games if not game.is_forfeit]
    if checks.usual.has_unseen_endings and not all(game.is_over for game in played):
        notice("A game that these rules end before its target is taken to be unfinished.")
    standings, bidders = describe_players(sheet, rules), describe_bidders(sheet, checks)
    return {
        **heading_of("scores", seed, command, {"seconds": time.perf_counter() - started}),
        **rules.description(),
        "layout": sheet.reading["layout"],
        "totals": sheet.reading["numbers"] in (TOTALS, FINALS),
        "unused_columns": sheet.unused_columns,
        "reading": sheet.reading,
        "games": len(played),
        "forfeits": len(sheet.games) - len(played),
        "unfinished": sum(not game.is_over for game in played),
        "hands": 0 if sheet.has_finals else sum(len(game.hands) for game in played),
        **standings,
        "bidders": bidders,
        "metrics": {name: each.estimate for name, each in found.items()},
        "levels": [_beside_level(found, level) for level in levels],
        "problems": sheet.problems,
        "sheet_games": [_described(game, sheet, checks.sign) for game in sheet.games],
    }


def _described(game: SheetGame, sheet: ScoreSheet, sign: int) -> GameOnSheet:
    rows = [row for hand in game.hands for row in hand.line.place.rows]
    winners, scale = game.winners(sign), sheet.reading["scale"]
    outcome = (
        "finished" if winners else "uncertain" if game.is_over or game.doubts else "unfinished"
    )
    return {
        "tab": game.hands[0].line.place.tab,
        "first_row": min(rows),
        "last_row": max(rows),
        "hands": 0 if sheet.has_finals else len(game.hands),
        "totals": {
            name: None if name in game.doubts else total if scale == 1 else total / scale
            for name, total in game.totals[-1].items()
        },
        "outcome": "forfeit" if game.is_forfeit else outcome,
        "winners": winners,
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
