"""The engine's log of hands as records."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcore.cards.notation import names_in
from simcore.formats import FORMAT, Json
from simcore.games.layouts import HandLog
from simcore.rules.ruleset import RuleSet

_LOG_TYPE = np.dtype(HandLog)


def winning_sides(bits: int) -> list[int]:
    return [side for side in range(bits.bit_length()) if bits >> side & 1]


def as_array(logs: Any, count: int = -1) -> Any:
    """A buffer of `HandLog`s as a numpy array."""
    return np.frombuffer(logs, _LOG_TYPE, count)


def logged_hands(log: Any) -> list[Json]:
    """Each hand of an array, with plain numbers and lists under the names of `HandLog`."""
    columns = {name: log[name].tolist() for name in log.dtype.names}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def write_record(rules: RuleSet, players: Sequence[str] | None, hands: Sequence[Json]) -> Json:
    """Of a game's logged hands. It need not be over."""
    record: Json = {"format": FORMAT, "rules": {"base": rules.base} | rules.values}
    if players:
        record["players"] = list(players)
    last: Json = hands[-1] if hands else {"totals": [0] * rules.sides, "winners": 0}
    return record | {
        "hands": [_write_hand(rules, logged) for logged in hands],
        "totals": last["totals"][: rules.sides],
        "winners": winning_sides(last["winners"]),
    }


def _write_hand(rules: RuleSet, logged: Json) -> Json:
    book, players, names = rules.book, rules.book.players, names_in(rules.book)
    hand: Json = {"dealer": logged["dealer"]}
    hand["deal"] = [names.listed(*held) for held in logged["dealt"][:players]]
    if any(logged["face_up"]) and book.face_up:
        hand["face_up"] = [names.listed(cards) for cards in logged["face_up"][:players]]
    if any(cards for cards, _ in logged["given"]):
        hand["passes"] = [names.listed(*given) for given in logged["given"][:players]]
    hand |= rules.family.notation.write_hand(logged, book)
    size = logged.get("cards_recorded", players * book.hand_size)
    hand["plays"] = [names.of[card] for card in logged["plays"][:size]]
    hand["scores"] = logged["scores"][: book.sides]
    return hand
