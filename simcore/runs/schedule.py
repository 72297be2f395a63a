"""Hands out chunks of blocks, and gives their results back in order."""

import collections
import contextlib
import functools
import math
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Protocol, TypeAlias

from threadpoolctl import threadpool_limits

from simcore.machine import shared
from simcore.runs.experiment import BATCH_SIZE, Experiment
from simcore.runs.specialiser import Specialiser
from simcore.runs.worker import Chunk, Worker, hands_logged_at_once, usual_hands

_CHUNK_SECONDS = 0.08
_CHUNK_CELLS = 1_500_000  # blocks times columns, which bounds a chunk's memory

_TICK_SECONDS = 0.05
_FIRST_LOOK = 10

_one_blas_thread = shared(functools.partial(threadpool_limits, 1))


class Pending(Protocol):
    def result(self, timeout: float) -> Chunk: ...


class WorkerPool(Protocol):
    """Whatever plays chunks."""

    size: int

    def submit(self, first_block: int, blocks: int) -> Pending: ...

    def trouble(self) -> str | None:
        """What keeps it from playing, if it knows of anything."""

    def close(self) -> None: ...


StartPool: TypeAlias = Callable[[Experiment], WorkerPool]


class ThreadPool:
    """Daemon threads, so that a strategy that never returns cannot keep the program alive."""

    def __init__(self, experiment: Experiment, size: int) -> None:
        compiled, has_plain_python = experiment.compile()
        self.size = 1 if has_plain_python else size
        self._specialiser = Specialiser(experiment, compiled)
        self._workers = [Worker(experiment, compiled, self._specialiser) for _ in range(self.size)]
        self._tasks: queue.SimpleQueue[tuple[Future[Chunk], int, int] | None] = queue.SimpleQueue()
        self._settings = contextlib.ExitStack()
        self._settings.enter_context(_one_blas_thread())
        self._threads = [
            threading.Thread(target=self._work, args=(worker,), daemon=True)
            for worker in self._workers
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, first_block: int, blocks: int) -> Future[Chunk]:
        future: Future[Chunk] = Future()
        self._tasks.put((future, first_block, blocks))
        return future

    def trouble(self) -> None:
        return None

    def _work(self, worker: Worker) -> None:
        while task := self._tasks.get():
            future, first_block, blocks = task
            try:
                future.set_result(worker.play(first_block, blocks))
            except Exception as error:
                future.set_exception(error)
                return

    def close(self) -> None:
        self._specialiser.close()
        for worker in self._workers:
            worker.close()
            self._tasks.put(None)
        for thread in self._threads:
            thread.join(0.3 / self.size)
        self._settings.close()


def next_look(blocks: int) -> int:
    """The next block count at which a study looks at its result. They lie a fifth apart."""
    look = _FIRST_LOOK
    while look <= blocks:
        look += look // 5
    return look


def _chunk_sizes(experiment: Experiment) -> tuple[int, int]:
    """The fewest blocks that fill a batch, and the most that keep a chunk's memory small."""
    arm = experiment.arms[0]
    most = max(_CHUNK_CELLS // max(len(each.columns) for each in experiment.arms), 1)
    most = max(min(most, 4 * most // len(experiment.arms)), 1)
    if experiment.keeps_logs:
        hands = sum(len(each.seatings) * usual_hands(each) for each in experiment.arms)
        most = max(min(most, hands_logged_at_once(experiment) // hands), 1)
    least = math.ceil(BATCH_SIZE / len(arm.seatings)) if experiment.has_choosers else 1
    return min(least, most), most


def chunks(
    pool: WorkerPool, experiment: Experiment, start: int, stop: int, ends_at_looks: bool = False
) -> Iterator[Chunk | None]:
    """The blocks from `start` to `stop`. None is a tick of waiting."""
    least, most = _chunk_sizes(experiment)
    size = least
    pending: collections.deque[Pending] = collections.deque()
    while start < stop or pending:
        while start < stop and len(pending) < 2 * pool.size + 1:
            share = math.ceil((stop - start) / pool.size)  # so that all finish together
            blocks = min(size, max(share, min(size // 8 + 1, stop - start)))
            blocks = min(blocks, next_look(start) - start) if ends_at_looks else blocks
            pending.append(pool.submit(start, blocks))
            start += blocks
        try:
            chunk = pending[0].result(timeout=_TICK_SECONDS)
        except TimeoutError:
            yield None
            continue
        pending.popleft()
        size = int(chunk.tally.blocks * _CHUNK_SECONDS / (chunk.seconds + 1e-6)) + 1
        size = min(max(size, least), most)
        yield chunk
