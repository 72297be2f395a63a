import os

import filelock
import hypothesis
import pytest

from simcore.compiler import loader
from simcore.games import batches, kernel, lane_kernel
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
        # In two processes that each get about half the work, and share what their units share.
        search = sources.unit("strategies.search")
        engine = [kernel.unit(), batches.unit(), delegation.unit(), search, lane_kernel.unit()]
        origins = [each for each in sources.built_in().values() if not sources.uses_policy(each)]
        others = [
            unit for each in origins for unit in (sources.unit(each), sources.lane_unit(each))
        ]
        loader.prepare(
            [engine, [self_play.unit(), *(u for u in others if u.entries)]], "Compiling."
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
