"""What happened under one rule set. A run is just that, and other results hold it as a part."""

from typing import NotRequired, TypeAlias, TypedDict

from simcore.results.common import Estimates, Heading, RulesDescription, Several
from simcore.stats.intervals import Estimate
from simcore.stats.metrics import Rows

StartingHands: TypeAlias = dict[str, Rows]  # what the dealt cards were worth


class Histogram(TypedDict):
    bin_width: int
    values: list[int]
    counts: list[int]


class StrategyHistogram(Histogram):
    name: str


class Distributions(TypedDict):
    """A game may add tables of pairs, such as tricks by bid."""

    hand_scores: Several[StrategyHistogram]
    final_scores: Several[StrategyHistogram]
    game_length: Histogram
    winning_margin: Histogram


class StrategyFigures(TypedDict):
    """A game adds figures of its own, such as `moon_rate`."""

    name: str
    seats: NotRequired[int]
    win_rate: Estimate
    points_per_hand: Estimate
    final_score: Estimate
    breakdowns: NotRequired[dict[str, Rows]]


class SeatFigures(TypedDict):
    """A game adds figures of its own, such as `tricks`."""

    seat: int
    given: list[str]
    points_per_hand: Estimate
    win_rate: Estimate
    chances: Estimates


class Amount(TypedDict):
    """How much was played."""

    single_hands: bool
    blocks: int
    games: int
    hands: int
    capped: int


class Play(RulesDescription, Amount):
    trainings: NotRequired[int]  # networks that shared the games; 0 for one that did not adapt
    close_margin: NotRequired[int | None]
    counts: dict[str, int | None]
    metrics: Estimates
    breakdowns: dict[str, Rows]
    distributions: Distributions
    seats: NotRequired[list[SeatFigures]]  # with `--give`
    margin_of_games: NotRequired[float]  # of the widest win rate, without the luck of training
    strategies: Several[StrategyFigures]


class Run(Play):
    players: list[str]
    seating: str


class RunResult(Heading, Run):
    pass
