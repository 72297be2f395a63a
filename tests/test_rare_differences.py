"""Intervals and stopping rules hold when two players or rule sets differ rarely, and by much."""

import shutil

import numpy as np
import pytest

import tricksim
from simcore.stats import intervals
from tests.helpers import ROOT, cli, cli_json, write

# It plays as heuristic, but now and then takes the queen. That costs 0.37 points a hand.
BLUNDERER = (ROOT / "benchmarks/rare_blunder.py").read_text()
TRUE_COST = -0.37


@pytest.mark.parametrize("expected_cases", [0.5, 1, 2, 3, 5, 10, 30])
def test_an_interval_holds_a_mean_that_comes_from_a_few_large_cases(expected_cases):
    size, loss, random = 200, -20, np.random.default_rng(1)
    true_mean, held = loss * expected_cases / size, 0
    for cases in random.poisson(expected_cases, 1000):
        values = [loss] * cases + [0] * (size - cases)
        found = intervals.mean_of_values(values, jump=intervals.jump_of(6.5, size))
        held += found["low"] <= true_mean <= found["high"]
    assert held >= 940


def test_the_allowance_is_gone_once_the_sample_varies_much():
    values = np.random.default_rng(1).normal(0, 6.5, 2000).tolist()
    jump = intervals.jump_of(6.5, len(values))
    assert intervals.mean_of_values(values, jump=jump) == intervals.mean_of_values(values)


@pytest.mark.slow
def test_the_gate_of_a_rating_waits_for_a_rare_blunder():
    words = "rate", write("bot.py", BLUNDERER), "--against", "heuristic", "--rules", "hearts"
    early = cli_json(*words, "--hands", 100, "--seed", 17)
    assert early["changed_hands"] <= 1  # it is usually about seven
    assert early["difference"]["low"] < TRUE_COST
    gate = cli(*words, "--fail-below", -0.1, "--seed", 17)
    assert (gate.returncode, "so the check fails" in " ".join(gate.stdout.split())) == (3, True)


def test_short_studies_of_a_rare_blunder_hold_its_cost():
    bot, unseen = write("bot.py", BLUNDERER), 0
    true_edge = tricksim.duel(bot, "heuristic", "hearts", hands="140k", seed=99).advantage["value"]
    for seed in range(12):
        duel = tricksim.duel(bot, "heuristic", "hearts", hands=140, seed=seed).data
        assert duel["advantage"]["low"] <= true_edge <= duel["advantage"]["high"]
        assert duel["win_share"]["low"] < 0.49
        unseen += duel["advantage"]["value"] == 0
    assert unseen > 0


def test_a_rating_allows_for_a_blunder_that_did_not_come_up():
    copy = write("bot.py", 'FALLBACK = "expert"')
    (other,), (itself,) = (
        tricksim.rate(each, "hearts", hands=20, seed=1).data["players"] for each in (copy, "expert")
    )
    assert other["edge"]["low"] < -1 < other["edge"]["value"] == other["edge"]["high"] == 0
    assert itself["edge"] == intervals.exactly(0)


def test_precision_is_not_reached_by_the_luck_of_few_differences():
    players = [write("bot.py", BLUNDERER), "heuristic"]
    result = tricksim.run("hearts", players, precision=0.01, hands="1M", seed=1)
    assert 90 < result.blocks < 5000


def test_a_rule_that_never_came_up_leaves_its_effect_open():
    variants = ["hearts", {"base": "hearts", "sun": True}]
    difference = tricksim.compare(variants, "low", games=40, seed=1).data["variants"][1][
        "difference"
    ]
    length = difference["metrics"]["hands_per_game"]
    assert length["low"] < length["value"] == 0 < length["high"]


def test_the_gate_passes_two_copies_soon():
    copies = [shutil.copy(ROOT / "strategies/low.py", name) for name in ("a.py", "b.py")]
    duel = tricksim.duel(*copies, fail_below=0, seed=1)
    assert (duel.verdict, duel.failed, duel.games < 10_000) == ("equal", False, True)


@pytest.mark.parametrize(("least", "failed"), [(1, True), (-1, False)])
def test_the_gate_stops_when_its_own_answer_is_plain(least, failed):
    duel = tricksim.duel("random", "random", fail_below=least, seed=1)
    assert (duel.verdict, duel.failed, duel.blocks < 60) == ("undecided", failed, True)


def test_equal_wins_do_not_pass_a_gate_above_zero():
    copy = shutil.copy(ROOT / "strategies/low.py", "a.py")
    duel = tricksim.duel("low", copy, fail_below=0.005, seed=1)
    assert (duel.verdict, duel.failed) == ("equal", True)
