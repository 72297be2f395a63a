"""Duels and tournaments: verdicts, rankings and explanations."""

import pytest

import tricksim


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
