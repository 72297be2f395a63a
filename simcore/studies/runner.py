"""Plays a study to its end, or until it is interrupted, keeping what it has as it goes."""

import contextlib
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from simcore.errors import InputError
from simcore.notices import PATIENCE_SECONDS, notice
from simcore.players import sources
from simcore.players.networks import Adapter
from simcore.players.specs import FALLBACK, head_of
from simcore.runs.experiment import AUTO, Experiment
from simcore.runs.outputs import OutputFiles
from simcore.runs.schedule import StartPool, WorkerPool, chunks, next_look
from simcore.stats.intervals import FEW_BLOCKS
from simcore.studies.request import Settings
from simcore.studies.saving.folder import StudyFolder
from simcore.studies.study import AnyStudy, Outcome, Progress, Resources, Study

_CHECKPOINT_SECONDS = 2.0


@dataclass(frozen=True)
class Session:
    """Where a command's games are played, and where it saves them.

    Progress is shown the way that the adapter shows its own.
    """

    adapter: Adapter
    start_pool: StartPool
    folder: StudyFolder | None = None
    scalar: bool = False
    specialise: str = AUTO

    def simulate(self, study: Study[Settings, Outcome]) -> Outcome:
        """Return the result of a study that keeps no checkpoint."""
        progress = Progress(study.experiment.empty_tally())
        StudyRunner(self, study, progress, OutputFiles(None)).play()
        if not progress.complete:
            raise KeyboardInterrupt
        return study.result(progress)


@dataclass
class StudyRunner:
    session: Session
    study: AnyStudy
    progress: Progress
    outputs: OutputFiles
    checkpoint: Callable[[], None] | None = None
    _told: set[str] = field(default_factory=set)

    def play(self) -> None:
        """Leaves `progress.complete` false after Ctrl-C or SIGTERM."""
        announce_fallbacks(self.study.experiment)
        interrupted = threading.Event()
        self._try_to_save()  # before any compiling, so that a study stopped there can be resumed
        while not (self.progress.complete or interrupted.is_set()):
            with caught_signals(interrupted):
                self.study.prepare(
                    Resources(self.session.adapter, self.session.folder, interrupted)
                )
            if interrupted.is_set():
                break
            experiment = replace(
                self.study.experiment,
                scalar=self.session.scalar,
                specialise=self.session.specialise,
                planned_blocks=self.study.last_block if self.study.request.games else 0,
                records=self.outputs.record is not None,
                hand_rows=self.outputs.hands is not None,
                decision_rows=self.outputs.decisions is not None,
            )
            with (
                contextlib.closing(self.session.start_pool(experiment)) as pool,
                caught_signals(interrupted),
            ):
                try:
                    if self._play_stage(pool, experiment, interrupted):
                        self.progress.complete = not self.study.advance(self.progress)
                except Exception:
                    if not interrupted.is_set():  # a signal reaches the players' processes too
                        raise
                self._try_to_save()

    def _play_stage(
        self, pool: WorkerPool, experiment: Experiment, interrupted: threading.Event
    ) -> bool:
        study, progress, tally = self.study, self.progress, self.progress.tally
        progress.threads = pool.size
        started, saved = time.perf_counter() - progress.seconds, time.perf_counter()
        answered = time.perf_counter()
        for chunk in chunks(pool, experiment, tally.blocks, study.last_block, study.looks):
            if chunk:
                look = next_look(tally.blocks)
                self.outputs.write(chunk)
                tally.add(chunk.tally)
                progress.lane_games += chunk.lane_games
                progress.specialised_games += chunk.specialised_games
                answered = time.perf_counter()
                for text in chunk.notices:
                    self._tell(text)
            elif time.perf_counter() - answered > PATIENCE_SECONDS:
                answered = time.perf_counter()
                self._tell(_waiting(pool, experiment))
            progress.seconds = time.perf_counter() - started
            if (
                chunk
                and study.looks
                and tally.blocks == look
                and study.look(progress)
                and look >= FEW_BLOCKS
            ):
                return True
            if study.seconds and progress.seconds >= study.seconds and tally.blocks > 1:
                return True
            if interrupted.is_set():
                return False
            if time.perf_counter() - saved > _CHECKPOINT_SECONDS:
                self._try_to_save()
                saved = time.perf_counter()
            games = f"{tally.blocks * study.games_per_block:,} games"
            self.session.adapter.show(
                f"{study.stage}: {games}" if tally.blocks else "", self._part_done()
            )
        return True

    def _tell(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            notice(text)

    def _part_done(self) -> float | None:
        if self.study.request.games:
            return self.progress.tally.blocks / self.study.last_block
        return self.study.seconds and self.progress.seconds / self.study.seconds

    def _try_to_save(self) -> None:
        """The last checkpoint stays valid, so a failure here must not cost the games since."""
        if not self.checkpoint:
            return
        self.outputs.flush()
        try:
            self.checkpoint()
        except InputError as error:
            self._tell(f"The checkpoint is left as it was until it can be saved: {error}.")


def _waiting(pool: WorkerPool, experiment: Experiment) -> str:
    strategies = experiment.strategies
    suspects = [each for each in strategies if not sources.is_built_in(each.origin)] or strategies
    names = " or ".join(
        dict.fromkeys(head_of(each.name) if each.origin else each.name for each in suspects)
    )
    cause = pool.trouble() or f"{names} is slow, or stuck in a loop"
    return f"Waiting: no games have come in for {PATIENCE_SECONDS:g} s. {cause}. Ctrl-C stops."


@contextlib.contextmanager
def caught_signals(given: threading.Event | None = None) -> Iterator[threading.Event]:
    """Only note Ctrl-C or SIGTERM in an event, so that a tally is never left half added."""
    interrupted = given or threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    before = {number: signal.signal(number, lambda *_: interrupted.set()) for number in numbers}
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def announce_fallbacks(experiment: Experiment) -> None:
    missing: dict[str, dict[str, None]] = defaultdict(dict)  # by strategy, in order
    for arm in experiment.arms:
        for each in arm.strategies:
            if each.origin and not (each.stand_in or each.fallback):
                for name in sources.left_out(each.origin, arm.rules["game"]):
                    if name in arm.functions_asked:
                        missing[head_of(each.name)][name] = None
    for strategy, names in missing.items():
        notice(f"{strategy} has no {', '.join(names)}, so {FALLBACK} decides there.")
