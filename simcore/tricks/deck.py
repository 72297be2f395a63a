"""The cards that a rule set plays with."""

from collections.abc import Sequence
from dataclasses import dataclass

from simcore.cards.notation import STANDARD, CardNames
from simcore.cards.sets import JOKERS, Card
from simcore.errors import InputError
from simcore.keys import Values

REMOVED_FIRST = ("2D", "2C", "3D", "3C")


@dataclass(frozen=True)
class Deck:
    cards: list[Card]  # twice where there are two of a card
    hand_size: int


def dealt_deck(
    rules: Values,
    odd_cards: Sequence[str] = REMOVED_FIRST,
    names: CardNames = STANDARD,
    jokers: bool = False,
) -> Deck:
    """What the keys `decks` and `remove` make of a full deck. `auto` takes from `odd_cards`."""
    full = [card for card in names.cards.values() if jokers or not card & JOKERS]
    cards = full * int(rules["decks"])
    is_auto = rules["remove"] == "auto"
    for name in odd_cards[: len(cards) % rules["players"]] if is_auto else rules["remove"]:
        card = names.parse(name)
        if card not in cards:
            keys = "jokers" if card not in full else f"decks = {rules['decks']}"
            raise InputError(f"remove takes out more of {name} than there are; check it and {keys}")
        cards.remove(card)
    return Deck(cards, len(cards) // int(rules["players"]))
