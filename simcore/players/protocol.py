"""A view as the JSON question that an outside bot is asked, and its answer as a move."""

import json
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
    return {
        **setting(view, decision),
        "hand": card_names(view.hand, view.twice),
        "plays": plays_since(view, 0),
        "legal": legal_answers(view, decision),
    }


def plays_since(view: View, start: int) -> list[tuple[int, str]]:
    players, leaders, cards = view.rules.players, view.leaders, view.plays
    return [
        ((leaders[n // players] + n) % players, NAMES[cards[n]])
        for n in range(start, view.play_count)
    ]


def setting(view: View, decision: int) -> dict[str, Any]:
    """The part of a question that stays the same from one trick to the next."""
    rules = view.rules
    seats, sides = range(rules.players), range(rules.sides)
    asked = {
        "format": FORMAT,
        "ask": ASKS[decision],
        "seat": view.seat,
        "dealer": view.dealer,
        "totals": [view.totals[side] for side in sides],
        "hand_number": view.hand_number,
        "pass": pass_name(view.pass_offset, rules.players),
        "passed": card_names(view.passed),
        "received": card_names(view.received),
        "bids": [],
        "count": view.count if decision == PASS else 1,
    }
    if rules.is_spades:
        bids = [view.bids[seat] for seat in seats]
        asked["bids"] = [None if bid == NO_BID else bid_name(bid) for bid in bids]
        asked["bags"] = [view.bags[side] for side in sides]
    if rules.team_bidding:
        asked["estimates"] = [view.estimates[seat] for seat in seats]
    if rules.face_up:
        asked["face_up"] = [card_names(view.shown[seat]) for seat in seats]
    if rules.deal != DEAL_ALL:
        asked["discarded"] = card_names(view.discarded)
    return asked


class QuestionWriter:
    """One seat's questions as lines. From trick to trick it writes only what is new."""

    def __init__(self) -> None:
        self._setting = ""
        self._plays: list[str] = []

    def line(self, view: View, decision: int, rules_json: str, seed: int) -> bytes:
        if decision != PLAY or view.trick_number == 0:
            self._setting = f'{json.dumps(setting(view, decision))[:-1]}, "rules": {rules_json}'
            self._plays = []
        self._plays += [f'[{seat},"{card}"]' for seat, card in plays_since(view, len(self._plays))]
        hand = _names_as_json(card_names(view.hand, view.twice))
        legal = (
            _names_as_json(card_names(view.legal))
            if decision == PLAY
            else json.dumps(legal_answers(view, decision))
        )
        news = f'"hand": {hand}, "plays": [{",".join(self._plays)}], "legal": {legal}'
        return f'{self._setting}, {news}, "seed": {seed}}}\n'.encode()


def _names_as_json(names: list[str]) -> str:
    return '["' + '","'.join(names) + '"]' if names else "[]"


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
