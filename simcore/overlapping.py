"""Settings of the whole process that studies in several threads must share."""

import contextlib
import threading
from collections.abc import Callable, Iterator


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
