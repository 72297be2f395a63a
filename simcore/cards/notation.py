"""Cards as text."""

import functools
import re
from collections.abc import Iterable

from simcore.cards import sets
from simcore.cards.sets import Card, Cards, Holding
from simcore.errors import InputError, brief

RANKS = "23456789TJQKA"
SUIT_LETTERS = {"C": sets.CLUBS, "D": sets.DIAMONDS, "H": sets.HEARTS, "S": sets.SPADES}
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f ")
_CARDS = {
    rank + letter: sets.first(suit) << place
    for letter, suit in SUIT_LETTERS.items()
    for place, rank in enumerate(RANKS)
} | {"LJ": sets.LITTLE_JOKER, "BJ": sets.BIG_JOKER}
NAMES = {card: name for name, card in _CARDS.items()} | {sets.HIGH_DEUCE: "2S"}


def standard_name(text: object) -> str:
    """`QS` for any of `qs`, `Q♠`, `SQ` and `♠Q`; `TH` for `10H`."""
    if isinstance(text, str):
        name = text if text in _CARDS else text.upper().translate(_SYMBOLS).replace("10", "T")
        if name in _CARDS:
            return name
        if name[::-1] in _CARDS and name[0] in SUIT_LETTERS:
            return name[::-1]
    raise InputError(f"{brief(text)} is not a card; write rank then suit, such as QS, 10H or 2C")


def suit_letter(text: str) -> str | None:
    name = text.upper().translate(_SYMBOLS)
    return next((key for key, word in SUIT_WORDS.items() if name in (key, word.upper())), None)


def suit_word(suit: Cards) -> str:
    return SUIT_WORDS[NAMES[suit & sets.TWOS][1]]


def parse_card(text: object, deck: Cards = sets.STANDARD_DECK) -> Card:
    """The card of this name. The deck tells where the two of spades ranks."""
    name = text if isinstance(text, str) and text in _CARDS else standard_name(text)
    return sets.HIGH_DEUCE if name == "2S" and deck & sets.HIGH_DEUCE else _CARDS[name]


def split_words(value: object) -> list[object]:
    """The items of a list, or the words of a text."""
    if isinstance(value, str):
        return list(re.findall(r"[^\s,;]+", value))
    if isinstance(value, list | tuple):
        return list(value)
    raise InputError(f"expected a list, not {brief(value)}")


def parse_cards(value: object, deck: Cards = sets.STANDARD_DECK) -> list[Card]:
    return [parse_card(word, deck) for word in split_words(value)]


def as_holding(listed: Iterable[Card]) -> Holding:
    once = twice = sets.NO_CARD
    for card in listed:
        twice |= once & card
        once |= card
    return Holding(once, twice)


@functools.lru_cache(maxsize=2**16)
def _names_in_suit(held: Cards) -> tuple[str, ...]:
    return tuple(NAMES[card] for card in sets.each(held))


def card_names(held: Cards, twice: Cards = sets.NO_CARD) -> list[str]:
    """The cards' names: clubs, diamonds, hearts, spades, each from low to high."""
    names = [name for suit in SUIT_LETTERS.values() for name in _names_in_suit(held & suit)]
    if twice:
        doubled = card_names(twice)
        return [name for name in names for _ in range(1 + (name in doubled))]
    return names


def cards_named(text: str) -> Cards:
    """The cards of a text such as "QS AH"."""
    return as_holding(parse_cards(text)).cards


def names_of(held: Cards) -> str:
    """The cards as text, such as "2C QS"."""
    return " ".join(card_names(held))
