"""House rules that narrow the legal bids. Each gives way where it would leave none."""

from simcore.cards.sets import NO_CARD, last, narrow
from simcore.compiler.primitives import inline, lowest_index, out_of_line, where
from simcore.games.spades.layout import (
    BLIND_NIL,
    BLIND_SIX,
    NIL,
    NO_BID,
    SpadesEvents,
    SpadesSeat,
    SpadesTable,
)
from simcore.tricks.hooks import ZERO_BID_BIT, ask_seat_hook
from simcore.tricks.rulebook import ALLOW_BID


@inline
def _bit(bid: int) -> int:
    return 1 << bid + ZERO_BID_BIT


@inline
def _numbers(own: SpadesSeat) -> int:
    return max(_bit(own.max_bid + 1) - _bit(own.min_bid), 0)


@out_of_line
def narrow_bids(table: SpadesTable, own: SpadesSeat, events: SpadesEvents) -> None:
    """The seat has the bids that the usual rules allow."""
    allowed = offered = _numbers(own) | where(own.may_nil, _bit(NIL), 0)
    if table.rules.uneven_bids:
        allowed = narrow(offered, ~_evening_bids(table))
        events.limited_bids += allowed != offered
    if table.rules.has_hook[ALLOW_BID]:
        offered, allowed = allowed, narrow(allowed, _ask_hook(table, own, allowed))
        events.python[ALLOW_BID] += allowed != offered
    numbers, own.may_nil = allowed >> ZERO_BID_BIT, allowed & _bit(NIL) != 0
    if numbers:
        own.min_bid, own.max_bid = lowest_index(numbers), lowest_index(last(numbers))
        own.barred_bids = (_numbers(own) & ~allowed) >> ZERO_BID_BIT
    else:
        own.max_bid = -1


@out_of_line
def narrow_blind_bids(table: SpadesTable, own: SpadesSeat, events: SpadesEvents) -> None:
    """A seat may always look at its cards, so this never has to give way."""
    offered = own.may_blind_nil * _bit(BLIND_NIL) | own.may_blind_six * _bit(BLIND_SIX)
    allowed = _ask_hook(table, own, offered) if offered else 0
    events.python[ALLOW_BID] += allowed != offered
    own.may_blind_nil = allowed & _bit(BLIND_NIL) != 0
    own.may_blind_six = allowed & _bit(BLIND_SIX) != 0


@inline
def _evening_bids(table: SpadesTable) -> int:
    """Those by which the last to bid would make the contracts add up to the tricks."""
    waiting, lacking = 0, table.rules.hand_size
    for seat in range(table.rules.players):
        waiting += table.bids[seat] == NO_BID
        lacking -= table.contracts[seat]
    if waiting > 1 or lacking < 0:
        return 0
    return _bit(lacking) | where(lacking == 0, _bit(NIL), 0)


@inline
def _ask_hook(table: SpadesTable, own: SpadesSeat, offered: int) -> int:
    """No card is legal now, so `legal` can carry the bids."""
    own.legal = offered
    allowed = ask_seat_hook(table, own, ALLOW_BID, offered)
    own.legal = NO_CARD
    return allowed
