"""What is counted after a hand of Hearts, and the figures that reports make of it."""

from typing import Annotated, Any

from simcore.cards.sets import QUEENS, SPADES, count, each, index_of
from simcore.compiler.structs import Array, Structs
from simcore.engine import counting
from simcore.engine.state import NEVER
from simcore.engine.statistics import POINTS_COLUMN, counter_grid, side_hands
from simcore.games.hearts.state import HeartsRules
from simcore.games.hearts.steps import CHANCES, HeartsSteps
from simcore.keys import NONE
from simcore.stats.figures import Counts
from simcore.stats.metrics import (
    NUMBER,
    POINTS,
    RATE,
    Breakdown,
    Metric,
    Rows,
    case_rows,
    drama,
    per,
)
from simcore.tricks.codes import PASS_WAYS
from simcore.tricks.hand.dealing import pass_cycle, pass_name
from simcore.tricks.statistics import (
    TABLE_KEY_METRICS,
    TrickCounters,
    TrickGame,
    TrickStatistics,
    count_starting_hand,
)


class HeartsEntrantCounters(counting.EntrantCounters):
    moons: int


class HeartsRivalCounters(counting.RivalCounters):
    passes: Annotated[Array[counting.Cases], PASS_WAYS]


class HeartsCounters(TrickCounters):
    entrants: Annotated[Structs[HeartsEntrantCounters], counting.MAX_ENTRANTS]
    rivals: Annotated[Structs[HeartsRivalCounters], 2]
    passes: Annotated[Array[counting.Cases], PASS_WAYS]  # by way: hands, moons, points
    guards: Annotated[Array[counting.Cases], 13]  # holding the queen of spades, by the other spades


class HeartsGame(TrickGame):
    state: HeartsSteps
    counters: HeartsCounters

    def count_play(self, histograms: Any, points: int) -> None:
        state, rules = self.state, self.state.table.rules
        counting.note_case(self.counters.passes[state.table.pass_way], state.events.moons, points)
        if state.events.moons:
            for seat in range(state.shooter, rules.players, rules.sides):
                self.counters.entrants[self.lineup.players[seat].entrant].moons += 1

    def count_by_rival(self) -> None:
        state, rules = self.state, self.state.table.rules
        for seat in range(rules.players):
            side = rules.side_of[seat]
            passes = self.counters.rivals[counting.rival_at(self, seat)].passes
            moons = state.events.moons if state.shooter == side else 0
            counting.note_case(passes[state.table.pass_way], moons, state.scores[side])

    def count_starting_hands(self) -> None:
        state, rules = self.state, self.state.table.rules
        for seat in range(rules.players):
            dealt, points = state.dealt[seat], state.scores[rules.side_of[seat]]
            count_starting_hand(self.counters, dealt, points)
            if dealt.cards & QUEENS & SPADES:
                counting.note_case(self.counters.guards[count(dealt.cards & SPADES) - 1], 0, points)


def _passes(counts: Counts[HeartsRules]) -> Rows:
    players = counts.rules.players
    names = {way: {"pass": pass_name(way, players)} for way in pass_cycle(counts.rules)}
    seats = 1 if counts.owner else players  # in one case
    return case_rows(counts, "passes", names, "moon_rate", "points_per_hand", seats)


def _guards(counts: Counts[HeartsRules]) -> Rows:
    return case_rows(counts, "guards", {n: {"guards": n} for n in range(13)}, average="points")


# fmt: off
_TABLE_METRICS = {
    "moon_rate": Metric(
        "Hands with a moon", RATE, per("moons", "hands"),
        "moons come {} (more|less) often", lambda rules: rules["moon"] != NONE,
        drama("Hands with a moon", "moons", "someone shoots the moon in {} of hands")),
    "sun_rate": Metric(
        "Hands with a sun", RATE, per("suns", "hands"),
        "suns come {} (more|less) often", lambda rules: rules["sun"],
        drama("Hands with a sun", "suns", "someone takes every trick in {} of hands")),
    "resets_per_game": Metric(
        "Exact resets a game", NUMBER, per("resets", "games"),
        "a game has {} (more|fewer) exact resets",
        lambda rules: rules["exact_reset"] != NONE or rules["resets"],
        drama("Resets a game", "resets", "a game has {} resets", 0.1)),
    "spoiled_moon_rate": Metric(
        "Hands with every point card taken, but no moon", RATE, per("spoiled_moons", "hands"),
        "a moon lacks a needed card {} (more|less) often", lambda rules: rules["moon_needs"]),
    "forced_queens_per_hand": Metric(
        "Queens forced out a hand", NUMBER, per("forced_queens", "hands"),
        "a hand has {} (more|fewer) queens forced out", lambda rules: rules["queen_at_once"]),
    "limited_passes_per_hand": Metric(
        "Passes with barred cards, a hand", NUMBER, per("limited_passes", "hands"),
        "a hand has {} (more|fewer) limited passes", lambda rules: rules["no_pass"]),
    "kitty_points_per_hand": Metric(
        "Points in the kitty", POINTS, per("kitty_points", "hands"),
        "the kitty holds {} points (more|less)", lambda rules: rules["kitty"] != NONE),
    "no_tricks_bonus_rate": Metric(
        "Sides that get the no-tricks bonus", RATE,
        lambda c: c["no_tricks_bonuses"] / side_hands(c),
        "the no-tricks bonus is won {} (more|less) often",
        lambda rules: rules["no_tricks_bonus"]),
    "doublings_per_hand": Metric(
        "Doubled scores a hand", NUMBER, per("doublings", "hands"),
        "a hand has {} (more|fewer) doubled scores",
        lambda rules: rules["doubler"] != NONE),
}

_CHANCE_REASONS = {
    "takes_queen": ("you take the queen", -13),
    "no_points": ("you take no points", 3),
    "moon": ("you shoot the moon", 26),
    "rival_moon": ("a rival shoots the moon", -17),
}

# From so high a chance of a moon, a move counts as a try for it.
_GAMBLES = {"moon": (0.15, "This is a try for the moon, which comes off in {} of the deals.")}

_STRATEGY_METRICS = {
    "moon_rate": Metric(
        "Shoots the moon", RATE, lambda own: own("moons") / own("hands"),
        "shoots the moon {} (more|less) often", lambda rules: rules["moon"] != NONE),
}

_BREAKDOWNS = {
    "pass": Breakdown(
        "By pass direction", "Pass", _passes, lambda row: row["pass"],
        POINTS_COLUMN | {"moon_rate": ("Moons", RATE)}, ("Points a hand", "Hands with a moon")),
}

_STARTING_HAND_BREAKDOWNS = {
    "queen_guards": Breakdown(
        "Dealt the queen of spades", "Other spades", _guards, lambda row: row["guards"],
        {"points": ("Points", POINTS)}, ("Other spades beside the queen", "The holder's points")),
}
# fmt: on


class HeartsStatistics(TrickStatistics[HeartsRules]):
    own_table_metrics = _TABLE_METRICS | TABLE_KEY_METRICS
    own_strategy_metrics = _STRATEGY_METRICS
    own_breakdowns = _BREAKDOWNS
    starting_hand_outcome = "points"
    starting_hand_breakdowns = _STARTING_HAND_BREAKDOWNS
    chances = CHANCES
    chance_reasons = _CHANCE_REASONS
    gambles = _GAMBLES

    def own_counters(self, book: HeartsRules, starting_hands: bool) -> list[str]:
        guards = counter_grid("guards", range(13), "seen total") if starting_hands else []
        return super().own_counters(book, starting_hands) + guards

    def house_events(self, book: HeartsRules) -> dict[str, object]:
        own = {"spoiled_moons": book.moon_needs, "kitty_points": book.kitty_size}
        return super().house_events(book) | own

    def breakdown_counters(self, book: HeartsRules) -> list[str]:
        return counter_grid("passes", sorted(set(pass_cycle(book))))

    def largest_score(self, book: HeartsRules) -> int:
        copies = 2 if book.deck_twice else 1
        cards = copies * sum(abs(book.values[index_of(card)]) for card in each(book.deck))
        doubling = (1 + book.sun) * (2 if book.doubler else 1)
        return (max(cards, book.moon_points % NEVER) + book.no_tricks_bonus) * doubling
