"""The cards that a rule set plays with."""

from collections.abc import Mapping
from typing import Any

from simcore.engine.cards import (
    BIG_JOKER,
    HIGH_DEUCE,
    LITTLE_JOKER,
    SPADES,
    STANDARD_DECK,
    TWOS,
    Card,
    each,
)
from simcore.errors import InputError
from simcore.notation import parse_card

_REMOVED_FIRST = ("2D", "2C", "3D", "3C")
DRAWN_HAND = 13


def deck_of(rules: Mapping[str, Any]) -> list[Card]:
    """Every card in play, twice if there are two of it."""
    full = STANDARD_DECK
    if rules.get("jokers"):
        full |= LITTLE_JOKER | BIG_JOKER
    if rules.get("high_deuce"):
        full ^= TWOS & SPADES | HIGH_DEUCE
    deck = list(each(full)) * int(rules["decks"])
    is_auto = rules["remove"] == "auto"
    for name in _REMOVED_FIRST[: len(deck) % rules["players"]] if is_auto else rules["remove"]:
        card = parse_card(name, full)
        if card not in deck:
            keys = "jokers" if not card & full else f"decks = {rules['decks']}"
            raise InputError(f"remove takes out more of {name} than there are; check it and {keys}")
        deck.remove(card)
    return deck


def hand_size(rules: Mapping[str, Any]) -> int:
    if rules.get("deal", "all") != "all":
        return DRAWN_HAND
    return len(deck_of(rules)) // int(rules["players"])
