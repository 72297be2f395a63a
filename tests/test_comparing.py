"""`compare`: who plays by default, and what it makes of unused, broken and unlike rules."""

import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest

import tricksim
from simcore.engine.family import GAMES
from simcore.learning.adapting import shipped
from simcore.learning.weights import untrained
from simcore.rules.ruleset import preset
from simcore.studies.comparing import flaws
from tests.helpers import ROOT, cli, cli_json, write
from tricksim._reports.outline import outline

pytestmark = pytest.mark.usefixtures("without_charts")


def told(result):
    return " ".join(str(result).split())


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
    assert "hese players never met or used" in told(result)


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


@pytest.mark.parametrize("games", list(itertools.pairwise([*GAMES, GAMES[0]])), ids=str)
def test_any_two_games_are_compared(games):
    done = cli("compare", *games, "--games", 40, "--out", "out", "-p", "heuristic")
    assert (done.returncode, "Hands a game" in done.stdout) == (0, True), done.stderr
    assert cli("report", "out").returncode == 0
    assert "Scorecard" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("rules", "vary", "players", "ignored"),
    [
        ("spades-plain", {"face_up": [0, 13]}, "heuristic", {"face_up": ["heuristic"]}),
        ("spades-plain", {"face_up": [0, 13]}, "search:samples=32", {}),
        ("hearts", {"doubler": ["none", "TC"]}, "expert:adapt=0", {}),
        ("hearts", {"doubler": ["none", "2H"]}, "expert:adapt=0", {"doubler": ["expert:adapt=0"]}),
        ("hearts", {"moon": ["add", "none"]}, ["heuristic", "low"], {"moon": ["low"]}),
        ("hearts", {"first_trick_points": [True, False]}, "low", {}),
        (ROOT / "examples/last_trick.py", {"penalty": [0, 5]}, "low", {"python": ["low"]}),
    ],
)
def test_a_rule_that_the_players_ignore_gets_a_warning(rules, vary, players, ignored):
    result = tricksim.compare(rules, players, vary=vary, hands=4)
    assert {e["key"]: e["players"] for e in result.data.get("ignored_rules", ())} == ignored
    assert ("search and master plan by it" in " ".join(str(result).split())) == bool(ignored)


def test_the_luck_of_training_calls_for_more_trainings(monkeypatch):
    """A network that has learned nothing stands in for one unlucky training of the two."""
    unlucky = replace(untrained("hearts", 1), rules=(preset("spardame").values,)).to_bytes()
    monkeypatch.setattr(
        "simcore.players.networks.shipped",
        lambda rules, number: unlucky if number else shipped(rules),
    )
    vary = {"target": [60, 61]}
    result = tricksim.compare(players=["expert", "low"], vary=vary, games=1600, trainings=2, seed=1)
    assert "it would take more trainings" in " ".join(outline(result.data).warnings)
    assert "more games to tell" not in " ".join(str(result).split())
    result = tricksim.compare(players=["heuristic", "low"], vary=vary, games=20, seed=1)
    assert "it would take more games." in " ".join(outline(result.data).warnings)


def estimates(data, path=""):
    if isinstance(data, dict) and data.keys() == {"value", "low", "high"}:
        yield path, data
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from estimates(item, f"{path}.{key}")


def test_a_null_comparison_is_exactly_zero():
    result = tricksim.compare(
        vary={"moon": ["add", "add"]},
        players=["random", "low"],
        skill="low,high",
        games=200,
        seed=1,
    )
    found = [estimate for _, estimate in estimates(result.data["variants"][1]["difference"])]
    assert len(found) > 20
    assert all(estimate == {"value": 0, "low": 0, "high": 0} for estimate in found)
    assert not result.differences["clear"].any()


def test_a_comparison_finds_the_effect_and_says_it():
    result = tricksim.compare(vary=["moon=add,subtract"], players="random", games="20k", seed=1)
    base, other = (
        variant["run"]["metrics"]["hands_per_game"] for variant in result.data["variants"]
    )
    difference = result.data["variants"][1]["difference"]["metrics"]["hands_per_game"]
    assert difference["value"] == pytest.approx(other["value"] - base["value"])
    assert difference["high"] - difference["low"] < base["high"] - base["low"]
    row = result.differences.set_index("metric").loc["hands_per_game"]
    assert row["clear"]
    assert re.fullmatch(
        rf"games run {difference['value']:.3f} ± 0.0\d+ hands longer", row["sentence"]
    )


def test_other_games_and_tables_are_compared_on_what_they_share():
    variants = tricksim.compare(
        ["hearts", "black-maria", "spades"], games=100, seed=1, players="heuristic"
    ).data["variants"]
    assert "moon_rate" in variants[1]["difference"]["metrics"]
    shared = variants[2]["difference"]["metrics"].keys()
    assert shared >= {"hands_per_game", "tie_rate", "comeback_rate", "capped_rate"}
    assert not shared & {"moon_rate", "set_rate", "winning_margin", "hand_score_spread"}


def test_a_grid_has_every_combination():
    result = tricksim.compare(
        vary=["pass_cycle=left,[left,right]", "points.JD=0,-10"],
        hands=50,
        seed=1,
        players="heuristic",
    )
    rules = [variant["run"]["rules"] for variant in result.data["variants"]]
    assert [(len(r["pass_cycle"]), r["points"]["JD"]) for r in rules] == [
        (1, 0),
        (1, -10),
        (2, 0),
        (2, -10),
    ]


def test_without_players_it_also_measures_skill():
    options = {"vary": ["target=25,200"], "games": 600, "trainings": 1, "seed": 1}
    result = tricksim.compare(**options)
    duels = [variant["skill"] for variant in result.data["variants"]]
    assert {(duel["a"], duel["b"]) for duel in duels} == {("expert", "casual")}
    assert "Skill counts for more when the game goes to 200" in " ".join(str(result).split())
    assert "skill" not in tricksim.compare(players="casual", **options).data["variants"][0]


@pytest.mark.parametrize(
    ("rules", "skill", "games"),
    [
        ("hearts", "heuristic,low", 14),
        ("hearts", "expert,low", 2),
        ({"base": "oh-hell", "players": 7}, "casual,expert", 2),
    ],
)
def test_a_learned_player_duels_for_skill_from_every_other_seat(rules, skill, games):
    tricksim.compare([rules] * 2, "random", skill=skill, hands=1, record="games.jsonl")
    lineups = [game["players"] for game in tricksim.replay("games.jsonl")]
    duels = [lineup for lineup in lineups if "random" not in lineup]
    assert len(duels) == 2 * games
    assert all(len({*each[::2]}) == len({*each[1::2]}) == 1 for each in duels) == (games == 2)
