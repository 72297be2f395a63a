"""A spec: `name`, `name:key=value,…`, `path/to/file.py[:key=value,…]` or `exec:COMMAND`."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from simcore.errors import InputError, brief, unknown
from simcore.files import read_path
from simcore.players import sources
from simcore.players.parameters import read_values
from simcore.text import as_name

OUTSIDE = "exec:"


@dataclass(frozen=True)
class Strategy:
    """Either Python (`origin` and parameter `values`) or an outside `command`."""

    name: str
    origin: str = ""
    values: Mapping[str, float] = field(default_factory=dict)
    command: tuple[str, ...] = ()


def read_strategy(spec: "str | os.PathLike[str]") -> Strategy:
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a strategy is a name, a file or exec:COMMAND, not {brief(spec)}")
    text = os.fspath(spec).strip()
    if "\0" in text:
        raise InputError(f"a strategy cannot be named {brief(text)}")
    if text.lower().startswith(OUTSIDE):
        return Strategy(text, command=_read_command(text[len(OUTSIDE) :]))
    head, settings = split_spec(text)
    origin, preset = _find(head)
    module = sources.load(origin)
    if "play" not in sources.decisions(module):
        raise InputError(f"{head} has no function play(view); see `tricksim strategies --new`")
    try:
        values = read_values(sources.declared_parameters(module), {**preset, **settings})
    except InputError as error:
        raise InputError(f"{head}: {error}") from None
    return Strategy(join_spec(head, settings), origin, values)


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """The name or path, and the settings after it."""
    file = re.fullmatch(r"(?is)(.*\.py)(?::(.*))?", text)
    head, listed = (file[1], file[2] or "") if file else text.lower().partition(":")[::2]
    settings: dict[str, str] = {}
    for setting in filter(str.strip, listed.split(",")):
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{head}: write parameters as key=value, not {brief(setting)}")
        if as_name(key) in map(as_name, settings):
            raise InputError(f"{head}: {key.strip()} is given twice; keep one")
        settings[key.strip()] = value.strip()
    return head.strip(), settings


def join_spec(head: str, settings: Mapping[str, object]) -> str:
    listed = ",".join(f"{key}={value}" for key, value in settings.items())
    return f"{head}:{listed}" if listed else head


def _find(head: str) -> tuple[str, Mapping[str, float]]:
    if sources.is_file(head):
        return os.path.abspath(read_path(head, "a strategy file")), {}
    if head in sources.built_in():
        return sources.built_in()[head], {}
    if head in sources.styles():
        return sources.styles()[head]
    installed = {name.lower(): module for name, module in sources.installed().items()}
    if head in installed:
        return installed[head], {}
    nearby = [f"{head}.py"] if os.path.isfile(f"{head}.py") else []
    known = [*nearby, *sources.built_in(), *sources.styles(), *installed]
    raise unknown("strategy", head, known, "`tricksim strategies` lists them")


def _read_command(text: str) -> tuple[str, ...]:
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise InputError(f"cannot split the command {brief(text)} into words: {error}") from None
    if not words:
        raise InputError("exec: needs a command, such as 'exec:node bot.js'")
    if not shutil.which(words[0]):
        hint = "make it executable" if Path(words[0]).name != words[0] else "check PATH"
        raise InputError(
            f"exec: cannot find a program {brief(words[0])}; check the name, or {hint}"
        )
    return tuple(words)
