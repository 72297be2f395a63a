"""The result of reading a score sheet."""

from typing import TypedDict

from simcore.results.common import Estimates, Heading, RulesDescription, Several
from simcore.stats.intervals import Estimate


class SheetPlayer(TypedDict):
    name: str
    games: int
    wins: float
    edge: Estimate
    clear: bool


class Standings(TypedDict):
    players: Several[SheetPlayer]
    edge_per: str
    leader: str | None
    is_leader_best: bool
    groups: int
    luck: float | None
    games_needed: int | None


class LevelTable(TypedDict):
    """The simulated games of one level."""

    name: str
    games: int
    hands: int
    metrics: Estimates


class FittedLevel(LevelTable):
    fits: bool
    misfits: list[str]


class Problem(TypedDict):
    row: int
    message: str


class ScoresResult(Heading, RulesDescription, Standings):
    layout: str
    totals: bool
    unused_columns: list[str]
    games: int
    unfinished: int
    hands: int
    metrics: Estimates
    levels: Several[FittedLevel]
    problems: list[Problem]
