"""Rating strategies and recorded players, and comparing two versions of a strategy."""

import json
import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pytest

import tricksim
from benchmarks import ratings
from simcore.stats.intervals import around, exactly
from simcore.studies.judging.levels import place_on_scale
from tests.helpers import cli, cli_json, covers, recorded, untimed, write

LOWEST_FIRST = """
import json, sys, time
for line in sys.stdin:
    asked = json.loads(line)
    time.sleep(0.003)
    print(json.dumps(asked["legal"][: asked["count"]]), flush=True)
"""


@pytest.mark.parametrize(
    ("rules", "spec", "truth"), [("hearts", "low", -9.63), ("spades-plain", "bold", -28.9)]
)
def test_a_rating_holds_the_edge_of_a_long_run(rules, spec, truth):
    (player,) = tricksim.rate(spec, rules, hands=80, seed=1).data["players"]
    assert (covers(player["edge"], truth), player["edge"]["high"] < 0) == (True, True)
    parts = (each["value"] for each in player["by_kind"].values())
    assert sum(parts) == pytest.approx(player["edge"]["value"])
    assert (player["hands"], player["level"]) == (80, "novice")
    costs = [each["cost"]["value"] for each in player["costliest"]]
    assert (costs, costs[-1] > 0) == (sorted(costs, reverse=True), True)
    worst = player["costliest"][0]
    advice = tricksim.advise(worst["position"], rules=rules, samples=500, seed=1, player="expert")
    edges = {str(each["move"]): each["edge"]["value"] for each in advice.data["choices"]}
    assert edges[str(worst["best"])] > edges[str(worst["move"])]


def test_expert_loses_nothing_to_itself():
    (player,) = tricksim.rate("expert", hands=5, seed=1).data["players"]
    assert (player["edge"], player["strength"]) == (exactly(0), exactly(1))
    assert (player["level"], player["costliest"]) == ("expert", [])


def test_the_place_on_the_scale_lies_between_the_measured_strengths():
    steps = (0.0, "novice", -4), (0.5, "casual", -2), (1.0, "expert", 0)
    scale = [{"strength": s, "level": name, "edge": exactly(edge)} for s, name, edge in steps]
    placed = place_on_scale({"edge": around(-2.5, 2)}, scale)
    assert placed["level"] == "casual"
    assert placed["strength"] == {"value": 0.375, "low": 0, "high": 0.875}


def test_one_seed_gives_one_rating_on_any_threads():
    first, second = (tricksim.rate("casual", hands=6, seed=1, threads=n).data for n in (1, 3))
    for each in (first, second):
        del each["players"][0]["ms_per_move"]
    assert untimed(first) == untimed(second)


def test_a_record_is_rated_by_name_or_else_by_seat():
    games = recorded("hearts", ["expert", "low", "expert", "expert"], hands=8)
    for game in games[::2]:
        game["players"] = [name.replace("low", " LOW") for name in game["players"]]
    write("named.jsonl", "\n".join(map(json.dumps, games)))
    expert, low = cli_json("rate", "named.jsonl", "--seed", 1)["players"]
    assert (expert["hands"], expert["edge"], low["hands"]) == (24, exactly(0), 8)
    assert (low["edge"]["high"] < 0, "ms_per_move" in low) == (True, False)
    alone = tricksim.rate(["named.jsonl", "games.jsonl"], player="low", hands=11, seed=1).data
    assert [(each["name"], each["hands"]) for each in alone["players"]] == [("LOW", 11)]
    del games[0]["players"]
    seats = tricksim.rate(games[0], seed=1).data["players"]
    assert [(each["name"], each["edge"]["low"]) for each in seats] == [
        (f"seat {n}", None) for n in range(4)
    ]


def test_an_outside_bot_is_timed_and_fails_a_check():
    bot = "exec:" + shlex.join([sys.executable, write("bot.py", LOWEST_FIRST)])
    done = cli("rate", bot, "--hands", 12, "--fail-below", -1, "--seed", 1, "--out", "out")
    (player,) = tricksim.load("out").data["players"]
    assert (done.returncode, "so the check fails" in " ".join(done.stdout.split())) == (3, True)
    assert player["ms_per_move"] >= 3
    assert Path("out/report.html").read_text("utf-8").count('id="Chart') == 2


def test_two_versions_are_compared_by_their_real_scores(monkeypatch):
    monkeypatch.setattr("simcore.studies.judging.rating.HANDS", 3)
    words = "--rules", "hearts", "--fail-below", 0, "--seed", 1, "--json"
    done = cli("rate", ratings.QUEEN_KEEPER, "--against", "heuristic", *words)
    data = json.loads(done.stdout)
    assert (done.returncode, data["verdict"], data["hands"] <= 3000) == (3, "b", True)
    assert -2 < data["difference"]["value"] < data["difference"]["high"] < 0
    assert all("QS" in each["position"]["hand"] for each in data["changed"])
    assert (data["changed"][0]["other"], data["changed"][0]["cost"]["low"] > 0) == ("QS", True)
    same = cli_json("rate", "low", "--against", "low", *words[:-1])
    assert (same["verdict"], same["difference"], same["changed"]) == ("equal", exactly(0), [])
    assert (same["hands"], same["failed"], len(same["players"])) == (100, False, 2)


def test_a_duel_fails_a_check_also_when_it_is_resumed(without_charts):
    words = "duel", "random", "heuristic", "--seed", 1, "--fail-below"
    assert cli(*words, -100).returncode == 0
    assert cli(*words, 0, "--games", 100, "--out", "out").returncode == 3
    assert cli("resume", "out", "--games", 200).returncode == 3


def test_an_interrupted_rating_keeps_its_hands():
    def play(view):
        played.append(view.trick_number)
        if len(played) == 20:
            os.kill(os.getpid(), signal.SIGINT)
        return tricksim.lowest(view.legal)

    played = []
    with pytest.raises(tricksim.Interrupted) as stopped:
        tricksim.rate(play, seed=1)
    assert (stopped.value.result.complete, stopped.value.result.hands) == (False, 2)


def test_every_game_of_a_record_is_reviewed():
    recorded("hearts", "low", hands=2)
    words = "review", "games.jsonl", "--seat", 0, "--samples", 256, "--seed", 1, "--game"
    every, second = cli_json(*words, "all", "--html", "page.html"), cli_json(*words, 2)
    assert [each for each in every["decisions"] if each["game"] == 2] == second["decisions"]
    assert ({each["game"] for each in every["decisions"]}, every["games"]) == ({1, 2}, [1, 2])
    assert re.search("In game [12], hand 1", Path("page.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "rate takes one strategy"),
        (("low", "high"), "add --against"),
        (("sheet.csv",), "read it with `tricksim scores`"),
        (("games.jsonl", "--against", "low"), "leave it out to rate records"),
        (("games.jsonl", "--player", "lo"), "unknown player 'lo'"),
        (("games.jsonl", "spades.jsonl"), "has other rules than the first game"),
        (("low", "--player", "low"), "leave it out to rate a strategy"),
        (("low", "--fail-below", "weak"), "--fail-below takes points a hand"),
        (("low", "--against", "high", "--margin", "0"), "--margin takes points a hand above 0"),
    ],
)
def test_what_cannot_be_rated(words, message):
    recorded("spades-plain", hands=1)
    Path("games.jsonl").rename("spades.jsonl")
    recorded("hearts", "low", hands=1)
    done = cli("rate", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
