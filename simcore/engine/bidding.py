"""Bidding in Spades: the blind offers, then once round the table."""

from simcore.engine.cards import SPADES, count
from simcore.engine.rulebook import BID_FREE, BID_MIRROR, BID_SUICIDE
from simcore.engine.seats import seat_after
from simcore.engine.state import BID, BLIND, Game, ask, refuse
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, NO_BID, Seat, Table

BLIND_SIX_TRICKS = 6


def is_nil(bid: int) -> bool:
    """Whether the bid is a nil, blind or not."""
    return bid == NIL or bid == BLIND_NIL  # noqa: PLR1714 (compiles to less than `in`)


def offer_blind_bids(game: Game) -> None:
    table, rules = game.table, game.table.rules
    best = table.totals[0]
    for side in range(1, rules.sides):
        best = max(best, table.totals[side])
    for turn in range(rules.players):
        seat = seat_after(table.dealer, turn + 1, rules.players)
        own = game.seats[seat]
        if table.bids[seat] != NO_BID or best - table.totals[own.side] < rules.blind_deficit:
            continue
        own.may_blind_nil = rules.offers_blind_nil
        own.may_blind_six = rules.offers_blind_six and turn < rules.sides
        if own.may_blind_nil or own.may_blind_six:
            _take_blind_bid(game, seat)
        own.may_blind_nil = own.may_blind_six = False


def _take_blind_bid(game: Game, seat: int) -> None:
    table, rules, own = game.table, game.table.rules, game.seats[seat]
    bid = ask(game, seat, BLIND)
    if bid == BLIND_SIX and own.may_blind_six:
        for partner in range(own.side, rules.players, rules.sides):
            table.bids[partner] = 0
        table.contracts[own.side] = BLIND_SIX_TRICKS
    elif not (bid == NO_BID or (bid == BLIND_NIL and own.may_blind_nil)):
        refuse(game, seat, BLIND, bid)
    table.bids[seat] = bid


def take_bids(game: Game) -> None:
    table, rules = game.table, game.table.rules
    for turn in range(rules.players):
        seat = seat_after(table.dealer, turn + 1, rules.players)
        if table.bids[seat] != NO_BID:
            continue
        own = game.seats[seat]
        is_last = is_last_bidder(table, seat)
        _set_legal_bids(table, own, is_last)
        bid = ask(game, seat, BID)
        if not (own.min_bid <= bid <= own.max_bid or (bid == NIL and own.may_nil)):
            refuse(game, seat, BID, bid)
        if rules.team_bidding and not is_last:
            table.estimates[seat] = bid
            bid = 0
        table.bids[seat] = bid
        table.contracts[own.side] += max(bid, 0)


def is_last_bidder(table: Table, seat: int) -> bool:
    """Whether every partner of this seat has bid."""
    rules = table.rules
    for member in range(1, rules.team_size):
        if table.bids[seat_after(seat, member * rules.sides, rules.players)] == NO_BID:
            return False
    return True


def _set_legal_bids(table: Table, own: Seat, is_last: bool) -> None:
    """The legal numbers run from `min_bid` to `max_bid`; there are none if that is empty."""
    rules = table.rules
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
