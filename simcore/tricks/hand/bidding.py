"""Bidding: which bids are legal, asking for them in turn, and the contracts that they make."""

from typing import Any

from simcore.cards.sets import NO_CARD, above, count, each, last, narrow
from simcore.compiler.primitives import copy, inline, lowest_index, out_of_line, where
from simcore.engine.course import ZERO_BID_BIT, ask_seat_hook
from simcore.engine.state import ALLOW_BID, NO_DECISION, ask, seat_after
from simcore.tricks.codes import BID, BLIND_NIL, BLIND_SIX, NIL, NIL_TRICKS_CONTRACT, NO_BID
from simcore.tricks.hand.play import unseen_by, unseen_twice
from simcore.tricks.view import TrickEvents, TrickOutcome, TrickSeat, TrickTable, TrickView


class BiddingTable(TrickTable):
    def set_legal_bids(self, own: TrickSeat) -> None:
        """Set the bids that the usual rules allow. There is no number if `max_bid` is the lower."""
        own.min_bid, own.max_bid, own.barred_bids = 0, self.hand_size, 0

    def bars_even_bids(self) -> bool:
        """Whether the last bidder may not make the bids add up to this hand's tricks."""
        return self.rules.uneven_bids

    def note_outcome(self, outcome: TrickOutcome) -> None:
        copy(outcome.tricks, self.tricks)
        copy(outcome.bids, self.bids)
        copy(outcome.contracts, self.contracts)
        for side in range(self.rules.sides):
            outcome.contract_tricks[side] = contract_tricks(self, side)


class BiddingEvents(TrickEvents):
    limited_bids: int


def is_nil(bid: int) -> bool:
    """Whether the bid is a nil, blind or not."""
    return (bid == NIL) | (bid == BLIND_NIL)


def seat_in_turn(table: TrickTable, turn: int) -> int:
    """Return whose turn this is. Every phase starts at the dealer's left."""
    return seat_after(table.dealer, turn + 1, table.rules.players)


def turn_of(table: TrickTable, seat: int) -> int:
    return seat_after(seat, table.rules.players - 1 - table.dealer, table.rules.players)


@inline
def may_bid(view: TrickSeat, bid: int) -> bool:
    """Whether this number, or NIL, is a legal bid."""
    if bid == NIL:
        return view.may_nil
    return view.min_bid <= bid <= view.max_bid and not view.barred_bids >> bid & 1


@inline
def take_bid(table: TrickTable, own: TrickSeat, bid: int) -> bool:
    """Place the bid if it is legal. Returns whether it was."""
    is_legal = may_bid(own, bid)
    if is_legal:
        place_bid(table, own.seat, bid)
    return is_legal


@inline
def place_bid(table: TrickTable, seat: int, bid: int) -> None:
    rules, side = table.rules, table.rules.side_of[seat]
    if bid == BLIND_SIX:
        for partner in range(side, rules.players, rules.sides):
            table.bids[partner] = 0
        table.contracts[side] = rules.blind_tricks
    elif rules.team_bidding and not is_last_bidder(table, seat):
        table.estimates[seat] = bid
        bid = 0
    table.bids[seat] = bid
    table.contracts[side] += max(bid, 0)


def is_last_bidder(table: TrickTable, seat: int) -> bool:
    """Whether every partner of this seat has bid."""
    rules = table.rules
    for member in range(1, rules.team_size):
        if table.bids[seat_after(seat, member * rules.sides, rules.players)] == NO_BID:
            return False
    return True


def nearest_bid(view: TrickView, tricks: int) -> int:
    """The legal number nearest to this one, or the lower of two; NIL when no number is legal."""
    if view.min_bid > view.max_bid:
        return NIL
    bid, reach = min(max(tricks, view.min_bid), view.max_bid), 0
    if view.barred_bids:  # the two ends are legal, so the search stays between them
        while view.barred_bids >> bid - reach & view.barred_bids >> bid + reach & 1:
            reach += 1
        bid += reach if view.barred_bids >> bid - reach & 1 else -reach
    return bid


def sure_trumps(table: TrickTable, own: TrickSeat) -> int:
    """Return how many tricks a hand's trumps must take, however everybody plays.

    Every trump is played in the end, and each unseen one that is at least as high can beat only
    one of them.
    """
    sure, unseen, twins = 0, unseen_by(table, own), unseen_twice(table, own)
    for card in each(own.hand & table.trumps):
        top = card | above(card)
        held = count(own.hand & top) + count(own.twice & top)
        sure = max(sure, held - count(unseen & top) - count(twins & top))
    return sure


def contract_tricks(table: TrickTable, side: int) -> int:
    """The tricks that count toward a side's contract."""
    rules, tricks = table.rules, 0
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        counts = (rules.failed_nil_tricks == NIL_TRICKS_CONTRACT) | (is_nil(table.bids[seat]) == 0)
        tricks += where(counts, table.tricks[seat], 0)
    return tricks


@inline
def offer_bids(table: BiddingTable, own: TrickSeat, events: BiddingEvents) -> None:
    """Fill in what the seat may bid at this table."""
    table.set_legal_bids(own)
    if table.rules.narrows_bids:
        _narrow_bids(table, own, events)


@inline
def ask_for_bid(state: Any) -> bool:
    """Ask the next seat that has not bid. Returns False, and asks nobody, if all have."""
    table = state.table
    while table.turn < table.rules.players:
        seat = seat_in_turn(table, table.turn)
        if table.bids[seat] == NO_BID:
            offer_bids(table, state.seats[seat], state.events)
            ask(state, seat, BID)
            return True
        table.turn += 1
    table.turn, state.decision = 0, NO_DECISION
    return False


@inline
def bid_bit(bid: int) -> int:
    return 1 << bid + ZERO_BID_BIT


@inline
def _numbers(own: TrickSeat) -> int:
    return max(bid_bit(own.max_bid + 1) - bid_bit(own.min_bid), 0)


@out_of_line
def _narrow_bids(table: BiddingTable, own: TrickSeat, events: BiddingEvents) -> None:
    """Apply the house rules to the seat's bids. Each gives way where it would leave none."""
    allowed = offered = _numbers(own) | where(own.may_nil, bid_bit(NIL), 0)
    if table.bars_even_bids():
        allowed = narrow(offered, ~_evening_bids(table))
        events.limited_bids += allowed != offered
    if table.rules.has_hook[ALLOW_BID]:
        offered, allowed = allowed, narrow(allowed, ask_bid_hook(table, own, allowed))
        events.python[ALLOW_BID] += allowed != offered
    numbers, own.may_nil = allowed >> ZERO_BID_BIT, allowed & bid_bit(NIL) != 0
    if numbers:
        own.min_bid, own.max_bid = lowest_index(numbers), lowest_index(last(numbers))
        own.barred_bids = (_numbers(own) & ~allowed) >> ZERO_BID_BIT
    else:
        own.max_bid = -1


@inline
def _evening_bids(table: TrickTable) -> int:
    """Return the bids by which the last bidder would make the contracts add up to the tricks."""
    waiting, lacking = 0, table.hand_size
    for seat in range(table.rules.players):
        waiting += table.bids[seat] == NO_BID
        lacking -= table.contracts[seat]
    if waiting > 1 or lacking < 0:
        return 0
    return bid_bit(lacking) | where(lacking == 0, bid_bit(NIL), 0)


@inline
def ask_bid_hook(table: TrickTable, own: TrickSeat, offered: int) -> int:
    """Ask the rule in Python about a set of bids. No card is legal now, so `legal` carries them."""
    own.legal = offered
    allowed = ask_seat_hook(table, own, ALLOW_BID, offered)
    own.legal = NO_CARD
    return allowed


def is_unbid(table: TrickTable) -> bool:
    """Whether this hand bids itself."""
    return table.rules.first_hand_bids_itself and table.hand_number == 0
