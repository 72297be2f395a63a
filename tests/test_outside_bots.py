"""Programs in any language, seated with `exec:`."""

import os
import shlex
import sys
import threading
import time

import tricksim
from tests.helpers import write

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
