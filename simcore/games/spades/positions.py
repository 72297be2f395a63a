"""Brings a hand of Spades to a position, as far as that lies before the first trick."""

from typing import Any

from simcore.cards.notation import as_holding, names_in, split_words
from simcore.cards.sets import SPADES, count, each
from simcore.errors import InputError
from simcore.fields import read_number
from simcore.games.spades.bidding import (
    exchange_size,
    is_unbid,
    seat_in_turn,
    set_blind_offers,
    take_bid,
    take_blind_bid,
    turn_of,
)
from simcore.games.spades.decisions import (
    NEXT,
    bid_name,
    legal_bids,
    notice_zero_as_nil,
    parse_bid,
    zero_as_nil,
)
from simcore.games.spades.layout import (
    BLIND_NIL,
    BLIND_SIX,
    DEAL_ALL,
    DEAL_DRAW_TWO,
    NIL,
    NO_BID,
    SpadesRules,
    SpadesSeat,
    SpadesState,
    SpadesTable,
)
from simcore.games.spades.narrowing import narrow_blind_bids
from simcore.games.spades.phases import ask_for_bid, ask_for_exchange, offer_bids, offer_blind_bid
from simcore.tricks.clues import Clues, check_copies, without_hooks
from simcore.tricks.kit import lowest_cards
from simcore.tricks.rulebook import ALLOW_BID, NEVER
from simcore.tricks.seats import seat_after
from simcore.tricks.state import BID, BLIND, DRAW, PASS, PLAY, ask
from simcore.tricks.view import BySide


def given_bids(clues: Clues, book: SpadesRules) -> list[int]:
    def read(value: Any) -> int:
        return NO_BID if value in (None, "-", "?") else parse_bid(value)

    return clues.fields.peek("bids", read, book.players) or [NO_BID] * book.players


def is_first_hand(clues: Clues, book: SpadesRules) -> bool:
    """Where the first hand bids itself, the position has to say which hand it is."""
    if not book.first_hand_bids_itself:
        return False
    has_bids = any(bid not in (0, NO_BID) for bid in given_bids(clues, book))
    if clues.hand_number is None and not has_bids:
        raise InputError("the first hand bids itself, so add --hand-number, which counts from 0")
    if clues.hand_number == 0 and has_bids:
        raise InputError("nobody bids in the first hand; leave out the bids")
    return clues.hand_number == 0


def set_up(clues: Clues, state: SpadesState) -> None:
    table, rules = state.table, state.table.rules
    if clues.fields.optional("kitty", split_words):
        raise InputError("Spades has no kitty; leave it out, or name other rules")
    bids = given_bids(clues, rules)
    if is_first_hand(clues, rules) and clues.decision != DRAW:
        bids = [0] * rules.players
    if rules.first_hand_bids_itself and clues.hand_number is None:
        table.hand_number = 1
    # A side that has bid blind six shows a 0 for the partners, who have said nothing.
    has_spoken = [
        bid >= NIL and BLIND_SIX not in bids[seat % rules.sides :: rules.sides]
        for seat, bid in enumerate(bids)
    ]
    if clues.dealer is None:
        table.dealer = _likely_dealer(clues.seat, has_spoken)
    if clues.decision == BID:
        clues.is_seat_known |= clues.dealer is not None or any(has_spoken)
    clues.need_seat_for("bids", bids)
    _read_by_side(clues, "bags", table.bags, rules.bag_limit, rules.sides)
    _read_by_side(clues, "sets", table.sets, rules.set_limit, rules.sides)
    waiting = _place_bids_for_some_dealer(clues, state, bids)
    if clues.decision in (PLAY, PASS) and waiting is not None:
        raise InputError(f"seat {waiting} has no bid; give every seat's, such as --bids 3,nil,4,2")
    if waiting is None if clues.decision == BID else clues.decision > BID and any(has_spoken):
        raise InputError("the bids show that it is too late for this question")
    if clues.decision == BID and clues.seat not in (None, waiting):
        raise InputError(f"it is seat {waiting}'s turn to bid, not seat {clues.seat}'s")
    own = state.seats[(waiting or 0) if clues.seat is None else clues.seat]
    discarded = clues.fields.optional("discarded", names_in(rules).parse_all) or []
    check_copies(rules, clues.hand + discarded + [card for _, card in clues.plays])
    own.discarded = as_holding(discarded).cards
    table.turn = turn_of(table, own.seat)
    if clues.decision == DRAW:
        _offer_draw(clues, state, own)
    elif clues.decision != PLAY:
        _ask_by_the_step(clues, state, own)


def _likely_dealer(seat: int | None, has_spoken: list[bool]) -> int:
    """Bidding starts left of the dealer; with no bid to go by, this seat is taken to be first."""
    starts = [n for n in range(len(has_spoken)) if has_spoken[n] and not has_spoken[n - 1]]
    first_seat = starts[0] if starts else 0 if all(has_spoken) else seat or 0
    return (first_seat - 1) % len(has_spoken)


def _read_by_side(clues: Clues, name: str, counts: BySide, limit: int, sides: int) -> None:
    given = clues.fields.optional(name, read_number, sides) or []
    clues.need_seat_for(name, given)
    if name == "sets" and any(given) and limit == NEVER:
        raise InputError("sets count only under a set_limit; leave them out, or set one")
    for side, number in enumerate(given):
        if not 0 <= number < limit:
            raise InputError(f"{name} must be 0 or more, and below {name[:-1]}_limit")
        counts[side] = number


def _place_bids_for_some_dealer(clues: Clues, state: SpadesState, bids: list[int]) -> int | None:
    """Where nothing tells who dealt, the bids need only be legal in one order."""
    estimates = clues.fields.optional("estimates", read_number, len(bids)) or [0] * len(bids)
    if any(estimates) and not state.table.rules.team_bidding:
        raise InputError("estimates need bidding = team; leave them out, or set that")
    spoken = [bid or max(estimate, 0) for bid, estimate in zip(bids, estimates, strict=True)]
    is_open = clues.dealer is None and NO_BID not in bids
    before, errors = type(state.table).from_buffer_copy(state.table), []
    for steps in range(len(bids) if is_open else 1):
        state.table = before
        state.table.dealer = seat_after(before.dealer, steps, len(bids))
        try:
            waiting = _place_bids(clues, state, spoken)
        except InputError as error:
            errors.append(error)
            continue
        for seat, bid in enumerate(spoken):
            if bid == 0 and state.table.bids[seat] == NIL:
                notice_zero_as_nil(f"seat {seat}")
        return waiting
    raise errors[0]


def _place_bids(clues: Clues, state: SpadesState, bids: list[int]) -> int | None:
    """Make the bids in their order. Returns the first seat that has still to bid."""
    table = state.table
    order = [seat_in_turn(table, turn) for turn in range(table.rules.players)]
    if is_unbid(table):
        table.bids[: len(bids)] = bids  # type: ignore[index, assignment]
        return None
    for seat in order:
        if bids[seat] in (BLIND_NIL, BLIND_SIX):
            _place_blind_bid(state, seat, bids[seat])
    for seat in order:
        if table.bids[seat] != NO_BID:
            if bids[seat] not in (table.bids[seat], NO_BID):
                raise InputError(f"seat {seat} has no bid to make, since its partner bid blind")
        elif bids[seat] != NO_BID:
            _place_open_bid(clues, state, seat, bids[seat])
        elif any(bids[later] >= NIL and table.bids[later] == NO_BID for later in order):
            raise InputError(f"seat {seat} has no bid, though later seats have; check the dealer")
        else:
            return seat
    return None


def _place_blind_bid(state: SpadesState, seat: int, bid: int) -> None:
    table, rules, own = state.table, state.table.rules, state.seats[seat]
    set_blind_offers(table, own)
    if rules.has_hook[ALLOW_BID]:
        narrow_blind_bids(table, own, state.events)
    if not take_blind_bid(table, own, bid):
        is_in_rules = rules.offers_blind_nil if bid == BLIND_NIL else rules.offers_blind_six
        cause = "under these rules"
        if is_in_rules and rules.blind_deficit:
            cause = f"unless its side is {rules.blind_deficit} behind; check --totals"
        raise InputError(f"seat {seat} cannot bid {bid_name(bid)} {cause}")


def _place_open_bid(clues: Clues, state: SpadesState, seat: int, bid: int) -> None:
    table, bidder = state.table, type(state.seats[seat]).from_buffer_copy(state.seats[seat])
    if seat == clues.seat and not (
        clues.passed or clues.received or _may_have_exchanged(clues, table)
    ):
        held = as_holding([*clues.hand, *clues.played_by(seat)])
        bidder.hand, bidder.twice = held.cards, held.twice
        offer_bids(table, bidder, state.events)
    else:  # under mirror and whiz, an unseen hand has as many spades as its bid says
        bidder.hand = lowest_cards(SPADES, max(bid, 0))
        offer_bids(without_hooks(table), bidder, state.events)
    legal = legal_bids(bidder)
    if not take_bid(table, bidder, zero_as_nil(bidder, bid)):
        raise InputError(
            f"seat {seat} cannot bid {bid_name(bid)} under these rules; it may bid "
            f"{', '.join(map(str, legal))}"
        )


def _may_have_exchanged(clues: Clues, table: SpadesTable) -> bool:
    """Whether this seat's hand may differ from the one on which it bid."""
    rules = table.rules
    side = given_bids(clues, rules)[(clues.seat or 0) % rules.sides :: rules.sides]
    has_nil = NIL in side or 0 in side
    return bool((rules.nil_exchange and has_nil) or (rules.blind_exchange and BLIND_NIL in side))


def _offer_draw(clues: Clues, state: SpadesState, own: SpadesSeat) -> None:
    rules = state.table.rules
    words = [word for word in clues.fields.optional("legal", split_words) or () if word != NEXT]
    offered, wanted = names_in(rules).parse_all(words), 2 if rules.deal == DEAL_DRAW_TWO else 1
    if rules.deal == DEAL_ALL or len(offered) != wanted or len(clues.hand) >= rules.hand_size:
        raise InputError(
            f'a draw needs a two-player deal, room in the hand, and {wanted} cards in "legal"'
        )
    check_copies(rules, [*clues.hand, *offered, *each(own.discarded)])
    if count(own.discarded) > len(clues.hand):
        raise InputError("more cards are discarded than kept")
    clues.give_hand(own, None)
    own.legal = sum(offered)
    state.table.turn += 2 * len(clues.hand)
    ask(state, own.seat, DRAW)


def _ask_by_the_step(clues: Clues, state: SpadesState, own: SpadesSeat) -> None:
    table, size = state.table, 0 if clues.decision == BLIND else state.table.rules.hand_size
    if clues.decision == PASS:
        partner = seat_after(own.seat, table.rules.sides, table.rules.players)
        received = exchange_size(table, partner)
        table.turn = 2 * turn_of(table, partner) + 1 if received else 2 * table.turn
        size += received
    clues.give_hand(own, size)
    {BLIND: offer_blind_bid, BID: ask_for_bid, PASS: ask_for_exchange}[clues.decision](state)
    if (state.to_move, state.decision) != (own.seat, clues.decision):
        lack = "is offered no blind bid" if clues.decision == BLIND else "passes no cards"
        raise InputError(f"seat {own.seat} {lack} here")
