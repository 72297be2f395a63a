"""The types of `Result.data`, for a type checker. `figure_of` reads a game's own figures."""

from simcore.results.common import figure_of
from simcore.results.comparing import CompareResult
from simcore.results.guides import GuideResult
from simcore.results.judging import AdviceResult, RatingResult, ReviewResult
from simcore.results.play import RunResult
from simcore.results.scores import ScoresResult
from simcore.results.strength import DuelResult, TournamentResult, TrainResult, TuneResult
from simcore.stats.intervals import Estimate

__all__ = [
    "AdviceResult",
    "CompareResult",
    "DuelResult",
    "Estimate",
    "GuideResult",
    "RatingResult",
    "ReviewResult",
    "RunResult",
    "ScoresResult",
    "TournamentResult",
    "TrainResult",
    "TuneResult",
    "figure_of",
]
