"""The state and the steps of a hand of Oh Hell: the deal, the bids, the tricks and the score."""

from typing import Annotated

from simcore.cards.sets import CLUBS, DIAMONDS, HEARTS, NO_CARD, SPADES, Card, Cards, suit_of
from simcore.cards.streams import draw_card
from simcore.compiler.structs import Array
from simcore.engine.counting import Chances, note_case
from simcore.engine.course import ask_for_scores
from simcore.engine.state import SCORE, has_reached_target
from simcore.tricks.hand.bidding import BiddingTable, ask_for_bid, take_bid
from simcore.tricks.hand.dealing import deal_all, pick_up
from simcore.tricks.hand.steps import TrickLog, TrickSteps, log_tricks
from simcore.tricks.view import TrickRules

MOST_CARDS = 17
TRUMPS_TURNED, TRUMPS_SPADES, TRUMPS_ROTATE, TRUMPS_NONE = range(4)
MISSED_TRICKS, MISSED_ZERO, MISSED_DIFFERENCE = range(3)
ROTATION = (SPADES, HEARTS, DIAMONDS, CLUBS, NO_CARD)


class OhHellRules(TrickRules):
    sizes: Annotated[Array[int], 2 * MOST_CARDS - 1]  # of the hands, in their order
    size_count: int
    last_hand: int  # the game ends after so many hands; NEVER where it has a target
    trump_rule: int
    exact_bonus: int
    trick_points: int
    missed: int


class OhHellTable(BiddingTable):
    _card_fields = "trump_suit turned_card"

    rules: OhHellRules
    cards_each: int
    trump_suit: Cards
    turned_card: Card

    @property
    def hand_size(self) -> int:
        return self.cards_each

    @property
    def trumps(self) -> Cards:
        return self.trump_suit

    @property
    def turned(self) -> Card:
        return self.turned_card

    def has_reached_limit(self) -> bool:
        return has_reached_target(self) or self.hand_number + 1 >= self.rules.last_hand


class OhHellLog(TrickLog):
    trumps: Cards
    turned: Card


def size_at(rules: OhHellRules, place: int) -> int:
    """Return the size of the hand at this place of the rules' cycle."""
    return rules.sizes[place % rules.size_count]


def trumps_at(rules: OhHellRules, place: int) -> Cards:
    """Return the trumps at this place of the cycle, under rules that turn no card."""
    if rules.trump_rule == TRUMPS_ROTATE:
        return ROTATION[place % len(ROTATION)]
    return SPADES if rules.trump_rule == TRUMPS_SPADES else NO_CARD


def score_of(rules: OhHellRules, bid: int, tricks: int) -> int:
    if tricks == bid:
        return rules.trick_points * tricks + rules.exact_bonus
    if rules.missed == MISSED_DIFFERENCE:
        return -rules.trick_points * abs(tricks - bid)
    return rules.trick_points * tricks if rules.missed == MISSED_TRICKS else 0


class OhHellSteps(TrickSteps):
    table: OhHellTable

    def deal_once(self) -> None:
        table, rules = self.table, self.table.rules
        place = self.cycle_start + table.hand_number
        table.cards_each, table.trump_suit = size_at(rules, place), trumps_at(rules, place)
        deal_all(self)
        if rules.trump_rule == TRUMPS_TURNED:
            undealt = rules.deck
            for seat in range(rules.players):
                undealt ^= self.dealt[seat].cards
            table.turned_card = draw_card(self.shuffle, undealt)
            table.trump_suit = suit_of(table.turned_card)

    def open_phases(self) -> None:
        pick_up(self)
        ask_for_bid(self)

    def apply_before_play(self, decision: int, move: int) -> bool:
        is_legal = take_bid(self.table, self.seats[self.to_move], move)
        if is_legal:
            ask_for_bid(self)
        return is_legal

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
        log_tricks(self, log)
        log.trumps, log.turned = self.table.trumps, self.table.turned
