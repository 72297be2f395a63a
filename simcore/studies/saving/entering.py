"""Enters further strategies in a stored tournament, and plays only the pairs that are new."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from simcore.errors import InputError
from simcore.notices import notice
from simcore.players.specs import Strategy, objects_among
from simcore.runs.outputs import OutputFiles
from simcore.stats.tally import Tally
from simcore.studies.kinds import study_of
from simcore.studies.request import Request, Settings
from simcore.studies.runner import Session, StudyRunner
from simcore.studies.saving.checkpoint import Checkpoint, witness_of
from simcore.studies.saving.resuming import play_blocks
from simcore.studies.strength.tournament import TournamentSettings, check_field
from simcore.studies.study import AnyStudy, Progress

_WITNESSED_BLOCKS = 32


def with_entries(request: Request[Settings], added: Sequence[Strategy]) -> Request[Settings]:
    if not isinstance(request.settings, TournamentSettings):
        raise InputError(f"--add is for a tournament, and this study is a {request.settings.kind}")
    for name in objects_among(added):
        raise InputError(f"{name} lives in this program alone; to add it, put it in a file")
    field = (*request.strategies, *added)
    names = [each.name for each in field]
    check_field(names)
    return replace(
        request, strategies=field, words=(*names, *request.words[len(request.strategies) :])
    )


def catch_up(
    checkpoint: Checkpoint, earlier: AnyStudy, request: Request[Settings], session: Session
) -> AnyStudy:
    """Play the new pairs as far as the others have come, and return the larger tournament.

    The checkpoint changes only once they have caught up, so an interruption loses no earlier game.
    """
    progress, known = checkpoint.progress, len(earlier.request.strategies)
    games = progress.tally.blocks * earlier.games_per_block
    if progress.complete:
        request = replace(request, games=games)
    study, newcomers = study_of(request), study_of(replace(request, games=games))
    are_new = [b >= known for _, b in itertools.combinations(range(len(request.strategies)), 2)]
    new_arms = tuple(itertools.compress(study.experiment.arms, are_new))
    newcomers.experiment = replace(study.experiment, arms=new_arms)
    added = Progress(newcomers.experiment.empty_tally(), complete=not games)
    StudyRunner(session, newcomers, added, OutputFiles(None)).play()
    if not added.complete:
        raise KeyboardInterrupt
    # Each arm's place is its tally, which is 1 for a new pair, and its number there.
    places = [(int(is_new), are_new[:n].count(is_new)) for n, is_new in enumerate(are_new)]
    arms = tuple((earlier.experiment.arms, new_arms)[part][n] for part, n in places)
    study.experiment = replace(study.experiment, arms=arms)
    progress.tally = Tally.of_independent_arms([progress.tally, added.tally], places)
    progress.seconds, progress.complete = progress.seconds + added.seconds, False
    blocks = min(progress.tally.blocks, _WITNESSED_BLOCKS)
    checkpoint.witness = witness_of(play_blocks(study, blocks, session)) if blocks else None
    if checkpoint.record:
        notice(f"{checkpoint.record} is left as it is, without the games that are played now.")
    checkpoint.request, checkpoint.record, checkpoint.record_size = request, None, 0
    checkpoint.note_hashes()
    return study
