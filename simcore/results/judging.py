"""The results that judge single moves: advice, reviews and ratings."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from simcore.results.common import (
    Answer,
    Check,
    Estimates,
    Heading,
    RulesDescription,
    Several,
    Stamp,
)
from simcore.results.guides import Habit
from simcore.stats.intervals import Estimate

Verdict: TypeAlias = Literal["a", "b", "equal", "undecided"]  # which of two is stronger
OtherMove: TypeAlias = Literal["best", "other"]  # the field of a decision's second move


class Prospects(TypedDict):
    """How a hand is likely to end after a move."""

    points: Estimate
    edge: Estimate
    win_chance: NotRequired[Estimate]
    chances: NotRequired[Estimates]


class Choice(Prospects):
    move: Answer
    considered: NotRequired[bool]  # whether the text shows it
    behind: Estimate  # how much edge this choice loses to the first one
    win_chance_behind: NotRequired[Estimate]
    samples: int


class SecondOpinion(TypedDict):
    others: str
    move: Answer


class UntoldCard(TypedDict):
    """If this card is gone, or if it is not, this other move is clearly better."""

    card: str
    is_gone: bool
    move: Answer


class Advice(RulesDescription):
    ask: str
    seat: int
    others: NotRequired[str]
    ranked_by: NotRequired[Literal["edge", "win_chance"]]
    choices: Several[Choice]
    depends_on_others: NotRequired[SecondOpinion | None]
    worth_telling: NotRequired[UntoldCard | None]
    understood: NotRequired[str]
    player: NotRequired[str]
    move: NotRequired[Answer]


class AdviceResult(Stamp, Advice):
    pass


class GameName(TypedDict, total=False):
    """Where a recorded game stands. Games and hands count from 1."""

    file: str
    game: int


class HandName(GameName):
    hand: int


class Decision(HandName):
    """A move beside another, which is the `best` one or the `other` version's."""

    seat: int
    ask: str
    cards_played: int
    move: Answer
    best: NotRequired[Answer]
    other: NotRequired[Answer]
    seat_names: NotRequired[list[str]]


class Outlooks(TypedDict, total=False):
    """How the hand goes after each of two moves, by the name of that move's field."""

    chances: dict[str, Estimates]
    scores: dict[str, Estimates]  # the side's `points` and its `edge`


class JudgedDecision(Decision, Outlooks):
    cost: Estimate


class ReviewedDecision(JudgedDecision):
    win_cost: Estimate
    moves_made: NotRequired[int]  # so far in the hand, in a game where a turn has several


class ReviewResult(Stamp, RulesDescription):
    others: str
    samples: int
    games: NotRequired[list[int]]
    seats: NotRequired[list[int]]
    hands: NotRequired[list[int]]
    seat_names: NotRequired[list[str]]
    decisions: list[ReviewedDecision]


class RatedFork(Decision):
    kind: str
    cards: str
    position: dict[str, Any]
    taken: NotRequired[dict[str, list[int]]]


class CostlyFork(RatedFork, Outlooks):
    cost: Estimate
    real_gain: NotRequired[float]  # in the hand as it was played


class CostlyHabit(Habit):
    cost: Estimate  # the points a hand that always keeping the habit would gain
    example: RatedFork


class BiddingError(TypedDict):
    """By how many tricks a player bids over `expert`, in one group of its bids."""

    when: str
    bids: int
    excess: Estimate


class Losses(TypedDict):
    """What a player's moves lose against those of `expert`."""

    name: str
    hands: int
    edge: Estimate
    by_kind: Estimates
    habits: list[CostlyHabit]
    bidding: NotRequired[list[BiddingError]]
    costliest: list[CostlyFork]


class RatedPlayer(Losses):
    level: str
    strength: Estimate
    ms_per_move: NotRequired[float | None]


class ScaleStep(TypedDict):
    strength: float
    level: str | None
    edge: Estimate


class Versions(TypedDict, total=False):
    """The comparison with another version, if there is one."""

    difference: Estimate
    verdict: Verdict
    margin: float
    changed_hands: int
    changed: list[CostlyFork]


class RatingResult(Heading, RulesDescription, Versions, Check):
    hands: int
    single_hands: bool
    players: Several[RatedPlayer]
    scale: Several[ScaleStep]
