"""What a game declares for `guide`: situations to measure, and a card to fit to `expert`."""

import inspect
import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from simcore.engine.state import State
from simcore.results.guides import CardSection, Habit
from simcore.text import capitalised

HABIT_RATE = 0.75  # a guide teaches only what `expert` does at least so often


@dataclass(frozen=True)
class Situation:
    """A position that a card player would name, and two ways to play in it.

    It does not say which way is right, since that is measured. `first` takes the game's facts about
    a decision. It returns the moves that are the first way, and none if the situation does not
    hold. The second way is any other move, or any other among those that `among` returns.
    """

    kind: str  # of decision
    when: str
    ways: tuple[str, str]
    first: Callable[[Any], int]
    among: Callable[[Any], int] | None = None
    takes_all: bool = False  # whether a pass must hold all of the first way's cards, and not one
    why: tuple[str, ...] = ()  # what speaks for each way; a bid or a pass is left to the card


def or_not(way: str) -> tuple[str, str]:
    """Return the words of two ways, of which the second is any other move."""
    return way, f"do not {way}"


@dataclass(frozen=True, slots=True)
class Split:
    """A situation that holds in a position, with the legal moves of each way as a set of bits."""

    situation: int  # its place among the game's situations
    moves: tuple[int, int]


class Habits:
    """The situations of a game under some rulebooks. Two are given where rules are compared."""

    declared: Sequence[Situation] = ()
    bid_groups: Sequence[str] = ()  # in words; the first has every bid

    def __init__(self, *books: Any) -> None:
        self.books, self._words = books, self.words_for(books)
        texts = (" ".join([each.when, *each.ways, *each.why]) for each in self.declared)
        needed = [set(re.findall(r"{(\w+)}", text)) for text in texts]
        self.situations = [
            each
            for each, names in zip(self.declared, needed, strict=True)
            if names <= self._words.keys()
        ]

    def words_for(self, books: Sequence[Any]) -> Mapping[str, str]:
        """Return what fills the braces in the words. A situation that needs more is left out."""
        return {}

    def describe(self, situation: int, way: int) -> Habit:
        """Return a situation and one way to play in it, in parts and as a sentence."""
        own = self.situations[situation]
        when, choice, other = (
            text.format_map(self._words) for text in (own.when, own.ways[way], own.ways[1 - way])
        )
        words = f"{capitalised(when)}, {choice}."
        return Habit(words=words, situation=when, choice=choice, other_choice=other, kind=own.kind)

    def reason(self, situation: int, way: int) -> str:
        return self.situations[situation].why[way].format_map(self._words)

    def splits(self, state: Any, wanted: Container[int] | None = None) -> Iterator[Split]:
        """Yield the situations, of those wanted, in which the seat to move can go either way."""
        raise NotImplementedError

    def bidding_errors(self, state: Any, move: int, usual: int) -> Iterator[tuple[str, int]]:
        """If the move is a bid, yield each of its groups with its tricks over the usual bid."""
        return iter(())

    def way_of(self, state: Any, split: Split, move: int) -> int | None:
        """Return which way a move goes, as 0 or 1, or None if it goes neither."""
        raise NotImplementedError

    def best_move(self, state: Any, split: Split, way: int, ask: Callable[[State], int]) -> int:
        """Return the move of a player who must go this way. `ask` gets that player's move."""
        raise NotImplementedError


@dataclass(frozen=True)
class Case:
    """One of `expert`'s decisions before the first trick."""

    view: Any
    decision: int
    move: int
    gaps: Mapping[int, float]  # how far its network finds each move behind the best


@dataclass(frozen=True)
class GuideCard:
    """Rules that a person can follow at the table, and the same rules as a strategy file."""

    title: str
    sections: list[CardSection]
    program: str
    decision: int  # the one that the card is mainly about
    note: str = ""


CardTerm: TypeAlias = Callable[[Any], int]  # its docstring has its words on a card


@dataclass(frozen=True)
class Guide:
    """`fit_card` takes a rulebook and the cases of the `decisions`."""

    habits: type[Habits]
    decisions: Collection[int]
    fit_card: Callable[[Any, Sequence[Case]], GuideCard]


def words_of(term: CardTerm, words: Mapping[str, str]) -> str:
    return " ".join((term.__doc__ or "").split()).removesuffix(".").format_map(words)


def write_program(
    terms: Iterable[CardTerm], body: str, names: Iterable[str], words: Mapping[str, str]
) -> str:
    """Return a strategy file with these functions, their helpers, and `body`, which uses `names`.

    A term may use only its own module's functions, and names that `tricksim` offers too.
    """
    functions, imported, pending = {}, {"View", *names}, list(terms)
    while pending:
        function = pending.pop(0)
        functions[function.__name__] = inspect.getsource(function).format_map(words)
        known = function.__globals__
        for name in {*function.__code__.co_names, "Card", "Cards"} & known.keys():
            if getattr(known[name], "__module__", "") != function.__module__:
                imported.add(name)
            elif name not in functions:
                pending.append(known[name])
    listing = "".join(f"    {name},\n" for name in sorted(imported))
    start = (
        '"""The card of a guide as a strategy. `expert` makes every other decision."""\n\n'
        f'from tricksim import (\n{listing})\n\nFALLBACK = "expert"\n'
    )
    return "\n\n".join([start, *(functions[name] for name in sorted(functions)), body])
