import os
import shutil

import hypothesis
import pytest

from simcore.runs import schedule
from tests import compiling
from tricksim._reports import charts

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def prepared(tmp_path_factory, worker_id):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))  # not the user's own
    compiling.install()
    if worker_id != "master":  # each starts on another game, so that neither waits for the other
        compiling.compile_game(("hearts", "spades")[int(worker_id[2:]) % 2])
    with schedule._one_blas_thread():  # each study would otherwise search the loaded libraries
        yield


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# These sizes only give a report its precision, so tests use small ones.
SMALL_SAMPLES = {
    "simcore.studies.comparing.compare._MOST_WATCHED": 6,
    "simcore.studies.strength.duel._HABIT_HANDS": 4,
    "simcore.studies.guides.guide._CARD_HANDS": 40,
    "simcore.studies.guides.guide._MEASURING_HANDS": 30,
    "simcore.studies.guides.guide._PICKING_HANDS": 20,
    "simcore.studies.judging.levels._SCALE_HANDS": 1200,
    "simcore.studies.judging.levels._TABLE_GAMES": 4,
    "simcore.studies.judging.regret._DEALS": 64,
    "simcore.studies.judging.regret._FRESH_DEALS": 64,
    "simcore.studies.judging.versions._CHANGE_DEALS": 64,
    "simcore.studies.guides.guide._COST_HANDS": 200,
    "tricksim._reports.charts._DOTS_PER_INCH": 50,
}


@pytest.fixture(autouse=True)
def with_small_samples(monkeypatch):
    for name, size in SMALL_SAMPLES.items():
        monkeypatch.setattr(name, size)


@pytest.fixture
def without_charts(monkeypatch):
    """They take most of the time of a small saved study."""
    monkeypatch.setattr("tricksim._reports.charts.charts", lambda *_: {})


@pytest.fixture
def with_one_chart(monkeypatch):
    def first(*arguments, every=charts.charts):
        return dict(list(every(*arguments).items())[:1])

    monkeypatch.setattr(charts, "charts", first)


@pytest.fixture
def without_adapting(monkeypatch):
    """Under a rule in Python or a hard key, a learned player would first train."""
    monkeypatch.setattr("simcore.players.networks.adapted", lambda weights, *_: weights)


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium on PATH")
    return playwright.chromium.launch(
        executable_path=program, args=["--disable-background-networking"]
    )


@pytest.fixture
def short_levels(monkeypatch):
    """A score sheet's levels play few games."""
    monkeypatch.setattr("simcore.studies.judging.levels._TABLE_GAMES", 8)
