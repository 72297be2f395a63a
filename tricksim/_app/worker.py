"""Does one piece of long work in a process of its own, so that the server stays quick.

It reads one line of JSON with the task and its options. It writes a line of JSON for each step of
progress, and a last one with the `answer` or an `error`.
"""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil

from simcore.errors import TricksimError
from simcore.formats import Json
from simcore.players.specs import LEARNED
from tricksim._advice import advise
from tricksim._compare import compare
from tricksim._game import Game
from tricksim._guide import guide
from tricksim._reports.output.progress import shown_by
from tricksim._scores import scores

_SECONDS_BETWEEN_STEPS = 0.1


def _prepare(rules: Json) -> None:
    """Compile what a game and its hints need, and adapt the players to the rules if need be."""
    game = Game(rules, seed=1)
    game.move_of(LEARNED)
    advise(game.question(), samples=1)


_TASKS: dict[str, Callable[..., Any]] = {
    "prepare": _prepare,
    "compare": compare,
    "guide": guide,
    "scores": scores,
}


class _Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._stream, self._due = sys.stdout, 0.0

    def send(self, **message: object) -> None:
        self._stream.write(json.dumps(message) + "\n")
        self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(notice=record.getMessage())

    def show(self, stage: str, done: float | None) -> None:
        if stage and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_STEPS
            self.send(stage=stage, done=done)


def _leave_with_the_server() -> None:
    os.read(0, 1)  # the server writes nothing more, so this returns when it has gone
    os._exit(1)


def main() -> None:
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    asked, messages = json.loads(sys.stdin.readline()), _Messages()
    threading.Thread(target=_leave_with_the_server, daemon=True).start()
    logging.getLogger("tricksim").addHandler(messages)
    os.chdir(asked["folder"])
    try:
        with shown_by(messages.show):
            result = _TASKS[asked["task"]](**asked["options"])
    except TricksimError as error:
        messages.send(error=str(error))
    else:
        data = result.data if result else {}
        messages.send(answer={name: data[name] for name in ("command", "reading") if name in data})
