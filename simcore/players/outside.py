"""A program in any language at one seat: a line of JSON in, a line of JSON out."""

import contextlib
import json
import os
import select
import signal
import subprocess
import threading
import time
from typing import Any

from simcore import limits
from simcore.cards.notation import names_in
from simcore.cards.sets import NO_CARD, count
from simcore.cards.streams import draw_below
from simcore.errors import InputError, brief
from simcore.games.layouts import View
from simcore.players import protocol
from simcore.players.callbacks import AnswerError
from simcore.tricks.state import PASS

_TICK_SECONDS = 0.05  # how soon a wait notices that the bot has left, or was closed


class OutsideBot:
    """Starts its process at the first question. `close` may be called from any thread."""

    def __init__(self, command: tuple[str, ...], timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._unread = b""
        self._second_copies = NO_CARD

    def decide(self, writer: protocol.QuestionWriter, decision: int, view: View) -> int:
        if self._second_copies:  # the engine asks again for a card that is passed twice
            cards, self._second_copies = self._second_copies, NO_CARD
            return cards
        seed = draw_below(view.stream, 2**31)
        line = self._exchange(writer.line(view, decision, seed))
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
        move, *more = protocol.read_answer(answer, decision, names_in(view.rules))
        if decision == PASS:
            second = sum(more)
            if count(move) + count(second) != view.count or len(more) > 1 or second & ~view.twice:
                raise InputError
            self._second_copies = second
        return move

    def _exchange(self, question: bytes) -> bytes:
        """Never blocks on a pipe, which a child of the bot could keep open after the bot's end."""
        deadline = time.monotonic() + self._timeout
        while question or b"\n" not in self._unread:
            if time.monotonic() > deadline:
                raise AnswerError(self._silence())
            with self._lock:
                if self._closed.is_set():
                    raise AnswerError("was stopped")
                process = self._process or self._start()
                question = self._send(process, question)
                self._receive(process)
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _send(self, process: subprocess.Popen[bytes], question: bytes) -> bytes:
        """Returns the part that the pipe had no room for."""
        assert process.stdin
        try:
            return question[os.write(process.stdin.fileno(), question) :]
        except BlockingIOError:
            return question
        except OSError:  # what it printed before it left says more
            return b""

    def _receive(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        if b"\n" in self._unread or not self._output.poll(1000 * _TICK_SECONDS):
            return
        data = os.read(process.stdout.fileno(), limits.BOT_ANSWER_BYTES)
        self._unread += data or b"\n" * bool(self._unread)  # a last line needs no line end
        if len(self._unread) > limits.BOT_ANSWER_BYTES and b"\n" not in self._unread:
            raise AnswerError(f"printed a line of more than {limits.BOT_ANSWER_BYTES:,} bytes")
        if not self._unread:
            with contextlib.suppress(subprocess.TimeoutExpired):
                raise AnswerError(f"exited with status {process.wait(_TICK_SECONDS)}")

    def _silence(self) -> str:
        status = self._process and self._process.poll()
        if status is not None:
            return f"exited with status {status}"
        return f"gave no answer in {self._timeout:g} s (flush its output, or raise --move-timeout)"

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            process = self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,  # so that its own children can be ended with it
            )
        except OSError as error:
            raise AnswerError(f"could not be started: {error.strerror}") from None
        assert process.stdin and process.stdout
        os.set_blocking(process.stdin.fileno(), False)
        self._output = select.poll()
        self._output.register(process.stdout, select.POLLIN)
        return process

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            if self._process:
                with self._process, contextlib.suppress(OSError):  # closes the pipes, and waits
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process = None
