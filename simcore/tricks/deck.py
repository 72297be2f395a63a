"""The cards that a rule set plays with."""

from dataclasses import dataclass

from simcore.cards.notation import parse_card
from simcore.cards.sets import STANDARD_DECK, Card, Cards, each
from simcore.errors import InputError
from simcore.keys import Values

_REMOVED_FIRST = ("2D", "2C", "3D", "3C")


@dataclass(frozen=True)
class Deck:
    cards: list[Card]  # twice where there are two of a card
    hand_size: int


def dealt_deck(rules: Values, full: Cards = STANDARD_DECK) -> Deck:
    """What the keys `decks` and `remove` make of a full deck."""
    cards = list(each(full)) * int(rules["decks"])
    is_auto = rules["remove"] == "auto"
    for name in _REMOVED_FIRST[: len(cards) % rules["players"]] if is_auto else rules["remove"]:
        card = parse_card(name, full)
        if card not in cards:
            keys = "jokers" if not card & full else f"decks = {rules['decks']}"
            raise InputError(f"remove takes out more of {name} than there are; check it and {keys}")
        cards.remove(card)
    return Deck(cards, len(cards) // int(rules["players"]))
