"""Bidding in Spades: the blind offers, then once round the table."""

from simcore.engine.cards import SPADES, count
from simcore.engine.rulebook import BID_FREE, BID_MIRROR, BID_SUICIDE
from simcore.engine.seats import seat_after
from simcore.engine.state import BID, BLIND, Game, ask, refuse
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, NO_BID, Seat, Table

BLIND_SIX_TRICKS = 6


def is_nil(bid: int) -> bool:
    """Whether the bid is a nil, blind or not."""
    return (bid == NIL) | (bid == BLIND_NIL)


def offer_blind_bids(game: Game) -> None:
    table, rules = game.table, game.table.rules
    for turn in range(rules.players):
        seat = seat_after(table.dealer, turn + 1, rules.players)
        own = game.seats[seat]
        set_blind_offers(table, own)
        if own.may_blind_nil or own.may_blind_six:
            _take_blind_bid(game, seat)
        own.may_blind_nil = own.may_blind_six = False


def set_blind_offers(table: Table, own: Seat) -> None:
    rules, best = table.rules, table.totals[0]
    for side in range(1, rules.sides):
        best = max(best, table.totals[side])
    may = table.bids[own.seat] == NO_BID and best - table.totals[own.side] >= rules.blind_deficit
    turn = seat_after(own.seat, rules.players - 1 - table.dealer, rules.players)
    own.may_blind_nil = may and rules.offers_blind_nil
    own.may_blind_six = may and rules.offers_blind_six and turn < rules.sides


def _take_blind_bid(game: Game, seat: int) -> None:
    own, bid = game.seats[seat], ask(game, seat, BLIND)
    if (bid == BLIND_SIX and own.may_blind_six) or (bid == BLIND_NIL and own.may_blind_nil):
        place_bid(game.table, seat, bid)
    elif bid != NO_BID:
        refuse(game, seat, BLIND, bid)


def take_bids(game: Game) -> None:
    table, rules = game.table, game.table.rules
    for turn in range(rules.players):
        seat = seat_after(table.dealer, turn + 1, rules.players)
        if table.bids[seat] != NO_BID:
            continue
        own = game.seats[seat]
        set_legal_bids(table, own)
        bid = ask(game, seat, BID)
        if not (own.min_bid <= bid <= own.max_bid or (bid == NIL and own.may_nil)):
            refuse(game, seat, BID, bid)
        place_bid(table, seat, bid)


def place_bid(table: Table, seat: int, bid: int) -> None:
    rules, side = table.rules, table.rules.side_of[seat]
    if bid == BLIND_SIX:
        for partner in range(side, rules.players, rules.sides):
            table.bids[partner] = 0
        table.contracts[side] = BLIND_SIX_TRICKS
    elif rules.team_bidding and not is_last_bidder(table, seat):
        table.estimates[seat] = bid
        bid = 0
    table.bids[seat] = bid
    table.contracts[side] += max(bid, 0)


def is_last_bidder(table: Table, seat: int) -> bool:
    """Whether every partner of this seat has bid."""
    rules = table.rules
    for member in range(1, rules.team_size):
        if table.bids[seat_after(seat, member * rules.sides, rules.players)] == NO_BID:
            return False
    return True


def set_legal_bids(table: Table, own: Seat) -> None:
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
    own.min_bid, own.max_bid, own.may_nil = low, high, may_nil
