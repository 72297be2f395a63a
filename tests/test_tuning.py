"""Tuning a strategy's parameters."""

from pathlib import Path

import cmaes
import pytest

import tricksim
from tests.helpers import cli_json, untimed

pytestmark = pytest.mark.usefixtures("without_charts")


TUNING = ["tune", "heuristic", "--generations", 4, "--hands", 140, "--seed", 1]


@pytest.mark.slow
def test_a_tuning_is_the_same_with_any_linear_algebra():
    cores = ("Haswell", "Nehalem")
    one, other = (cli_json(*TUNING, env={"OPENBLAS_CORETYPE": core}) for core in cores)
    assert untimed(one) == untimed(other)


def test_a_resumed_tuning_goes_by_its_stored_candidates(monkeypatch):
    first = cli_json(*TUNING, "--out", "out")
    Path("out/result.json").unlink()
    ask = cmaes.SepCMA.ask  # only the first generation is drawn again
    monkeypatch.setattr(cmaes.SepCMA, "ask", lambda s: s.mean if s.generation else ask(s))
    assert untimed(tricksim.resume("out")) == untimed(first)


def test_tuning_mends_a_bad_parameter():
    result = tricksim.tune(
        "heuristic:boldness=2", "spades", only=["boldness"], generations=10, games=300, seed=1
    ).data
    assert result["parameters"][0]["tuned"] < 1.0
    assert result["confirmation"]["verdict"] == "a"
    assert tricksim.run("spades", result["spec"], games=1).games == 1
