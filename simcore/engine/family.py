"""What a family of games declares, and the registry that finds the families by their folders."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

from simcore.compiler.structs import Layouts, Struct, fields
from simcore.compiler.units import Unit
from simcore.engine.encoding import Learner
from simcore.engine.guides import Guide
from simcore.engine.keys import Keys
from simcore.engine.notation import Display, Notation, Positions, Records
from simcore.engine.observing import Observation
from simcore.engine.score_checks import ScoreCheck
from simcore.engine.state import DEFAULT_GAME, Rules
from simcore.engine.statistics import Statistics
from simcore.errors import InputError, unknown
from simcore.keys import Choice, Key, Values

_FOLDER = Path(__file__).parents[1] / "games"
GAMES = tuple(sorted(path.parent.name for path in _FOLDER.glob("*/presets")))
_GAME_KEY = Key(
    "game",
    Choice(*GAMES),
    DEFAULT_GAME,
    "The family of games. Spar Dame belongs to hearts.",
    "the game is {}",
)
Ability = TypeVar("Ability")


class LaneEngine(Protocol):
    """Plays whole games in vector lanes, with the very results of `kernel.play_games`."""

    view_parts: tuple[type[Struct], ...]  # what a strategy's lane forms read as their view
    functions: tuple[str, ...]  # those of a strategy that may have lane forms

    def unit(self, game: str, /) -> Unit: ...

    def decisions_in_lanes(self, book: Any, /) -> set[int]:
        """Return the decisions that the lanes ask for. There are none if these rules do not fit."""

    def plan(
        self, forms: Sequence[Mapping[str, int]], read: set[str], by_users: set[str] | None
    ) -> Struct:
        """Return who plays, from each strategy's lane forms and the fields that those read.

        `by_users` has the fields that users' strategies read, or None if there is no such strategy.
        """

    def runner(self, job: Any, /) -> Callable[[Any, Any], bool]:
        """Return a function that plays the job with a plan and an entry, and says if it could."""


@dataclass(frozen=True)
class Family:
    """A folder in `simcore/games` has one of these as its FAMILY, and its structs as its LAYOUTS.

    The parts that may be None are abilities. A command that needs a missing one says so.
    """

    name: str
    title: str
    about: str
    layouts: Layouts
    keys: Keys[Any]
    notation: Notation
    statistics: Statistics[Any]
    records: Records
    display: Display
    positions: Positions  # the game's `search.Sampler` goes with these
    score_check: type[ScoreCheck[Any]] = ScoreCheck
    learner: Learner | None = None
    observation: Observation | None = None
    guide: Guide | None = None
    lanes: LaneEngine | None = None

    @property
    def folder(self) -> Path:
        return _FOLDER / self.name

    @cached_property
    def rule_keys(self) -> dict[str, Key]:
        return {"game": _GAME_KEY, **self.keys.declared}

    def needs(self, ability: Ability | None, what: str) -> Ability:
        """Return one of the abilities, or say that `what` is not possible without it."""
        if ability is None:
            raise InputError(f"{what} is not available for {self.title}")
        return ability


_families: dict[str, Family] = {}


def family_named(game: str) -> Family:
    """Only the games that a command uses are imported."""
    if game not in _families:
        _families[game] = importlib.import_module(f"simcore.games.{game}").FAMILY
    return _families[game]


def family_of(rules: Values) -> Family:
    return family_named(rules["game"])


def family_in(known: Struct) -> Family:
    """Return the family to which a view, a state or a rulebook belongs."""
    return next(family for family in families() if family.layouts is known._layouts)


def families() -> Iterator[Family]:
    """Yield every family. Those that are in use come first, so that a search may import no more."""
    return map(family_named, sorted(GAMES, key=lambda game: game not in _families))


def preset_files() -> list[Path]:
    return sorted(_FOLDER.glob("*/presets/*.toml"), key=lambda path: path.stem)


def with_every_key(stored: Values) -> dict[str, Any]:
    """A key that has been added since a rule set was stored is off."""
    return {name: key.default for name, key in family_of(stored).rule_keys.items()} | dict(stored)


def lower(rules: Values) -> Rules:
    """Return the rulebook of a checked rule set."""
    family = family_of(rules)
    book = family.layouts[Rules]()
    family.keys.lower(rules, book)
    if family.learner:
        family.learner.space.mark_rules(book)
    return book


def option(key: str, value: str) -> int:
    """The number under which `view.rules` has this value of a key, as in option("moon", "add")."""
    known = []
    for family in families():
        for name, each in family.keys.declared.items():
            if isinstance(each.kind, Choice) and name in fields(family.layouts[Rules]):
                if name == key:
                    return each.kind.numbers[Choice(*each.kind.numbers).read(value)]
                known.append(name)
    raise unknown("key with options", key, dict.fromkeys(known))
