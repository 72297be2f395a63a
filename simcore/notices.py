"""What a user should know while a command works. It goes to the logger `tricksim`."""

import contextlib
import logging
import threading
from collections.abc import Iterator

PATIENCE_SECONDS = 10.0  # a wait that is longer than this is explained

_log = logging.getLogger("tricksim")


def notice(text: str) -> None:
    _log.warning("%s", text)


@contextlib.contextmanager
def notice_if_slow(text: str) -> Iterator[None]:
    timer = threading.Timer(PATIENCE_SECONDS, notice, [text])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
