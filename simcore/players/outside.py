"""A program in any language at one seat: a line of JSON in, a line of JSON out."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
from typing import Any

from simcore import limits
from simcore.engine.cards import NO_CARD
from simcore.engine.state import PASS
from simcore.engine.streams import draw_below
from simcore.engine.view import View
from simcore.errors import InputError, brief
from simcore.notation import as_holding, parse_cards
from simcore.players import protocol
from simcore.players.callbacks import AnswerError

_WATCH_SECONDS = 0.05


class OutsideBot:
    """Starts its process at the first question. `close` may be called from any thread."""

    def __init__(self, command: tuple[str, ...], timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._asked_at: float | None = None
        self._timed_out = False
        self._second_copies = NO_CARD
        self._writer = protocol.QuestionWriter()

    def decide(self, decision: int, rules_json: str, view: View) -> int:
        if self._second_copies:  # the engine asks again for a card that is passed twice
            cards, self._second_copies = self._second_copies, NO_CARD
            return cards
        seed = draw_below(view.stream, 2**31)
        line = self._exchange(self._writer.line(view, decision, rules_json, seed))
        try:
            answer = json.loads(line.decode().removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            text = brief(line.decode(errors="replace").strip())
            raise AnswerError(f'printed {text}, which is not JSON such as "QS"') from None
        try:
            return self._move(answer, decision, view)
        except InputError:
            raise AnswerError(f"answered {brief(answer)}, which is not legal") from None

    def _move(self, answer: Any, decision: int, view: View) -> int:
        if decision != PASS:
            return protocol.read_move(answer, decision, view.rules.deck)
        cards = parse_cards(answer, view.rules.deck)
        passed = as_holding(cards)
        if (
            len(cards) != view.count
            or passed.twice & ~view.twice
            or max(map(cards.count, cards)) > 2
        ):
            raise InputError
        self._second_copies = passed.twice
        return passed.cards

    def _exchange(self, question: bytes) -> bytes:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        self._asked_at = time.monotonic()
        with contextlib.suppress(OSError):  # what it printed before it left says more
            process.stdin.write(question)
            process.stdin.flush()
        line = process.stdout.readline(limits.BOT_ANSWER_BYTES + 1)
        if len(line) > limits.BOT_ANSWER_BYTES:
            raise AnswerError(f"printed a line of more than {limits.BOT_ANSWER_BYTES:,} bytes")
        status = None if line else process.wait()
        self._asked_at = None
        if self._timed_out:
            raise AnswerError(
                f"gave no answer in {self._timeout:g} s (flush its output, or raise --move-timeout)"
            )
        if not line:
            raise AnswerError(f"exited with status {status}")
        return line

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed.is_set():
                raise AnswerError("was stopped")
            try:
                self._process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,  # so that its own children can be ended with it
                )
            except OSError as error:
                raise AnswerError(f"could not be started: {error.strerror}") from None
        threading.Thread(target=self._watch, daemon=True).start()
        return self._process

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            asked_at = self._asked_at
            if asked_at is not None and time.monotonic() - asked_at > self._timeout:
                self._timed_out = True
                self.close()

    def close(self) -> None:
        with self._lock:
            if not self._closed.is_set() and self._process:
                with contextlib.suppress(OSError):
                    if hasattr(os, "killpg"):
                        os.killpg(self._process.pid, signal.SIGKILL)
                    self._process.kill()
                self._process.wait()
                for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                    with contextlib.suppress(OSError):
                        pipe.close()
            self._closed.set()
