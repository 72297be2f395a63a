"""The state and the steps of a hand of Oh Hell: the deal, the bids, the tricks and the score."""

from typing import Annotated

from simcore.cards.sets import (
    NO_CARD,
    Card,
    Cards,
    Holding,
    count,
    only_if,
    suit_of,
    take_out,
)
from simcore.cards.streams import draw_card
from simcore.compiler.primitives import clear, copy, local
from simcore.compiler.structs import Array
from simcore.engine.counting import Chances, note_case
from simcore.engine.course import ask_for_scores
from simcore.engine.state import NO_DECISION, SCORE, BySeat, ask, has_reached_target
from simcore.tricks.codes import BID
from simcore.tricks.hand import bidding
from simcore.tricks.hand.dealing import deal_all, draw_from, pick_up
from simcore.tricks.hand.steps import TrickLog, TrickSteps, log_tricks
from simcore.tricks.view import TrickRules

MOST_CARDS = 26
LONGEST_CYCLE = 64
# The values of each key that is a choice, in the order in which the key lists them.
TRUMPS_TURNED, TRUMPS_SPADES, TRUMPS_ROTATE, TRUMPS_NONE = range(4)
FULL_DEAL_LOWER, FULL_DEAL_NO_TRUMPS, FULL_DEAL_DEALERS_CARD = range(3)
BIDS_IN_TURN, BIDS_TOGETHER = range(2)
MADE_TRICKS, MADE_SQUARED = range(2)
MISSED_TRICKS, MISSED_ZERO, MISSED_DIFFERENCE, MISSED_SQUARED, MISSED_TRIANGULAR, MISSED_BID = (
    range(6)
)


class OhHellRules(TrickRules):
    sizes: Annotated[Array[int], LONGEST_CYCLE]  # of the hands, in their order
    size_count: int
    last_hand: int  # the game ends after so many hands; NEVER where it has a target
    trump_rule: int
    trump_cycle: Annotated[Array[Cards], LONGEST_CYCLE]  # NO_CARD where a card is turned
    trump_count: int
    full_deal: int
    bidding: int
    uneven_from: int
    exact_bonus: int
    zero_bonus: int
    trick_points: int
    made: int
    missed: int
    missed_points: int


class OhHellTable(bidding.BiddingTable):
    _card_fields = "trump_suit trump_card"

    rules: OhHellRules
    cards_each: int
    trump_suit: Cards
    trump_card: Card  # it named the trumps, and is either turned up or in the dealer's hand

    @property
    def hand_size(self) -> int:
        return self.cards_each

    @property
    def trumps(self) -> Cards:
        return self.trump_suit

    @property
    def turned(self) -> Card:
        return self.trump_card ^ self.dealers_card

    @property
    def dealers_card(self) -> Card:
        """The card that the dealer has shown, in a hand that leaves none to turn."""
        may_show = self.rules.full_deal == FULL_DEAL_DEALERS_CARD
        return only_if(may_show and is_full_deal(self.rules, self.cards_each), self.trump_card)

    def bars_even_bids(self) -> bool:
        return self.rules.uneven_bids and self.cards_each >= self.rules.uneven_from

    def has_reached_limit(self) -> bool:
        return has_reached_target(self) or self.hand_number + 1 >= self.rules.last_hand


class OhHellLog(TrickLog):
    hand_size: int
    trumps: Cards
    trump_card: Card


def size_at(rules: OhHellRules, place: int) -> int:
    """Return the size of the hand at this place of the rules' cycle."""
    return rules.sizes[place % rules.size_count]


def trumps_at(rules: OhHellRules, place: int) -> Cards:
    """Return the trumps at this place of the cycle, in a hand where no card names them."""
    return rules.trump_cycle[place % rules.trump_count]


def is_full_deal(rules: OhHellRules, size: int) -> bool:
    return size * rules.players == count(rules.deck) + count(rules.deck_twice)


def has_trump_card(rules: OhHellRules, size: int) -> bool:
    """Whether a turned or shown card decides the trump suit when each player has `size` cards."""
    goes_without = rules.full_deal == FULL_DEAL_NO_TRUMPS and is_full_deal(rules, size)
    return rules.trump_rule == TRUMPS_TURNED and not goes_without


def score_of(rules: OhHellRules, bid: int, tricks: int) -> int:
    if tricks == bid:
        worth = bid * bid if rules.made == MADE_SQUARED else bid
        return rules.exact_bonus + rules.trick_points * worth if bid else rules.zero_bonus
    if rules.missed == MISSED_TRICKS:
        return rules.trick_points * tricks
    return -rules.missed_points * _size_of_miss(rules.missed, bid, abs(tricks - bid))


def _size_of_miss(missed: int, bid: int, difference: int) -> int:
    if missed == MISSED_DIFFERENCE:
        return difference
    if missed == MISSED_SQUARED:
        return difference * difference
    if missed == MISSED_TRIANGULAR:
        return difference * (difference + 1) // 2
    return bid if missed == MISSED_BID else 0


class OhHellSteps(TrickSteps):
    table: OhHellTable
    events: bidding.BiddingEvents
    # Bids that are made together wait here, where no strategy can see them.
    sealed_bids: BySeat
    sealed_by: int  # a bit for each seat that has made one

    def deal_once(self) -> None:
        table, rules = self.table, self.table.rules
        place = self.cycle_start + table.hand_number
        table.cards_each, table.trump_suit = size_at(rules, place), trumps_at(rules, place)
        deal_all(self)
        table.trump_card = NO_CARD
        if has_trump_card(rules, table.hand_size):
            table.trump_card = _draw_trump_card(self)
            table.trump_suit = suit_of(table.trump_card)

    def open_phases(self) -> None:
        pick_up(self)
        self.table.shown[self.table.dealer], self.sealed_by = self.table.dealers_card, 0
        clear(self.sealed_bids)
        bidding.ask_for_bid(self)

    def apply_before_play(self, decision: int, move: int) -> bool:
        if not bidding.may_bid(self.seats[self.to_move], move):
            return False
        if self.table.rules.bidding == BIDS_TOGETHER:
            _seal_bid(self, move)
        else:
            bidding.place_bid(self.table, self.to_move, move)
            bidding.ask_for_bid(self)
        return True

    def score_hand(self) -> None:
        table, rules = self.table, self.table.rules
        for seat in range(rules.players):
            self.scores[seat] = score_of(rules, table.bids[seat], table.tricks[seat])
        if rules.has_hook[SCORE]:
            ask_for_scores(self)
        for seat in range(rules.players):
            table.totals[seat] += self.scores[seat]

    def note_chances(self, seat: int, chances: Chances) -> None:
        note_case(chances[0], self.table.tricks[seat] == self.table.bids[seat], 0)

    def log_hand(self, log: OhHellLog) -> None:
        table = self.table
        log_tricks(self, log)
        log.hand_size, log.trumps, log.trump_card = table.hand_size, table.trumps, table.trump_card


def _draw_trump_card(state: OhHellSteps) -> Card:
    """Draw one of the cards that were not dealt, or in a full deal one of the dealer's."""
    table, rules = state.table, state.table.rules
    pool, drawn = local(Holding), local(Holding)
    if is_full_deal(rules, table.hand_size):
        copy(pool, state.dealt[table.dealer])
    else:
        pool.cards, pool.twice = rules.deck, rules.deck_twice
        for seat in range(rules.players):
            take_out(pool, state.dealt[seat].cards)
            take_out(pool, state.dealt[seat].twice)
    if not pool.twice:
        return draw_card(state.shuffle, pool.cards)
    draw_from(state.shuffle, pool, 1, drawn)
    return drawn.cards


def _seal_bid(state: OhHellSteps, bid: int) -> None:
    """Keep the bid hidden, and ask the next seat. After the last bid, all bids are shown.

    A sampled game starts at any seat's bid, so the seats before that one may have to bid too.
    """
    table = state.table
    state.sealed_bids[state.to_move] = bid
    state.sealed_by |= 1 << state.to_move
    for turn in range(table.rules.players):
        seat = bidding.seat_in_turn(table, turn)
        if not state.sealed_by >> seat & 1:
            table.turn = turn
            bidding.offer_bids(table, state.seats[seat], state.events)
            ask(state, seat, BID)
            return
    for seat in range(table.rules.players):
        bidding.place_bid(table, seat, state.sealed_bids[seat])
    table.turn, state.decision = 0, NO_DECISION
