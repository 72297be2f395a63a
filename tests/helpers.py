import contextlib
import io
import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

import tricksim
from simcore.cards.notation import names_in
from simcore.engine.family import GAMES, family_in, family_named
from simcore.engine.state import view_of
from simcore.players.seating import python_decider
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import DEFAULT_PRESET, preset_descriptions, read_rules
from simcore.studies.judging.advice import recall_position
from simcore.tricks.notation.decisions import DECISIONS
from tests.compiling import compile_game

ROOT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("tricksim"))
PRESETS = list(preset_descriptions())
TRICK_PRESETS = [name for name in PRESETS if "play" in read_rules(name).asks]
# Code without pdep and wide vectors, and with every index of the engine checked.
GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1", "TRICKSIM_CACHE": "cache"}
BUILT_IN = ["random", "low", "high", "heuristic", "search:samples=32"]
LEARNED = ["casual:adapt=0", "search:samples=32,policy=expert:adapt=0"]
SLOW = "import time\nimport tricksim as ts\ndef play(view):\n    if view.trick_number == 0:\n        time.sleep(0.001)\n    return ts.random_card(view, view.legal)\n"


def cli(*words):
    """The command, run in this process, which saves a second of start-up."""
    from tricksim import _cli as command

    output, errors = io.StringIO(), io.StringIO()
    notices = logging.StreamHandler(errors)
    logging.getLogger("tricksim").addHandler(notices)
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            status = command.run_command([str(word) for word in words])
    finally:
        logging.getLogger("tricksim").removeHandler(notices)
    return subprocess.CompletedProcess(words, status, output.getvalue(), errors.getvalue())


def command_line(*words):
    """Return the words that start the command, once its games are compiled."""
    named = [name for name in PRESETS if name in words] or [DEFAULT_PRESET]
    for name in named:
        compile_game(read_rules(name)["game"])
    return [COMMAND, *map(str, words)]


def cli_process(*words, env=None, **more):
    """The installed command, in a process of its own."""
    command = command_line(*words)
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=300,
        check=False,
        **more,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def cli_json(*words, **more):
    done = (cli_process if more else cli)(*words, "--json", **more)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def start(*words):
    command = command_line(*words)
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def blocks_saved(folder="out"):
    try:
        text = Path(folder, "checkpoint.json").read_text()
    except FileNotFoundError:
        return -1
    return json.loads(text)["state"]["progress"]["tally"]["blocks"]


def untimed(result):
    data = getattr(result, "data", result)
    return {key: value for key, value in data.items() if key != "timing"}


def recorded(rules, players="random", seed=1, **options):
    tricksim.run(rules, players, seed=seed, record="games.jsonl", force=True, **options)
    return [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return name


def covers(estimate, value, stretch=1.0):
    """Whether the value lies in the interval, widened for tests that must not hang on luck."""
    reach = max(estimate["high"] - estimate["value"], estimate["value"] - estimate["low"])
    return abs(estimate["value"] - value) <= stretch * reach


def view_in(rules="spardame", **fields):
    """The view of a position, and its decision."""
    (state,) = recall_position(fields, read_rules(rules).checked())
    return view_of(state), state.decision


def choice(spec="heuristic", rules="spardame", **fields):
    """What a strategy does in a position, run as plain Python."""
    view, decision = view_in(rules, **fields)
    decide, view.params = python_decider(read_strategy(spec), family_in(view), decision)
    assert DECISIONS[decision].function == decide.__name__
    return DECISIONS[decision].name(int(decide(view)), names_in(view.rules))


RULE_KEYS = list(dict.fromkeys(key for game in GAMES for key in family_named(game).rule_keys))


def visit(browser, path):
    """Yields the page at desktop and at phone width, and then checks that all was quiet."""
    for width in (1280, 360):
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("console", lambda message, found=trouble: found.append(message.text))
        page.on("pageerror", lambda error, found=trouble: found.append(str(error)))
        page.on(
            "request",
            lambda r, found=trouble: r.url.startswith(("file:", "data:")) or found.append(r.url),
        )
        page.goto(Path(path).absolute().as_uri())
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert not trouble
        page.close()
