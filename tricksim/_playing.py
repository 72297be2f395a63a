"""Takes a request through checks, play and saving, and resumes one from its checkpoint."""

import pathlib
from dataclasses import replace
from typing import Any, Unpack

from simcore.errors import InputError
from simcore.files import check_spared, read_path
from simcore.notices import notice
from simcore.players.specs import objects_among
from simcore.results.common import Heading
from simcore.runs.outputs import OutputFiles
from simcore.studies.kinds import study_of
from simcore.studies.request import Request, Settings
from simcore.studies.runner import Session, StudyRunner
from simcore.studies.saving.checkpoint import Checkpoint
from simcore.studies.saving.entering import catch_up, with_entries
from simcore.studies.saving.folder import RESULT, StudyFolder
from simcore.studies.saving.resuming import check_record, figures_so_far, take_up
from simcore.studies.strength.train import Train, TrainSettings
from simcore.studies.study import AnyStudy, Progress
from simcore.user_code import loading
from tricksim._options import (
    Count,
    MachineOptions,
    Options,
    Path,
    Specs,
    check_names,
    files_of,
    read_length,
    read_strategies,
)
from tricksim._result import CannotGoOnError, Result, finished, load, study_folder
from tricksim._session import open_session, out_folder


def play(request: Request[Settings], options: Options) -> Result[Any]:
    study, force = study_of(request), options.get("force", False)
    if (held := objects_among(request.strategies)) and options.get("cluster") is not None:
        raise InputError(f"{held[0]} lives in this program alone; for a cluster, put it in a file")
    inputs = files_of(*request.variants, *request.strategies)
    folder = out_folder(options.get("out"), force, inputs, isinstance(study, Train))
    record = _streamed(options.get("record"), "--record", inputs, folder)
    hands = _streamed(options.get("hands_table"), "--hands-table", inputs, folder)
    decisions = _streamed(options.get("decisions_table"), "--decisions-table", inputs, folder)
    _check_tables(request, hands, decisions)
    outputs = OutputFiles(record, hands, decisions, force)
    with open_session(options, folder) as session:
        checkpoint = Checkpoint(request, Progress(study.experiment.empty_tally()))
        if folder:
            checkpoint.note_hashes()
            checkpoint.hands_table = str(hands) if hands else None
            checkpoint.decisions_table = str(decisions) if decisions else None
            folder.discard_study()
        return _play_to_the_end(study, checkpoint, outputs, session)


def _streamed(
    given: Path | None, option: str, inputs: list[pathlib.Path], folder: StudyFolder | None
) -> pathlib.Path | None:
    """Return the path of a file that is written during play, if the option names one."""
    if given is None:
        return None
    path = read_path(given, option)
    if folder and path.parent.resolve() == folder.path.resolve() and folder.is_reserved(path.name):
        raise InputError(f"--out writes its own {path.name}; choose another name")
    check_spared(inputs, [path], option)
    return path


def _check_tables(
    request: Request[Settings], hands: pathlib.Path | None, decisions: pathlib.Path | None
) -> None:
    families = [rules.family for rules in request.variants]
    if hands and len({type(family.records).table_columns for family in families}) > 1:
        raise InputError("these games have different columns in --hands-table; run each by itself")
    for family in families if decisions else ():
        family.needs(family.observation, "--decisions-table")


def resume(
    folder: Path,
    *,
    games: Count | None = None,
    hands: Count | None = None,
    add: Specs = (),
    trust: bool = False,
    **options: Unpack[MachineOptions],
) -> Result[Any]:
    """Finish a study that was run with `out`, or extend it to `games` or `hands` in all.

    `add` enters further strategies in a tournament.
    """
    check_names(options, MachineOptions)
    out = study_folder(read_path(folder, "resume"), force=False)
    Checkpoint.read(out.path)  # before the folder is touched
    with open_session(options, out, is_resuming=True) as session:
        checkpoint = Checkpoint.read(out.path)
        for name in objects_among(checkpoint.request.strategies):
            raise InputError(
                f"this study cannot be resumed, since {name} was an object in a Python program; "
                "run that program again, or put the strategy in a file"
            )
        if not trust:
            checkpoint.check_trusted()
        out.check_free(RESULT, "move it away to resume")
        _extend(checkpoint, games, hands)
        progress, saved = checkpoint.progress, load(out.path) if out.read(RESULT) else None
        if saved and not add and _is_final(saved.data, progress):
            return finished(saved, out)
        loading.forget_files()
        larger = with_entries(checkpoint.request, read_strategies(add)) if add else None
        out.check_inputs_spared(files_of(*larger.strategies) if larger else [], False)
        study = study_of(checkpoint.request)
        if not study.has_stages and study.last_block < progress.tally.blocks:
            played = progress.tally.blocks * study.games_per_block
            raise InputError(f"--games is the new total, and {played:,} are played; ask for more")
        try:
            take_up(checkpoint, study, session)
        except InputError as error:
            known = None if saved else figures_so_far(checkpoint)
            raise CannotGoOnError(str(error), Result(known) if known else saved) from None
        if larger:
            study = catch_up(checkpoint, study, larger, session)
        return _play_to_the_end(study, checkpoint, _continued(checkpoint, study, session), session)


def _is_final(saved: Heading, progress: Progress) -> bool:
    """Whether a saved result is that of the finished study, and not one from before its end."""
    is_as_long = saved["timing"]["seconds"] == progress.seconds
    return progress.complete and saved["complete"] and is_as_long


def _extend(checkpoint: Checkpoint, games: Count | None, hands: Count | None) -> None:
    request = checkpoint.request
    is_in_hands = request.single_hands or isinstance(request.settings, TrainSettings)
    if hands is not None and not is_in_hands:
        raise InputError("this study plays whole games; extend it with --games")
    if length := read_length(games, hands):
        checkpoint.request = replace(request, games=length, settings=request.settings.extended())
        checkpoint.progress.complete = False


def _continued(checkpoint: Checkpoint, study: AnyStudy, session: Session) -> OutputFiles:
    """Return the files that a resumed study goes on writing, which is its record at most."""
    if checkpoint.progress.complete:
        return OutputFiles(None)
    if checkpoint.record:
        check_record(checkpoint, study, session)
    tables = {"hands": checkpoint.hands_table, "decisions": checkpoint.decisions_table}
    for kind, table in tables.items():
        if table:
            notice(
                f"{table} is left short, since --{kind}-table is not continued. "
                f"The result's command repeats the study; add --{kind}-table to that."
            )
    record = read_path(checkpoint.record, "the record") if checkpoint.record else None
    return OutputFiles(record, kept=checkpoint.record_size)


def _play_to_the_end(
    study: AnyStudy, checkpoint: Checkpoint, outputs: OutputFiles, session: Session
) -> Result[Any]:
    progress, folder = checkpoint.progress, session.folder

    def save() -> None:
        assert folder
        checkpoint.note_record(outputs.record, outputs.record_size)
        checkpoint.write(folder.path, study)

    with outputs.opened():
        StudyRunner(session, study, progress, outputs, save if folder else None).play()
    result = Result(study.result(progress), study.starting_hands(progress))
    if progress.complete:
        study.add_habits(result.data, session.adapter)
    return finished(result, folder, is_reported=progress.complete)
