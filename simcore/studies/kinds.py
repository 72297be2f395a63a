"""The kinds of study that keep a checkpoint."""

from collections.abc import Callable
from typing import Any

from simcore.studies.comparing.compare import Compare
from simcore.studies.comparing.selection import Selection
from simcore.studies.comparing.settings import CompareSettings
from simcore.studies.request import Request, Settings
from simcore.studies.run import Run, RunSettings
from simcore.studies.strength.duel import Duel, DuelSettings
from simcore.studies.strength.tournament import Tournament, TournamentSettings
from simcore.studies.strength.train import Train, TrainSettings
from simcore.studies.strength.tune import Tune, TuneSettings
from simcore.studies.study import AnyStudy

STUDIES: dict[type[Settings], Callable[[Any], AnyStudy]] = {
    RunSettings: Run,
    CompareSettings: lambda request: (Selection if request.settings.wants else Compare)(request),
    DuelSettings: Duel,
    TournamentSettings: Tournament,
    TuneSettings: Tune,
    TrainSettings: Train,
}


def study_of(request: Request[Settings]) -> AnyStudy:
    return STUDIES[type(request.settings)](request)
