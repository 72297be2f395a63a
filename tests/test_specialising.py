"""An engine that is compiled for one run gives that run's very games."""

import os
import time

import psutil
import pytest

import tricksim
from simcore import files
from simcore.compiler import loader, specialising
from simcore.runs import specialiser
from simcore.runs.worker import Worker
from tests.helpers import ROOT, cli, cli_json, untimed, wait_until, write

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]

USERS = """import tricksim as ts
PARAMETERS = {"long": ts.Parameter(3, 0, 13)}
def play(view):
    is_long = ts.count(view.hand & ts.HEARTS) > view.params.long
    return ts.where(is_long, ts.highest(view.legal), ts.lowest(view.legal))
LANES = {"play": play}
"""


@pytest.fixture
def empty_cache(monkeypatch):
    """Of specialised engines. The general code stays."""
    monkeypatch.setattr(specialising, "read_cached", lambda name: b"")


@pytest.mark.parametrize(
    ("rules", "players", "options", "path"),
    [
        ("omnibus", ["heuristic", "random"], {"out": "out", "force": True}, "lanes"),
        ("spades", ["heuristic:blind_trailing=0", "low"], {}, "lanes"),
        (
            {"base": "hearts", "players": 3, "pass_cards": 0},
            ["bot.py", "bot.py:long=1", "low"],
            {},
            "lanes",
        ),
        ("call-break", ["casual", "random"], {"games": 100}, "scalar"),
    ],
)
def test_it_gives_the_same_result(rules, players, options, path):
    write("bot.py", USERS)
    general, own = (
        tricksim.run(rules, players, **{"games": 3000, "seed": 1, "specialise": mode} | options)
        for mode in ("never", "always")
    )
    assert (untimed(own), own._starting_hands) == (untimed(general), general._starting_hands)
    assert own.data["timing"]["path"] == path
    assert general.data["timing"]["specialised_games"] == 0
    assert own.data["timing"]["specialised_games"] > 0.9 * own.games


def test_a_long_run_switches_half_way(monkeypatch, empty_cache):
    monkeypatch.setattr(specialiser, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(specialiser, "_WORTHWHILE_SECONDS", 0)
    study = {"vary": "target=60,70", "players": "low", "games": 20_000, "seed": 1}
    general, play = tricksim.compare(**study, specialise="never"), Worker.play

    def wait_half_way(worker, first_block, blocks):
        if first_block > 10_000:
            wait_until(lambda: worker._specialiser.ready(0))
        return play(worker, first_block, blocks)

    monkeypatch.setattr(Worker, "play", wait_half_way)
    switched = tricksim.compare(**study)
    assert 0 < switched.data["timing"]["specialised_games"] < 30_000
    assert untimed(switched) == untimed(general)


def test_a_short_run_compiles_nothing_but_uses_what_is_cached(monkeypatch):
    study = {"players": "high", "games": 500, "seed": 1}
    tricksim.run(**study, specialise="always")
    monkeypatch.setattr(specialising.Specialisation, "compile", lambda _: pytest.fail("compiled"))
    assert tricksim.run(**study).data["timing"]["specialised_games"] == 500
    assert tricksim.run(**study, set={"target": 99}).data["timing"]["specialised_games"] == 0


def test_the_compiler_ends_with_the_run(monkeypatch, empty_cache):
    monkeypatch.setattr(specialiser, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(specialiser, "_WORTHWHILE_SECONDS", 0)
    monkeypatch.setattr(specialising, "python_command", lambda _: ["sleep", "300"])
    started, play = [], Worker.play

    def watch(worker, first_block, blocks):
        time.sleep(0.01)
        started.extend(each for each in psutil.Process().children() if each.name() == "sleep")
        return play(worker, first_block, blocks)

    monkeypatch.setattr(Worker, "play", watch)
    tricksim.run(players="low", games=2000)
    assert started
    wait_until(lambda: not started[0].is_running(), 20)


def test_a_failure_to_compile_is_an_error(monkeypatch, empty_cache):
    monkeypatch.setattr(specialising, "python_command", lambda _: ["false"])
    done = cli("run", "-p", "low", "--games", 10, "--specialise", "always")
    assert (done.returncode, "add --specialise never" in done.stderr) == (1, True)


def test_the_option_is_checked_and_never_idle_in_silence():
    assert "choose from auto, always, never" in cli("run", "--specialise", "sometimes").stderr
    done = cli("run", ROOT / "examples/last_trick.py", "--games", 5, "--specialise", "always")
    assert "--specialise has no effect" in done.stderr


def test_the_cache_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("TRICKSIM_CACHE", str(tmp_path))
    monkeypatch.setattr(files, "_KEPT_FILES", 2)
    for number in range(4):
        files.write_cached(name := f"{number:032x}.fixed", b"code")
        os.utime(tmp_path / name, (number, number))
    assert sorted(path.name[-7] for path in tmp_path.iterdir()) == ["2", "3"]


def test_a_run_in_lanes_needs_no_other_code(monkeypatch):
    wanted, prepare = [], loader.prepare

    def note(batches, announcement):
        wanted.extend(unit.recipe for batch in batches for unit in batch)
        prepare(batches, announcement)

    monkeypatch.setattr(loader, "prepare", note)
    assert (
        cli_json("run", "-p", "heuristic", "-p", "random", "--games", 4)["timing"]["path"]
        == "lanes"
    )
    assert {(recipe[0].rpartition(".")[2], recipe[-1]) for recipe in wanted} == {
        ("games:unit", "hearts"),
        ("sources:lane_unit", "hearts"),
    }
