"""A spec: a name, `FILE.py` or `FILE.npz`, each with any `:key=value,…`; or `exec:COMMAND`."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simcore.errors import InputError, brief, unknown
from simcore.files import read_path
from simcore.formats import Json
from simcore.learning.weights import is_weights_file, read_weights_file
from simcore.players import sources
from simcore.scripts import loading
from simcore.scripts.parameters import declared_parameters, read_values
from simcore.text import as_name

OUTSIDE = "exec:"
FALLBACK = "heuristic"  # makes the decisions that a strategy leaves out
_LEARNED = "expert"  # the strategy that plays by a file of weights
_POLICY = "policy"


@dataclass(frozen=True)
class Strategy:
    """Either Python (`origin` and parameter `values`) or an outside `command`.

    A searching strategy plays hands out with its `policy`. A learned one plays by `network`,
    which it is given before play: the shipped weights, or those in `weights`, perhaps adapted.
    """

    name: str
    origin: str = ""
    values: Mapping[str, float] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    policy: "Strategy | None" = None
    weights: str = ""
    network: bytes = field(default=b"", repr=False)

    @property
    def parts(self) -> list["Strategy"]:
        return [self, *self.policy.parts] if self.policy else [self]

    def to_json(self) -> Json:
        stored = {name: value for name, value in vars(self).items() if name != "network"}
        return stored | {"policy": self.policy and self.policy.to_json()}

    @classmethod
    def from_json(cls, data: Json) -> "Strategy":
        """Format 1 had no policy but the fallback. It runs none of a user's code."""
        policy = cls.from_json(data["policy"]) if data.get("policy") else None
        if (
            not policy
            and sources.is_built_in(data["origin"])
            and sources.uses_policy(data["origin"])
        ):
            policy = read_strategy(FALLBACK)
        parts: Json = {"command": tuple(data["command"]), "policy": policy}
        return cls(**data | parts)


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
    module = loading.load(origin)
    if "play" not in sources.decisions(module):
        raise InputError(f"{head} has no function play(view); see `tricksim strategies --new`")
    given: dict[str, Any] = {**preset, **settings}
    policy = (
        _read_policy(head, given.pop(_POLICY, FALLBACK)) if sources.uses_policy(origin) else None
    )
    try:
        values = read_values(declared_parameters(module), given)
    except InputError as error:
        raise InputError(f"{head}: {error}") from None
    weights = ""
    if is_weights_file(head):
        weights = os.path.abspath(read_path(head, "a player's file"))
        read_weights_file(Path(weights))
    return Strategy(join_spec(head, settings), origin, values, policy=policy, weights=weights)


def _read_policy(head: str, spec: str) -> Strategy:
    policy = read_strategy(spec)
    if policy.command or policy.policy:
        raise InputError(f"{head}: the policy must be a compiled strategy that does not search")
    return policy


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """The name or path, and the settings after it. Those after `policy=NAME:` are the policy's."""
    named = re.fullmatch(r"(?s)([\w-]{2,})(?::(?![\\/])(.*))?", text)
    file = named or re.fullmatch(r"(?is)(.*?\.(?:py|npz))(?::(.*))?", text)
    head, listed = (file[1], file[2] or "") if file else text.partition(":")[::2]
    settings: dict[str, str] = {}
    for setting in re.findall(rf"(?is)\s*{_POLICY}\s*=[^,]*:.*|[^,]*[^,\s][^,]*", listed):
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{head}: write parameters as key=value, not {brief(setting)}")
        if as_name(key) in map(as_name, settings):
            raise InputError(f"{head}: {key.strip()} is given twice; keep one")
        settings[key.strip().lower() if named else key.strip()] = value.strip()
    return head.strip().lower() if named or not file else head.strip(), settings


def join_spec(head: str, settings: Mapping[str, object]) -> str:
    last = sorted(settings.items(), key=lambda setting: setting[0] == _POLICY)
    listed = ",".join(f"{key}={value}" for key, value in last)
    return f"{head}:{listed}" if listed else head


def _find(head: str) -> tuple[str, Mapping[str, object]]:
    if loading.is_file(head):
        return os.path.abspath(read_path(head, "a strategy file")), {}
    if is_weights_file(head):
        return sources.built_in()[_LEARNED], {"adapt": 0}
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
