"""The parts that results of several kinds share."""

from collections.abc import Mapping
from typing import Annotated, Any, NotRequired, TypeAlias, TypedDict, TypeVar, cast

from msgspec import Meta

from simcore.formats import FORMAT, VERSION
from simcore.stats.intervals import UNKNOWN_ESTIMATE, Estimate

Item = TypeVar("Item")
Several: TypeAlias = Annotated[list[Item], Meta(min_length=1)]  # a list that is never empty
Answer: TypeAlias = int | str | list[str]  # a move as people and outside bots write it
Estimates: TypeAlias = dict[str, Estimate]  # by the names of the figures


class Stamp(TypedDict):
    format: int
    kind: str
    version: str
    seed: int


class Timing(TypedDict):
    """`path` is "lanes" if any game was played in lanes, and otherwise "scalar"."""

    seconds: float
    threads: NotRequired[int]
    path: NotRequired[str]
    lane_games: NotRequired[int]
    specialised_games: NotRequired[int]


class IgnoredRule(TypedDict):
    """A varied key, or "python", with the players that do not take it into account."""

    key: str
    players: Several[str]


class Heading(Stamp):
    """What the result of every study starts with."""

    command: str
    complete: bool
    timing: Timing
    objects: NotRequired[list[str]]  # of a Python program; if any played, `command` is empty
    ignored_rules: NotRequired[list[IgnoredRule]]


class RulesDescription(TypedDict):
    base: str
    changes: dict[str, str]
    rules: dict[str, Any]
    title: NotRequired[str]
    parameter_words: NotRequired[dict[str, str]]


class Check(TypedDict, total=False):
    """How `--fail-below` came out, if it was given."""

    fail_below: float
    failed: bool


def stamp(kind: str, seed: int) -> Stamp:
    return {"format": FORMAT, "kind": kind, "version": VERSION, "seed": seed}


def figure_of(entry: Mapping[str, object], name: str) -> Estimate:
    """Return an estimate by a name that is not part of the type, such as a game's own figure."""
    return cast(Estimate, entry.get(name, UNKNOWN_ESTIMATE))
