"""What crosses the layers has a type, which catches a slip in our code and in a user's."""

import json
import re
import shutil
from pathlib import Path

import mypy.api
import pytest

import tricksim
from tests.helpers import ROOT, cli, write

SLIPS = """
import tricksim
from simcore.games.hearts.state import HeartsRules
from tricksim.results import CompareResult

def in_a_report(result: CompareResult, book: HeartsRules) -> object:
    return result["effects"], book.unit_points

def with_slips(result: CompareResult, book: HeartsRules) -> object:
    return result["efects"], book.unit_pointz

def play(view: tricksim.View) -> object:
    return view.legal & view.trumps & view.trumsp & view.rules.point_cards & view.rules.pointz

print(tricksim.duel("low", "high").data["advantage"], tricksim.duel("low", "high").data["edje"])
"""


@pytest.mark.slow
def test_mypy_finds_a_misspelt_field(monkeypatch):
    slips = Path(write("slips.py", SLIPS)).absolute()
    monkeypatch.chdir(ROOT)
    printed, _, status = mypy.api.run([str(slips)])
    found = re.findall(r'error: .* has no (?:key|attribute) "(\w+)"', printed)
    assert (status, sorted(found)) == (1, ["edje", "efects", "pointz", "trumsp", "unit_pointz"])
    assert printed.count("error:") == len(found)


@pytest.fixture
def stored():
    shutil.copytree(ROOT / "tests/format1/duel", "out")
    return json.loads(Path("out/result.json").read_text())


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda result: result.pop("advantage"), "advantage"),
        (lambda result: result["advantage"].update(value="3"), "advantage.value"),
        (lambda result: result.update(kind="dual"), "its kind"),
    ],
)
def test_a_damaged_result_is_named_as_such_when_it_is_read(stored, damage, named):
    damage(stored)
    write("out/result.json", json.dumps(stored))
    done = cli("report", "out")
    assert (done.returncode, "is damaged" in done.stderr, named in done.stderr) == (2, True, True)


def test_a_fault_in_a_report_is_not_blamed_on_the_result(stored, monkeypatch):
    def with_a_slip(result, *_):
        return result["efects"]

    monkeypatch.setattr("tricksim._reports.charts.charts", with_a_slip)
    message = cli("report", "out").stderr
    assert "a fault in tricksim" in message and "efects" in message and "damaged" not in message


def test_a_view_prints_its_fields_with_cards_by_name():
    game = tricksim.Game("spades-plain", seed=1)
    game.apply(3)
    view = game.view()
    lines = [line.strip() for line in repr(view).splitlines()]
    assert f"hand={tricksim.names(view.hand)!r}," in lines
    assert f"bids={list(view.bids[:4])}," in lines and 3 in view.bids[:4]
    assert "padding" not in repr(tricksim.Game("queen-of-spades", seed=1).view())
