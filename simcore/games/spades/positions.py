"""Brings a hand of Spades to a position, as far as that lies before the first trick."""

from typing import Any

from simcore.cards.notation import as_holding, names_in, split_words
from simcore.cards.sets import count, each
from simcore.errors import InputError
from simcore.fields import read_number
from simcore.games.spades.bidding import exchange_size, place_bid, seat_in_turn, turn_of
from simcore.games.spades.decisions import NEXT, bid_name, parse_bid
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
from simcore.games.spades.phases import ask_for_bid, ask_for_exchange, offer_blind_bid
from simcore.tricks.clues import Clues, check_copies
from simcore.tricks.rulebook import NEVER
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
    bids = [0] * rules.players if is_first_hand(clues, rules) else given_bids(clues, rules)
    if rules.first_hand_bids_itself and clues.hand_number is None:
        table.hand_number = 1
    has_spoken = [bid >= NIL for bid in bids]
    if clues.dealer is None:
        table.dealer = _likely_dealer(clues.seat, has_spoken)
    if clues.decision == BID:
        clues.is_seat_known |= clues.dealer is not None or any(has_spoken)
    clues.need_seat_for("bids", bids)
    _read_by_side(clues, "bags", table.bags, rules.bag_limit, rules.sides)
    _read_by_side(clues, "sets", table.sets, rules.set_limit, rules.sides)
    waiting = _place_bids(clues, table, bids)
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


def _place_bids(clues: Clues, table: SpadesTable, bids: list[int]) -> int | None:
    """Returns the first seat that has still to bid."""
    rules = table.rules
    estimates = clues.fields.optional("estimates", read_number, rules.players)
    order = [seat_in_turn(table, turn) for turn in range(rules.players)]
    offers = {
        NIL: rules.offers_nil,
        BLIND_NIL: rules.offers_blind_nil,
        BLIND_SIX: rules.offers_blind_six,
    }
    for seat in sorted(order, key=lambda seat: bids[seat] not in (BLIND_NIL, BLIND_SIX)):
        if table.bids[seat] != NO_BID:  # its partner bid for the side
            continue
        bid = bids[seat] or (max(estimates[seat], 0) if estimates else 0)
        if bid == NO_BID:
            if any(bids[later] >= NIL and table.bids[later] == NO_BID for later in order):
                raise InputError(
                    f"seat {seat} has no bid, though later seats have; check the dealer"
                )
            return seat
        if bid > rules.hand_size or not offers.get(bid, True):
            raise InputError(f"seat {seat} cannot bid {bid_name(bid)} under these rules")
        place_bid(table, seat, bid)
    return None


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
