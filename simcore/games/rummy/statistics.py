"""What is counted after a hand of the rummy, and the figures that reports make of it."""

from collections.abc import Mapping
from typing import Annotated

from simcore.compiler.structs import Structs
from simcore.engine.counting import (
    MAX_ENTRANTS,
    Cases,
    CountedGame,
    Counters,
    EntrantCounters,
    Histograms,
    note_case,
)
from simcore.engine.statistics import FELT_SHARE, Statistics, seat_hands
from simcore.games.rummy.state import RummyRules
from simcore.games.rummy.steps import QUEEN_OF_SPADES, RummySteps, points_of
from simcore.stats.figures import Counts, Figure
from simcore.stats.metrics import NUMBER, POINTS, RATE, Metric, Quality, drama, per


class RummyEntrantCounters(EntrantCounters):
    takes: int
    outs: int
    queens_held: int


class RummyCounters(Counters):
    entrants: Annotated[Structs[RummyEntrantCounters], MAX_ENTRANTS]
    dealt_queens: Cases  # the seats that are dealt a queen of spades, and their points


class RummyGame(CountedGame):
    state: RummySteps
    counters: RummyCounters

    def count_hand(self, histograms: Histograms, points: int) -> None:
        state = self.state
        for seat in range(state.table.rules.players):
            entrant = self.counters.entrants[self.lineup.players[seat].entrant]
            entrant.takes += state.takes[seat]
            entrant.outs += state.table.hand_sizes[seat] == 0
            entrant.queens_held += state.seats[seat].hand & QUEEN_OF_SPADES != 0
            if state.dealt[seat].cards & QUEEN_OF_SPADES:
                note_case(self.counters.dealt_queens, 0, state.scores[seat])


def _worth_of_the_queen(counts: Counts[RummyRules]) -> Figure:
    seats, points = counts["dealt_queens.seen"], counts["dealt_queens.total"]
    return points / seats - (counts["points"] - points) / (seat_hands(counts) - seats)


# fmt: off
_TABLE_METRICS = {
    "turns_per_hand": Metric(
        "Turns a hand", NUMBER, per("turns", "hands"),
        "hands run {} turns (longer|shorter)",
        quality=Quality("Turns a hand", "the length of a hand", "a hand lasts {} turns", 1, 0.08)),
    "queen_caught_rate": Metric(
        "Hands where someone is caught with the queen", RATE, per("queen_hands", "hands"),
        "someone is caught with the queen {} (more|less) often",
        quality=drama("Caught with the queen", "catches with the queen",
                      "someone is caught with the queen of spades in {} of hands")),
    "takes_per_hand": Metric(
        "Piles taken a hand", NUMBER, per("takes", "hands"),
        "{} (more|fewer) piles are taken a hand",
        quality=Quality("Piles taken", "takes of the pile", "the pile is taken {} times a hand",
                        0.2, 0.1)),
    "cards_per_take": Metric(
        "Cards in a pile that is taken", NUMBER, per("cards_taken", "takes"),
        "a pile that is taken has {} (more|fewer) cards",
        quality=Quality("Cards in a pile", "the size of the pile",
                        "a pile that is taken has {} cards", 0.5, 0.1)),
    "stock_out_rate": Metric(
        "Hands where the stock runs out", RATE, per("stock_outs", "hands"),
        "the stock runs out {} (more|less) often",
        quality=Quality("Stock runs out", "the end of the stock",
                        "the stock runs out in {} of hands", FELT_SHARE)),
    "queen_worth": Metric(
        "Being dealt the queen, points a hand", POINTS, _worth_of_the_queen,
        "being dealt the queen is worth {} points (more|less)"),
    "natural_sets_per_hand": Metric(
        "Natural sets of eight a hand", NUMBER, per("natural_sets", "hands"),
        "a hand has {} (more|fewer) natural sets", lambda rules: rules["naturals"]),
    "natural_out_rate": Metric(
        "Hands that end in a natural", RATE, per("natural_outs", "hands"),
        "players go out with no wild card laid {} (more|less) often",
        lambda rules: rules["naturals"]),
}

_STRATEGY_METRICS = {
    "out_rate": Metric(
        "Goes out", RATE, lambda own: own("outs") / own("hands"),
        "goes out {} (more|less) often"),
    "takes_per_hand": Metric(
        "Piles taken a hand", NUMBER, lambda own: own("takes") / own("hands"),
        "takes {} (more|fewer) piles a hand"),
    "queen_caught_rate": Metric(
        "Caught with the queen", RATE, lambda own: own("queens_held") / own("hands"),
        "is caught with the queen {} (more|less) often"),
}
# fmt: on


class RummyStatistics(Statistics[RummyRules]):
    own_table_metrics: Mapping[str, Metric] = _TABLE_METRICS
    own_strategy_metrics: Mapping[str, Metric] = _STRATEGY_METRICS
    chances: Mapping[str, str] = {
        "goes_out": "You go out",
        "queen": "Caught with the queen",
        "rival_takes": "A rival takes this pile",
    }
    chance_reasons: Mapping[str, tuple[str, float]] = {
        "goes_out": ("you go out", 100),
        "queen": ("you are caught with the queen", -200),
        "rival_takes": ("a rival takes this pile", -100),
    }

    deal_findings: Mapping[str, str] = {
        "queen_worth": "Being dealt a queen of spades is worth {} points in that hand."
    }

    def own_counters(self, book: RummyRules, starting_hands: bool) -> list[str]:
        return ["dealt_queens.seen", "dealt_queens.total"]

    def house_events(self, book: RummyRules) -> dict[str, object]:
        return {"natural_sets": book.naturals, "natural_outs": book.naturals}

    def largest_score(self, book: RummyRules) -> int:
        return 2 * points_of(book, book.deck) * (1 + book.naturals) + book.going_out
