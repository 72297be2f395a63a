"""Users' files, packages and outside programs."""

import json
import re
import shlex
import sys
from pathlib import Path

import psutil
import pytest

import tricksim
from tests.helpers import ROOT, cli, cli_json, cli_process, recorded, write

LOW = "import tricksim as ts\ndef play(view):\n    return ts.lowest(view.legal)\n"


def hands(*arguments, **options):
    return [record["hands"] for record in recorded(*arguments, **options)]


def test_the_new_file_works_and_is_never_overwritten():
    assert cli("strategies", "--new", "my bot").returncode == 0
    done = cli("duel", "my bot.py:risk=0", "random", "--seed", 1)
    assert "my bot.py:risk=0 is stronger" in done.stdout
    assert "has no pass_cards, so heuristic decides" in done.stderr
    assert "plain Python" not in done.stderr
    assert cli("strategies", "--new", "my bot").returncode == 2


@pytest.mark.parametrize("rules", ["omnibus", "spades-6p", "spades-2p"])
@pytest.mark.parametrize(
    "bot",
    [
        "examples/void_hunter.py",
        "tests/gambler.py",
        pytest.param("heuristic", marks=pytest.mark.slow),
    ],
)
def test_compiled_and_plain_python_give_the_same_games(bot, rules):
    if bot == "heuristic":
        bot = "strategies/heuristic/" + (
            "hearts.py" if rules == "omnibus" else "spades/__init__.py"
        )
    play = {"players": [ROOT / bot, "random"], "games": 4, "set": {"max_hands": 5}}
    assert hands(rules, **play) == hands(rules, python=True, **play)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ((ROOT / "examples/plain_python.py").read_text(), "return max"),
        (LOW.replace("    return", "    print('thinking')\n    return"), "print"),
        (
            LOW.replace("def play", "SEEN = {}\ndef play").replace(
                "    return", "    SEEN[1] = 2\n    return"
            ),
            "SEEN",
        ),
    ],
    ids=["class", "print", "dict"],
)
def test_what_cannot_be_compiled_runs_as_python_and_says_why(source, line):
    done = cli_process(
        "run",
        "-p",
        write("bot.py", "import os\nos.write(1, b'noise')\n" + source),
        "--games",
        3,
        "--json",
    )
    (notice,) = (text for text in done.stderr.splitlines() if "plain Python, since" in text)
    assert re.search(rf"bot.py, line \d+: {line}", notice), notice
    assert json.loads(done.stdout)["games"] == 3


def test_lists_and_arrays_compile(caplog):
    source = (
        "import numpy as np\nimport tricksim as ts\ndef play(view):\n"
        "    cards = [card for card in ts.each(view.legal)]\n"
        "    return cards[np.argmin(np.array([ts.rank_of(card) for card in cards]))]\n"
    )
    assert hands("hearts", write("arrays.py", source), games=5) == hands(
        "hearts", write("low.py", LOW), games=5
    )
    assert "plain Python" not in caplog.text


def test_awkward_names_and_folders():
    high = LOW.replace("lowest", "highest")
    specs = [
        write("strategies.py", LOW),
        write("random.py", high),
        write("a/bot.py", LOW),
        write("b/bot.py", high),
    ]
    write("reports/__init__.py", "raise SystemExit('the wrong reports')")
    words = [word for spec in specs for word in ("-p", spec)]
    found = cli_json("run", *words, "--games", 400, "--seed", 1, "--out", "out", env={})[
        "strategies"
    ]
    moons = [entry["moon_rate"]["value"] for entry in found]
    assert max(moons[0], moons[2]) < min(moons[1], moons[3])


def test_a_package_adds_a_strategy():
    write("site/clever.py", '"""Lies low."""\n' + LOW)
    write("site/clever-1.dist-info/METADATA", "Name: clever\nVersion: 1\n")
    write("site/clever-1.dist-info/entry_points.txt", "[tricksim.strategies]\nsly = clever\n")
    env = {"PYTHONPATH": str(Path("site").absolute())}
    assert "Lies low." in cli_process("strategies", env=env).stdout
    assert cli_json("duel", "sly", "high", env=env)["verdict"] == "a"


def outside(body):
    source = f"import json, os, sys, time\nfor line in sys.stdin:\n    q = json.loads(line)\n    {body}\n"
    return f"exec:{shlex.quote(sys.executable)} -u {shlex.quote(str(Path(write('outside.py', source)).absolute()))}"


def late(action):
    return LOW.replace(
        "    return",
        f"    if view.hand_number == 2 and view.trick_number == 4:\n        {action}\n    return",
    )


FAILURES = {
    "raises": (
        lambda: write("bot.py", late("return 1 // (view.seat - view.seat)")),
        r"raised ZeroDivisionError.*bot.py, line 4",
    ),
    "reads out of range": (
        lambda: write("bot.py", late("return view.voids[view.seat + 6]")),
        "raised IndexError",
    ),
    "illegal": (
        lambda: write("bot.py", late("return ts.lowest(view.played)")),
        "answered 2C, which is not legal",
    ),
    "two cards": (lambda: write("bot.py", late("return view.hand")), "which is not legal"),
    "wrong type": (lambda: write("bot.py", late("return 'QS'")), r"returned 'QS' \(str\)"),
    "exits": (lambda: write("bot.py", late("__import__('sys').exit(3)")), "raised SystemExit"),
    "junk": (lambda: outside("print('hello')"), "printed 'hello'"),
    "flood": (lambda: outside("print('x' * 10**7)"), "more than 10,000 bytes"),
    "wrong answer": (
        lambda: outside("print('[\"2C\"]')"),
        r"answered \['2C'\], which is not legal",
    ),
    "leaves": (lambda: outside("sys.exit(7)"), "exited with status 7"),
    "hangs": (lambda: outside("os.fork(); time.sleep(100)"), "gave no answer in 1 s"),
}


@pytest.mark.parametrize("kind", FAILURES)
def test_a_failing_strategy_is_named_and_can_be_seen_again(kind):
    spec, deed = FAILURES[kind]
    done = cli("duel", "random", spec(), "--set", "moon=none", "--move-timeout", 1, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    complaint = done.stderr[done.stderr.index("Error: ") :]
    assert re.search(f"the strategy {re.escape(spec())} .*{deed}", complaint), complaint
    assert re.search(r"Position: hand \d+, seat \d to .*holding: ", complaint)
    again = cli(*shlex.split(complaint.split("again: tricksim ")[1]))
    assert (again.returncode, again.stderr.endswith(complaint)) == (1, True)
    script = str(Path("outside.py").absolute())
    assert not [p for p in psutil.process_iter(["cmdline"]) if script in (p.info["cmdline"] or ())]


def test_one_game_can_be_played_again_alone():
    lineup = ["random", "low", "high", "random"]
    game = recorded("spardame", lineup, games=40)[4 * 7 + 2]
    assert recorded("spardame", game["players"], only_game="7.2") == [game]


def test_writing_to_the_view_changes_nothing():
    vandal = LOW.replace(
        "    return ts.lowest(view.legal)",
        "    card = ts.lowest(view.legal)\n    view.hand = view.trick = view.rules.target = 1\n"
        "    view.totals[0] = view.taken[1] = view.stream.state = 99\n    return card",
    )
    honest, written = (
        hands("hearts", [write("bot.py", source), "random"], games=4) for source in (LOW, vandal)
    )
    assert honest == written


def test_memory_lasts_for_one_game_at_one_seat():
    source = LOW.replace(
        "    return",
        "    assert view.memory[0] == 13 * view.hand_number + view.trick_number\n    view.memory[0] += 1\n    return",
    )
    for python in (False, True):
        assert tricksim.run(players=write("bot.py", source), games=5, python=python).games == 5
