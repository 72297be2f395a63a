"""What `search` assumes of Spades and its players."""

from typing import Any

from simcore.cards.sets import (
    ACES,
    FIVES,
    FOURS,
    JACKS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    TENS,
    THREES,
    TWOS,
    Card,
    Cards,
    Holding,
    above,
    below,
    count,
    first,
    last,
    only_if,
    suit_of,
)
from simcore.cards.streams import draw_card, draw_cards
from simcore.engine.state import seat_after
from simcore.games.spades.state import BID_MIRROR, BID_WHIZ
from simcore.games.spades.steps import SpadesSteps, exchange_size, is_misdeal
from simcore.tricks import codes
from simcore.tricks.hand.bidding import is_nil
from simcore.tricks.hidden.inference import BiddingInference
from simcore.tricks.hidden.searching import LaneSampler
from simcore.tricks.kit import partner
from simcore.tricks.view import TrickRules, TrickTable, TrickView

_MISDEALT = 10.0  # the cost of a hand that would have been dealt again


class SpadesInference(BiddingInference):
    def receiver(self, view: TrickView) -> int:
        return partner(view)

    def kept_by(self, view: TrickView, seat: int) -> Cards:
        given_back = only_if(is_nil(view.bids[view.seat]), view.received)
        return only_if(seat == partner(view), view.passed & ~given_back)

    def passed_over(self, view: TrickView, seat: int, index: int, best: Card) -> Cards:
        """A nil ducks as high as it can. The others lose, and ruff, as low as they can."""
        card = view.plays[index]
        follows = card & suit_of(best) != 0
        if best == NO_CARD:
            return NO_CARD
        if is_nil(view.bids[seat]):
            return above(card) & below(best) if follows else above(card)
        return only_if(card < best or not follows, below(card))

    def bid_describes_hand(self, table: TrickTable, seat: int, decision: int) -> bool:
        rules = table.rules
        bid = table.bids[seat]
        has_exchanged = decision != codes.BID and decision != codes.BLIND
        if bid == codes.BLIND_NIL:
            return has_exchanged and exchange_size(table, seat) > 0
        mate = seat_after(seat, rules.sides, rules.players)
        is_altered = (has_exchanged and exchange_size(table, mate) > 0) or table.bids[
            mate
        ] == codes.BLIND_SIX
        return bid == codes.NIL or (bid > 0 and not is_altered and not rules.team_bidding)

    def cost_before_play(
        self, view: TrickView, seat: int, dealt: Cards, hidden: Cards, bid_shown: bool
    ) -> float:
        rules: Any = view.rules
        params, bid = view.params, view.bids[seat]
        # A player who draws has kept the better half of its cards.
        cost = -_appeal_when_drawn(hidden) if rules.deal != codes.DEAL_ALL else 0.0
        if is_misdeal(rules, dealt) and not view.passed | view.received:
            cost += _MISDEALT
        if not bid_shown:
            return cost
        tricks = _strength(rules, dealt) * rules.hand_size / _strength(rules, rules.deck)
        trumps = count(dealt & SPADES)
        if rules.bid_rule == BID_MIRROR or (rules.bid_rule == BID_WHIZ and bid > 0):
            return cost + 4 * abs(trumps - max(bid, 0))
        if is_nil(bid):
            risk = 2.5 * count(dealt & _top_trumps(rules)) + 1.2 * max(trumps - 2, 0)
            risk += 0.4 * count(dealt & (ACES | KINGS | QUEENS)) - 0.3 * count(
                dealt & (TWOS | THREES | FOURS)
            )
            return float(cost + params.trust_bids * risk)
        error = tricks / (2 if rules.deck_twice else 1) - 0.4 - bid
        return float(
            cost
            + params.trust_bids * error * error * (0.2 if rules.deal != codes.DEAL_ALL else 0.9)
        )


class SpadesSampler(LaneSampler):
    state: SpadesSteps

    def hand_scale(self, rules: TrickRules) -> float:
        return 70.0 if rules.team_size > 1 else 45.0

    def fill_in_the_rest(self, unheld: Holding) -> None:
        if self.state.decision == codes.DRAW:
            _sample_stock(self.state)


def _strength(rules: TrickRules, cards: Cards) -> int:
    """Return what the cards are worth, in tenths of a trick at the usual table."""
    sides = cards & ~SPADES
    honours = 10 * count(sides & ACES) + 6 * count(sides & KINGS) + 2 * count(sides & QUEENS)
    return honours + 5 * count(cards & SPADES) + 6 * count(cards & _top_trumps(rules))


def _top_trumps(rules: TrickRules) -> Cards:
    return rules.deck & SPADES & ~below(last(rules.deck & SPADES) >> 2 or first(SPADES))


def _appeal_when_drawn(cards: Cards) -> float:
    """Return the log of the odds that these cards were kept and not discarded."""
    sides = cards & ~SPADES
    high = 1.2 * count(sides & (ACES | KINGS | QUEENS))
    high += 0.8 * count(sides & (ACES | KINGS | JACKS | TENS))
    return 2.0 * count(cards & SPADES) + high - 1.2 * count(sides & (TWOS | THREES | FOURS | FIVES))


def _sample_stock(state: SpadesSteps) -> None:
    """Share the cards that nobody holds between the rival's discards and the stock."""
    rules, own = state.table.rules, state.seats[state.to_move]
    rival = state.seats[1 - own.seat].hand
    loose = rules.deck & ~(own.hand | own.discarded | own.legal | rival)
    state.stock = loose ^ draw_cards(state.shuffle, loose, count(rival))
    state.second_card = last(own.legal)
    if rules.deal == codes.DEAL_DRAW_ONE:
        state.second_card = draw_card(state.shuffle, state.stock)
        state.stock ^= state.second_card
