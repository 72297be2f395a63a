"""The rule keys of every game, and the class in which a game declares its own."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Generic

from simcore.compiler.structs import fields
from simcore.engine.state import END_HOOKS, HAS_LOST, HOOKS, IS_OVER, MAX_HANDS, NEVER, SCORE, Book
from simcore.errors import InputError
from simcore.keys import (
    MOST_POINTS,
    NONE,
    Choice,
    IdleKeys,
    Key,
    Number,
    Values,
    keys_by_name,
    python_functions,
)

# fmt: off
COMMON_KEYS = keys_by_name(
    Key("players", Number(2, 6), 4,
        "Seats at the table.",
        "{} people play",
        ordinary=(3, 4, 5, 6)),
    Key("target", Number(1, MOST_POINTS, optional=True), 100,
        "The game ends after a hand in which a side's total reaches this. The best total wins.",
        {NONE: "no total ends the game", ...: "the game goes to {}"},
        ordinary=(50, 75, 100, 150, NONE, ...)),
    Key("tie", Choice("share", "play_on"), "share",
        "What happens when several sides are level for the win. share: they share the win. "
        "play_on: everyone plays another hand, after which the game ends only if one side leads "
        "alone.",
        {"share": "a tie is a shared win", "play_on": "a tie is played out"}),
    Key("max_hands", Number(1, MAX_HANDS), 200,
        "The game ends after this many hands in any case, and sides that are level then share the "
        "win. If the game has a target that nobody reached, reports count it as capped.",
        "a game has at most {} [hand|hands]",
        ordinary=(4, 8, 12, 200, ...)),
)
# fmt: on
_CLOSE_UNITS = 5


def sides_of(rules: Values) -> int:
    return int(rules["players"] // rules.get("team_size", 1))


def number_or(value: int | str, when_off: int) -> int:
    return when_off if value == NONE else int(value)


class Keys(Generic[Book]):
    """A game's rule keys, how they bear on each other, and their form for the engine."""

    declared: Mapping[str, Key] = COMMON_KEYS
    lowest_wins = False
    hooks: Collection[int] = (SCORE, IS_OVER, HAS_LOST)  # those that a rule file may have

    def conflicts(self, rules: Values) -> Iterator[str]:
        """Say why the rule set cannot be played. Only the first reason is asked for."""
        raise NotImplementedError

    def idle(self, rules: Values, book: Book) -> IdleKeys:
        """List the keys that may have no effect, each with whether that is so here, and why."""
        yield "tie", book.max_hands == 1, "a game is one hand"
        yield "tie", book.target == -book.floor == NEVER, "there is no target"

    def lowered(self, rules: Values) -> dict[str, int]:
        """Return the keys that are played at a lower value than they have, since cards run out."""
        return {}

    def fill(self, rules: Values, book: Book) -> None:
        """Fill in the game's part of the rulebook, with its `unit_points` and `lead_band_width`.

        A number, a switch or a choice has been copied already if its field is named as its key is.
        """
        raise NotImplementedError

    def check_gifts(self, book: Book, most: int) -> None:
        """Refuse `--give` unless a seat can always be dealt so many given cards."""
        raise InputError("cards cannot be given in this game")

    def lower(self, rules: Values, book: Book) -> None:
        """Turn a checked rule set into the masks and integers that the engine reads."""
        for name in self.declared.keys() & fields(type(book)).keys():
            if isinstance(kind := self.declared[name].kind, Choice):
                setattr(book, name, kind.numbers[rules[name]])
            elif isinstance(rules[name], int):
                setattr(book, name, rules[name])
        book.sides, book.sign = sides_of(rules), -1 if self.lowest_wins else 1
        book.team_size, book.cycle_length = book.players // book.sides, 1
        for seat in range(book.players):
            book.side_of[seat] = seat % book.sides
        for hook, name in enumerate(HOOKS):
            book.has_hook[hook] = name in python_functions(rules)
        book.has_python = any(book.has_hook[:])
        book.asks_at_the_end = any(book.has_hook[hook] for hook in END_HOOKS)
        book.play_on = rules["tie"] == "play_on"
        book.target, book.floor = number_or(rules["target"], NEVER), -NEVER
        self.fill(rules, book)
        book.close_margin = round(_CLOSE_UNITS * book.unit_points)
        book.per_unit = math.ceil(2**20 / book.unit_points)
