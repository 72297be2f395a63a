"""The computer that tricksim runs on: its cores, child processes, and process-wide settings."""

import contextlib
import os
import re
import secrets
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

OUR_PACKAGES = ("tricksim", "simcore")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def python_command(program: str) -> list[str]:
    """Return the command that runs a program in a new Python, which imports this very tricksim.

    This Python's path comes last, so that a user's modules are found there but shadow nothing.
    """
    ours, inherited = str(Path(__file__).parents[1]), [os.path.abspath(each) for each in sys.path]
    path = f"import sys; sys.path = [{ours!r}, *sys.path, *{inherited!r}]"
    return [sys.executable, "-P", "-c", f"{path}; {program}"]


def shell_line(words: Iterable[str]) -> str:
    """Join words into a command for this system's shells."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(map(_quoted_for_windows, words))


def _quoted_for_windows(word: str) -> str:
    """Both cmd and PowerShell know double quotes, and a doubled one within them."""
    if re.fullmatch(r"[\w=:./\\+-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'


_MARK = "TRICKSIM_PROCESS_TREE"
_CLOCK_SLACK = 2.0  # seconds by which a process may seem older than its parent


class ProcessTree:
    """A program and its descendants. Ctrl-C does not reach them, so that we decide when they end.

    Every descendant inherits a mark in its environment. That finds it after its parent has left.
    """

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None, **streams: Any
    ) -> None:
        self._mark = secrets.token_hex(8)
        self.process = subprocess.Popen(
            command,
            env={**os.environ, **(environment or {}), _MARK: self._mark},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **streams,
        )

    def close(self) -> None:
        import psutil  # few commands need it

        members, earliest = [], psutil.Process().create_time() - _CLOCK_SLACK
        for each in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):  # it has left, or is someone else's
                if each.create_time() >= earliest and each.environ().get(_MARK) == self._mark:
                    members.append(each)
        if self.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                members += psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
        for member in members:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.process.wait()


def shared(
    setting: Callable[[], contextlib.AbstractContextManager[object]],
) -> Callable[[], contextlib.AbstractContextManager[None]]:
    """The first thread to enter makes the setting, and the last to leave undoes it.

    Otherwise a thread that leaves late would restore the other's setting, for good.
    """
    lock, undo, users = threading.Lock(), contextlib.ExitStack(), 0

    @contextlib.contextmanager
    def held() -> Iterator[None]:
        nonlocal users
        with lock:
            if not users:
                undo.enter_context(setting())
            users += 1
        try:
            yield
        finally:
            with lock:
                users -= 1
                if not users:
                    undo.close()

    return held
