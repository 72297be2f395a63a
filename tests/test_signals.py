"""A signal or a closed pipe ends the command quietly, with its usual status."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

import tricksim
from tests.helpers import COMMAND, blocks_saved, cli_process, start, wait_until, write

SIGNAL_ON_IMPORT = """
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.{number})
            except KeyboardInterrupt:
                raise ImportError("as a compiled module reports it") from None
sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("module", ["click", "numpy", "tricksim._strategies.low"])
def test_a_signal_during_an_import(module, number):
    write("site/sitecustomize.py", SIGNAL_ON_IMPORT.format(module=module, number=number))
    done = cli_process("run", "-p", "low", "--games", 1, env={"PYTHONPATH": "site"})
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_a_signal_that_a_library_drops_is_repeated():
    source = SIGNAL_ON_IMPORT.format(module="tricksim._strategies.low", number="SIGINT")
    write("site/sitecustomize.py", re.sub("raise ImportError.*", "pass", source))
    done = cli_process("run", "-p", "low", "--games", "1000B", env={"PYTHONPATH": "site"})
    assert done.returncode == 130


@pytest.mark.parametrize("words", ["", "--help", "run --help", "rules", "play hearts -p low"])
def test_a_closed_pipe_is_no_failed_strategy(words):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdin": subprocess.DEVNULL, "stdout": writer, "stderr": subprocess.PIPE}
    done = subprocess.run([COMMAND, *words.split()], check=False, **streams)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_search_and_saves_what_is_known(number):
    process = start("run", "-p", "search:samples=100000", "--games", "1M", "--out", "out", "--json")
    wait_until(lambda: blocks_saved() == 0)
    wait_until(lambda: '"threads":0' not in Path("out/checkpoint.json").read_text())  # it plays
    process.send_signal(number)
    output, errors = process.communicate(timeout=20)  # a game would take many minutes
    assert (process.returncode, json.loads(output)["complete"]) == (130, False)
    assert "Unfinished" in errors
    assert "Unfinished" in tricksim.report("out").read_text()


@pytest.mark.slow
def test_an_interrupt_that_lands_in_a_finaliser_still_stops_the_run():
    bot = write(
        "bot.py",
        "import signal\n"
        "class Interrupting:\n"
        "    def __del__(self):\n"
        "        signal.raise_signal(signal.SIGTERM)\n"
        "Interrupting()\n"
        "def play(view):\n"
        "    return view.legal & -view.legal\n",
    )
    run = start("run", "-p", bot, "--python", "--games", "1e12")
    try:
        assert run.wait(timeout=60) == 130
    finally:
        run.kill()
        run.communicate()


@pytest.mark.slow
def test_a_closed_pipe():
    tricksim.run(games=50, record="games.jsonl")
    process = start("replay", "games.jsonl")
    assert process.stdout.readline().startswith("Line 1")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)
