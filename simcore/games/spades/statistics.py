"""What is counted after a hand of Spades, and the figures that reports make of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from simcore.cards.notation import names_in
from simcore.cards.sets import SPADES, each, last, rank_of
from simcore.compiler.primitives import inline
from simcore.compiler.structs import Array, Structs
from simcore.engine.counting import MAX_ENTRANTS, Cases, EntrantCounters, note_case, rival_at
from simcore.engine.state import NEVER
from simcore.engine.statistics import counter_grid, is_whole_game
from simcore.games.spades.keys import offered_bids
from simcore.games.spades.scoring import BIG_CONTRACT, CHANCES, GAMBLES, TRICK_POINTS, has_too_many
from simcore.games.spades.state import SpadesRules, SpadesTable
from simcore.games.spades.steps import SpadesSteps
from simcore.keys import NONE, Values
from simcore.results.play import Play
from simcore.stats.figures import Counts
from simcore.stats.metrics import NUMBER, RATE, Breakdown, Metric, Rows, case_rows, drama, per
from simcore.tricks.codes import BLIND_NIL, BLIND_SIX, LOWEST_BID, NIL
from simcore.tricks.hand.bidding import contract_tricks, is_nil, is_unbid
from simcore.tricks.statistics import (
    BY_BID,
    LIMITED_BIDS,
    TABLE_KEY_METRICS,
    TRICKS_BID,
    BiddingCounters,
    BiddingHistograms,
    BiddingStatistics,
    TrickGame,
    count_bid,
    count_starting_hand,
    hands_bid,
)

_SPADE_RANKS = 17  # none, then the two to the big joker


class SpadesEntrantCounters(EntrantCounters):
    contracts: int
    sets: int
    nils: int
    nils_made: int


class SpadesCounters(BiddingCounters):
    contracts: int
    sets: int
    big_contracts: int
    entrants: Annotated[Structs[SpadesEntrantCounters], MAX_ENTRANTS]
    nil_tops: Annotated[Array[Cases], _SPADE_RANKS]  # nils by their highest spade, and those made


class SpadesGame(TrickGame):
    state: SpadesSteps
    counters: SpadesCounters

    def count_play(self, histograms: BiddingHistograms, points: int) -> None:
        table, rules, counters = self.state.table, self.state.table.rules, self.counters
        for side in range(0 if is_unbid(table) else rules.sides):
            contract, taken = table.contracts[side], contract_tricks(table, side)
            has_failed = _has_failed(table, side, taken)
            counters.tricks_bid += contract
            counters.contracts += contract > 0
            counters.sets += has_failed
            counters.big_contracts += rules.ten_for_200 and contract >= BIG_CONTRACT
            for member in range(rules.team_size):
                seat = side + member * rules.sides
                bid, (made, tricks) = table.bids[seat], _outcome_of_bid(table, seat, side, taken)
                entrant = counters.entrants[self.lineup.players[seat].entrant]
                entrant.contracts += contract > 0
                entrant.sets += has_failed
                entrant.nils += is_nil(bid)
                entrant.nils_made += is_nil(bid) & made
                count_bid(counters, histograms, bid, made, tricks)

    def count_by_rival(self) -> None:
        table = self.state.table
        for seat in range(0 if is_unbid(table) else table.rules.players):
            side, bids = table.rules.side_of[seat], self.counters.rivals[rival_at(self, seat)].bids
            made, tricks = _outcome_of_bid(table, seat, side, contract_tricks(table, side))
            note_case(bids[table.bids[seat] - LOWEST_BID], made, tricks)

    def count_starting_hands(self) -> None:
        table = self.state.table
        for seat in range(table.rules.players):
            count_starting_hand(self.counters, self.state.dealt[seat], table.tricks[seat])
            if table.bids[seat] == NIL:
                spades = self.state.dealt[seat].cards & SPADES
                top = rank_of(last(spades)) - 1 if spades else 0
                note_case(self.counters.nil_tops[top], table.tricks[seat] == 0, 0)


@inline
def _has_failed(table: SpadesTable, side: int, taken: int) -> bool:
    return (taken < table.contracts[side]) | has_too_many(table.rules, table.contracts[side], taken)


@inline
def _outcome_of_bid(table: SpadesTable, seat: int, side: int, taken: int) -> tuple[bool, int]:
    """Return whether a bid was made, and with how many tricks. `taken` count for the contract."""
    bid, tricks = table.bids[seat], table.tricks[seat]
    if is_nil(bid):
        return tricks == 0, tricks
    if bid == BLIND_SIX or table.rules.team_bidding:  # a bid for the whole side
        return not _has_failed(table, side, taken), taken
    return (tricks >= bid) & (not has_too_many(table.rules, table.contracts[side], taken)), tricks


_SURE = 0.75  # a bid that is made so often gains half its value on average
_USUAL_NIL = 0.3  # of all bids
_CHANCE_REASONS = {
    "set": ("your side is set", -100),
    "nil_made": ("you make your nil", 200),
    "partner_nil_made": ("your partner's nil is made", 200),
    "rival_set": ("a rival is set", 100),
    "rival_nil_made": ("a rival's nil is made", -200),
}
_FIXES = {
    "blind_nil": "An exchange of just one card makes it a real gamble: set blind_exchange to 1.",
    "blind_six": "Try a higher blind contract.",
    "nil": "Try a smaller exchange.",
}


def _bid_counter(bid: int, part: str) -> str:
    return f"bids.{bid - LOWEST_BID}.{part}"


def _bid_metrics(key: str, bid: int, name: str) -> dict[str, Metric]:
    seen, made = _bid_counter(bid, "seen"), _bid_counter(bid, "hits")

    def is_offered(rules: Values) -> bool:
        return key in offered_bids(rules)

    return {
        f"{key}_rate": Metric(
            f"{name.capitalize()} bid, of all bids", RATE,
            lambda c: c[seen] / hands_bid(c) / int(c.rules.players),
            f"{name} is bid {{}} (more|less) often", is_offered,
            drama(f"Bids that are {name}", f"{name} bids", f"{{}} of bids are {name}")),
        f"{key}_success": Metric(
            f"{name.capitalize()} made", RATE, per(made, seen),
            f"{name} is made {{}} (more|less) often", is_offered),
    }  # fmt: skip


def _nils(counts: Counts[SpadesRules]) -> Rows:
    tops = enumerate(["none", *(names_in(counts.rules).of[card] for card in each(SPADES))])
    return case_rows(counts, "nil_tops", {n: {"highest_spade": top} for n, top in tops}, "made")


# A result's `counts` besides the events, and the counter behind each.
_REPORTED_COUNTS = {
    **{name: name for name in ("contracts", "sets", "floors")},
    "ten_for_200": "big_contracts",
    **{
        f"{name}_{word}": _bid_counter(bid, part)
        for name, bid in (("nils", NIL), ("blind_nils", BLIND_NIL), ("blind_sixes", BLIND_SIX))
        for word, part in (("bid", "seen"), ("made", "hits"))
    },
}

# fmt: off
_TABLE_METRICS = {
    "tricks_bid_per_hand": TRICKS_BID,
    "set_rate": Metric(
        "Contracts set", RATE, per("sets", "contracts"),
        "contracts are set {} (more|less) often",
        quality=drama("Contracts set", "sets", "{} of contracts are set")),
    **_bid_metrics("nil", NIL, "nil"),
    **_bid_metrics("blind_nil", BLIND_NIL, "blind nil"),
    **_bid_metrics("blind_six", BLIND_SIX, "blind six"),
    "ten_for_200_rate": Metric(
        "Contracts played for 200", RATE, per("big_contracts", "contracts"),
        "contracts are played for 200 {} (more|less) often",
        lambda rules: rules["ten_for_200"]),
    "bags_per_hand": Metric(
        "Bags a hand, in all", NUMBER, per("bags", "hands"),
        "a hand has {} (more|fewer) bags"),
    "bag_penalties_per_game": Metric(
        "Bag penalties a game", NUMBER, per("bag_penalties", "games"),
        "a game has {} (more|fewer) bag penalties",
        lambda rules: rules["bag_limit"] != NONE and is_whole_game(rules),
        drama("Bag penalties a game", "bag penalties", "a game has {} bag penalties", 0.1)),
    "floor_rate": Metric(
        "Games with a side on the floor", RATE, per("floors", "games"),
        "games end on the floor {} (more|less) often",
        lambda rules: rules["floor"] != NONE),
    "forced_trumps_per_hand": Metric(
        "Plays that must trump, a hand", NUMBER, per("forced_trumps", "hands"),
        "a hand has {} (more|fewer) forced trumps", lambda rules: rules["must_trump"]),
    "limited_bid_rate": LIMITED_BIDS,
    "overtrick_set_rate": Metric(
        "Contracts set by overtricks", RATE, per("overtrick_sets", "contracts"),
        "overtricks set a contract {} (more|less) often",
        lambda rules: rules["overtrick_limit"] != NONE),
    "boston_rate": Metric(
        "Hands with a Boston", RATE, per("bostons", "hands"),
        "Bostons come {} (more|less) often", lambda rules: rules["boston"] != NONE,
        drama("Hands with a Boston", "Bostons", "a side takes every trick in {} of hands")),
    "set_limit_rate": Metric(
        "Games ended by the set limit", RATE, per("set_limit_endings", "games"),
        "the set limit ends a game {} (more|less) often",
        lambda rules: rules["set_limit"] != NONE),
    "misdeals_per_hand": Metric(
        "Misdeals a hand", NUMBER, per("misdeals", "hands"),
        "a hand has {} (more|fewer) misdeals", lambda rules: rules["misdeal"] != NONE),
}

_STRATEGY_METRICS = {
    "set_rate": Metric(
        "Is set", RATE, lambda own: own("sets") / own("contracts"),
        "is set {} (more|less) often"),
    "nil_success": Metric(
        "Makes its nils", RATE, lambda own: own("nils_made") / own("nils"),
        "makes its nils {} (more|less) often", offered_bids),
}

_MADE = (
    "A nil is made if its bidder takes no trick. Any other bid is made if the bidder alone takes "
    "at least that many tricks, so a side can make its contract although one partner falls short. "
    "A bid for the whole side is made if the side's contract is.")
_BREAKDOWNS = {"bid": replace(BY_BID, note=_MADE)}

_STARTING_HAND_BREAKDOWNS = {
    "nil_by_highest_spade": Breakdown(
        "Nil by highest spade", "Spade", _nils, lambda row: row["highest_spade"],
        {"made": ("Made", RATE)}, ("The nil bidder's highest spade", "Nils made")),
}
# fmt: on


class SpadesStatistics(BiddingStatistics[SpadesRules]):
    own_table_metrics = _TABLE_METRICS | TABLE_KEY_METRICS
    own_strategy_metrics = _STRATEGY_METRICS
    own_breakdowns = _BREAKDOWNS
    own_counts = _REPORTED_COUNTS
    starting_hand_outcome = "tricks"
    starting_hand_breakdowns = _STARTING_HAND_BREAKDOWNS
    chances = CHANCES
    chance_reasons = _CHANCE_REASONS
    gambles = GAMBLES

    def own_counters(self, book: SpadesRules, starting_hands: bool) -> list[str]:
        names = ["floors", "contracts", "sets", "big_contracts"]
        tops = counter_grid("nil_tops", range(_SPADE_RANKS), "seen hits") if starting_hands else []
        return super().own_counters(book, starting_hands) + names + tops

    def house_events(self, book: SpadesRules) -> dict[str, object]:
        return super().house_events(book) | {
            "unbid_hands": book.first_hand_bids_itself,
            "overtrick_sets": book.overtrick_limit != NEVER,
            "bostons": book.has_boston,
            "set_limit_endings": book.set_limit != NEVER,
            "misdeals": book.needed_spades | book.needed_faces,
        }

    def largest_score(self, book: SpadesRules) -> int:
        bonus = max(book.nil, book.blind_nil, book.blind_six) * book.team_size + book.boston
        return bonus + book.hand_size * (TRICK_POINTS + abs(book.bag_points)) + book.bag_penalty

    def flaws(self, run: Play) -> Iterator[str]:
        """A blind bid is meant as a gamble. A nil is chosen for the hand, and may well be sure."""
        rules = run["rules"]
        for key, fix in _FIXES.items():
            made, bid = (run["metrics"][f"{key}_{part}"] for part in ("success", "rate"))
            is_usual = key != "nil" or (
                rules["bid_rule"] == "free" and (bid["low"] or 0) > _USUAL_NIL
            )
            if is_usual and (made["low"] or 0) > _SURE:
                exchanges = key != "blind_nil" or rules["blind_exchange"] > 1
                yield (
                    f"{key.replace('_', ' ')} nearly always pays, since it is made "
                    f"{made['value']:.0%} of the time. {fix if exchanges else 'Try a lower bonus.'}"
                )
