"""Which bids are legal in Spades, and what they make of the contracts."""

from simcore.cards.sets import SPADES, count
from simcore.compiler.primitives import inline
from simcore.games.spades.layout import (
    BID_FREE,
    BID_MIRROR,
    BID_SUICIDE,
    BLIND_NIL,
    BLIND_SIX,
    NIL,
    NO_BID,
    SpadesSeat,
    SpadesTable,
    SpadesView,
)
from simcore.tricks.seats import seat_after


def is_nil(bid: int) -> bool:
    """Whether the bid is a nil, blind or not."""
    return (bid == NIL) | (bid == BLIND_NIL)


def is_unbid(table: SpadesTable) -> bool:
    """Whether this hand bids itself."""
    return table.rules.first_hand_bids_itself and table.hand_number == 0


def seat_in_turn(table: SpadesTable, turn: int) -> int:
    """Every phase starts at the dealer's left."""
    return seat_after(table.dealer, turn + 1, table.rules.players)


def turn_of(table: SpadesTable, seat: int) -> int:
    return seat_after(seat, table.rules.players - 1 - table.dealer, table.rules.players)


@inline
def set_blind_offers(table: SpadesTable, own: SpadesSeat) -> None:
    rules, best = table.rules, table.totals[0]
    for side in range(1, rules.sides):
        best = max(best, table.totals[side])
    may = table.bids[own.seat] == NO_BID and best - table.totals[own.side] >= rules.blind_deficit
    own.may_blind_nil = may and rules.offers_blind_nil
    own.may_blind_six = may and rules.offers_blind_six and turn_of(table, own.seat) < rules.sides


@inline
def take_blind_bid(table: SpadesTable, own: SpadesSeat, bid: int) -> bool:
    """False if it is not legal. NO_BID declines the offer."""
    if (bid == BLIND_SIX and own.may_blind_six) or (bid == BLIND_NIL and own.may_blind_nil):
        place_bid(table, own.seat, bid)
    elif bid != NO_BID:
        return False
    own.may_blind_nil = own.may_blind_six = False
    return True


@inline
def may_bid(view: SpadesSeat, bid: int) -> bool:
    """Whether this number, or NIL, is a legal bid."""
    if bid == NIL:
        return view.may_nil
    return view.min_bid <= bid <= view.max_bid and not view.barred_bids >> bid & 1


@inline
def take_bid(table: SpadesTable, own: SpadesSeat, bid: int) -> bool:
    """False if it is not legal."""
    is_legal = may_bid(own, bid)
    if is_legal:
        place_bid(table, own.seat, bid)
    return is_legal


@inline
def place_bid(table: SpadesTable, seat: int, bid: int) -> None:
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


def is_last_bidder(table: SpadesTable, seat: int) -> bool:
    """Whether every partner of this seat has bid."""
    rules = table.rules
    for member in range(1, rules.team_size):
        if table.bids[seat_after(seat, member * rules.sides, rules.players)] == NO_BID:
            return False
    return True


@inline
def set_legal_bids(table: SpadesTable, own: SpadesSeat) -> None:
    """The legal numbers run from `min_bid` to `max_bid`; there are none if that is empty."""
    rules, is_last = table.rules, is_last_bidder(table, own.seat)
    low, high, may_nil = rules.min_bid, rules.hand_size, rules.offers_nil
    if rules.bid_rule == BID_FREE:
        lacking = rules.min_team_bid - table.contracts[own.side]
        if is_last:
            low, may_nil = max(low, lacking), may_nil and lacking <= 0
        elif rules.team_bidding:
            low = 0
    elif rules.bid_rule == BID_SUICIDE:
        if is_last:
            may_nil = table.bids[seat_after(own.seat, rules.sides, rules.players)] != NIL
            high = -1 if may_nil else high
    else:
        high = count(own.hand & SPADES) + count(own.twice & SPADES)
        low, may_nil = max(high, 1), high == 0 or rules.bid_rule != BID_MIRROR
    own.min_bid, own.max_bid, own.may_nil, own.barred_bids = low, high, may_nil, 0


def exchange_size(table: SpadesTable, seat: int) -> int:
    """How many cards this seat's bid makes it give to its partner, who gives as many back."""
    rules = table.rules
    if rules.team_size != 2:
        return 0
    partner_bid = table.bids[seat_after(seat, rules.sides, rules.players)]
    if table.bids[seat] == BLIND_NIL and partner_bid != BLIND_NIL:
        return rules.blind_exchange
    return rules.nil_exchange if table.bids[seat] == NIL and partner_bid >= 0 else 0


def nearest_bid(view: SpadesView, tricks: int) -> int:
    """The legal number nearest to this one, or the lower of two; NIL when no number is legal."""
    if view.min_bid > view.max_bid:
        return NIL
    bid, reach = min(max(tricks, view.min_bid), view.max_bid), 0
    if view.barred_bids:  # the two ends are legal, so the search stays between them
        while view.barred_bids >> bid - reach & view.barred_bids >> bid + reach & 1:
            reach += 1
        bid += reach if view.barred_bids >> bid - reach & 1 else -reach
    return bid
