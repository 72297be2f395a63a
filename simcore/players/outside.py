"""A program in any language at one seat: a line of JSON in, a line of JSON out."""

import contextlib
import json
import math
import os
import shutil
import threading
import time
from typing import Any

from simcore import limits
from simcore.cards.notation import names_in
from simcore.cards.streams import draw_below
from simcore.engine.notation import Notation, QuestionWriter
from simcore.errors import AnswerError, InputError, brief
from simcore.machine import ProcessTree

_TICK_SECONDS = 0.05  # how soon a wait notices that the bot has left, is late, or was closed


class OutsideBot:
    """Starts its process at the first question. `close` may be called from any thread."""

    def __init__(self, command: tuple[str, ...], timeout: float) -> None:
        self._conversation = _Conversation(command, timeout)
        self._further_moves: list[int] = []

    def close(self) -> None:
        self._conversation.close()

    def decide(self, notation: Notation, write: QuestionWriter, decision: int, view: Any) -> int:
        if self._further_moves:  # one answer may be several moves, such as a card passed twice
            return self._further_moves.pop(0)
        seed = draw_below(view.stream, 2**31)
        line = self._conversation.exchange(write(view, decision, seed))
        try:
            answer = json.loads(line.decode().removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            text = brief(line.decode(errors="replace").strip())
            raise AnswerError(f'printed {text}, which is not JSON such as "QS"') from None
        with contextlib.suppress(InputError):
            moves = notation.read_answer(answer, decision, names_in(view.rules))
            if notation.is_whole_answer(moves, view, decision):
                self._further_moves = moves[1:]
                return moves[0]
        raise AnswerError(f"answered {brief(answer)}, which is not legal")


class _Conversation:
    """Lines to and from a program, with a time limit on each answer.

    Windows cannot poll a pipe, so reads and writes simply block, and a second thread watches the
    clock. That thread holds the bot's ends of both pipes too. So it can always end a wait, even
    when a child of the bot keeps the pipes open.
    """

    def __init__(self, command: tuple[str, ...], timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._lock, self._is_closed = threading.Lock(), threading.Event()
        self._watchdog: threading.Thread | None = None
        self._deadline = math.inf
        self._failure = ""  # why no more answers will come

    def exchange(self, question: bytes) -> bytes:
        with self._lock:
            if self._is_closed.is_set():
                raise AnswerError("was stopped")
            self._deadline = time.monotonic() + self._timeout
            if not self._watchdog:
                self._start()
            while question and not self._failure:
                question = question[os.write(self._questions, question) :]
            line = self._answers.readline(limits.BOT_ANSWER_BYTES + 1)
            self._deadline = math.inf
        if len(line) > limits.BOT_ANSWER_BYTES and not line.endswith(b"\n"):
            raise AnswerError(f"printed a line of more than {limits.BOT_ANSWER_BYTES:,} bytes")
        if self._failure and not line.strip():
            raise AnswerError(self._failure)
        return line

    def _start(self) -> None:
        (bots_input, questions), (answers, bots_output) = os.pipe(), os.pipe()
        # On Windows only the whole path finds a program such as npx.cmd.
        command = [shutil.which(self._command[0]) or self._command[0], *self._command[1:]]
        try:
            tree = ProcessTree(command, stdin=bots_input, stdout=bots_output)
        except OSError as error:
            for end in (bots_input, questions, answers, bots_output):
                os.close(end)
            raise AnswerError(f"could not be started: {error.strerror}") from None
        self._questions, self._answers = questions, open(answers, "rb")  # noqa: SIM115
        self._has_ended = threading.Event()
        ends = tree, bots_input, bots_output
        self._watchdog = threading.Thread(target=self._watch, args=ends, daemon=True)
        self._watchdog.start()

    def _watch(self, tree: ProcessTree, bots_input: int, bots_output: int) -> None:
        while not self._failure:
            if self._is_closed.wait(_TICK_SECONDS):
                self._failure = "was stopped"
            elif (status := tree.process.poll()) is not None:
                self._failure = f"exited with status {status}"
            elif time.monotonic() > self._deadline:
                self._failure = (
                    f"gave no answer in {self._timeout:g} s (flush its output, or raise "
                    "--move-timeout)"
                )
        tree.close()
        self._has_ended.set()
        threading.Thread(target=_drain, args=(bots_input,), daemon=True).start()
        with contextlib.suppress(OSError):
            os.write(bots_output, b"\n")  # it also ends a last line that the bot left open
        os.close(bots_output)

    def close(self) -> None:
        self._is_closed.set()
        with self._lock:
            if self._watchdog and not self._answers.closed:
                self._has_ended.wait()
                os.close(self._questions)
                self._answers.close()


def _drain(pipe: int) -> None:
    """Read a pipe until it is closed, so that no writer waits for room in it."""
    while True:
        try:
            if not os.read(pipe, limits.BOT_ANSWER_BYTES):
                break
        except BlockingIOError:  # the bot shares this end, and Node.js makes it non-blocking
            time.sleep(_TICK_SECONDS)
    os.close(pipe)
