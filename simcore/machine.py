"""What this computer offers."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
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
