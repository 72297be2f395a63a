"""Cards as people read them, such as Q♠ and ♠ A Q 10. JSON and commands keep the plain codes."""

import itertools
import re
from collections.abc import Iterable

from simcore.cards.notation import RANKS

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_LETTERS = {symbol: letter for letter, symbol in _SYMBOLS.items()}
_JOKERS = {"LJ": "little joker", "BJ": "big joker"}
_CODE = rf"(?:[{RANKS}][SHDC]|[LB]J)\b"
_RANK = r"(?:10|[2-9JQKA])"
# One card, or a suit's symbol with its ranks.
SHOWN_CARDS = re.compile(rf"\b{_RANK}[♠♥♦♣]|[♠♥♦♣](?: {_RANK}(?![\w♠♥♦♣]))+")


def shown_card(name: str) -> str:
    return _JOKERS.get(name) or name[0].replace("T", "10") + _SYMBOLS[name[1]]


def shown_cards(names: Iterable[str]) -> str:
    """Return cards whose order matters, such as those of a trick."""
    return " ".join(map(shown_card, names))


def by_suit(names: Iterable[str]) -> str:
    """Return a hand as "♠ A Q 10 ♥ K 4". Its cards are given from low to high, as questions do."""
    parts = []
    for suit, cards in itertools.groupby(reversed(list(names)), lambda name: name[1]):
        if suit in _SYMBOLS:
            parts.append(" ".join([_SYMBOLS[suit], *(shown_card(each)[:-1] for each in cards)]))
        else:
            parts += [f"{_JOKERS[each]}," for each in cards]
    return " ".join(parts).removesuffix(",")


def with_symbols(text: str) -> str:
    """Return one of our own sentences with its cards as symbols. Cards that are held go by suit."""
    held = re.compile(rf"\b(holds?|gone:|got|kitty:) ({_CODE}(?: {_CODE})+)")
    text = held.sub(lambda found: f"{found[1]} {by_suit(found[2].split())}", text)
    return re.sub(rf"\b{_CODE}", lambda found: shown_card(found[0]), text)


def with_codes(text: str) -> str:
    """Return the text with plain codes in place of symbols, for a terminal that has none."""

    def codes(found: re.Match[str]) -> str:
        (letter,) = (_LETTERS[each] for each in found[0] if each in _LETTERS)
        return " ".join(rank.replace("10", "T") + letter for rank in re.findall(_RANK, found[0]))

    return SHOWN_CARDS.sub(codes, text)
