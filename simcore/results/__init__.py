"""The type of each kind of result.

A result is plain JSON, and these types describe it. A field that a stored result may lack is
optional.
"""

from typing import TypeAlias

from simcore.results.comparing import CompareResult
from simcore.results.guides import GuideResult
from simcore.results.judging import AdviceResult, RatingResult, ReviewResult
from simcore.results.play import RunResult
from simcore.results.scores import ScoresResult
from simcore.results.strength import DuelResult, TournamentResult, TrainResult, TuneResult

AnyResult: TypeAlias = (
    RunResult
    | CompareResult
    | DuelResult
    | TournamentResult
    | TuneResult
    | TrainResult
    | AdviceResult
    | ReviewResult
    | RatingResult
    | ScoresResult
    | GuideResult
)
RESULT_TYPES: dict[str, type] = {
    "run": RunResult,
    "compare": CompareResult,
    "duel": DuelResult,
    "tournament": TournamentResult,
    "tune": TuneResult,
    "train": TrainResult,
    "advice": AdviceResult,
    "review": ReviewResult,
    "rating": RatingResult,
    "scores": ScoresResult,
    "guide": GuideResult,
}
