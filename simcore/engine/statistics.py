"""The figures of every game, and the class in which a game declares its own."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Generic

from simcore.compiler.primitives import like
from simcore.compiler.structs import declared
from simcore.engine.counting import LEAD_BANDS, ROUND_MARGINS, EntrantCounters
from simcore.engine.state import HOOKS, SCORE, Book, Events, Rules
from simcore.formats import Json
from simcore.keys import Values, python_functions
from simcore.results.play import Play
from simcore.stats.figures import UNKNOWN, Counts, Figure, total
from simcore.stats.intervals import mean, rate
from simcore.stats.metrics import (
    NUMBER,
    POINTS,
    RATE,
    Breakdown,
    CrossTable,
    Metric,
    Quality,
    Rows,
    case_rows,
    per,
)

FELT_SHARE = 0.03  # of games: one more in thirty or so
_SAME_SCALE = 1.5  # a score function that stretches scores by less keeps the keys' close margin
_CHANGED_BY_HOOK = (
    "Plays limited",
    "Passes limited",
    "Bids limited",
    "Misdeals",
    "Scores changed",
    "Endings changed",
    "Games lost",
    "Bags changed",
)


def seat_hands(counts: Counts[Rules]) -> Figure:
    return counts["hands"] * int(counts.rules.players)


def side_hands(counts: Counts[Rules]) -> Figure:
    return counts["hands"] * int(counts.rules.sides)


def _spread(counts: Counts[Rules]) -> Figure:
    average = counts["points"] / seat_hands(counts)
    return (counts["squared_points"] / seat_hands(counts) - average * average).sqrt()


def advantage(counts: Counts[Rules], column: str) -> Figure:
    """Return the points a hand by which one position does better than the average seat."""
    edge = counts[column] / counts["hands"] - counts["points"] / seat_hands(counts)
    return edge * int(counts.rules.sign)


def _comebacks(counts: Counts[Rules]) -> Figure:
    led, held = (
        total(counts[f"leads.{n}.{p}"] for n in range(LEAD_BANDS)) for p in ("seen", "hits")
    )
    return (led - held) / led


def close_margin(counts: Counts[Rules]) -> int | None:
    """Return the largest margin of a close game, or None if nothing shows the scale of the scores.

    Under a score function, the keys' margin is stretched as much as the function stretches scores.
    """
    by_the_keys = int(counts.rules.close_margin)
    if not counts.rules.has_hook[SCORE]:
        return by_the_keys
    stretch = (counts["score_ranges.1"] / counts["score_ranges.0"]).value
    if not stretch:
        return None
    if 1 / _SAME_SCALE <= stretch <= _SAME_SCALE:
        return by_the_keys
    wanted = stretch * max(by_the_keys, 1)
    return int(min(ROUND_MARGINS, key=lambda margin: abs(math.log(margin / wanted))))


def _close_finishes(counts: Counts[Rules]) -> Figure:
    margin = close_margin(counts)
    if margin is None:
        return UNKNOWN
    if margin == counts.rules.close_margin:
        return counts["close_finishes"] / counts["games"]
    return counts[f"won_within.{ROUND_MARGINS.index(margin)}"] / counts["games"]


def is_whole_game(rules: Values) -> bool:
    return bool(rules["max_hands"] > 1)


def _of_hook(hook: int, name: str) -> Metric:
    label = f"{_CHANGED_BY_HOOK[hook]} by the rule in Python, a hand"
    formula, change = (
        per(f"python.{hook}", "hands"),
        f"{name}() makes {{}} (more|fewer) changes a hand",
    )
    return Metric(label, NUMBER, formula, change, lambda rules: name in python_functions(rules))


# fmt: off
_FELT_METRICS = {
    "hands_per_game": Metric(
        "Hands a game", NUMBER, per("hands", "games"),
        "games run {} hands (longer|shorter)", is_whole_game,
        Quality("Hands a game", "the length of a game", "games last {} hands", 0.3, 0.05)),
    "comeback_rate": Metric(
        "Halfway leader loses", RATE, _comebacks,
        "the halfway leader loses {} (more|less) often", is_whole_game,
        Quality("Halfway leader loses", "comebacks", "the halfway leader loses {} of games",
                FELT_SHARE)),
    "close_rate": Metric(
        "Close finishes", RATE, _close_finishes,
        "games end close {} (more|less) often", is_whole_game,
        Quality("Close finishes", "close finishes", "{} of games end close", FELT_SHARE)),
    "first_dealer_win_rate": Metric(
        "First dealer wins", RATE, lambda c: c["position_wins.0"] / c["games"] / c.rules.whole_win,
        "the first dealer wins {} (more|less) often",
        quality=Quality("First dealer wins", "fairness between seats",
                        "the first dealer wins {} of games", FELT_SHARE),
        is_share_of_wins=True),
}

_TABLE_METRICS = {
    **{f"python_{name}_per_hand": _of_hook(hook, name) for hook, name in enumerate(HOOKS)},
    "hand_score_spread": Metric(
        "Spread of hand scores", POINTS, _spread,
        "hand scores spread {} points (wider|less)"),
    "winning_margin": Metric(
        "Winning margin", POINTS, per("margin", "games"),
        "the winner's margin is {} points (larger|smaller)"),
    "tie_rate": Metric(
        "Shared wins", RATE, per("ties", "games"),
        "wins are shared {} (more|less) often"),
    "capped_rate": Metric(
        "Games cut off at the most hands", RATE, per("capped", "games"),
        "games are cut off {} (more|less) often", matters=lambda rules: False),
    "dealer_advantage": Metric(
        "Dealer's edge, points a hand", POINTS, lambda c: advantage(c, "position_points.0"),
        "dealing is worth {} points a hand (more|less)"),

}

# Their formulas take a function that gives one of the strategy's counters by name.
_STRATEGY_METRICS = {
    "win_rate": Metric(
        "Win rate", RATE, lambda own: own("wins") / own("games"),
        "wins {} (more|less) often",
        quality=Quality("Best player wins", "the best player's wins", "wins {} of its games",
                        FELT_SHARE),
        is_share_of_wins=True),
    "points_per_hand": Metric(
        "Points a hand", POINTS, lambda own: own("points") / own("hands"),
        "scores {} points a hand (more|less)"),
    "final_score": Metric(
        "Final score", POINTS, lambda own: own("final_score") / own("games"),
        "ends {} points (higher|lower)", matters=is_whole_game),
}
# fmt: on


POINTS_COLUMN = {"points_per_hand": ("Points a hand", POINTS)}
_WINS_COLUMN = {"win_rate": ("Win rate", RATE)}


def _positions(counts: Counts[Rules]) -> Rows:
    """Points go by each hand's dealer, wins by the game's first dealer."""

    def share(kind: str, of: str, position: int) -> Figure:
        cases = counts[f"position_{of}.{position}" if counts.owner else of]
        return counts[f"position_{kind}.{position}"] / cases

    return [
        {
            "position": position,
            "points_per_hand": mean(share("points", "hands", position), counts.tally),
            "win_rate": rate(
                share("wins", "games", position) / counts.rules.whole_win, counts.tally
            ),
        }
        for position in range(counts.rules.players)
    ]


def _leads(counts: Counts[Rules]) -> Rows:
    width = counts.rules.lead_band_width
    bands: dict[int, dict[str, int | None]] = {
        band: {"lead_from": band * width + 1, "lead_to": (band + 1) * width}
        for band in range(LEAD_BANDS)
    }
    bands[LEAD_BANDS - 1]["lead_to"] = None
    return case_rows(counts, "leads", bands, "win_rate")


def _position_name(row: Json) -> str:
    return f"{row['position']} left of dealer" if row["position"] else "dealer"


def _lead_name(row: Json) -> str:
    return f"{row['lead_from']}" + ("+" if row["lead_to"] is None else f"-{row['lead_to']}")


# fmt: off
BREAKDOWNS = {
    "position": Breakdown(
        "By position", "Seat", _positions, _position_name, POINTS_COLUMN | _WINS_COLUMN,
        ("Points a hand, by that hand's dealer", "Win rate, by the first dealer"),
        tables_apart=("By the seat in each hand", "By the seat at the first deal")),
    "halfway_lead": Breakdown(
        "By the lead at halfway", "Lead in points", _leads, _lead_name, _WINS_COLUMN),
}
# fmt: on


def counter_grid(name: str, indexes: Iterable[int], parts: str = "seen hits total") -> list[str]:
    """Return the names of some counters in an array of structs, such as `bids.3.seen`."""
    return [f"{name}.{index}.{part}" for index in indexes for part in parts.split()]


class Statistics(Generic[Book]):
    """What a game counts, and the figures that reports make of it."""

    own_table_metrics: Mapping[str, Metric] = {}
    own_strategy_metrics: Mapping[str, Metric] = {}
    own_breakdowns: Mapping[str, Breakdown] = {}
    own_counts: Mapping[str, str] = {}  # a result's `counts` besides the events, by their counters
    cross_tables: Mapping[str, CrossTable] = {}
    starting_hand_outcome = ""  # what the dealt cards are measured by, if they are
    starting_hand_breakdowns: Mapping[str, Breakdown] = {}
    deal_findings: Mapping[
        str, str
    ] = {}  # a sentence for each figure on what a dealt card is worth
    seat_figures: Mapping[str, tuple[str, str]] = {}  # of `SeatCounters`: a heading and a clause
    chances: Mapping[str, str] = {}  # the heading of each chance that `note_chances` counts
    # For each chance, a clause that tells of it, and about what it is worth to the seat in points.
    chance_reasons: Mapping[str, tuple[str, float]] = {}
    gambles: Mapping[str, tuple[float, str]] = {}  # from what chance advice warns, and how

    def largest_score(self, book: Book) -> int:
        """Return about the most that a hand can move a total. It sets the histograms' bins."""
        raise NotImplementedError

    def own_counters(self, book: Book, starting_hands: bool) -> list[str]:
        """Return the game's counters that these rules can move, besides its events."""
        return self.breakdown_counters(book)

    def breakdown_counters(self, book: Book) -> list[str]:
        """Return those of its counters that a duel also keeps for each of its two strategies."""
        return []

    def house_events(self, book: Book) -> dict[str, object]:
        """Return the events that only a house rule brings, each with whether it can come here."""
        return {}

    def starting_hands(self, counts: Counts[Book]) -> dict[str, Rows]:
        return {name: each.rows(counts) for name, each in self.starting_hand_breakdowns.items()}

    def flaws(self, run: Play) -> Iterator[str]:
        """Say how a result shows that its rules are broken. Each text starts in lower case."""
        return iter(())

    @cached_property
    def table_metrics(self) -> dict[str, Metric]:
        return {**_FELT_METRICS, **self.own_table_metrics, **_TABLE_METRICS}

    @cached_property
    def strategy_metrics(self) -> dict[str, Metric]:
        return {**_STRATEGY_METRICS, **self.own_strategy_metrics}

    @cached_property
    def breakdowns(self) -> dict[str, Breakdown]:
        return {**BREAKDOWNS, **self.own_breakdowns}

    def reported_counts(self, book: Book) -> dict[str, str]:
        """Return a result's `counts`, each with the name of its counter."""
        own = {name: name for name in (*_plain_events(book), "ties", "capped")}
        python = {f"python_{name}": f"python.{hook}" for hook, name in enumerate(HOOKS)}
        return {**self.own_counts, **own, **python}

    def counter_names(self, book: Book, entrants: int, starting_hands: bool) -> list[str]:
        """Return the counters that these rules can move. The first is the same in every block."""
        names = ["games", "hands", "capped", "ties", "margin", "points", "squared_points"]
        names += [
            f"position_{kind}.{n}" for kind in ("points", "wins") for n in range(book.players)
        ]
        if book.max_hands > 1:
            names += [*counter_grid("leads", range(LEAD_BANDS), "seen hits"), "close_finishes"]
        if book.has_hook[SCORE]:
            names += ["score_ranges.0", "score_ranges.1"]
            names += [f"won_within.{place}" for place in range(len(ROUND_MARGINS))]
        events = dict.fromkeys(_plain_events(book), True) | self.house_events(book)
        events |= {f"python.{hook}": book.has_hook[hook] for hook in range(len(HOOKS))}
        names += [name for name, can_happen in events.items() if can_happen]
        own = " ".join(declared(like(book, EntrantCounters)))
        names += counter_grid("entrants", range(entrants), own)
        return names + self.own_counters(book, starting_hands)

    def rival_counter_names(self, book: Book) -> list[str]:
        kinds = ("hands", "points", "games", "wins")
        names = [f"position_{kind}.{n}" for kind in kinds for n in range(book.players)]
        names += counter_grid("leads", range(LEAD_BANDS * (book.max_hands > 1)), "seen hits")
        return counter_grid("rivals", range(2), " ".join(names + self.breakdown_counters(book)))

    def seat_counter_names(self, book: Rules) -> list[str]:
        chances = counter_grid("chances", range(len(self.chances)), "seen hits")
        parts = " ".join(["points", *self.seat_figures, "wins", *chances])
        return counter_grid("seats", range(book.players), parts)


def _plain_events(book: Rules) -> list[str]:
    return [name for name, kind in declared(like(book, Events)).items() if kind is int]
