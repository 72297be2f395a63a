"""A view as the JSON question that an outside bot is asked, and its answer as moves."""

import json
from collections import Counter
from typing import Any

from simcore.cards.notation import CardNames, names_in
from simcore.cards.sets import NO_CARD, Card, Cards
from simcore.formats import FORMAT, Json
from simcore.games.catalog import DECISIONS
from simcore.games.family import Family
from simcore.games.layouts import View
from simcore.rules.ruleset import RuleSet
from simcore.tricks.passing import pass_name
from simcore.tricks.state import PASS, PLAY


def question(view: View, decision: int, family: Family) -> Json:
    """All of the question but `rules` and `seed`."""
    return {
        **_setting(view, decision, family),
        "hand": names_in(view.rules).listed(view.hand, view.twice),
        "plays": _plays_since(view, 0),
        "legal": DECISIONS[decision].answers(view),
    }


def _plays_since(view: View, start: int) -> list[tuple[int, str]]:
    players, leaders, cards = view.rules.players, view.leaders, view.plays
    names = names_in(view.rules).of
    return [
        ((leaders[n // players] + n) % players, names[cards[n]])
        for n in range(start, view.play_count)
    ]


def _setting(view: View, decision: int, family: Family) -> Json:
    """The part of a question that stays the same from one trick to the next."""
    rules, names = view.rules, names_in(view.rules)
    asked = {
        "format": FORMAT,
        "ask": DECISIONS[decision].ask,
        "seat": view.seat,
        "dealer": view.dealer,
        "totals": [view.totals[side] for side in range(rules.sides)],
        "hand_number": view.hand_number,
        "pass": pass_name(view.pass_way, rules.players),
        "passed": names.listed(view.passed),
        "received": names.listed(view.received),
        "bids": [],
        "count": view.count if decision == PASS else 1,
    }
    if rules.face_up:
        asked["face_up"] = [names.listed(view.shown[seat]) for seat in range(rules.players)]
    return asked | family.notation.describe_view(view)


class QuestionWriter:
    """One seat's questions as lines. If it is asked at every turn, it writes only what is new."""

    def __init__(self, rules: RuleSet, is_asked_every_turn: bool) -> None:
        self._family, self._rules = rules.family, json.dumps(rules.values)
        self._names, self._discarded = names_in(rules.book), NO_CARD
        self._is_asked_every_turn = is_asked_every_turn
        self._setting = ""
        self._plays: list[str] = []

    def line(self, view: View, decision: int, seed: int) -> bytes:
        has_seen_more, self._discarded = view.discarded != self._discarded, view.discarded
        if (
            decision != PLAY
            or view.trick_number == 0
            or has_seen_more
            or not self._is_asked_every_turn
        ):
            setting = json.dumps(_setting(view, decision, self._family))
            self._setting, self._plays = f'{setting[:-1]}, "rules": {self._rules}', []
        self._plays += [f'[{seat},"{card}"]' for seat, card in _plays_since(view, len(self._plays))]
        hand = _names_as_json(self._names.listed(view.hand, view.twice))
        legal = (
            _names_as_json(self._names.listed(view.legal))
            if decision == PLAY
            else json.dumps(DECISIONS[decision].answers(view))
        )
        news = f'"hand": {hand}, "plays": [{",".join(self._plays)}], "legal": {legal}'
        return f'{self._setting}, {news}, "seed": {seed}}}\n'.encode()


def _names_as_json(names: list[str]) -> str:
    return '["' + '","'.join(names) + '"]' if names else "[]"


def read_answer(answer: Any, decision: int, names: CardNames) -> list[int]:
    """The engine's moves for an answer, which it has still to judge.

    That is one move, except for a pass that names a card twice.
    """
    if decision == PASS:
        return pass_moves(names.parse_all(answer))
    if isinstance(answer, list) and len(answer) == 1:
        (answer,) = answer
    return [DECISIONS[decision].read(answer, names)]


def pass_moves(cards: list[Card]) -> list[Cards]:
    """The first copies of the cards, then the second ones."""
    copies = Counter(cards)
    layers = range(max(copies.values(), default=1))
    return [sum(card for card in copies if copies[card] > layer) for layer in layers]
