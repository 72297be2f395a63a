"""`compare`: who plays by default, and what it makes of unused, broken and unlike rules."""

import pytest

import tricksim
from simcore.studies import flaws
from tests.helpers import cli_json, write

pytestmark = pytest.mark.usefixtures("without_charts")


def told(result):
    return " ".join(str(result).split())


@pytest.mark.usefixtures("without_adapting")
@pytest.mark.parametrize(
    "words",
    [[], ["--each"], ["--want", "hands_per_game=8"]],
    ids=["plain", "each", "want"],
)
def test_casual_plays_unless_others_are_named(words):
    data = cli_json("compare", "hearts", "spardame", "--games", 16, *words)
    assert data["variants"][0]["run"]["players"] == ["casual"] * 4
    assert "-p casual" in data["command"]
    assert tricksim.run(games=1).data["players"] == ["heuristic"] * 4


@pytest.mark.parametrize(
    "options",
    [
        {"vary": ["blind_deficit=0,100"]},
        {"vary": ["blind_deficit=0,50,100,150,200"]},
        {"vary": ["blind_deficit=0,100"], "want": ["hands_per_game=5"]},
        {"rules": ["spades", {"base": "spades", "blind_deficit": 9, "target": 300}], "each": True},
    ],
    ids=["two", "many", "want", "each"],
)
def test_the_very_same_games_mean_that_the_rule_went_unused(options):
    result = tricksim.compare(**{"rules": "spades"} | options, players="low", games=16, seed=1)
    assert "These players never met or used" in told(result)


def test_the_same_rules_are_not_called_unused():
    assert "The rules are the same" in told(tricksim.compare(["hearts"] * 2, "low", games=40))


def wanted(*vary):
    want = ["hands_per_game=6", "skill=max"]
    return tricksim.compare("spades", "heuristic", vary=vary, want=want, games=2400, seed=1)


def test_a_broken_variant_loses_to_a_sound_one():
    result = wanted("target=300,500", "blind_nil=200,none")
    ranking, variants = result.data["ranking"], result.data["variants"]
    assert [(each["label"][-4:], each["broken"]) for each in ranking[:2]] == [("none", False)] * 2
    assert all(flaws.is_broken(variants[each["variant"]]["run"]) for each in ranking[2:])
    assert result.data["confirmation"]["variant"] == ranking[0]["variant"]
    assert "Only rules that look broken meet the goal" in told(result)


def test_the_report_says_first_that_every_variant_is_broken():
    result = wanted("target=300,500")
    assert str(result).split("\n\n")[1].startswith("Every variant looks broken")
    assert result.data["ranking"][0]["label"] == "target=500"


@pytest.mark.parametrize("players", ["heuristic", ["heuristic", "random"]])
def test_an_even_share_at_a_smaller_table_is_no_finding(players):
    sizes = "4,3" if players == "heuristic" else "4,6"
    result = tricksim.compare("hearts", players, vary=[f"players={sizes}"], games=4000, seed=1)
    (effect,) = (e for e in result.data["effects"] if e["metric"] == "first_dealer_win_rate")
    assert abs(effect["difference"]["value"]) < 0.03
    assert "the first dealer wins about" not in told(result).lower()
    if players != "heuristic":
        assert "(17% is even)" in told(result)


SCALED = "RULES = {{'base': 'spades-plain', 'target': {}}}\ndef score(table, side, points):\n    return {}\n"


@pytest.mark.parametrize(
    ("target", "score", "margin"),
    [(5000, "10 * points", 500), (500, "points", 50), (10, "1 if points > 0 else 0", 1)],
)
def test_a_close_game_goes_by_the_scale_of_a_score_function(target, score, margin):
    file = write("house.py", SCALED.format(target, score))
    data = tricksim.run(file, games=300, seed=1, record="games.jsonl").data
    totals = [game["totals"] for game in tricksim.replay("games.jsonl", file)]
    close = sum(abs(ours - theirs) <= margin for ours, theirs in totals)
    assert (data["close_margin"], data["metrics"]["close_rate"]["value"]) == (margin, close / 300)
    assert close < 200
