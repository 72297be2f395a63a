import os
import shutil

import filelock
import hypothesis
import pytest

from simcore.compiler import loader
from simcore.engine import batches, kernel
from simcore.engine.family import GAMES, family_named
from simcore.learning import self_play
from simcore.players import delegation, sources
from tests.helpers import built_in_units

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled(tmp_path_factory):
    """One test process compiles while the others wait. None touches the user's own state."""
    shared = tmp_path_factory.getbasetemp().parent
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    with filelock.FileLock(shared / "compile.lock"):
        loader.prepare([batch for game in GAMES for batch in _units_of(game)], "Compiling.")


def _units_of(game):
    """The longest come first, since there are more processes than cores."""
    family = family_named(game)
    lanes, units = family.lanes, built_in_units(game)
    origins = [each for each in sources.built_in().values() if not sources.uses_policy(each)]
    engines = [
        each.unit(game) for each in (kernel, delegation, *[batches] * bool(family.observation))
    ]
    yield [*engines, *(unit for origin, unit in units.items() if origin not in origins)]
    yield [self_play.unit(game), *(unit for origin, unit in units.items() if origin in origins)]
    if lanes:
        forms = [sources.lane_unit(each, game) for each in origins]
        yield from ([lanes.unit(game)], [unit for unit in forms if unit.entries])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# These sizes only give a report its precision, so tests use small ones.
SMALL_SAMPLES = {
    "simcore.studies.comparing.compare._FIRST_LOOK_GAMES": 200,
    "simcore.studies.comparing.compare._HABIT_HANDS": 6,
    "simcore.studies.strength.gains._DUEL_HANDS": 300,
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
def without_adapting(monkeypatch):
    """Advice under new rules would first take a minute to learn them."""
    monkeypatch.setattr("simcore.players.networks.adapted", lambda weights, *_: weights)


@pytest.fixture(scope="module")
def browser():
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )
