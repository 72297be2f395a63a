"""Runs `tricksim app` as a process on loopback, with fixed deals and small studies, and talks to it."""

import contextlib
import json
import subprocess
import urllib.request
from urllib.parse import parse_qs, urlsplit

from simcore.engine.family import GAMES
from simcore.machine import python_command
from tests.compiling import compile_game
from tests.conftest import SMALL_SAMPLES

_SMALL_STUDIES = f"""
import functools, unittest.mock, tricksim._app.worker as worker
for name, size in {SMALL_SAMPLES!r}.items():
    unittest.mock.patch(name, size).start()
worker._TASKS["compare"] = functools.partial(worker.compare, games=60)
"""
_PREFIX = f"exec({_SMALL_STUDIES!r}); "
_SERVER = f"""
import secrets, tricksim._app.work as work, tricksim.__main__ as command
secrets.randbelow = lambda _: 5
usual = work.python_command
work.python_command = lambda program: usual({_PREFIX!r} + program)
command.main()
"""


class RunningApp:
    def __init__(self, process, data):
        self.process, self.data = process, data
        self.address = process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.origin, self.port = f"http://{parts.netloc}", parts.port
        (self.token,) = parse_qs(parts.query)["token"]

    def ask(self, path, body=None):
        request = urllib.request.Request(
            f"{self.origin}/api/{path}?token={self.token}",
            None if body is None else json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                request
            ) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as refusal:
            with refusal:
                return json.load(refusal)


@contextlib.contextmanager
def running_app(data):
    for game in GAMES:
        compile_game(game)
    words = ["app", "--port", "0", "--no-browser", "--data", str(data)]
    command = [*python_command(f"exec({_SERVER!r})"), *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield RunningApp(process, data)
        finally:
            process.kill()


def some_move(question):
    """Return a legal move. In the rummy it lays what it can, so that the hand comes to an end."""
    legal = question["legal"]
    if question["ask"] == "pass":
        return legal[: question["count"]]
    return next((move for move in legal if str(move).startswith(("lay", "add"))), legal[0])
