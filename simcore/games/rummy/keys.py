"""The rule keys of the rummy, how they bear on each other, and their form for the engine."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from simcore.cards.notation import (
    RANKS,
    STANDARD,
    card_in_words,
    rank_letter,
    rank_word,
    standard_name,
)
from simcore.cards.sets import JOKERS, count, index_of
from simcore.engine.keys import COMMON_KEYS, Keys
from simcore.errors import InputError, brief
from simcore.games.rummy.state import MOST_PLAYERS, SET_SIZE, RummyRules
from simcore.keys import NONE, IdleKeys, Key, Number, Switch, Values, keys_by_name
from simcore.text import as_name, listed

_JOKER_NAMES = STANDARD.listed(JOKERS)


class Points:
    _value = Number(0, 1000)

    def read(self, value: Any) -> dict[str, int | str]:
        if not isinstance(value, Mapping):
            raise InputError("takes a value for each rank or card, such as points.QS = 50")
        points = {}
        for text, worth in value.items():
            for name in self._names(str(text)):
                if name in points:
                    raise InputError(f"{name} is given twice; keep one")
                points[name] = self._value.read(worth)
        return points

    def _names(self, text: str) -> list[str]:
        if as_name(text) in ("joker", "jokers"):
            return _JOKER_NAMES
        try:
            return [rank_letter(text) or standard_name(text)]
        except InputError:
            raise InputError(
                f"{brief(text)} is neither a rank nor a card; write it as 9, T, A, QS or joker"
            ) from None

    def describe(self) -> str:
        return f"{self._value.describe()} for each rank or card"


def _worth(points: Mapping[str, int]) -> str:
    def subject(name: str) -> str:
        return f"each {rank_word(name)}" if len(name) == 1 else card_in_words(name)

    return listed([f"{subject(name)} is worth {worth}" for name, worth in points.items()])


_POINTS = dict.fromkeys(RANKS, 5) | dict.fromkeys("TJQK", 10) | {"2": 20, "A": 20}

# fmt: off
_KEYS = COMMON_KEYS | keys_by_name(
    replace(COMMON_KEYS["players"], kind=Number(2, MOST_PLAYERS), default=2,
            ordinary=range(2, MOST_PLAYERS + 1)),
    replace(COMMON_KEYS["target"], ordinary=(500, 1000, 1200, 2000, NONE, ...)),
    Key("hand_size", Number(SET_SIZE, 53), 15,
        "The cards dealt to each player. They must leave a stock.",
        "each player is dealt {} cards",
        ordinary=(7, 10, 11, 13, 15, 17, 20)),
    Key("jokers", Switch(), True,
        "Whether the decks have four jokers (two LJ and two BJ), which are wild like the twos.",
        {True: "the decks have four jokers", False: "there are no jokers"}),
    Key("points", Points(), _POINTS | dict.fromkeys(_JOKER_NAMES, 50) | {"QS": 100},
        "What a card scores when it is laid, and costs when it is held. A card overrides its rank.",
        _worth, merges=True,
        ordinary=(*({"QS": value} for value in (10, 50, 100, 200)), {"JD": 10}, {"JD": 50},
                  {"A": 15}, {"A": 20}, {"2": 20}, {"2": 25}, {"joker": 20}, {"joker": 50})),
    Key("naturals", Switch(), False,
        "A set of all eight cards of a rank, and no other, counts double. Going out with no wild "
        "card laid, except in a set of twos, doubles all laid cards again.",
        {True: "naturals count double", False: "naturals count as usual"}, read_as="naturals"),
    Key("going_out", Number(0, 1000), 0,
        "A bonus for the player who goes out. It is never doubled.",
        "going out scores {}", read_as="going_out",
        ordinary=(0, 25, 50, 100, 200)),
)
# fmt: on


def _card_points(rules: Values) -> dict[str, int]:
    """Return what each card of one deck is worth, by its name."""
    names = [name for name in STANDARD.cards if rules["jokers"] or name not in _JOKER_NAMES]
    points = rules["points"]
    return {name: points[name if name in points else name[0]] for name in names}


class RummyKeys(Keys[RummyRules]):
    declared = _KEYS

    def conflicts(self, rules: Values) -> Iterator[str]:
        points, players = _card_points(rules), rules["players"]
        most = (2 * len(points) - 2) // players  # one card is turned up, and one is the stock
        if rules["hand_size"] > most:
            yield f"the deal leaves no stock; with {players} players, hand_size is at most {most}"
        if not any(points.values()) and not rules["going_out"]:
            yield "nothing scores; give some cards points, or set going_out"

    def idle(self, rules: Values, book: RummyRules) -> IdleKeys:
        yield from super().idle(rules, book)
        yield "points.LJ points.BJ", not rules["jokers"], "there are no jokers"

    def fill(self, rules: Values, book: RummyRules) -> None:
        points = _card_points(rules)
        for name, worth in points.items():
            book.deck |= STANDARD.cards[name]
            book.card_points[index_of(STANDARD.cards[name])] = worth
        book.deck_twice, book.deck_size = book.deck, 2 * count(book.deck)
        book.stock_size = book.deck_size - book.players * book.hand_size
        big_hand = sum(points.values()) * 2 / 3 + book.going_out
        book.unit_points, book.lead_band_width = big_hand / 26, max(round(big_hand / 50) * 10, 1)
