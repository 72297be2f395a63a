"""The players of a score sheet: their places, wins and edges, and how they bid."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction

import numpy as np

from simcore.engine.state import Rules
from simcore.results.scores import Bidder, SheetPlayer, Standings
from simcore.rules.ruleset import RuleSet
from simcore.score_sheets.checks import Checks
from simcore.score_sheets.games import Hand
from simcore.score_sheets.sheet import ScoreSheet
from simcore.stats import intervals
from simcore.stats.figures import Counts
from simcore.stats.intervals import UNKNOWN_ESTIMATE, Estimate
from simcore.stats.table_ratings import TableRatings, rate_tables
from simcore.stats.tally import Tally

_PERIODS = ("dates", "games", "hands")  # from the longest to the shortest
_ENOUGH_PERIODS = 5  # for the interval of one player's bids


def _sound_hands(sheet: ScoreSheet) -> Iterator[tuple[Hand, tuple[int, int, int]]]:
    """Yield each hand that counts for the edges, with numbers for its date, game and itself."""
    dates: dict[object, int] = {}
    hands = (
        (n, hand)
        for n, game in enumerate(sheet.games)
        if not game.is_forfeit
        for hand in game.hands
    )
    for count, (game, hand) in enumerate(hands):
        if not hand.fault:
            yield hand, (dates.setdefault(hand.line.date, len(dates)), game, count)


def _ratings(sheet: ScoreSheet, names: list[str], sign: int) -> TableRatings:
    places, hands = {name: place for place, name in enumerate(names)}, list(_sound_hands(sheet))
    seated = [[places[name] for name in hand.line.names] for hand, _ in hands]
    results = [[sign * score for score in hand.scores] for hand, _ in hands]
    groupings = [[periods[level] for _, periods in hands] for level in (0, 1)]
    return rate_tables(len(names), seated, results, groupings)


def describe_players(sheet: ScoreSheet, rules: RuleSet) -> Standings:
    """Rate the players by the hand, or by the game where the sheet has only final totals."""
    games, forfeits, wins = Counter[str](), Counter[str](), defaultdict[str, Fraction](Fraction)
    for game in sheet.games:
        games.update(() if game.is_forfeit else game.totals[-1].keys())
        for name in (winners := game.winners(rules.book.sign)):
            wins[name] += Fraction(1, len(winners))
            forfeits[name] += game.is_forfeit
    names = sorted(sheet.reading["players"], key=str.casefold)
    ratings = _ratings(sheet, names, rules.book.sign)
    edges = [ratings.edge(place) for place in range(len(names))]
    values = sorted((edge["value"] for edge in edges if edge["value"] is not None), reverse=True)
    players: list[SheetPlayer] = [
        {
            "name": name,
            "place": None if edge["value"] is None else values.index(edge["value"]) + 1,
            "games": games[name],
            "wins": int(wins[name]) if wins[name].denominator == 1 else float(wins[name]),
            "forfeits_won": forfeits[name],
            "edge": edge,
            "clear": ratings.is_clear(place),
        }
        for place, (name, edge) in enumerate(zip(names, edges, strict=True))
    ]
    rated = [place for place, edge in enumerate(edges) if edge["value"] is not None]
    leader = max(range(len(names)), key=ratings.standard_score)
    rivals = (place for place in rated if place != leader)
    is_best = ratings.is_clear(leader) and all(ratings.is_ahead(leader, n) for n in rivals)
    growth = ratings.growth_to_be_clear(leader)
    more_games = (growth - 1) * games[names[leader]] if growth else 0
    return {
        "players": sorted(players, key=lambda each: each["place"] or math.inf),
        "edge_per": "game" if sheet.has_finals else "hand",
        "periods": _PERIODS[min(ratings.grouping, 2 - sheet.has_finals)],
        "leader": None if growth is None else names[leader],
        "is_leader_best": is_best,
        "groups": len(set(ratings.groups[rated].tolist())),
        "luck": ratings.luck and float(f"{ratings.luck:.9g}"),
        "games_needed": None if growth is None else math.ceil(round(more_games, 6)),
    }


def counts_of(
    cases: Sequence[dict[str, int]], movable: Container[str], book: Rules
) -> Counts[Rules] | None:
    """Return the sums of some independent cases. A case that lacks some counters is left out.

    The first counter must be 1 in every case.
    """
    columns = max(cases, key=len, default={})
    rows = [[case[name] for name in columns] for case in cases if len(case) == len(columns)]
    if not rows:
        return None
    tally = Tally.of_rows([np.array(rows, np.int64)], (), [Counter()], [np.zeros((0, 0), np.int64)])
    return Counts(tally, 0, {name: place for place, name in enumerate(columns)}, movable, book)


def describe_bidders(sheet: ScoreSheet, checks: Checks) -> list[Bidder]:
    """Return how often each side makes its bid, and whether it bids too high or too low."""
    by_name = defaultdict[str, list[tuple[tuple[int, int, int], dict[str, int]]]](list)
    for hand, periods in _sound_hands(sheet):
        check = checks.of(len(hand.line.names)) or checks.usual
        for name, bid in zip(hand.line.names, hand.line.bids, strict=False):
            if bid and (is_made := check.is_made(bid)) is not None:
                over = sum(bid.tricks) - bid.contract if bid.tricks else 0
                counts = {"bids": 1, "made": is_made, "told": bool(bid.tricks), "over": over}
                by_name[name].append((periods, counts))
    names = sorted(by_name, key=str.casefold)
    return [_bidder(name, by_name[name], checks, len(names)) for name in names]


def _bidder(
    name: str, bids: list[tuple[tuple[int, int, int], dict[str, int]]], checks: Checks, rivals: int
) -> Bidder:
    levels = (n for n in (0, 1) if len({periods[n] for periods, _ in bids}) >= _ENOUGH_PERIODS)
    level, by_period = next(levels, 2), defaultdict[int, Counter[str]](lambda: Counter(periods=1))
    for periods, own in bids:
        by_period[periods[level]].update(own)
    counts = counts_of([dict(each) for each in by_period.values()], (), checks.rules.book)
    assert counts
    over: Estimate = UNKNOWN_ESTIMATE
    if counts.count("told"):
        over = intervals.mean(counts["over"] / counts["told"], counts.tally)
    leaning = None
    if over["low"] is not None:
        reach = intervals.half_width(over) * intervals.widening(counts.tally.blocks, rivals)
        is_low = intervals.value_of(over) - reach > checks.usual.spare_tricks
        leaning = "low" if is_low else "high" if intervals.value_of(over) + reach < 0 else None
    made = intervals.rate(counts["made"] / counts["bids"], counts.tally)
    return {"name": name, "bids": len(bids), "made": made, "over_tricks": over, "leaning": leaning}
