"""Takes a request through checks, play and saving, and resumes one from its checkpoint."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from reports import folder as folders
from reports.outline import outline
from reports.progress import progress_bar
from simcore import limits
from simcore.errors import InputError, unknown
from simcore.files import check_spared, read_path
from simcore.formats import Json
from simcore.machine import shared, usable_cores
from simcore.notices import notice
from simcore.players.networks import Adapter
from simcore.players.specs import objects_among
from simcore.runs.experiment import AUTO, SPECIALISING
from simcore.runs.outputs import OutputFiles
from simcore.runs.schedule import StartPool, ThreadPool
from simcore.studies.checkpoint import Checkpoint, play_blocks
from simcore.studies.compare import Compare
from simcore.studies.duel import ADDING_UP, Duel, Tournament
from simcore.studies.run import Run
from simcore.studies.runner import StudyRunner
from simcore.studies.selection import Selection
from simcore.studies.study import Progress, Request, Study
from simcore.studies.train import Train
from simcore.studies.tune import Tune
from simcore.text import as_name, parse_count
from simcore.user_code import loading
from tricksim import _options
from tricksim._options import Count, MachineOptions, Options, check_names, files_of, read_length
from tricksim._result import Interrupted, Result, load

_STUDIES: dict[str, Callable[[Request], Study]] = {
    "run": Run,
    "compare": lambda request: (Selection if "wants" in request.settings else Compare)(request),
    "duel": Duel,
    "tournament": Tournament,
    "tune": Tune,
    "train": Train,
}

# What strategies print must never mix with a result on standard output.
_prints_diverted = shared(lambda: contextlib.redirect_stdout(sys.stderr))


def play(request: Request, options: Options) -> Result:
    inputs = files_of(*request.variants, *request.strategies)
    study = _STUDIES[request.kind](request)
    progress = Progress(study.experiment.empty_tally())
    out = _path(options.get("out"), "--out")
    record = _path(options.get("record"), "--record")
    table = _path(options.get("hands_table"), "--hands-table")
    decisions = _path(options.get("decisions_table"), "--decisions-table")
    force = options.get("force", False)
    if (held := objects_among(request.strategies)) and options.get("cluster") is not None:
        raise InputError(f"{held[0]} lives in this program alone; for a cluster, put it in a file")
    for path in filter(None, (record, table, decisions)):
        if out and path.parent.resolve() == out.resolve() and folders.is_reserved(path.name):
            raise InputError(f"--out writes its own {path.name}; choose another name")
    _check_tables(request, table, decisions)
    named = {"--record": record, "--hands-table": table, "--decisions-table": decisions}
    for option, written in named.items():
        check_spared(inputs, filter(None, [written]), option)
    if out:
        folders.check_inputs_spared(out, inputs, request.kind == "train")
    outputs = OutputFiles(record, table, decisions, force)
    with (
        folders.claim(out, force) if out else contextlib.nullcontext(),
        _machines(options) as (start_pool, adapter),
    ):
        if isinstance(study, Compare) and (quick := study.first_look()):
            _tell_first_answer(Session(adapter, start_pool, None, False).simulate(quick))
        saved = None
        if out:
            checkpoint = Checkpoint.start(study, progress)
            checkpoint.hands_table = str(table) if table else None
            checkpoint.decisions_table = str(decisions) if decisions else None
            folders.discard_study(out)
            saved = out, checkpoint
        return _finish(study, progress, outputs, start_pool, adapter, saved, options, force)


def _tell_first_answer(comparison: Json) -> None:
    (bot,) = comparison["variants"][0]["run"]["strategies"]
    told = outline(comparison)
    notice(
        f"While the levels get ready, here is a first answer from the bot {bot['name']}, which "
        f"does not learn the rules. {' '.join([*told.findings[:1], *told.caveats])}"
    )


def _check_tables(request: Request, hands: Path | None, decisions: Path | None) -> None:
    families = [rules.family for rules in request.variants]
    if hands and len({type(family.records).table_columns for family in families}) > 1:
        raise InputError("these games have different columns in --hands-table; run each by itself")
    for family in families if decisions else ():
        family.needs(family.observation, "--decisions-table")


def resume(
    folder: _options.Path,
    *,
    games: Count | None = None,
    hands: Count | None = None,
    trust: bool = False,
    **options: Unpack[MachineOptions],
) -> Result:
    """Finish a study that was run with `out`, or extend it to `games` or `hands` in all."""
    check_names(options, MachineOptions)
    out = read_path(folder, "resume")
    Checkpoint.read(out)  # before the folder is touched
    with folders.claim(out, force=True), _machines(options) as (start_pool, adapter):
        checkpoint = Checkpoint.read(out)
        for name in objects_among(checkpoint.request.strategies):
            raise InputError(
                f"this study cannot be resumed, since {name} was an object in a Python program; "
                "run that program again, or put the strategy in a file"
            )
        if not trust:
            checkpoint.check_trusted()
        folders.check_own_result(out)
        is_in_hands = checkpoint.request.single_hands or checkpoint.request.kind == "train"
        if hands is not None and not is_in_hands:
            raise InputError("this study plays whole games; extend it with --games")
        if length := read_length(games, hands):
            _extend(checkpoint, length)
        if finished := _saved_result(out, checkpoint.progress):
            folders.write_study(out, finished.data, finished._starting_hands, True, force=False)
            return finished
        loading.forget_files()
        if checkpoint.request.settings.get("explain") is True:
            _explain_anew(checkpoint)
        study, progress = _STUDIES[checkpoint.request.kind](checkpoint.request), checkpoint.progress
        study.restore(progress.notes)
        study.keep_columns(checkpoint.columns)
        if study.last_block < progress.tally.blocks:
            played = progress.tally.blocks * study.games_per_block
            raise InputError(f"--games is the new total, and {played:,} are played; ask for more")
        with _prints_diverted():
            checkpoint.check_same_players(study, start_pool, adapter)
        study.check_restored(progress, lambda blocks: play_blocks(study, blocks, start_pool))
        record = None if progress.complete else _path(checkpoint.record, "the record")
        if record:
            checkpoint.check_record(study, start_pool)
        tables = {"hands": checkpoint.hands_table, "decisions": checkpoint.decisions_table}
        for kind, table in tables.items():
            if table and not progress.complete:
                notice(
                    f"{table} is left short, since --{kind}-table is not continued. "
                    f"The result's command repeats the study; add --{kind}-table to that."
                )
        outputs = OutputFiles(record, kept=checkpoint.record_size)
        return _finish(
            study, progress, outputs, start_pool, adapter, (out, checkpoint), options, force=False
        )


def _saved_result(out: Path, progress: Progress) -> Result | None:
    """Return the folder's result if it is that of the finished study, so that nothing is played."""
    if not (progress.complete and (out / folders.RESULT).is_file()):
        return None
    result = load(out)
    has_all = result.data["timing"]["seconds"] == progress.seconds and result.data["complete"]
    return result if has_all else None


def _explain_anew(checkpoint: Checkpoint) -> None:
    """Checkpoint format 2 explained a duel by games whose gains did not add up to the edge."""
    settings = checkpoint.request.settings | {"explain": ADDING_UP}
    kept = f", and {checkpoint.record} is left as it is" * bool(checkpoint.record)
    notice(f"This duel was explained by an earlier method, so it is played again{kept}.")
    checkpoint.start_over(Duel(replace(checkpoint.request, settings=settings)))


def _extend(checkpoint: Checkpoint, games: int) -> None:
    request = checkpoint.request
    if request.kind == "train":
        raise InputError("a training cannot be extended; train again, with --from its player.npz")
    if request.kind == "tune":
        raise InputError("a tuning cannot be extended; tune again, starting from the spec it gave")
    if "wants" in request.settings:
        raise InputError("a search with --want cannot be extended; run it again with more --games")
    settings = request.settings | dict.fromkeys(request.settings.keys() & {"precision"})
    checkpoint.request = replace(request, games=games, settings=settings)
    checkpoint.progress.complete = False


def _path(given: _options.Path | None, option: str) -> Path | None:
    return None if given is None else read_path(given, option)


def _specialising(options: MachineOptions) -> str:
    given = options.get("specialise", AUTO)
    if as_name(given) not in SPECIALISING:
        raise unknown("value of --specialise", given, SPECIALISING)
    return as_name(given)


@contextlib.contextmanager
def _machines(options: MachineOptions) -> Iterator[tuple[StartPool, Adapter]]:
    """Where the games are played, and where learned players get ready for them."""
    _specialising(options)  # refused before anything is overwritten
    threads, address = options.get("threads"), options.get("cluster")
    size = min(usable_cores(), limits.THREADS)
    size = size if threads is None else parse_count(threads, "--threads", limits.THREADS)
    with contextlib.ExitStack() as stack:
        start: StartPool = functools.partial(ThreadPool, size=size)
        if address is not None:
            from simcore.runs import cluster

            if threads is not None:
                notice("--threads has no effect on the workers of --cluster, which have their own.")
            start = stack.enter_context(cluster.connect(address))
        adapter = Adapter(size, stack.enter_context(progress_bar()))
        yield lambda experiment: start(experiment.equipped(adapter)), adapter


@dataclass(frozen=True)
class Session:
    """What a command needs if it keeps no checkpoint: machines, and a folder for its result."""

    adapter: Adapter
    _start_pool: StartPool
    _out: Path | None
    _force: bool

    def simulate(self, study: Study) -> Json:
        progress, outputs = Progress(study.experiment.empty_tally()), OutputFiles(None)
        StudyRunner(study, progress, self._start_pool, outputs, self.adapter).play()
        if not progress.complete:
            raise KeyboardInterrupt
        return study.result(progress)

    def finish(self, data: Json) -> Result:
        if self._out:
            folders.discard_study(self._out)
            folders.write_study(self._out, data, None, True, self._force)
        if not data["complete"]:
            raise Interrupted(Result(data))
        return Result(data)


@contextlib.contextmanager
def session(
    out: _options.Path | None, force: bool, threads: Count | None, inputs: Iterable[Path] = ()
) -> Iterator[Session]:
    """`inputs` are the files that the command reads."""
    folder = _path(out, "--out")
    if folder:
        folders.check_inputs_spared(folder, inputs)
    with (
        folders.claim(folder, force) if folder else contextlib.nullcontext(),
        _machines({"threads": threads}) as (start_pool, adapter),
        _prints_diverted(),
    ):
        yield Session(adapter, start_pool, folder, force)


def _finish(
    study: Study,
    progress: Progress,
    outputs: OutputFiles,
    start_pool: StartPool,
    adapter: Adapter,
    saved: tuple[Path, Checkpoint] | None,
    options: MachineOptions,
    force: bool,
) -> Result:
    def save() -> None:
        assert saved
        folder, checkpoint = saved
        checkpoint.note_record(outputs.record, outputs.record_size)
        checkpoint.write(folder, study)

    manifest = folders.manifest_of(saved[0], force) if saved else None
    with outputs.opened(), _prints_diverted():
        paths = options.get("scalar", False), _specialising(options)
        StudyRunner(
            study, progress, start_pool, outputs, adapter, manifest, save if saved else None, *paths
        ).play()
    result = Result(study.result(progress), study.starting_hands(progress))
    if progress.complete:
        with _prints_diverted():
            study.add_habits(result.data, adapter)
    if saved:
        folders.write_study(saved[0], result.data, result._starting_hands, progress.complete, force)
    if not progress.complete:
        raise Interrupted(result)
    return result
