"""Cards, bids and pass directions as text."""

import functools
import re
from collections.abc import Iterable

from simcore.engine import cards
from simcore.engine.cards import Card, Cards
from simcore.engine.state import Holding
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL
from simcore.errors import InputError, brief, unknown
from simcore.text import as_name, whole_number

RANKS = "23456789TJQKA"
SUITS = {"C": cards.CLUBS, "D": cards.DIAMONDS, "H": cards.HEARTS, "S": cards.SPADES}
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
BIDS = {"nil": NIL, "blind_nil": BLIND_NIL, "blind_six": BLIND_SIX}

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f ")
_CARDS = {
    rank + letter: cards.first(suit) << place
    for letter, suit in SUITS.items()
    for place, rank in enumerate(RANKS)
} | {"LJ": cards.LITTLE_JOKER, "BJ": cards.BIG_JOKER}
NAMES = {card: name for name, card in _CARDS.items()} | {cards.HIGH_DEUCE: "2S"}


def standard_name(text: object) -> str:
    """`QS` for any of `qs`, `Q♠`, `SQ` and `♠Q`; `TH` for `10H`."""
    if isinstance(text, str):
        name = text if text in _CARDS else text.upper().translate(_SYMBOLS).replace("10", "T")
        if name in _CARDS:
            return name
        if name[::-1] in _CARDS and name[0] in SUITS:
            return name[::-1]
    raise InputError(f"{brief(text)} is not a card; write rank then suit, such as QS, 10H or 2C")


def suit_letter(text: str) -> str | None:
    name = text.upper().translate(_SYMBOLS)
    return next((key for key, word in SUIT_WORDS.items() if name in (key, word.upper())), None)


def parse_card(text: object, deck: Cards = cards.STANDARD_DECK) -> Card:
    """The card of this name. The deck tells where the two of spades ranks."""
    name = text if isinstance(text, str) and text in _CARDS else standard_name(text)
    return cards.HIGH_DEUCE if name == "2S" and deck & cards.HIGH_DEUCE else _CARDS[name]


def split_words(value: object) -> list[object]:
    """The items of a list, or the words of a text."""
    if isinstance(value, str):
        return list(re.findall(r"[^\s,;]+", value))
    if isinstance(value, list | tuple):
        return list(value)
    raise InputError(f"expected a list, not {brief(value)}")


def parse_cards(value: object, deck: Cards = cards.STANDARD_DECK) -> list[Card]:
    return [parse_card(word, deck) for word in split_words(value)]


def as_holding(listed: Iterable[Card]) -> Holding:
    once = twice = cards.NO_CARD
    for card in listed:
        twice |= once & card
        once |= card
    return Holding(once, twice)


@functools.lru_cache(maxsize=2**16)
def _names_in_suit(held: Cards) -> tuple[str, ...]:
    return tuple(NAMES[card] for card in cards.each(held))


def card_names(held: Cards, twice: Cards = cards.NO_CARD) -> list[str]:
    """The cards' names: clubs, diamonds, hearts, spades, each from low to high."""
    names = [name for suit in SUITS.values() for name in _names_in_suit(held & suit)]
    if twice:
        doubled = card_names(twice)
        return [name for name in names for _ in range(1 + (name in doubled))]
    return names


def bid_name(bid: int) -> int | str:
    return next((name for name, code in BIDS.items() if code == bid), bid)


def parse_bid(value: object) -> int:
    number = whole_number(value)
    if number is not None and 0 <= number < 100:
        return number
    name = as_name(value).replace("double_nil", "blind_nil")
    if name not in BIDS:
        raise unknown("bid", value, [*BIDS, "a number"])
    return BIDS[name]


def pass_offsets(players: int) -> dict[str, int]:
    """How many seats to the left each direction is. An odd table has no `across`."""
    across = {} if players % 2 else {"across": players // 2}
    return {"left": 1, "right": players - 1} | across | {"none": 0}


def pass_name(offset: int, players: int) -> str:
    return next(name for name, steps in pass_offsets(players).items() if steps == offset)


def cards_named(text: str) -> Cards:
    """The cards of a text such as "QS AH"."""
    return as_holding(parse_cards(text)).cards


def names_of(held: Cards) -> str:
    """The cards as text, such as "2C QS"."""
    return " ".join(card_names(held))
