"""The results of duels, and of the studies that are made of duels."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from simcore.results.common import Check, Estimates, Heading, RulesDescription, Several
from simcore.results.judging import BiddingError, CostlyHabit, Verdict
from simcore.results.play import Amount, Play, StrategyFigures
from simcore.stats.intervals import Estimate

Measure: TypeAlias = Literal["win_share", "advantage"]


class Standing(TypedDict):
    """How A stands against B."""

    win_share: Estimate
    advantage: Estimate
    elo: Estimate


class Skill(Standing):
    a: str
    b: str


class Duel(Skill, Play):
    verdict: Verdict
    margin: float
    anytime: bool
    alone: list[StrategyFigures]


class Confirmation(Duel):
    """A duel on deals of its own."""

    seed: int


class Pair(Confirmation):
    format: int
    kind: str


class Look(Standing):
    games: int


class DuelResult(Heading, Duel, Check):
    looks: list[Look]
    explanation: NotRequired[Estimates]  # A's gain for each kind of decision
    explained_by: NotRequired[str]  # the method
    clear_kinds: NotRequired[list[str]]
    weaker: NotRequired[str]  # the player whose `habits` and `bidding` follow
    habits: NotRequired[list[CostlyHabit]]
    bidding: NotRequired[list[BiddingError]]


class Rating(TypedDict):
    name: str
    elo: Estimate
    edge: NotRequired[Estimate]


class TournamentResult(Heading, RulesDescription, Amount):
    ranked_by: NotRequired[Literal["elo", "edge"]]
    ratings: Several[Rating]
    pairs: Several[Pair]


class TunedParameter(TypedDict):
    name: str
    start: float
    tuned: float


class Generation(TypedDict):
    generation: int
    score: Estimate
    candidates: Several[float]
    values: dict[str, float]


class TuneResult(Heading, RulesDescription):
    single_hands: bool
    strategy: str
    against: str
    spec: str
    parameters: list[TunedParameter]
    measure: Measure
    generations: list[Generation]
    confirmation: Confirmation | None
    next_command: NotRequired[str]


class CurvePoint(Standing):
    hands: int


class TrainResult(Heading, RulesDescription):
    single_hands: bool
    trained_for: list[str]
    start: str
    against: str
    self_play: bool
    hands: int
    player: str | None
    curve: list[CurvePoint]
    confirmation: Confirmation | None
    next_command: NotRequired[str]
