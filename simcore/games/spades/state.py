"""What Spades adds to the rules and the state of a trick game."""

from simcore.cards.sets import SPADES, Card, Cards, count
from simcore.compiler.primitives import inline
from simcore.engine.state import BySide, seat_after
from simcore.tricks.codes import NIL
from simcore.tricks.hand.bidding import BiddingEvents, BiddingTable, is_last_bidder
from simcore.tricks.hand.steps import TrickLog
from simcore.tricks.view import TrickRules, TrickSeat, TrickState

BID_FREE, BID_MIRROR, BID_WHIZ, BID_SUICIDE = range(4)
SET_BID, SET_SHORT, SET_ZERO = range(3)


class SpadesRules(TrickRules):
    min_bid: int
    min_team_bid: int
    offers_nil: bool
    offers_blind_nil: bool
    offers_blind_six: bool
    blind_deficit: int
    scores_extras: bool
    has_boston: bool
    boston_wins: bool
    boston: int
    needed_spades: Cards  # a hand with none of these, or none of the next, is a misdeal
    needed_faces: Cards


class SpadesTable(BiddingTable):
    rules: SpadesRules

    def standing(self, side: int) -> float:
        """A side's bags are likely to cost it most of their share of the penalty."""
        rules = self.rules
        debt = 0.8 * self.bags[side] * rules.bag_penalty / rules.bag_limit
        return self.totals[side] - (debt if rules.max_hands > 1 else 0.0)

    @inline
    def set_legal_bids(self, own: TrickSeat) -> None:
        rules, is_last = self.rules, is_last_bidder(self, own.seat)
        low, high, may_nil = rules.min_bid, rules.hand_size, rules.offers_nil
        if rules.bid_rule == BID_FREE:
            lacking = rules.min_team_bid - self.contracts[own.side]
            if is_last:
                low, may_nil = max(low, lacking), may_nil and lacking <= 0
            elif rules.team_bidding:
                low = 0
        elif rules.bid_rule == BID_SUICIDE:
            if is_last:
                may_nil = self.bids[seat_after(own.seat, rules.sides, rules.players)] != NIL
                high = -1 if may_nil else high
        else:
            high = count(own.hand & SPADES) + count(own.twice & SPADES)
            low, may_nil = max(high, 1), high == 0 or rules.bid_rule != BID_MIRROR
        own.min_bid, own.max_bid, own.may_nil, own.barred_bids = low, high, may_nil, 0


class SpadesEvents(BiddingEvents):
    bags: int
    bag_penalties: int
    unbid_hands: int
    overtrick_sets: int
    bostons: int
    set_limit_endings: int
    misdeals: int


class SpadesState(TrickState):
    table: SpadesTable
    events: SpadesEvents
    stock: Cards  # the cards that are still to be drawn, when two play
    second_card: Card  # the one under the card that is on offer
    bag_penalties: BySide  # how many each side paid in the hand that was scored last


class SpadesLog(TrickLog):
    bags: BySide  # after the hand
    bag_penalties: BySide
