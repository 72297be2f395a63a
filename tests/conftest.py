import os

import filelock
import hypothesis
import pytest

from simcore.compiler import loader
from simcore.games import batches, kernel, lane_kernel
from simcore.games.catalog import FAMILIES
from simcore.learning import self_play
from simcore.players import delegation, sources

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled(tmp_path_factory):
    """One test process compiles while the others wait. None touches the user's own state."""
    shared = tmp_path_factory.getbasetemp().parent
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    with filelock.FileLock(shared / "compile.lock"):
        # The longest first, since there are more processes than cores.
        origins = [each for each in sources.built_in().values() if not sources.uses_policy(each)]
        engines = [
            kernel.unit(),
            batches.unit(),
            delegation.unit(),
            sources.unit("strategies.search"),
        ]
        forms = [[sources.lane_unit(each, game) for each in origins] for game in FAMILIES]
        loader.prepare(
            [
                engines,
                [self_play.unit(), *map(sources.unit, origins)],
                *([lane_kernel.unit(game)] for game in FAMILIES),
                *([unit for unit in units if unit.entries] for units in forms),
            ],
            "Compiling.",
        )


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_charts(monkeypatch):
    """They take most of the time of a small saved study."""
    monkeypatch.setattr("reports.charts.charts", lambda result: {})


@pytest.fixture
def without_adapting(monkeypatch):
    """Advice under new rules would first take a minute to learn them."""
    monkeypatch.setattr("simcore.players.networks.adapted", lambda weights, *_: weights)
