"""The progress bar, shown only on a terminal."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeAlias

from .terminal import is_terminal

_DELAY_SECONDS = 0.3
Show: TypeAlias = Callable[[str, float | None], None]
_in_place_of_the_bar: ContextVar[Show | None] = ContextVar("show", default=None)


@contextlib.contextmanager
def shown_by(show: Show) -> Iterator[None]:
    """Within this block, `progress_bar` draws nothing and reports each step to `show`."""
    earlier = _in_place_of_the_bar.set(show)
    try:
        yield
    finally:
        _in_place_of_the_bar.reset(earlier)


@contextlib.contextmanager
def progress_bar() -> Iterator[Show]:
    """Yields a function of a description, empty for none yet, and the part done."""
    if (given := _in_place_of_the_bar.get()) or not is_terminal(sys.stderr):
        yield given or (lambda *_: None)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    task, due = bar.add_task("", total=None), 0.0

    def show(description: str, done: float | None) -> None:
        nonlocal due
        now = time.monotonic()
        due = due or now + _DELAY_SECONDS
        if now >= due and description:
            total = None if done is None else 1
            bar.update(task, description=description, completed=done, total=total)
            bar.start()
            bar.refresh()
            due = now + 0.1

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
