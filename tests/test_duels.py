"""Duels and tournaments: verdicts, rankings and explanations."""

import itertools

import numpy as np
import pytest

import tricksim
import tricksim as ts
from tests.helpers import cli_json, write


def test_single_hands_are_ranked_by_points():
    field = ["heuristic", "shooter", "cautious"]
    result = tricksim.tournament(field, "hearts", hands="40k", seed=1)
    ratings, pairs = result.data["ratings"], result.data["pairs"]
    assert [each["name"] for each in ratings] == field
    assert ratings[1]["elo"]["value"] > ratings[0]["elo"]["value"]  # it wins more hands
    own_edges = [pair["advantage"]["value"] for pair in pairs if pair["a"] == "heuristic"]
    assert ratings[0]["edge"]["value"] == pytest.approx(sum(own_edges) / 3)
    assert "The highest rating is that of heuristic at +0.2" in str(result)
    assert "points a hand" in result.plot("pairs").get_label()
    run = tricksim.run("hearts", ["shooter", "heuristic"], hands="40k", seed=1)
    assert str(run).split("\n\n")[1].startswith("heuristic scores")


def test_a_strategy_that_mirrors_itself_is_its_equal_at_once():
    duel = tricksim.duel("heuristic", "heuristic", seed=1)
    assert (duel.verdict, duel.blocks < 40) == ("equal", True)


@pytest.mark.parametrize("rules", ["spades-plain", "spardame"])
def test_the_parts_of_a_duel_add_up_and_turn_round_with_the_names(rules):
    one, other = (
        tricksim.duel(*pair, rules, explain=True, hands=280, seed=1).data
        for pair in itertools.permutations(["random", "heuristic"])
    )
    parts = {kind: part["value"] for kind, part in one["explanation"].items()}
    assert parts == {kind: -part["value"] for kind, part in other["explanation"].items()}
    assert sum(parts.values()) == pytest.approx(one["advantage"]["value"])


@pytest.mark.parametrize("rules", ["spardame", "spades"])
def test_swapping_mirrors_a_duel(rules):
    one, other = (
        tricksim.duel(*pair, rules, seed=1).data for pair in (("low", "random"), ("random", "low"))
    )
    assert (one["games"], {one["verdict"], other["verdict"]}) == (other["games"], {"a", "b"})
    assert one["win_share"]["low"] == pytest.approx(1 - other["win_share"]["high"])
    assert one["advantage"]["low"] == pytest.approx(-other["advantage"]["high"])
    assert one["elo"]["value"] == pytest.approx(-other["elo"]["value"])
    assert one["alone"] == other["alone"][::-1]


def test_the_verdicts():
    strong = tricksim.duel("heuristic", "random", seed=1).data
    assert (strong["verdict"], strong["games"] % 14, strong["advantage"]["low"] > 0) == (
        "a",
        0,
        True,
    )
    assert tricksim.duel("random", "random", margin=0.05, seed=1).verdict == "equal"
    assert tricksim.duel("random", "random", max_games=500, seed=1).verdict == "undecided"
    assert tricksim.duel("high", "low", hands=2000, seed=1).verdict == "b"


def test_ratings_follow_from_the_shares():
    result = tricksim.tournament(["low", "random"], games=2000, seed=1).data
    best, worst = (entry["elo"]["value"] for entry in result["ratings"])
    assert best == pytest.approx(-worst) == pytest.approx(result["pairs"][0]["elo"]["value"] / 2)


def test_explain_puts_the_loss_of_a_random_pass_on_the_pass():
    write(
        "bot.py",
        "import tricksim as ts\n"
        "def pass_cards(view): return ts.random_cards(view, view.legal, view.count)",
    )
    duel = cli_json("duel", "bot.py", "heuristic", "--explain", "--seed", 1)
    assert duel["clear_kinds"] == ["pass"]
    assert duel["explanation"].pop("pass") == pytest.approx(duel["advantage"])
    assert duel["advantage"]["high"] < 0
    assert duel["explanation"] == {
        kind: {"value": 0, "low": 0, "high": 0} for kind in ("lead", "follow", "discard")
    }


@pytest.mark.parametrize(
    ("kind", "test"),
    [
        ("lead", lambda view: view.leading),
        ("follow", lambda view: not view.leading and view.hand & view.suit_led),
        ("discard", lambda view: not view.leading and not view.hand & view.suit_led),
    ],
)
def test_explain_tells_the_kinds_of_card_apart(kind, test):
    def zany(view):
        return ts.random_card(view, view.legal) if test(view) else ts.DEFER

    result = ts.duel(zany, "heuristic", "spades-plain", explain=True, hands=200, seed=1)
    assert [name for name, part in result.data["explanation"].items() if part["value"]] == [kind]
    assert list(result.data["explanation"]) == ["bid", "lead", "follow", "discard"]


def test_a_duels_breakdowns_go_by_strategy():
    duel = ts.duel("low", "high", "spades-plain", games=200, seed=1).data
    low, high = (each["breakdowns"] for each in duel["strategies"])
    assert [row["bid"] for row in low["bid"]] == [2]
    assert low["bid"][0]["cases"] == 2 * duel["hands"]
    assert sorted(low["bid"] + high["bid"], key=lambda row: row["bid"]) == duel["breakdowns"]["bid"]
    leads = [
        sum(row["cases"] for row in each["halfway_lead"])
        for each in (low, high, duel["breakdowns"])
    ]
    assert leads[0] + leads[1] == leads[2] > 0

    duel = ts.duel("heuristic", "random", hands=560, seed=1).data
    for each in duel["strategies"]:
        passes, positions = each["breakdowns"]["pass"], each["breakdowns"]["position"]
        for rows, name in (
            (passes, "points_per_hand"),
            (passes, "moon_rate"),
            (positions, "points_per_hand"),
            (positions, "win_rate"),
        ):
            assert np.mean([row[name]["value"] for row in rows]) == pytest.approx(
                each[name]["value"]
            )


def test_a_duel_between_strategies_with_parameters_is_explained():
    pair = "heuristic:sees_bonus=0", "expert:strength=0.7,slips=1"
    found = tricksim.duel(*pair, "omnibus", hands=28, explain=True).data["explanation"]
    assert set(found) == {"pass", "lead", "follow", "discard"}
