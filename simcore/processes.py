"""Child processes that are ended together with all that they have started, on any system."""

import contextlib
import os
import secrets
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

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
