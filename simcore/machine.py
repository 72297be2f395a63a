"""What this computer offers."""

import os
import sys
from pathlib import Path


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def python_command(program: str) -> list[str]:
    """Runs a program in a new Python that imports this very tricksim.

    -P keeps the working folder off the path, so that a user's files shadow nothing.
    """
    ours = str(Path(__file__).parents[1])
    return [sys.executable, "-P", "-c", f"import sys; sys.path.insert(0, {ours!r}); {program}"]
