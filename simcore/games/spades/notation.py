"""Spades in records, positions and the questions that outside bots are asked."""

from simcore.cards.notation import names_in
from simcore.errors import IllegalRecordError
from simcore.fields import Fields, read_number
from simcore.formats import Json
from simcore.games.spades import positions
from simcore.games.spades.decisions import bid_name, notice_zero_as_nil, parse_bid, zero_as_nil
from simcore.games.spades.layout import (
    BLIND_NIL,
    BLIND_SIX,
    DEAL_ALL,
    NO_BID,
    SpadesRules,
    SpadesState,
    SpadesView,
)
from simcore.games.spades.positions import given_bids
from simcore.tricks.clues import Clues
from simcore.tricks.rulebook import NEVER
from simcore.tricks.state import BID, BLIND, DRAW, PASS, PLAY


def decisions_asked(book: SpadesRules) -> set[int]:
    exchanges = book.offers_blind_nil * book.blind_exchange + book.offers_nil * book.nil_exchange
    is_asked = {
        PASS: book.team_size == 2 and exchanges > 0,
        BLIND: book.offers_blind_nil or book.offers_blind_six,
        DRAW: book.deal != DEAL_ALL,
    }
    return {PLAY, BID, *(decision for decision in is_asked if is_asked[decision])}


def describe_view(view: SpadesView) -> Json:
    rules = view.rules
    bids = (view.bids[seat] for seat in range(rules.players))
    asked: Json = {"bids": [None if bid == NO_BID else bid_name(bid) for bid in bids]}
    asked["bags"] = [view.bags[side] for side in range(rules.sides)]
    if rules.team_bidding:
        asked["estimates"] = [view.estimates[seat] for seat in range(rules.players)]
    if rules.deal != DEAL_ALL:
        asked["discarded"] = names_in(rules).listed(view.discarded)
    if rules.set_limit != NEVER:
        asked["sets"] = [view.sets[side] for side in range(rules.sides)]
    return asked


def write_hand(logged: Json, book: SpadesRules) -> Json:
    if book.first_hand_bids_itself and logged["hand_number"] == 0:
        return {}
    bids = {"bids": [bid_name(bid) for bid in logged["bids"][: book.players]]}
    return bids | {"estimates": logged["estimates"][: book.players]} if book.team_bidding else bids


def read_hand(fields: Fields, book: SpadesRules) -> Json:
    read = fields.optional if book.first_hand_bids_itself else fields.required
    return {
        "bids": read("bids", parse_bid, book.players),
        "estimates": fields.optional("estimates", read_number, book.players) or [0] * book.players,
    }


def set_up_hand(_hand: Json, _state: SpadesState) -> None:
    return


def recorded_move(hand: Json, state: SpadesState) -> int:
    if hand["bids"] is None:
        raise IllegalRecordError('"bids" is missing, and only the first hand bids itself')
    bid: int = hand["bids"][state.to_move] or hand["estimates"][state.to_move]
    if state.decision == BLIND:
        return bid if bid in (BLIND_NIL, BLIND_SIX) else NO_BID
    if (meant := zero_as_nil(state.seats[state.to_move], bid)) != bid:
        hand["bids"][state.to_move] = meant  # a record is followed several times, and told of once
        notice_zero_as_nil(f"seat {state.to_move} in hand {state.table.hand_number + 1}")
    return meant


def check_hand(hand: Json, state: SpadesState) -> None:
    for seat, bid in enumerate(hand["bids"] or ()):
        if bid != state.table.bids[seat] and not (bid > 0 and state.table.estimates[seat] == bid):
            raise IllegalRecordError(f"seat {seat} bids {bid_name(bid)}, but has no bid to make")


def decision_due(clues: Clues, book: SpadesRules) -> int:
    if positions.is_first_hand(clues, book):
        return PLAY
    return BID if NO_BID in given_bids(clues, book) and not clues.plays else PLAY


def set_up_position(clues: Clues, state: SpadesState) -> None:
    positions.set_up(clues, state)


def check_position(_state: SpadesState) -> None:
    return
