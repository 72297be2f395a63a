"""What is counted after a hand of Oh Hell, and the figures that reports make of it."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from simcore.compiler.structs import Array, Structs
from simcore.engine.counting import MAX_ENTRANTS, Cases, EntrantCounters, note_case, rival_at
from simcore.engine.statistics import FELT_SHARE, counter_grid, seat_hands
from simcore.games.oh_hell.steps import MOST_CARDS, OhHellRules, OhHellSteps, score_of
from simcore.stats.figures import Counts
from simcore.stats.metrics import (
    POINTS,
    RATE,
    Breakdown,
    Metric,
    Quality,
    Rows,
    case_rows,
    per,
)
from simcore.tricks import statistics as tricks
from simcore.tricks.codes import LOWEST_BID


class OhHellEntrantCounters(EntrantCounters):
    bids_made: int


class OhHellCounters(tricks.BiddingCounters):
    bids_made: int
    dealers_made: int
    overbid_hands: int
    entrants: Annotated[Structs[OhHellEntrantCounters], MAX_ENTRANTS]
    sizes: Annotated[Array[Cases], MOST_CARDS + 1]  # by size: bids, those made, and their points


class OhHellGame(tricks.TrickGame):
    state: OhHellSteps
    counters: OhHellCounters

    def count_play(self, histograms: tricks.BiddingHistograms, points: int) -> None:
        table, counters, tricks_bid = self.state.table, self.counters, 0
        for seat in range(table.rules.players):
            made = table.tricks[seat] == table.bids[seat]
            tricks_bid += table.bids[seat]
            counters.bids_made += made
            counters.dealers_made += made and seat == table.dealer
            counters.entrants[self.lineup.players[seat].entrant].bids_made += made
            note_case(counters.sizes[table.hand_size], made, self.state.scores[seat])
            tricks.count_bid(counters, histograms, table.bids[seat], made, table.tricks[seat])
        counters.tricks_bid += tricks_bid
        counters.overbid_hands += tricks_bid > table.hand_size

    def count_by_rival(self) -> None:
        table = self.state.table
        for seat in range(table.rules.players):
            bid, bids = table.bids[seat], self.counters.rivals[rival_at(self, seat)].bids
            note_case(bids[bid - LOWEST_BID], table.tricks[seat] == bid, table.tricks[seat])


def _by_size(counts: Counts[OhHellRules]) -> Rows:
    sizes = {size: {"hand_size": size} for size in range(1, counts.rules.hand_size + 1)}
    return [] if counts.owner else case_rows(counts, "sizes", sizes, "made", "points_per_hand")


# fmt: off
_TABLE_METRICS = {
    "made_rate": Metric(
        "Bids made exactly", RATE, lambda c: c["bids_made"] / seat_hands(c),
        "bids are made {} (more|less) often",
        quality=Quality("Bids made", "bids made", "{} of bids are made", FELT_SHARE)),
    "dealer_made_rate": Metric(
        "The dealer's bids made", RATE, per("dealers_made", "hands"),
        "the dealer's bid is made {} (more|less) often",
        quality=Quality("Dealer's bids made", "the dealer's bids",
                        "{} of the dealer's bids are made", FELT_SHARE)),
    "tricks_bid_per_hand": tricks.TRICKS_BID,
    "overbid_rate": Metric(
        "Hands with more tricks bid than there are", RATE, per("overbid_hands", "hands"),
        "hands are overbid {} (more|less) often"),
    "limited_bid_rate": tricks.LIMITED_BIDS,
}

_MADE_RATE = Metric(
    "Makes its bid", RATE, lambda own: own("bids_made") / own("hands"),
    "makes its bid {} (more|less) often")

_BY_SIZE = Breakdown(
    "By the size of the hand", "Cards", _by_size, lambda row: row["hand_size"],
    {"made": ("Bids made", RATE), "points_per_hand": ("Points a hand", POINTS)})
_MADE = "A bid is made if the bidder takes exactly that many tricks."
_BREAKDOWNS = {"bid": replace(tricks.BY_BID, note=_MADE), "hand_size": _BY_SIZE}
# fmt: on


class OhHellStatistics(tricks.BiddingStatistics[OhHellRules]):
    own_table_metrics = _TABLE_METRICS
    own_strategy_metrics: Mapping[str, Metric] = {"made_rate": _MADE_RATE}
    own_breakdowns: Mapping[str, Breakdown] = _BREAKDOWNS
    own_counts: Mapping[str, str] = {name: name for name in ("bids_made", "overbid_hands")}
    chances: Mapping[str, str] = {"made": "Bid made"}
    chance_reasons: Mapping[str, tuple[str, float]] = {"made": ("you make your bid", 10)}

    def own_counters(self, book: OhHellRules, starting_hands: bool) -> list[str]:
        sizes = counter_grid("sizes", range(1, book.hand_size + 1))
        return [
            *super().own_counters(book, starting_hands),
            *self.own_counts,
            "dealers_made",
            *sizes,
        ]

    def largest_score(self, book: OhHellRules) -> int:
        ends = itertools.product((0, book.hand_size), repeat=2)
        return max(abs(score_of(book, bid, taken)) for bid, taken in ends)
