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
def without_repeats() -> Iterator[None]:
    """Give each notice once in the life of the program. This is for what is called in loops."""
    before, _repeats.are_dropped = getattr(_repeats, "are_dropped", False), True
    try:
        yield
    finally:
        _repeats.are_dropped = before


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Give no notice. This is for work that repeats what has just given its notices."""
    before, _repeats.is_silenced = getattr(_repeats, "is_silenced", False), True
    try:
        yield
    finally:
        _repeats.is_silenced = before


@contextlib.contextmanager
def notice_if_slow(text: str) -> Iterator[None]:
    timer = threading.Timer(PATIENCE_SECONDS, notice, [text])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
