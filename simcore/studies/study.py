"""What every study of many games has: the arms it plays, a rule for stopping, and a result."""

import math
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeAlias, TypeVar

from simcore import limits
from simcore.players.networks import Adapter, adapting_players, learned_parts, usable_trainings
from simcore.players.specs import check_can_play
from simcore.results.common import Heading, Timing
from simcore.results.play import StartingHands
from simcore.runs.experiment import Arm, ArmCounts, Experiment
from simcore.stats.tally import Tally
from simcore.studies.request import OwnSettings, Request, Settings
from simcore.studies.saving.folder import StudyFolder

DEFAULT_SECONDS = 5.0


Outcome = TypeVar("Outcome")  # the type of a study's result


@dataclass
class Progress:
    """How far a study has come: all that a checkpoint keeps. `notes` are the study's own."""

    tally: Tally
    notes: list[Any] = field(default_factory=list)
    seconds: float = 0.0
    threads: int = 0
    complete: bool = False
    lane_games: int = 0
    specialised_games: int = 0

    @property
    def timing(self) -> Timing:
        return {
            "seconds": self.seconds,
            "threads": self.threads,
            "path": "lanes" if self.lane_games else "scalar",
            "lane_games": self.lane_games,
            "specialised_games": self.specialised_games,
        }


@dataclass(frozen=True)
class Resources:
    """What a study needs for work of its own between its experiments."""

    adapter: Adapter
    folder: StudyFolder | None
    interrupted: threading.Event


class Study(ABC, Generic[OwnSettings, Outcome]):
    """Subclasses say what to play and what to make of it."""

    has_stages = False  # whether one experiment follows another

    def __init__(
        self, request: Request[OwnSettings], arms: list[Arm], pairs: list[tuple[int, int]]
    ) -> None:
        self.request, self.settings = request, request.settings
        self.experiment = self._experiment_of(arms, pairs)

    def _experiment_of(self, arms: list[Arm], pairs: list[tuple[int, int]]) -> Experiment:
        """Return the experiment that plays these arms.

        If a player adapts under one of the rule sets, it does under all, so that the adapting
        itself makes no difference between them.
        """
        for arm in arms:
            check_can_play(arm.entrants, arm.rules.family)
        request = self.request
        adapting = {name for arm in arms for name in adapting_players(arm.entrants, arm.rules)}

        def completed(arm: Arm) -> Arm:
            own = frozenset(part.name for part in learned_parts(arm.entrants)) & adapting
            trainings = usable_trainings(arm.entrants, bool(own), request.trainings)
            return replace(arm, trainings=trainings, adapting=own, gifts=request.gifts)

        return Experiment(tuple(map(completed, arms)), tuple(pairs), request.options)

    @property
    def games_per_block(self) -> int:
        return len(self.experiment.arms[0].seatings)

    @property
    def last_block(self) -> int:
        """Where it ends at the latest."""
        return math.ceil((self.request.games or limits.GAMES) / self.games_per_block)

    @property
    def seconds(self) -> float | None:
        """How long to play when nothing else sets an end."""
        return None if self.request.games or self.looks else DEFAULT_SECONDS

    @property
    def stage(self) -> str:
        return "playing"

    def prepare(self, resources: Resources) -> None:
        """Called before each experiment is played. It may stop early if it is interrupted."""
        return

    @property
    def looks(self) -> bool:
        """Whether `look` has anything to do. Otherwise chunks can be long from the start."""
        return False

    def look(self, progress: Progress) -> bool:
        """Called at fixed block counts. Whether enough is known."""
        return False

    def advance(self, progress: Progress) -> bool:
        """Called when the experiment is played out. Whether another has taken its place."""
        return False

    def restore(self, notes: list[Any]) -> None:
        """Take up the experiment that follows these notes."""
        return

    def at_the_start(self, adapter: Adapter) -> Self:
        """Return a new study of stages, ready to play its first stage."""
        return type(self)(self.request)  # type: ignore[call-arg]

    def outcome_in(self, note: Any) -> object:
        """Return figures from a stage's note that only the same games would give again."""
        raise NotImplementedError

    def keep_columns(self, columns: list[list[str]]) -> None:
        """Go on counting just what was counted so far, and in that order."""
        arms = zip(self.experiment.arms, columns, strict=True)
        kept = tuple(replace(arm, stored_columns=tuple(names)) for arm, names in arms)
        self.experiment = replace(self.experiment, arms=kept)

    def counts(self, tally: Tally, arm: int = 0) -> ArmCounts:
        return self.experiment.counts(tally, arm)

    def heading(self, progress: Progress) -> Heading:
        """Return the start of the result. A study of stages is repeated by its planned length."""
        request, games = self.request, progress.tally.blocks * self.games_per_block
        length = request.length_words(request.games if self.has_stages else games)
        return request.heading(progress.complete, progress.timing, length)

    @abstractmethod
    def result(self, progress: Progress) -> Outcome: ...

    def add_habits(self, result: Outcome, adapter: Adapter) -> None:
        """Add what takes hands of its own to the result of a study that is complete."""
        return

    def starting_hands(self, progress: Progress) -> StartingHands | None:
        return None


AnyStudy: TypeAlias = Study[Settings, Any]
