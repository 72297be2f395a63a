"""What Spades adds to an observation, and its bids as actions."""

from simcore.compiler.primitives import inline
from simcore.games.spades.bidding import is_nil, may_bid
from simcore.games.spades.decisions import BIDS
from simcore.games.spades.layout import (
    BLIND_NIL,
    BLIND_SIX,
    DEAL_DRAW_ONE,
    NIL,
    NO_BID,
    SpadesSeat,
    SpadesTable,
)
from simcore.tricks import observing
from simcore.tricks.observing import CARDS, Layout, Row, add
from simcore.tricks.rulebook import MAX_TRICKS
from simcore.tricks.seats import seat_after
from simcore.tricks.state import BID, BLIND, DRAW

LAYOUT = Layout(observing.LAYOUT)
_HAS_BID = LAYOUT.add("has_bid", by_seat=True)
_BIDS = LAYOUT.add("bids", by_seat=True, high=3)
_NILS = LAYOUT.add("nils", by_seat=True)
_BLINDS = LAYOUT.add("blinds", by_seat=True)
_ESTIMATES = LAYOUT.add("estimates", by_seat=True, high=3)
_CONTRACTS = LAYOUT.add("contracts", by_seat=True, high=10)
_BAGS = LAYOUT.add("bags", by_seat=True, high=100)
_SETS = LAYOUT.add("sets", by_seat=True, high=100)

# The actions after the cards. The last declines a blind bid or a drawn card.
ACTION_NAMES = (*range(MAX_TRICKS + 1), *BIDS, "decline")
_LAST_NUMBER = CARDS + MAX_TRICKS
DECLINE = CARDS + len(ACTION_NAMES) - 1


def observe_bids(row: Row, table: SpadesTable, own: SpadesSeat) -> None:
    for steps in range(table.rules.players):
        seat = seat_after(own.seat, steps, table.rules.players)
        bid, side = table.bids[seat], table.rules.side_of[seat]
        add(row, _HAS_BID, steps, bid != NO_BID)
        add(row, _BIDS, steps, max(bid, 0) / 10)
        add(row, _NILS, steps, is_nil(bid))
        add(row, _BLINDS, steps, (bid == BLIND_NIL) | (bid == BLIND_SIX))
        add(row, _ESTIMATES, steps, table.estimates[seat] / 10)
        add(row, _CONTRACTS, steps, table.contracts[side] / 10)
        add(row, _BAGS, steps, min(table.bags[side], 1000) / 10)
        add(row, _SETS, steps, table.sets[side] / 10)


@inline
def action_of_bid(bid: int) -> int:
    """The bids that are no numbers count down from -1, and NO_BID is the last of them."""
    return CARDS + bid if bid >= 0 else _LAST_NUMBER - bid


@inline
def bid_of_action(action: int) -> int:
    return action - CARDS if action <= _LAST_NUMBER else _LAST_NUMBER - action


def is_offered(table: SpadesTable, own: SpadesSeat, decision: int, action: int) -> bool:
    """Whether an action that is no card is legal."""
    bid = bid_of_action(action)
    if decision == BID:
        return bid >= NIL and may_bid(own, bid)
    if decision == BLIND:
        is_nil_offered = bid == BLIND_NIL and own.may_blind_nil
        return bid == NO_BID or is_nil_offered or (bid == BLIND_SIX and own.may_blind_six)
    return action == DECLINE and decision == DRAW and table.rules.deal == DEAL_DRAW_ONE
