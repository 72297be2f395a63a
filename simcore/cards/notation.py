"""Cards as text."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np

from simcore.cards import sets
from simcore.cards.sets import Card, Cards, Holding
from simcore.errors import InputError, brief

RANKS = "23456789TJQKA"
SUIT_LETTERS = {"C": sets.CLUBS, "D": sets.DIAMONDS, "H": sets.HEARTS, "S": sets.SPADES}
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_SUIT_SYMBOLS = "♣♧♦♢♥♡♠♤"
_SYMBOLS = str.maketrans(_SUIT_SYMBOLS, "CCDDHHSS", "\ufe0e\ufe0f ")
_CARDS = {
    rank + letter: sets.first(suit) << place
    for letter, suit in SUIT_LETTERS.items()
    for place, rank in enumerate(RANKS)
} | {"LJ": sets.LITTLE_JOKER, "BJ": sets.BIG_JOKER}


def standard_name(text: object) -> str:
    """`QS` for any of `qs`, `Q♠`, `SQ` and `♠Q`; `TH` for `10H`."""
    if isinstance(text, str):
        name = text if text in _CARDS else text.upper().translate(_SYMBOLS).replace("10", "T")
        if name in _CARDS:
            return name
        if name[::-1] in _CARDS and name[0] in SUIT_LETTERS:
            return name[::-1]
    raise InputError(f"{brief(text)} is not a card; write rank then suit, such as QS, 10H or 2C")


def card_in_words(name: str) -> str:
    """Return a card's standard name in words, such as "the queen of spades"."""
    if name[1] == "J":
        return f"the {'big' if name[0] == 'B' else 'little'} joker"
    return f"the {rank_word(name[0])} of {SUIT_WORDS[name[1]]}"


def rank_word(letter: str) -> str:
    return _RANK_WORDS[RANKS.index(letter)]


def rank_letter(text: str) -> str | None:
    """Return T for any of `t`, `10`, `ten` and `tens`, and None for a text that is no rank."""
    name = text.strip().lower().replace("10", "t")
    spellings = (
        (a, (a.lower(), word, f"{word}s")) for a, word in zip(RANKS, _RANK_WORDS, strict=True)
    )
    return next((letter for letter, known in spellings if name.replace("xes", "x") in known), None)


def suit_letter(text: str) -> str | None:
    name = text.upper().translate(_SYMBOLS)
    return next((key for key, word in SUIT_WORDS.items() if name in (key, word.upper())), None)


def suit_word(suit: Cards) -> str:
    return next(SUIT_WORDS[letter] for letter, cards in SUIT_LETTERS.items() if cards & suit)


def split_words(value: object) -> list[object]:
    """The items of a list, or the words of a text."""
    if isinstance(value, str):
        return list(re.findall(r"[^\s,;]+", value))
    if isinstance(value, list | tuple):
        return list(value)
    raise InputError(f"expected a list, not {brief(value)}")


def as_holding(listed: Iterable[Card]) -> Holding:
    once = twice = sets.NO_CARD
    for card in listed:
        twice |= once & card
        once |= card
    return Holding(once, twice)


def card_words(value: object) -> list[object]:
    """Return a word for each card of a list or a text, such as "♠ A Q 10 ♥ K 4"."""
    if isinstance(value, str) and re.match(rf"\s*[{_SUIT_SYMBOLS}]", value):
        suits = re.findall(rf"([{_SUIT_SYMBOLS}])([^{_SUIT_SYMBOLS}]*)", value)
        ranks = re.compile(r"10|[^\s,;.\-\ufe0e\ufe0f]")
        return [rank + symbol for symbol, text in suits for rank in ranks.findall(text)]
    return [card for word in split_words(value) for card in _spelled_out(word)]


def _spelled_out(word: object) -> list[object]:
    """A hand may be typed by suit as in bridge, spades first: AKQ4.643.A64.AK5.

    An item of a list may hold several cards, such as a trick.
    """
    if isinstance(word, str) and len(word) > 4 and len(several := split_words(word)) > 1:
        return [card for each in several for card in _spelled_out(each)]
    if not isinstance(word, str) or "." not in word:
        return [word]
    suits = word.upper().replace("10", "T").replace("-", "").split(".")
    if len(suits) != 4 or not set("".join(suits)) <= set(RANKS + "X"):
        raise InputError(
            f"{brief(word)} is not a hand; by suit, write spades.hearts.diamonds.clubs, "
            "such as AKQ4.643..AK5432"
        )
    return [rank + letter for ranks, letter in zip(suits, "SHDC", strict=True) for rank in ranks]


class CardNames:
    """Which bit each name stands for. That depends on the deuces that rank above the ace."""

    def __init__(self, moved: dict[str, Card]) -> None:
        self.cards = _CARDS | moved
        # A bit that no card has keeps its usual name, for the messages that refuse it.
        usual = [*_CARDS.items(), ("2S", sets.HIGH_DEUCE)]
        self.of = {card: name for name, card in (*usual, *self.cards.items())}
        self._in_suit = functools.lru_cache(2**16)(
            lambda held: tuple(self.of[card] for card in sets.each(held))
        )

    def parse(self, text: object) -> Card:
        is_standard = isinstance(text, str) and text in self.cards
        return self.cards[str(text) if is_standard else standard_name(text)]

    def parse_all(self, value: object) -> list[Card]:
        words: list[Any] = split_words(value)
        try:
            return [self.cards[word] for word in words]  # the quick way, for a long record
        except (KeyError, TypeError):
            return [self.parse(word) for word in card_words(value)]

    def listed(self, held: Cards, twice: Cards = sets.NO_CARD) -> list[str]:
        """Clubs, diamonds, hearts, spades, each from low to high."""
        names = [name for suit in SUIT_LETTERS.values() for name in self._in_suit(held & suit)]
        if twice:
            doubled = self.listed(twice)
            return [name for name in names for _ in range(1 + (name in doubled))]
        return names

    def text(self, held: Cards) -> str:
        return " ".join(self.listed(held))

    def texts(self, holdings: Any) -> Any:
        """Return the text of each holding in a numpy array. Each suit is written only once."""
        texts = np.full(holdings.shape, "", object)
        for suit in SUIT_LETTERS.values():
            shift = sets.index_of(suit) & -16
            once, twice = ((holdings[part] & suit) >> shift for part in ("cards", "twice"))
            known, places = np.unique(twice << 16 | once, return_inverse=True)
            held = ((n % 2**16 << shift, n >> 16 << shift) for n in known.tolist())
            written = ["".join(f" {name}" for name in self.listed(*each)) for each in held]
            texts += np.array(written, object)[places].reshape(holdings.shape)
        return np.frompyfunc(str.lstrip, 1, 1)(texts)


# Two deuces and two jokers above the ace fit the plane only if the other spades move down a bit.
_LOWERED = {rank + "S": _CARDS[rank + "S"] >> 1 for rank in RANKS[1:]}
BY_HIGH_DEUCES = (
    CardNames({}),
    CardNames({"2S": sets.HIGH_DEUCE}),
    CardNames(_LOWERED | {"2S": sets.HIGH_DEUCE >> 1, "2D": sets.HIGH_DEUCE}),
)
STANDARD = BY_HIGH_DEUCES[0]


class _Deck(Protocol):
    """The part of a rulebook that says which cards there are."""

    deck: Cards
    deck_twice: Cards
    high_deuces: int


def names_in(book: _Deck) -> CardNames:
    """Return the names of the cards under a rulebook."""
    names: CardNames = BY_HIGH_DEUCES[book.high_deuces]
    return names


def cards_named(text: str, view: Any = None) -> Cards:
    """The cards of a text such as "QS AH"; with a view, as its rules have them."""
    return as_holding((names_in(view.rules) if view else STANDARD).parse_all(text)).cards


def names_of(held: Cards, view: Any = None) -> str:
    """The cards as text, such as "2C QS"; with a view, as its rules have them."""
    return (names_in(view.rules) if view else STANDARD).text(held)


def check_copies(book: _Deck, cards: list[Card]) -> None:
    """Refuse cards that the rulebook's deck does not have, or not so often."""
    if len(set(cards)) == len(cards) and not sum(cards) & ~book.deck:
        return
    for card, copies in Counter(cards).items():
        name = names_in(book).of[card]
        if not card & book.deck:
            raise InputError(f"{name} is not in the deck under these rules")
        if copies > 1 + bool(card & book.deck_twice):
            raise InputError(f"{name} appears {copies} times, which the deck does not allow")
