"""What a user should know while a command works. It goes to the logger `tricksim`."""

import contextlib
import logging
import threading
from collections.abc import Iterator

PATIENCE_SECONDS = 10.0  # a wait that is longer than this is explained

_log = logging.getLogger("tricksim")


_repeats = threading.local()
_told: set[str] = set()


def notice(text: str) -> None:
    if getattr(_repeats, "is_silenced", False):
        return
    if getattr(_repeats, "are_dropped", False):
        if text in _told:
            return
        _told.add(text)
    _log.warning("%s", text)


@contextlib.contextmanager
def _with_flag(name: str) -> Iterator[None]:
    before = getattr(_repeats, name, False)
    setattr(_repeats, name, True)
    try:
        yield
    finally:
        setattr(_repeats, name, before)


def without_repeats() -> contextlib.AbstractContextManager[None]:
    """Give each notice once in the life of the program. This is for what is called in loops."""
    return _with_flag("are_dropped")


def silenced() -> contextlib.AbstractContextManager[None]:
    """Drop this thread's notices, where they were given already or nobody would see them."""
    return _with_flag("is_silenced")


@contextlib.contextmanager
def notice_if_slow(text: str) -> Iterator[None]:
    timer = threading.Timer(PATIENCE_SECONDS, notice, [text])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
