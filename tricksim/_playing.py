"""Takes a request through checks, play and saving, and resumes one from its checkpoint."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from reports.folder import claim, is_ours
from reports.progress import progress_bar
from simcore import limits
from simcore.errors import InputError
from simcore.machine import usable_cores
from simcore.players import sources
from simcore.runs.experiment import Experiment
from simcore.runs.schedule import Crew, Threads
from simcore.runs.sinks import Sinks
from simcore.runs.tally import Tally
from simcore.studies.checkpoint import Checkpoint
from simcore.studies.compare import Compare
from simcore.studies.conduct import Conductor
from simcore.studies.duel import Duel
from simcore.studies.run import Run
from simcore.studies.study import Progress, Request, Study
from simcore.studies.tournament import Tournament
from simcore.studies.tune import Tune
from simcore.text import parse_count
from tricksim import _options
from tricksim._options import Count, MachineOptions, Options, check_names
from tricksim._result import Interrupted, Result

_STUDIES: dict[str, Callable[[Request], Study]] = {
    "run": Run,
    "compare": Compare,
    "duel": Duel,
    "tournament": Tournament,
    "tune": Tune,
}


def play(request: Request, options: Options) -> Result:
    study = _STUDIES[request.kind](request)
    progress = Progress(Tally.empty(study.experiment))
    out, record, table = (_path(options.get(name)) for name in ("out", "record", "hands_table"))
    force = options.get("force", False)
    for path in filter(None, (record, table)):
        if out and path.parent.resolve() == out.resolve() and is_ours(path.name):
            raise InputError(f"--out writes its own {path.name}; choose another name")
    sinks = Sinks(record, table, force)
    with claim(out, force) if out else contextlib.nullcontext(), _crews(options) as hire:
        saved = (out, Checkpoint.start(study, progress)) if out else None
        return _finish(study, progress, sinks, hire, saved, options)


def resume(
    folder: _options.Path,
    *,
    games: Count | None = None,
    trust: bool = False,
    **options: Unpack[MachineOptions],
) -> Result:
    """Finish a study that was run with `out`, or extend it to `games` in all."""
    check_names(options, MachineOptions)
    out = Path(folder).expanduser()
    Checkpoint.read(out)  # before the folder is touched
    with claim(out, force=True), _crews(options) as hire:
        checkpoint = Checkpoint.read(out)
        if not trust:
            checkpoint.check_trusted()
        if games is not None:
            _extend(checkpoint, parse_count(games, "--games", limits.GAMES))
        sources.forget_files()
        study, progress = _STUDIES[checkpoint.request.kind](checkpoint.request), checkpoint.progress
        study.restore(progress.notes)
        if study.last_block < progress.tally.blocks:
            played = progress.tally.blocks * study.games_per_block
            raise InputError(f"--games is the new total, and {played:,} are played; ask for more")
        if not progress.complete:
            checkpoint.check_same_players(study, hire)
        record = None if progress.complete else _path(checkpoint.record)
        if record and checkpoint.record_size and not checkpoint.owns_record():
            raise InputError(f"{record} is not this study's record any more; put it back to resume")
        sinks = Sinks(record, None, force=False, kept=checkpoint.record_size)
        return _finish(study, progress, sinks, hire, (out, checkpoint), options)


def _extend(checkpoint: Checkpoint, games: int) -> None:
    request = checkpoint.request
    if request.kind == "tune":
        raise InputError("a tuning cannot be extended; tune again, starting from the spec it gave")
    settings = (
        request.settings | {"precision": None}
        if "precision" in request.settings
        else request.settings
    )
    checkpoint.request = replace(request, games=games, settings=settings)
    checkpoint.progress.complete = False


def _path(given: object) -> Path | None:
    return None if given is None else Path(given).expanduser()  # type: ignore[arg-type]


@contextlib.contextmanager
def _crews(options: MachineOptions) -> Iterator[Callable[[Experiment], Crew]]:
    threads, address = options.get("threads"), options.get("cluster")
    size = min(usable_cores(), limits.THREADS)
    size = size if threads is None else parse_count(threads, "--threads", limits.THREADS)
    if address is None:
        yield functools.partial(Threads, size=size)
        return
    from simcore.runs import cluster

    with cluster.connect(address) as client:
        yield functools.partial(cluster.Cluster, client)


def _finish(
    study: Study,
    progress: Progress,
    sinks: Sinks,
    hire: Callable[[Experiment], Crew],
    saved: tuple[Path, Checkpoint] | None,
    options: MachineOptions,
) -> Result:
    def save() -> None:
        assert saved
        folder, checkpoint = saved
        checkpoint.note_record(sinks.record, sinks.record_size)
        checkpoint.write(folder)

    # What strategies print must never mix with a result on standard output.
    with sinks.closed_after(), contextlib.redirect_stdout(sys.stderr), progress_bar() as show:
        scalar = options.get("scalar", False)
        Conductor(study, progress, hire, sinks, show, save if saved else None, scalar).play()
    result = Result(study.result(progress), study.starting_hands(progress))
    if saved:
        result._write(saved[0], with_report=progress.complete)
    if not progress.complete:
        raise Interrupted(result)
    return result
