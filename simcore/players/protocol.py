"""A view as the JSON question that an outside bot is asked, and its answer as a move."""

from typing import Any

from simcore.engine.cards import NO_CARD, Cards
from simcore.engine.rulebook import DEAL_ALL, DEAL_DRAW_ONE
from simcore.engine.state import BID, BLIND, DRAW, PASS, PLAY
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, NO_BID, View
from simcore.errors import InputError
from simcore.formats import FORMAT
from simcore.notation import NAMES, bid_name, card_names, parse_bid, parse_card, pass_name
from simcore.text import as_name

ASKS = {PLAY: "play", PASS: "pass", BID: "bid", BLIND: "blind", DRAW: "draw"}
LOOK = "look"  # the answer that declines a blind bid
NEXT = "next"  # the answer that declines a drawn card


def legal_answers(view: View, decision: int) -> list[int | str]:
    if decision == BID:
        return [*range(view.min_bid, view.max_bid + 1), *[bid_name(NIL)] * view.may_nil]
    if decision == BLIND:
        offers = [BLIND_NIL] * view.may_blind_nil + [BLIND_SIX] * view.may_blind_six
        return [LOOK, *map(bid_name, offers)]
    may_decline = decision == DRAW and view.rules.deal == DEAL_DRAW_ONE
    twice = view.twice if decision == PASS else NO_CARD
    return [*card_names(view.legal, twice), *[NEXT] * may_decline]


def question(view: View, decision: int) -> dict[str, Any]:
    """All of the question but `rules` and `seed`."""
    rules = view.rules
    players, sides = rules.players, rules.sides
    cards: Any = view.plays
    leaders, totals, bags, bids, estimates = (
        list(array)  # type: ignore[call-overload]
        for array in (view.leaders, view.totals, view.bags, view.bids, view.estimates)
    )
    asked = {
        "format": FORMAT,
        "ask": ASKS[decision],
        "seat": view.seat,
        "dealer": view.dealer,
        "totals": totals[:sides],
        "hand_number": view.hand_number,
        "hand": card_names(view.hand, view.twice),
        "pass": pass_name(view.pass_offset, players),
        "passed": card_names(view.passed),
        "received": card_names(view.received),
        "bids": [],
        "plays": [
            [(leaders[index // players] + index) % players, NAMES[card]]
            for index, card in enumerate(cards[: view.play_count])
        ],
        "legal": legal_answers(view, decision),
        "count": view.count if decision == PASS else 1,
    }
    if rules.is_spades:
        asked["bids"] = [None if bid == NO_BID else bid_name(bid) for bid in bids[:players]]
        asked["bags"] = bags[:sides]
    if rules.team_bidding:
        asked["estimates"] = estimates[:players]
    if rules.face_up:
        asked["face_up"] = [card_names(view.shown[seat]) for seat in range(players)]
    if rules.deal != DEAL_ALL:
        asked["discarded"] = card_names(view.discarded)
    return asked


def read_move(answer: Any, decision: int, deck: Cards) -> int:
    """The engine's form of one item of an answer. The engine judges whether it is legal."""
    if isinstance(answer, list) and len(answer) == 1:
        (answer,) = answer
    if decision in (BID, BLIND):
        return NO_BID if decision == BLIND and as_name(answer) == LOOK else parse_bid(answer)
    return NO_CARD if decision == DRAW and as_name(answer) == NEXT else parse_card(answer, deck)


def move_name(move: int, decision: int) -> int | str | list[str]:
    if decision in (BID, BLIND):
        return LOOK if move == NO_BID else bid_name(move)
    if decision == PASS:
        return card_names(move)
    if decision == DRAW and move == NO_CARD:
        return NEXT
    if move not in NAMES:
        raise InputError(f"{move} is not a card")
    return NAMES[move]
