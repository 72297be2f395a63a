"""Opens what a command works with: the machines that play, and the folder for its result."""

import contextlib
import functools
import pathlib
import sys
from collections.abc import Iterable, Iterator

from simcore import limits
from simcore.errors import unknown
from simcore.files import read_path
from simcore.machine import shared, usable_cores
from simcore.notices import notice
from simcore.players.networks import Adapter
from simcore.runs.experiment import AUTO, SPECIALISING
from simcore.runs.schedule import StartPool, ThreadPool
from simcore.studies.runner import Session
from simcore.studies.saving.folder import StudyFolder
from simcore.text import as_name, parse_count
from tricksim._options import MachineOptions, Path
from tricksim._reports.output.progress import progress_bar
from tricksim._result import study_folder

# What strategies print must never mix with a result on standard output.
_prints_diverted = shared(lambda: contextlib.redirect_stdout(sys.stderr))


def out_folder(
    out: Path | None, force: bool, inputs: Iterable[pathlib.Path], is_training: bool = False
) -> StudyFolder | None:
    """Return the folder that `--out` names, if any. The command reads the files in `inputs`."""
    if out is None:
        return None
    folder = study_folder(read_path(out, "--out"), force)
    folder.check_inputs_spared(inputs, is_training)
    return folder


@contextlib.contextmanager
def open_session(
    options: MachineOptions, folder: StudyFolder | None = None, is_resuming: bool = False
) -> Iterator[Session]:
    specialise = as_name(options.get("specialise", AUTO))
    if specialise not in SPECIALISING:
        raise unknown("value of --specialise", options["specialise"], SPECIALISING)
    threads, address = options.get("threads"), options.get("cluster")
    size = min(usable_cores(), limits.THREADS)
    size = size if threads is None else parse_count(threads, "--threads", limits.THREADS)
    with contextlib.ExitStack() as stack:
        if folder:
            stack.enter_context(folder.claimed(is_for_its_study=is_resuming))
        start: StartPool = functools.partial(ThreadPool, size=size)
        if address is not None:
            from simcore.runs import cluster

            if threads is not None:
                notice("--threads has no effect on the workers of --cluster, which have their own.")
            start = stack.enter_context(cluster.connect(address))
        adapter = Adapter(size, stack.enter_context(progress_bar()))
        stack.enter_context(_prints_diverted())
        yield Session(
            adapter=adapter,
            start_pool=lambda experiment: start(experiment.equipped(adapter)),
            folder=folder,
            scalar=options.get("scalar", False),
            specialise=specialise,
        )
