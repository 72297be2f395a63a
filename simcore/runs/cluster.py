"""The same chunks on Dask distributed."""

import contextlib
import functools
import logging
import os
import pickle
import secrets
import subprocess
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from simcore import limits
from simcore.errors import InputError, StrategyError, TricksimError
from simcore.formats import VERSION, engine_hash
from simcore.machine import ProcessTree, python_command
from simcore.notices import notice_if_slow
from simcore.players.specs import Strategy
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import Experiment
from simcore.runs.specialiser import Specialiser
from simcore.runs.worker import Chunk, Worker
from simcore.text import parse_count
from simcore.user_code import loading

_LOCAL = "local:"
_CONNECT_SECONDS = 10
_START_SECONDS = 60  # for local workers, which a busy machine starts slowly
_LOOPBACK = "127.0.0.1"
_DEATHS_FORGIVEN = 2  # a chunk under which one more worker dies is taken for the cause


@dataclass(frozen=True)
class _Payload:
    """All that a worker needs. `files` has each strategy file with its helpers."""

    token: str
    version: str
    experiment: Experiment
    files: dict[str, dict[str, bytes]]


def _version() -> str:
    return f"{VERSION} ({engine_hash()[:8]})"


@contextlib.contextmanager
def connect(address: str) -> Iterator[Callable[[Experiment], "Cluster"]]:
    """To the scheduler at an address, or to `local:N` new worker processes."""
    try:
        import distributed
    except ImportError:
        raise InputError("--cluster needs Dask; install it with: pip install distributed") from None
    api: Any = distributed
    with contextlib.ExitStack() as stack:
        target, size, patience = address, 1, _CONNECT_SECONDS
        is_local = address.lower().startswith(_LOCAL)
        if is_local:
            size = parse_count(address[len(_LOCAL) :], "the N of --cluster local:N", limits.THREADS)
            target, patience = stack.enter_context(_local_cluster(api, size)), _START_SECONDS
        try:
            client = stack.enter_context(
                api.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
            with notice_if_slow(f"Waiting for the workers of {address} to start."):
                client.wait_for_workers(size, timeout=patience)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f"no Dask scheduler with workers at {address} ({error}); start one, or use local:N"
            ) from None
        _on_every_worker(client, _check_version, _version())
        yield functools.partial(Cluster, client, is_local)


@contextlib.contextmanager
def _local_cluster(api: Any, size: int) -> Iterator[str]:
    """Yields the scheduler's address.

    The workers are programs of their own. Those of `LocalCluster` would import the user's script
    again, and so start a cluster each unless the script guards against that.
    """
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    scheduler = api.LocalCluster(
        n_workers=0,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False, "allowed_failures": _DEATHS_FORGIVEN},
        silence_logs=logging.CRITICAL,
    )
    command = python_command("from distributed.cli.dask_worker import main; main()")
    command += ["--preload=import logging; logging.getLogger('tricksim').disabled = True"]
    command += [scheduler.scheduler_address, f"--nworkers={size}", "--nthreads=1"]
    command += [f"--host={_LOOPBACK}", "--no-dashboard", f"--dashboard-address={_LOOPBACK}:0"]
    command += ["--memory-limit=0", f"--death-timeout={_START_SECONDS}"]
    quiet = {
        "DASK_LOGGING__DISTRIBUTED": "critical",
        "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    }
    with (
        scheduler,
        tempfile.TemporaryDirectory(prefix="tricksim-", ignore_cleanup_errors=True) as scratch,
        contextlib.closing(
            ProcessTree(command, quiet | {"TMPDIR": scratch}, stdin=subprocess.DEVNULL)
        ),
    ):
        try:
            yield scheduler.scheduler_address
        finally:
            scheduler.close()


def _on_every_worker(client: Any, function: Any, argument: object) -> None:
    with notice_if_slow("Waiting for the cluster's workers, which compile on their first run."):
        outcomes = client.run(function, argument, on_error="return")
    for address, outcome in outcomes.items():
        if isinstance(outcome, TricksimError):
            raise type(outcome)(f"the worker at {address}: {outcome}")
        if isinstance(outcome, BaseException):
            raise InputError(
                f"the worker at {address} failed ({outcome!r}); it needs tricksim {VERSION}"
            )


def _check_version(wanted: str) -> None:
    if wanted != _version():
        raise InputError(f"it has tricksim {_version()}, not {wanted}; install the same")


class Cluster:
    def __init__(self, client: Any, is_local: bool, experiment: Experiment) -> None:
        if is_local:  # compiled once here, and not by every worker
            Specialiser(experiment, experiment.compile()[0])
        self._client = client
        origins = [part.origin for each in experiment.strategies for part in each.parts]
        origins += [arm.rules.file.path for arm in experiment.arms if arm.rules.file]
        files = {origin: _pack(origin) for origin in origins if loading.is_file(origin)}
        self._payload = _Payload(secrets.token_hex(8), _version(), experiment, files)
        _on_every_worker(client, _get_ready, self._payload)
        # As the result of a task, it travels to each worker once, and not with every chunk.
        with warnings.catch_warnings(action="ignore"):  # of its size
            self._sent = client.submit(_unpickle, pickle.dumps(self._payload), pure=False)
        self.size = max(sum(client.nthreads().values()), 1)

    def submit(self, first_block: int, blocks: int) -> "_Remote":
        future = self._client.submit(_play, self._sent, first_block, blocks, pure=False)
        return _Remote(future, self._payload.experiment)

    def trouble(self) -> str | None:
        return None if self._client.nthreads() else "The cluster has no live worker; start one"

    def close(self) -> None:
        with contextlib.suppress(Exception):  # a worker that is gone has nothing to release
            self._client.run(_release, self._payload.token, on_error="ignore")


@dataclass(frozen=True)
class _Remote:
    future: Any
    experiment: Experiment

    def result(self, timeout: float) -> Chunk:
        finished = threading.Event()
        if not self.future.done():
            self.future.add_done_callback(lambda _: finished.set())
            if not finished.wait(timeout):
                raise TimeoutError
        from distributed import KilledWorker

        try:
            outcome: Chunk | TricksimError = self.future.result()
        except KilledWorker:
            names = " or ".join(each.name for each in self.experiment.strategies)
            raise StrategyError(
                f"every worker that plays these games dies; {names} may end its process or use "
                "too much memory. Try it without --cluster"
            ) from None
        except BaseException as error:  # Dask cancels with an exception outside `Exception`
            raise TricksimError(f"the cluster failed: {error!r}") from None
        if isinstance(outcome, TricksimError):
            raise outcome
        return outcome


def _pack(origin: str) -> dict[str, bytes]:
    folder, files = Path(origin).parent, loading.files_of(origin)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class _Hosted:
    """One experiment in a worker's process, with a `Worker` for each of its threads."""

    def __init__(self, payload: _Payload) -> None:
        _check_version(payload.version)  # of a worker that has joined since
        threadpool_limits(1)
        self._folder = tempfile.TemporaryDirectory(prefix="tricksim-")
        moved = {
            origin: self._unpack(n, files)
            for n, (origin, files) in enumerate(payload.files.items())
        }

        def relocated(strategy: Strategy) -> Strategy:
            return strategy.with_each_part(
                lambda part: replace(part, origin=moved.get(part.origin, part.origin))
            )

        def with_file_here(rules: RuleSet) -> RuleSet:
            return replace(
                rules, file=rules.file and replace(rules.file, path=moved[rules.file.path])
            )

        arms = tuple(
            replace(
                arm,
                rules=with_file_here(arm.rules),
                entrants=tuple(map(relocated, arm.entrants)),
                trained=tuple(tuple(map(relocated, entrants)) for entrants in arm.trained),
            )
            for arm in payload.experiment.arms
        )
        self._experiment = replace(payload.experiment, arms=arms)
        self._compiled, has_plain_python = self._experiment.compile()
        self._workers: dict[int, Worker] = {}
        self._turn = threading.Lock() if has_plain_python else contextlib.nullcontext()
        self._specialiser = Specialiser(self._experiment, self._compiled)

    def _unpack(self, number: int, files: dict[str, bytes]) -> str:
        paths = [Path(self._folder.name, str(number), name) for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return os.fspath(paths[0])

    def play(self, first_block: int, blocks: int) -> Chunk:
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = Worker(self._experiment, self._compiled, self._specialiser)
        with self._turn:
            return self._workers[thread].play(first_block, blocks)

    def close(self) -> None:
        self._specialiser.close()
        for worker in list(self._workers.values()):
            worker.close()
        self._folder.cleanup()


_experiments: dict[str, _Hosted | None] = {}  # None once released
_lock = threading.Lock()


def _hosted(payload: _Payload) -> _Hosted:
    with _lock:
        if payload.token not in _experiments:
            _experiments[payload.token] = _Hosted(payload)
        hosted = _experiments[payload.token]
    if hosted is None:
        raise TricksimError("the study is over")
    return hosted


async def _get_ready(payload: _Payload) -> None:
    import asyncio

    await asyncio.to_thread(functools.partial(_hosted, payload))


def _unpickle(content: bytes) -> Any:
    return pickle.loads(content)


def _play(payload: _Payload, first_block: int, blocks: int) -> Chunk | TricksimError:
    """Our errors come back as values, which keeps Dask from logging them."""
    try:
        return _hosted(payload).play(first_block, blocks)
    except TricksimError as error:
        return error


def _release(token: str) -> None:
    hosted, _experiments[token] = _experiments.get(token), None
    if hosted:
        hosted.close()
