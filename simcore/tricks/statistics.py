"""What every trick game counts, and the figures made from that. Games with bids count those too."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any

from simcore.cards.notation import names_in, suit_word
from simcore.cards.sets import SUITS, Holding, count, each, index_of
from simcore.compiler.primitives import inline
from simcore.compiler.structs import Array, Structs
from simcore.engine import counting
from simcore.engine.state import each_seat
from simcore.engine.statistics import Statistics, advantage, counter_grid
from simcore.stats.figures import Counts, Figure
from simcore.stats.metrics import (
    NUMBER,
    POINTS,
    RATE,
    Breakdown,
    CrossTable,
    Metric,
    Rows,
    case_rows,
    per,
)
from simcore.tricks.codes import LOWEST_BID, MAX_TRICKS
from simcore.tricks.hand.steps import TrickSteps
from simcore.tricks.notation.decisions import bid_name
from simcore.tricks.view import TrickBook, TrickRules

SUIT_LENGTHS = 17  # the last one stands for that many or more
TRICKS_PER_BID = 32
_Bids = Annotated[
    Array[counting.Cases], MAX_TRICKS + 1 - LOWEST_BID
]  # by bid: times bid, made, and tricks


class TrickSeatCounters(counting.SeatCounters):
    tricks: int


class TrickCounters(counting.Counters):
    leader_points: int
    seats: Annotated[Structs[TrickSeatCounters], each_seat]
    # What a starting hand is worth. Each game says what the total is of.
    cards: Annotated[Array[counting.Cases], 64]  # by `index_of`
    lengths: Annotated[Array[counting.Cases], 4 * SUIT_LENGTHS]  # by suit, then by its length


class TrickGame(counting.CountedGame):
    state: TrickSteps
    counters: TrickCounters

    def count_hand(self, histograms: Any, points: int) -> None:
        table = self.state.table
        self.counters.leader_points += self.state.scores[table.rules.side_of[table.leaders[0]]]
        self.count_play(histograms, points)

    def count_play(self, histograms: Any, points: int) -> None:
        """Count what is particular to the game."""

    def count_seat(self, seat: int) -> None:
        self.counters.seats[seat].tricks += self.state.table.tricks[seat]


def count_starting_hand(counters: TrickCounters, dealt: Holding, outcome: int) -> None:
    for card in each(dealt.cards):
        counting.note_case(counters.cards[index_of(card)], 0, outcome)
    for suit in range(4):
        length = count(dealt.cards & SUITS[suit]) + count(dealt.twice & SUITS[suit])
        counting.note_case(
            counters.lengths[suit * SUIT_LENGTHS + min(length, SUIT_LENGTHS - 1)], 0, outcome
        )


# These belong to the games that have the keys of `keys.TABLE_KEYS`.
# fmt: off
TABLE_KEY_METRICS = {
    "held_over_per_hand": Metric(
        "Tricks held over a hand", NUMBER, per("held_over", "hands"),
        "a hand has {} (more|fewer) tricks held over",
        matters=lambda rules: rules["decks"] == 2 and rules["identical"] == "cancel"),
    "forced_beats_per_hand": Metric(
        "Plays that must beat, a hand", NUMBER, per("forced_beats", "hands"),
        "a hand has {} (more|fewer) plays that must beat", lambda rules: rules["must_beat"]),
}
_LEADER_ADVANTAGE = Metric(
    "First leader's edge, points a hand", POINTS, lambda c: advantage(c, "leader_points"),
    "leading first is worth {} points a hand (more|less)")
# fmt: on


class TrickStatistics(Statistics[TrickBook]):
    seat_figures: Mapping[str, tuple[str, str]] = {"tricks": ("Tricks", "takes {} tricks")}

    @cached_property
    def table_metrics(self) -> dict[str, Metric]:
        return super().table_metrics | {"leader_advantage": _LEADER_ADVANTAGE}

    def own_counters(self, book: TrickBook, starting_hands: bool) -> list[str]:
        names = ["leader_points", *self.breakdown_counters(book)]
        if starting_hands:
            names += counter_grid("cards", map(index_of, each(book.deck)), "seen total")
            names += counter_grid("lengths", range(4 * SUIT_LENGTHS), "seen total")
        return names

    def house_events(self, book: TrickBook) -> dict[str, object]:
        return {
            "forced_beats": book.must_beat,
            "forced_trumps": book.must_trump,
            "forced_queens": book.forced_discards,
            "limited_passes": book.no_pass,
        }

    def starting_hands(self, counts: Counts[TrickBook]) -> dict[str, Rows]:
        names, outcome = names_in(counts.rules), self.starting_hand_outcome
        held = {
            index_of(names.parse(name)): {"card": name} for name in names.listed(counts.rules.deck)
        }
        lengths = {
            place * SUIT_LENGTHS + length: {"suit": suit_word(suit), "length": length}
            for place, suit in enumerate(SUITS)
            for length in range(SUIT_LENGTHS)
        }
        return {
            "card": case_rows(counts, "cards", held, average=outcome),
            "suit_length": case_rows(counts, "lengths", lengths, average=outcome),
        } | super().starting_hands(counts)


class BiddingRivalCounters(counting.RivalCounters):
    bids: _Bids


class BiddingCounters(TrickCounters):
    tricks_bid: int
    bids: _Bids
    rivals: Annotated[Structs[BiddingRivalCounters], 2]


class BiddingHistograms(counting.Histograms):
    bid_tricks: counting.Histogram  # of (bid - LOWEST_BID) * TRICKS_PER_BID + tricks


@inline
def count_bid(
    counters: BiddingCounters, histograms: BiddingHistograms, bid: int, made: bool, tricks: int
) -> None:
    counting.note_case(counters.bids[bid - LOWEST_BID], made, tricks)
    counting.note_value(histograms.bid_tricks, (bid - LOWEST_BID) * TRICKS_PER_BID + tricks)


def hands_bid(counts: Counts[TrickRules]) -> Figure:
    return counts["hands"] - counts["unbid_hands"]


def _bids(counts: Counts[TrickRules]) -> Rows:
    bids = range(LOWEST_BID, counts.rules.hand_size + 1)
    names = {bid - LOWEST_BID: {"bid": bid_name(bid)} for bid in bids}
    return case_rows(counts, "bids", names, "made", "tricks")


def _bid_and_tricks(value: int) -> tuple[object, int]:
    return bid_name(value // TRICKS_PER_BID + LOWEST_BID), value % TRICKS_PER_BID


# fmt: off
TRICKS_BID = Metric(
    "Tricks bid a hand, in all", NUMBER, lambda c: c["tricks_bid"] / hands_bid(c),
    "the table bids {} (more|fewer) tricks a hand")
LIMITED_BIDS = Metric(
    "Hands whose last bid is limited", RATE, lambda c: c["limited_bids"] / hands_bid(c),
    "the last bid is limited {} (more|less) often", lambda rules: rules["uneven_bids"])
BY_BID = Breakdown(
    "By bid", "Bid", _bids, lambda row: str(row["bid"]).replace("_", " "),
    {"made": ("Made", RATE), "tricks": ("Tricks taken", NUMBER)})
_TRICKS_BY_BID = CrossTable(
    "Tricks taken for each bid, in percent", _bid_and_tricks,
    ("bids", "bid", "Bid"), ("tricks", "tricks", "Tricks taken"))
# fmt: on


class BiddingStatistics(TrickStatistics[TrickBook]):
    cross_tables: Mapping[str, CrossTable] = {"bid_tricks": _TRICKS_BY_BID}

    def own_counters(self, book: TrickBook, starting_hands: bool) -> list[str]:
        return ["tricks_bid", *super().own_counters(book, starting_hands)]

    def breakdown_counters(self, book: TrickBook) -> list[str]:
        return counter_grid("bids", range(book.hand_size + 1 - LOWEST_BID))

    def house_events(self, book: TrickBook) -> dict[str, object]:
        return super().house_events(book) | {"limited_bids": book.uneven_bids}
