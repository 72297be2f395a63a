"""Takes up a stored study, provided that today's code and players play it the same."""

import contextlib
import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from simcore.errors import InputError
from simcore.formats import engine_hash
from simcore.migrations import checksum_as_witnessed
from simcore.results import AnyResult
from simcore.rules.linking import link
from simcore.runs.identity import is_all_built_in, strategy_hash
from simcore.runs.outputs import is_packed
from simcore.runs.schedule import chunks
from simcore.runs.worker import counter_places
from simcore.stats.tally import Tally
from simcore.studies.kinds import study_of
from simcore.studies.runner import Session
from simcore.studies.saving.checkpoint import Checkpoint, witness_of
from simcore.studies.strength.duel import DuelSettings
from simcore.studies.strength.train import Train
from simcore.studies.study import AnyStudy, Progress


def take_up(checkpoint: Checkpoint, study: AnyStudy, session: Session) -> None:
    """Bring a new study to where the checkpoint stands, or say why it cannot go on."""
    progress = checkpoint.progress
    _check_hashes(checkpoint)
    study.restore(progress.notes)
    if progress.tally.blocks:
        _keep_columns(checkpoint, study)
    else:
        progress.tally = study.experiment.empty_tally()
    if progress.tally.blocks or progress.notes:
        _check_same_games(checkpoint, study, session)
    checkpoint.note_hashes()


def figures_so_far(checkpoint: Checkpoint) -> AnyResult | None:
    """Return the result of the games that were played, if it can be had from their sums alone."""
    request, progress = checkpoint.request, checkpoint.progress
    if isinstance(request.settings, DuelSettings):  # other games may be behind its explanation
        request = replace(
            request, settings=msgspec.structs.replace(request.settings, explain=False)
        )
    study = study_of(request)
    if study.has_stages or not progress.tally.blocks:
        return None
    study.keep_columns(checkpoint.columns[: len(study.experiment.arms)])
    result: AnyResult = study.result(progress)
    return result


def _keep_columns(checkpoint: Checkpoint, study: AnyStudy) -> None:
    if len(checkpoint.columns) != len(study.experiment.arms):
        raise _plays_otherwise(checkpoint)
    study.keep_columns(checkpoint.columns)


def _check_hashes(checkpoint: Checkpoint) -> None:
    request, stored = checkpoint.request, checkpoint.rule_files
    for number, rules in enumerate(request.variants):
        link(rules)  # refuses a rule file that does not have the hash in its rules
        if rules.file and stored and stored[number] != rules.file.hash():
            raise InputError(f"{rules.file.typed} has changed since it was played; restore it")
    for strategy, known in zip(request.strategies, checkpoint.strategies, strict=True):
        if strategy_hash(strategy, checkpoint.games) == known:
            continue
        if is_all_built_in(strategy):
            raise InputError(
                f"{strategy.name} has been improved since this study was saved, and the games "
                "of two versions cannot be mixed; the result stands, and for more, start anew"
            )
        if checkpoint.knows_users_code:
            raise InputError(
                f"{strategy.name} has changed since it played; restore it, or start anew"
            )


def _check_same_games(checkpoint: Checkpoint, study: AnyStudy, session: Session) -> None:
    """Play the first games again, since no hash covers the data that a player reads in play."""
    is_same_engine = checkpoint.engine == engine_hash()
    known = set().union(*map(counter_places, checkpoint.games))
    # The first games of a training do not show whether it would learn the same.
    is_comparable = not isinstance(study, Train) and set().union(*checkpoint.columns) <= known
    if not (is_same_engine or is_comparable):
        raise _plays_otherwise(checkpoint)
    stored, replay = _first_games(checkpoint, study, session)
    again = replay()
    # A player with chance of its own never repeats its games, so its hashes must do.
    if again != stored and not (is_same_engine and again != replay()):
        raise _plays_otherwise(checkpoint)
    if study.has_stages and not is_same_engine:  # it may have chosen another stage to go on with
        tally = checkpoint.progress.tally
        if witness_of(play_blocks(study, tally.blocks, session)) != witness_of(tally):
            raise _plays_otherwise(checkpoint)


def _plays_otherwise(checkpoint: Checkpoint) -> InputError:
    suspects = [] if checkpoint.engine == engine_hash() else ["tricksim"]
    if checkpoint.reach or not suspects:
        suspects.append("something that a player or a rule reads, such as a model's file,")
    return InputError(
        f"{' or '.join(suspects)} has changed, and the study no longer plays the same games; "
        "its result stands, and for more, restore what changed or start anew"
    )


def _first_games(
    checkpoint: Checkpoint, study: AnyStudy, session: Session
) -> tuple[object, Callable[[], object]]:
    """Return how the study's first games came out, and a function that plays them again."""
    if study.has_stages and checkpoint.progress.notes:

        def first_stage() -> object:
            first = study.at_the_start(session.adapter)
            progress = Progress(play_blocks(first, first.last_block, session))
            first.advance(progress)
            return study.outcome_in(progress.notes[0])

        return study.outcome_in(checkpoint.progress.notes[0]), first_stage
    witness = checkpoint.witness or witness_of(checkpoint.progress.tally)

    def first_blocks() -> object:
        first = study
        if study.has_stages:
            first = study.at_the_start(session.adapter)
            _keep_columns(checkpoint, first)
        tally = play_blocks(first, witness["blocks"], session)
        return checksum_as_witnessed(tally.to_json(), witness)

    return witness["checksum"], first_blocks


def play_blocks(study: AnyStudy, blocks: int, session: Session) -> Tally:
    experiment = replace(study.experiment, scalar=session.scalar)
    tally = experiment.empty_tally()
    with contextlib.closing(session.start_pool(experiment)) as pool:
        for chunk in filter(None, chunks(pool, experiment, 0, blocks)):
            tally.add(chunk.tally)
    return tally


def check_record(checkpoint: Checkpoint, study: AnyStudy, session: Session) -> None:
    """Refuse a record that holds more than this study's games, since it is about to be cut back."""
    path, size = Path(checkpoint.record or ""), checkpoint.record_size
    is_ours = not size or checkpoint.end_of_record() == checkpoint.record_end
    if is_ours and path.is_file() and path.stat().st_size > size:
        experiment, start = study.experiment, checkpoint.progress.tally.blocks
        with contextlib.closing(session.start_pool(replace(experiment, records=True))) as pool:
            played = filter(None, chunks(pool, experiment, start, study.last_block))
            logs = (each for chunk in played for each in chunk.logs)
            lines = (line for each in logs for line in each.records.splitlines(True))
            is_ours = _goes_on_with(path, size, lines)
    if not is_ours:
        raise InputError(
            f"{path} is not this study's record any more; move it away, and put back what the "
            "study had recorded"
        )


def _goes_on_with(path: Path, start: int, lines: Iterator[bytes]) -> bool:
    """Whether the file from `start` on holds nothing but a beginning of these lines."""
    with path.open("rb") as file:
        file.seek(start)
        try:
            rest = gzip.GzipFile(fileobj=file) if is_packed(path) else file
            for line in lines:
                found = rest.read(len(line))
                if found != line:
                    return line.startswith(found)
            return not rest.read(1)
        except EOFError:  # the study was killed within a packed chunk
            return True
        except (gzip.BadGzipFile, zlib.error):
            return False
