"""Programs in any language, seated with `exec:`."""

import json
import os
import shlex
import shutil
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import tricksim
from tests.helpers import (
    ROOT,
    recorded,
    write,
)
from tests.referee import Referee

# Node.js makes its input non-blocking too, which the other holders of that pipe then notice.
NON_BLOCKING = """
import json, os, select, sys
os.set_blocking(0, False)
while select.select([0], [], []) and (line := os.read(0, 100_000)):
    print(json.dumps(json.loads(line)["legal"][0]), flush=True)
"""


def test_a_bot_that_makes_its_input_non_blocking_ends_quietly(monkeypatch):
    failures = []
    monkeypatch.setattr(threading, "excepthook", failures.append)
    monkeypatch.setattr("simcore.players.outside.os.close", slowly(os.close))
    bot = "exec:" + shlex.join([sys.executable, write("bot.py", NON_BLOCKING)])
    players = [bot, "low", "low", "low"]
    assert tricksim.run("oh-hell", players, hands=4, threads=1, seating="fixed").hands == 4
    assert not failures


def slowly(close):
    """Keep each pipe open a little longer, so that it is still empty when it is drained."""
    return lambda pipe: time.sleep(0.02) or close(pipe)


@pytest.mark.parametrize("setting", ["points.JD=-10", "queen_breaks=true", "team_size=2"])
def test_the_openspiel_example_refuses_rules_that_it_does_not_know(setting, capfd):
    pytest.importorskip("pyspiel")
    bot = "exec:" + shlex.join([sys.executable, str(ROOT / "examples/openspiel_ismcts.py"), "10"])
    with pytest.raises(tricksim.StrategyError, match="exited with status 1"):
        tricksim.run("hearts", [bot, "low"], set=["pass_cards=0", setting], hands=1, threads=1)
    assert "this bot does not know" in capfd.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "deed"),
    [("time.sleep(100)", "gave no answer in 1 s"), ("os._exit(3)", "exited with status 3")],
)
def test_the_move_timeout_holds_when_a_bots_child_keeps_its_output_open(then, deed):
    source = (
        "import os, time\nif not os.fork():\n    os.setsid()\n"
        f"    open(f'child{{os.getpid()}}', 'w').close()\n    time.sleep(100)\n{then}\n"
    )
    bot, started = "exec:" + shlex.join([sys.executable, write("bot.py", source)]), time.monotonic()
    try:
        with pytest.raises(tricksim.StrategyError, match=deed):
            tricksim.run(players=[bot, "low", "low", "low"], hands=1, move_timeout=1, threads=1)
    finally:
        for mark in Path().glob("child*"):
            psutil.Process(int(mark.name.removeprefix("child"))).kill()
    assert time.monotonic() - started < 90  # it did not wait for the child


def outside(body):
    source = f"import json, os, sys, time\nfor line in sys.stdin:\n    q = json.loads(line)\n    {body}\n"
    return f"exec:{shlex.quote(sys.executable)} -u {shlex.quote(str(Path(write('outside.py', source)).absolute()))}"


@pytest.mark.parametrize(
    "rules",
    [
        {"base": "hearts", "decks": 2, "face_up": 2},
        {"base": "spades", "blind_six": 120, "nil_exchange": 1},
        {"base": "spades", "bidding": "team"},
        {"base": "spades-2p", "deal": "draw_one"},
    ],
)
def test_an_outside_bot_is_told_enough_for_advice(rules, without_adapting):
    bot = outside(
        "open(f'questions{q[\"seat\"]}', 'a').write(line); import random; pick = random.Random(q['seed']).sample(q['legal'], q['count']); "
        "print(json.dumps(pick if q['ask'] == 'pass' else pick[0]))"
    )
    for record in recorded(rules | {"max_hands": 3}, bot, games=2, threads=1):
        Referee(record["rules"]).judge(record)
    for line in Path("questions1").read_text().splitlines()[::4]:
        question = json.loads(line)
        if question["ask"] != "pass" or question["count"] == 1:
            moves = [each["move"] for each in tricksim.advise(question, samples=64).data["choices"]]
            assert {str(m[0] if isinstance(m, list) else m) for m in moves} == set(
                map(str, question["legal"])
            )


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example():
    bot = f"exec:node {shlex.quote(str(ROOT / 'examples/low_bot.js'))}"
    assert tricksim.duel(bot, "high", games=140, seed=1).verdict == "a"
    assert tricksim.run("spades", bot, hands=5).hands == 5


def test_the_openspiel_example():
    pytest.importorskip("pyspiel")
    bot = "exec:" + shlex.join([sys.executable, str(ROOT / "examples/openspiel_ismcts.py"), "100"])
    result = tricksim.run(
        "hearts", [bot, "high"], set={"pass_cards": 0}, hands=60, seed=1, threads=1
    )
    ours, theirs = result.strategies["points_per_hand"]
    assert ours < theirs
