"""The result of reading a score sheet."""

from typing import NotRequired, TypedDict

from simcore.results.common import Estimates, Heading, RulesDescription, Several
from simcore.stats.intervals import Estimate


class LeftOut(TypedDict):
    what: str
    why: str


class SheetReading(TypedDict):
    """The layout, the kind of numbers and the players that were found in a score sheet."""

    layout: str
    numbers: str  # hands, totals, finals or bids
    scale: int
    players: list[str]
    tabs: list[str]
    ends: list[str]
    fits_scoring: bool
    fits_ends: bool
    left_out: list[LeftOut]


class GameOnSheet(TypedDict):
    tab: str
    first_row: int
    last_row: int
    hands: int
    totals: dict[str, float | None]  # as the sheet writes them; None where one is not certain
    outcome: str  # finished, unfinished, uncertain or forfeit
    winners: list[str]


class Bidder(TypedDict):
    name: str
    bids: int
    made: Estimate
    over_tricks: Estimate  # how many tricks more than it bid it takes in a hand
    leaning: str | None


class SheetPlayer(TypedDict):
    name: str
    place: NotRequired[int | None]
    games: int
    wins: float
    forfeits_won: NotRequired[int]
    edge: Estimate
    clear: bool


class Standings(TypedDict):
    players: Several[SheetPlayer]
    edge_per: str  # hand or game
    periods: NotRequired[str]  # whose luck the intervals allow for: dates, games or hands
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
    rows: NotRequired[list[int]]
    tab: NotRequired[str]
    game: NotRequired[int]
    hand: NotRequired[int]


class ScoresResult(Heading, RulesDescription, Standings):
    layout: str
    totals: bool
    unused_columns: list[str]
    games: int  # without the forfeits
    unfinished: int
    hands: int
    metrics: Estimates
    levels: list[FittedLevel]
    problems: list[Problem]
    forfeits: NotRequired[int]
    reading: NotRequired[SheetReading]
    sheet_games: NotRequired[list[GameOnSheet]]
    bidders: NotRequired[list[Bidder]]
