"""What a family of games declares in Python. Each part is a module of its folder.

Its compiled parts (records, phases, scoring, counting) are called from `layouts`, `step`, `lanes`
and `kernel`, which are the only other places that know it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from simcore.compiler.structs import declared
from simcore.fields import Fields
from simcore.formats import Json
from simcore.keys import IdleKeys, Key, Values
from simcore.stats.figures import Counts
from simcore.stats.metrics import Breakdown, CrossTable, Metric, Rows
from simcore.tricks import figures as common
from simcore.tricks.breakdowns import BREAKDOWNS, worth_of_dealt_cards
from simcore.tricks.clues import Clues
from simcore.tricks.counters import (
    TrickEntrantCounters,
    common_counters,
    common_house_events,
    common_rival_counters,
    counter_grid,
)
from simcore.tricks.deck import Deck
from simcore.tricks.encoding import FeatureSpace
from simcore.tricks.recipe import Recipe
from simcore.tricks.rulebook import HOOKS, TrickRules
from simcore.tricks.state import TrickEvents


class Keys(Protocol):
    @property
    def KEYS(self) -> Mapping[str, Key]: ...

    def conflicts(self, rules: Values) -> Iterator[str]:
        """Why the rule set cannot be played. Only the first reason is asked for."""

    def idle_keys(self, rules: Values, book: Any) -> IdleKeys: ...

    def deck_of(self, rules: Values) -> Deck: ...

    def lower(self, rules: Values, deck: Deck, book: Any, /) -> None:
        """Fill in the rulebook, where a key of the same name has not done that."""


class Counting(Protocol):
    def counter_names(self, book: Any, starting_hands: bool) -> list[str]:
        """Those of its own counters that these rules can move, besides the events."""

    def breakdown_counter_names(self, book: Any) -> list[str]:
        """Those of them that a duel also keeps for each of its two strategies."""

    def house_events(self, book: Any) -> dict[str, object]:
        """Its events that only a house rule brings, each with whether these rules have it."""

    def largest_score(self, book: Any) -> int:
        """About the most that a hand can move a total, which sets the width of histogram bins."""


class Figures(Protocol):
    STARTING_HAND_OUTCOME: str
    REPORTED_COUNTS: dict[str, str]
    TABLE_METRICS: dict[str, Metric]
    STRATEGY_METRICS: dict[str, Metric]
    BREAKDOWNS: dict[str, Breakdown]
    STARTING_HAND_BREAKDOWNS: dict[str, Breakdown]
    CROSS_TABLES: dict[str, CrossTable]

    def flaws(self, run: Json, /) -> Iterator[str]:
        """How a result shows that its rules are broken, each starting with a small letter."""


class ChanceNames(Protocol):
    CHANCES: dict[str, str]  # each one's heading
    GAMBLES: dict[str, tuple[float, str]]  # from what chance advice warns, and how

    def settled_chances(self, state: Any, seat: int, /) -> set[str]: ...

    def is_score_settled(self, state: Any, unplayed: int, /) -> bool: ...


class Notation(Protocol):
    def decisions_asked(self, book: Any, /) -> set[int]: ...

    def describe_view(self, view: Any, /) -> Json:
        """Its own fields of an outside bot's question."""

    def write_hand(self, logged: Json, book: Any, /) -> Json:
        """Its own fields of a recorded hand."""

    def read_hand(self, fields: Fields, book: Any, /) -> Json:
        """The same fields, in the form that the next three functions take."""

    def set_up_hand(self, hand: Json, state: Any, /) -> None:
        """Before a hand: give the state what chance did in the record, besides the deal."""

    def recorded_move(self, hand: Json, state: Any, /) -> int:
        """The move for a decision that is neither a pass nor a card."""

    def check_hand(self, hand: Json, state: Any, /) -> None:
        """At the first trick: refuse what is recorded, but was never asked for."""

    def decision_due(self, clues: Clues, book: Any, /) -> int:
        """What a position asks, if it does not say."""

    def set_up_position(self, clues: Clues, state: Any, /) -> None:
        """Ask the position's question, or else go as far as the first trick."""

    def check_position(self, state: Any, /) -> None:
        """Once its cards are played: refuse what the seat cannot know."""


@dataclass(frozen=True)
class Family:
    name: str
    about: str
    presets: Path
    lowest_wins: bool
    own_keys: Keys
    counting: Counting
    figures: Figures
    chances: ChanceNames
    notation: Notation
    features: FeatureSpace
    recipe: Recipe
    events: type[TrickEvents]
    entrant_counters: type[TrickEntrantCounters]

    @property
    def table_metrics(self) -> dict[str, Metric]:
        return common.FELT_METRICS | self.figures.TABLE_METRICS | common.TABLE_METRICS

    @property
    def strategy_metrics(self) -> dict[str, Metric]:
        return common.STRATEGY_METRICS | self.figures.STRATEGY_METRICS

    @property
    def breakdowns(self) -> dict[str, Breakdown]:
        return BREAKDOWNS | self.figures.BREAKDOWNS

    @property
    def reported_counts(self) -> dict[str, str]:
        """A result's `counts`, and the counter behind each."""
        own = {name: name for name in (*self._plain_events, "ties", "capped")}
        python = {f"python_{name}": f"python.{hook}" for hook, name in enumerate(HOOKS)}
        return self.figures.REPORTED_COUNTS | own | python

    @property
    def _plain_events(self) -> list[str]:
        return [name for name, kind in declared(self.events).items() if kind is int]

    def counter_names(self, book: TrickRules, entrants: int, starting_hands: bool) -> list[str]:
        """Those that these rules can move. The first is the same in every block."""
        own = " ".join(declared(self.entrant_counters))
        house = common_house_events(book) | self.counting.house_events(book)
        events = dict.fromkeys(self._plain_events, True) | house
        return [
            *common_counters(book, starting_hands),
            *(name for name, can_happen in events.items() if can_happen),
            *counter_grid("entrants", range(entrants), own),
            *self.counting.counter_names(book, starting_hands),
        ]

    def rival_counter_names(self, book: TrickRules) -> list[str]:
        names = common_rival_counters(book) + self.counting.breakdown_counter_names(book)
        return counter_grid("rivals", range(2), " ".join(names))

    def seat_counter_names(self, book: TrickRules) -> list[str]:
        chances = counter_grid("chances", range(len(self.chances.CHANCES)), "seen hits")
        return counter_grid(
            "seats", range(book.players), " ".join(["points tricks wins", *chances])
        )

    def starting_hands(self, counts: Counts) -> dict[str, Rows]:
        own = {
            name: each.rows(counts) for name, each in self.figures.STARTING_HAND_BREAKDOWNS.items()
        }
        return worth_of_dealt_cards(counts, self.figures.STARTING_HAND_OUTCOME) | own
