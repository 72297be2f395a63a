"""Learn a player by self-play. Now and then it duels a rival, which gives the learning curve."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

from simcore.cards.streams import derive_seed
from simcore.engine.lineup import HaltError
from simcore.errors import InputError, StrategyError, TricksimError
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import from_bytes, learner_of, untrained
from simcore.notices import notice
from simcore.players.asking import describe_failure
from simcore.players.networks import Adapter, starting_weights
from simcore.players.seating import seat_at_one_table
from simcore.players.specs import LEARNED, Strategy
from simcore.results.common import Timing
from simcore.results.strength import CurvePoint, TrainResult
from simcore.rules.ruleset import SINGLE_HANDS
from simcore.runs.commands import command_line, rule_words
from simcore.runs.experiment import Experiment
from simcore.studies.request import Request, Settings
from simcore.studies.saving.folder import PLAYER_FILE, TRAINING_FILE, StudyFolder
from simcore.studies.strength.match import Match
from simcore.studies.study import Progress, Resources, Study

HANDS = 1_000_000
_STAGES = 10
_SAVE_SECONDS = 20.0
_LEARNER = "the learner"


class _Note(CurvePoint):
    seconds: float


class TrainSettings(Settings, frozen=True):
    """The study's strategies are the one to start from and the rival."""

    kind: ClassVar[str] = "train"

    from_scratch: bool
    against: bool  # whether it learns against the rival, and not only duels it
    house_rules: int = 0  # the most keys that are changed in a game

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        start, rival = strategies
        words = ["--from", "scratch" if self.from_scratch else start.name]
        words += ["--house-rules", str(self.house_rules)] if self.house_rules else []
        return [*words, "--against", rival.name] if self.against else words

    def extended(self) -> Self:
        raise InputError("a training cannot be extended; train again, with --from its player.npz")

    def seated(self, strategies: Sequence[Strategy]) -> Sequence[Strategy]:
        return ()


def _try_to_save(training: Training, folder: StudyFolder) -> None:
    """A training that is resumed from an earlier state catches up by itself."""
    try:
        folder.write({TRAINING_FILE: training.state()})
    except InputError as error:
        notice(f"The training's state is left as it was until it can be saved: {error}.")


class Train(Study[TrainSettings, TrainResult]):
    """Stage n is a duel with the rival, after n tenths of the training."""

    has_stages = True

    def __init__(self, request: Request[TrainSettings]) -> None:
        self._start, self._rival = request.strategies
        self._stage = 0
        self._training: Training | None = None
        self._seconds = 0.0
        super().__init__(request, [], [])
        self._lay_out(b"")

    @property
    def last_block(self) -> int:
        """The duels take about a tenth of the time, and the first and the last are longer."""
        games = min(max(self._hands // 400, 100), 2500) * (4 if self._stage in (0, _STAGES) else 1)
        return math.ceil(games / self.games_per_block)

    @property
    def stage(self) -> str:
        return "measuring"

    @property
    def _hands(self) -> int:
        return self.request.games or HANDS

    def _lay_out(self, weights: bytes) -> None:
        values = {**self._start.values, "adapt": 0, "strength": 1.0, "slips": 0.0}
        learner = Strategy(_LEARNER, self._start.origin, values, network=weights)
        self._match = Match(learner, self._rival)
        seed = derive_seed(self.request.seed, f"curve {self._stage}") >> 16
        arm = self._match.arm(self.request.variants[0], seed, False)
        self.experiment = Experiment((arm,), (), self.request.options)

    def prepare(self, resources: Resources) -> None:
        folder, saved = resources.folder, time.perf_counter()
        assert folder is not None
        training = self._training = self._training or self._begin(resources, folder)
        started = time.perf_counter() - self._seconds
        try:
            for _ in training.play_until(self._hands * self._stage // _STAGES):
                resources.adapter.show(
                    f"training: {training.hands:,} hands", training.hands / self._hands
                )
                if resources.interrupted.is_set():
                    break
                if time.perf_counter() - saved > _SAVE_SECONDS:
                    _try_to_save(training, folder)
                    saved = time.perf_counter()
        except HaltError:
            raise self._failure(training) from None
        self._seconds = time.perf_counter() - started
        weights = training.learned().to_bytes()
        _try_to_save(training, folder)
        if training.hands >= self._hands:
            folder.adopt(PLAYER_FILE, weights)  # it may have been written before an interruption
            folder.check_free(PLAYER_FILE)
            folder.write({PLAYER_FILE: weights})
        self._lay_out(weights)

    def at_the_start(self, adapter: Adapter) -> Self:
        first = super().at_the_start(adapter)
        first._training = first._new_training(adapter)
        first._lay_out(first._training.learned().to_bytes())
        return first

    def outcome_in(self, note: _Note) -> object:
        return note["win_share"]["value"], note["advantage"]["value"]

    def _new_training(self, adapter: Adapter) -> Training:
        request, rules, threads = self.request, self.request.variants[0], adapter.threads
        if self.settings.from_scratch:
            start, recipe = untrained(rules["game"], request.seed), learner_of(rules["game"]).recipe
        else:
            start = from_bytes(starting_weights(self._start, rules))
            recipe = continuing_recipe(rules.family, self._hands)
        rival = None
        if self.settings.against:
            self._seated = seat_at_one_table([self._rival], rules, options=request.options)
            threads = 1 if self._seated.compiled.has_plain_python else threads
            rival = self._seated.player(adapter.equip(self._rival, rules), 0, rules)
        single_hands = (each.changed(SINGLE_HANDS.items()) for each in request.variants)
        rule_sets = [*request.variants, *single_hands]
        return Training(
            start,
            rule_sets,
            self._hands,
            request.seed,
            recipe,
            threads,
            rival,
            self.settings.house_rules,
        )

    def _begin(self, resources: Resources, folder: StudyFolder) -> Training:
        training = self._new_training(resources.adapter)
        if training.restore(state := folder.read(TRAINING_FILE)):
            folder.adopt(TRAINING_FILE, state)
        elif self._stage:
            raise InputError(f"{TRAINING_FILE} is missing or damaged; start the training again")
        folder.check_free(TRAINING_FILE)
        if training.hands < self._hands:
            folder.check_free(PLAYER_FILE)
        return training

    def _failure(self, training: Training) -> TricksimError:
        for worker in training.trainer.workers:
            if worker.lineup.has_refused and self.settings.against:
                move = worker.lineup.refused_move
                return StrategyError(
                    describe_failure(self._rival, move, worker.state, self._seated)
                )
        return TricksimError("the training failed; this is a fault in tricksim")

    def advance(self, progress: Progress) -> bool:
        assert self._training
        found = self._match.estimates(self.counts(progress.tally))
        progress.notes.append(_Note(hands=self._training.hands, seconds=self._seconds, **found))
        if self._stage == _STAGES:
            return False
        self._stage += 1
        self._lay_out(b"")
        progress.tally = self.experiment.empty_tally()
        return True

    def restore(self, notes: list[_Note]) -> None:
        self._stage = min(len(notes), _STAGES)
        self._seconds = notes[-1]["seconds"] if notes else 0.0
        self._lay_out(b"")

    def result(self, progress: Progress) -> TrainResult:
        request, confirmation = self.request, None
        if progress.complete:
            confirmation = self._match.confirmation(self.counts(progress.tally))
        timing: Timing = {**progress.timing, "seconds": self._seconds}
        curve = [note.copy() for note in progress.notes]
        for point in curve:
            del point["seconds"]
        return {
            **request.heading(progress.complete, timing, ["--hands", self._hands]),
            **request.variants[0].description(),
            "single_hands": False,
            "trained_for": [each.name for each in request.variants],
            "start": "scratch" if self.settings.from_scratch else self._start.name,
            "against": self._rival.name,
            "self_play": not self.settings.against,
            "hands": progress.notes[-1]["hands"] if progress.notes else 0,
            "player": PLAYER_FILE if progress.complete else None,
            "curve": curve,
            "confirmation": confirmation,
            "next_command": self._next_command() if progress.complete else "",
        }

    def _next_command(self) -> str:
        """Return the duel of the new player against the very weights that it started from."""
        words, start = self.request.words, self._start.weights or LEARNED
        player = Path(words[words.index("--out") + 1], PLAYER_FILE)
        rival = LEARNED if self.settings.from_scratch else f"{start}:adapt=0"
        return command_line("duel", player, rival, "--rules", *rule_words(self.request.variants[0]))
