"""A spec: a name, `FILE.py` or `FILE.npz`, each with any `:key=value,…`; or `exec:COMMAND`."""

import functools
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, SupportsIndex

from simcore.engine.family import Family
from simcore.errors import InputError, brief, unknown
from simcore.files import read_path
from simcore.formats import Json
from simcore.learning.weights import is_weights_file, read_weights_file
from simcore.notices import notice
from simcore.players import objects, sources
from simcore.text import as_name
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters, read_values

OUTSIDE = "exec:"
FALLBACK = "heuristic"  # makes the decisions that a strategy leaves out or defers, by default
LEARNED = "expert"  # the strategy that plays by a file of weights
_POLICY = "policy"
_MOST_FALLBACKS = 8


@dataclass(frozen=True)
class Strategy:
    """Either Python (`origin` and parameter `values`) or an outside `command`.

    A searching strategy plays hands out with its `policy`. A learned one plays by `network`,
    which it is given before play: the shipped weights, or those in `weights`, perhaps adapted.
    `adapts_always` is true if the spec sets `adapt` above 0, which forces an adaptation.
    `fallback` is the one that its FALLBACK names. A `stand_in` makes some decisions for it.
    """

    name: str
    origin: str = ""
    values: Mapping[str, float] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    policy: "Strategy | None" = None
    weights: str = ""
    adapts_always: bool = False
    fallback: "Strategy | None" = None
    stand_in: "Strategy | None" = None
    stand_in_kinds: tuple[str, ...] = ()
    network: bytes = field(default=b"", repr=False)
    held: ModuleType | None = None  # keeps alive a strategy that is an object of the program

    @property
    def _helpers(self) -> dict[str, "Strategy"]:
        found = {name: getattr(self, name) for name in ("policy", "fallback", "stand_in")}
        return {name: helper for name, helper in found.items() if helper}

    @property
    def parts(self) -> list["Strategy"]:
        return [self, *(part for helper in self._helpers.values() for part in helper.parts)]

    @property
    def files(self) -> list[Path]:
        """The user's files that it plays by: code, weights, and those that its command names."""
        found = []
        for part in self.parts:
            found += loading.files_of(part.origin) if loading.is_file(part.origin) else []
            program = [shutil.which(word) or word for word in part.command[:1]]
            named = (part.weights, *program, *part.command[1:])
            found += [Path(word) for word in named if os.path.isfile(word)]
        return found

    def with_each_part(self, change: "Callable[[Strategy], Strategy]") -> "Strategy":
        changed: Json = {name: each.with_each_part(change) for name, each in self._helpers.items()}
        return change(replace(self, **changed))

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A module cannot be pickled, so an object of the program is read again from itself."""
        if self.held is None:
            return super().__reduce_ex__(protocol)
        kept = {"name": self.name, "fallback": self.fallback}
        return _read_object, (self.held.__wrapped__, 0), kept

    def to_json(self) -> Json:
        own = ("name", "origin", "values", "command", "policy", "weights")
        stored = {name: getattr(self, name) for name in own}
        stored |= {"adapts_always": True} if self.adapts_always else {}
        stored["origin"] = sources.stored_origin(self.origin)
        return stored | {name: helper.to_json() for name, helper in self._helpers.items()}

    @classmethod
    def from_json(cls, data: Json) -> "Strategy":
        """Rebuild a strategy from a checkpoint, without running a user's code."""
        helpers = (name for name in ("policy", "fallback") if data.get(name))
        parts: Json = {name: cls.from_json(data[name]) for name in helpers}
        parts["origin"] = sources.origin_from_stored(data["origin"])
        parts["command"] = tuple(data["command"])
        return cls(**data | parts)


@functools.cache
def default_fallback() -> Strategy:
    return read_strategy(FALLBACK)


def fallback_of(strategy: Strategy) -> Strategy:
    return strategy.fallback or default_fallback()


def decider(strategy: Strategy, function: str, game: str) -> Strategy:
    """Return the strategy that makes a decision for this one: itself, or one of its fallbacks."""
    is_left_out = strategy.origin and function in sources.left_out(strategy.origin, game)
    return decider(fallback_of(strategy), function, game) if is_left_out else strategy


def check_can_play(strategies: Iterable[Strategy], family: Family) -> None:
    """Refuse a strategy that was written for other games, or needs what this game lacks."""
    own = [each.function for each in family.notation.decisions]
    for part in (part for each in strategies for part in each.parts if part.origin):
        module, name = loading.load(part.origin), head_of(part.name)
        if sources.chooser(module):
            family.needs(family.observation, f"{name}, which has choose(observations, masks),")
        elif objects.decides(module) and not any(hasattr(module, each) for each in own):
            raise InputError(
                f"{name} does not play {family.title}, since it has no function {own[0]}(view); "
                "seat another strategy"
            )


def objects_among(strategies: Iterable[Strategy]) -> list[str]:
    """The names of those that live only in the program that made them."""
    parts = (part for strategy in strategies for part in strategy.parts)
    return list(dict.fromkeys(part.name for part in parts if loading.is_held(part.origin)))


def read_strategy(spec: object, depth: int = 0) -> Strategy:
    """`depth` counts the strategies whose fallback this is."""
    if isinstance(spec, ModuleType) and sources.is_built_in(spec.__name__):
        spec = objects.name_of(spec)
    if not isinstance(spec, str | os.PathLike):
        return _read_object(spec, depth)
    text = os.fspath(spec).strip()
    if "\0" in text:
        raise InputError(f"a strategy cannot be named {brief(text)}")
    if text.lower().startswith(OUTSIDE):
        return Strategy(text, command=_read_command(text[len(OUTSIDE) :]))
    head, settings = split_spec(text)
    origin, preset = _find(head)
    given: dict[str, Any] = {**preset, **settings}
    policy = (
        _read_policy(head, given.pop(_POLICY, FALLBACK)) if sources.uses_policy(origin) else None
    )
    weights = ""
    if is_weights_file(head):
        weights = os.path.abspath(read_path(head, "a player's file"))
        read_weights_file(Path(weights))
    found = _read_module(head, origin, given, depth)
    if sources.uses_network(origin) and "adapt" in map(as_name, settings):
        found = replace(found, adapts_always=found.values["adapt"] > 0)
    return replace(found, name=join_spec(head, settings), policy=policy, weights=weights)


def _read_object(spec: object, depth: int) -> Strategy:
    if not objects.is_object(spec):
        raise InputError(
            "a strategy is a name, a file, exec:COMMAND, a function or an object with play(view); "
            f"not {brief(spec)}"
        )
    name = objects.name_of(spec)
    module = objects.as_module(spec, name)
    return replace(_read_module(name, loading.hold(module), {}, depth), held=module)


def _read_module(name: str, origin: str, given: Mapping[str, object], depth: int) -> Strategy:
    module = loading.load(origin)
    if not (sources.is_built_in(origin) or hasattr(module, "FALLBACK") or objects.decides(module)):
        raise InputError(
            f"{name} has no function play(view), nor any other decision; "
            "see `tricksim strategies --new`"
        )
    try:
        values = read_values(declared_parameters(module), given)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return Strategy(name, origin, values, fallback=_read_fallback(name, origin, depth))


def _read_fallback(name: str, origin: str, depth: int) -> Strategy | None:
    spec = getattr(loading.load(origin), "FALLBACK", None)
    if spec is None:
        return None
    if not (isinstance(spec, str | os.PathLike) or objects.is_object(spec)):
        # A file may have had a constant of this name before the name meant anything.
        notice(f"FALLBACK of {name} names no strategy, so {FALLBACK} is its fallback.")
        return None
    if depth == _MOST_FALLBACKS:
        raise InputError("the fallbacks go round in a circle; end them with a built-in strategy")
    if loading.is_file(origin) and isinstance(spec, str | os.PathLike):
        spec = _beside(origin, os.fspath(spec).strip())
    try:
        return read_strategy(spec, depth + 1)
    except InputError as error:
        raise InputError(str(error) if depth else f"FALLBACK of {name}: {error}") from None


def _beside(origin: str, spec: str) -> str:
    """A file that a strategy's file names is found from that one's folder."""
    head = "" if spec.lower().startswith(OUTSIDE) else head_of(spec)
    is_file = loading.is_file(head) or is_weights_file(head)
    return str(Path(origin).parent / os.path.expanduser(spec)) if is_file else spec


def _read_policy(head: str, spec: str) -> Strategy:
    policy = read_strategy(spec)
    if any(part.command or part.policy for part in policy.parts):
        raise InputError(f"{head}: the policy must be a compiled strategy that does not search")
    return policy


def head_of(name: str) -> str:
    """Return the name or path with which a spec begins. The parameters are not read, so the spec
    may be followed by a description, such as "with the bids of heuristic".
    """
    return _head_and_rest(name)[0]


def _head_and_rest(text: str) -> tuple[str, str, bool]:
    """Return a spec's name or path, the text of its parameters, and whether it has a name."""
    named = re.fullmatch(r"(?s)([\w-]{2,})(?::(?![\\/])(.*))?", text)
    file = named or re.fullmatch(r"(?is)(.*?\.(?:py|npz))(?::(.*))?", text)
    head, listed = (file[1], file[2] or "") if file else text.partition(":")[::2]
    return head.strip().lower() if named or not file else head.strip(), listed, bool(named)


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """The name or path, and the settings after it. Those after `policy=NAME:` are the policy's."""
    head, listed, is_name = _head_and_rest(text)
    settings: dict[str, str] = {}
    for setting in re.findall(rf"(?is)\s*{_POLICY}\s*=[^,]*:.*|[^,]*[^,\s][^,]*", listed):
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{head}: write parameters as key=value, not {brief(setting)}")
        if as_name(key) in map(as_name, settings):
            raise InputError(f"{head}: {key.strip()} is given twice; keep one")
        settings[key.strip().lower() if is_name else key.strip()] = value.strip()
    return head, settings


def join_spec(head: str, settings: Mapping[str, object]) -> str:
    last = sorted(settings.items(), key=lambda setting: setting[0] == _POLICY)
    listed = ",".join(f"{key}={value}" for key, value in last)
    return f"{head}:{listed}" if listed else head


def _find(head: str) -> tuple[str, Mapping[str, object]]:
    if loading.is_file(head):
        return os.path.abspath(read_path(head, "a strategy file")), {}
    if is_weights_file(head):
        return sources.built_in()[LEARNED], {"adapt": 0}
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
        raise InputError('exec: needs a command, such as "exec:node bot.js"')
    if not shutil.which(words[0]):
        hint = "make it executable" if Path(words[0]).name != words[0] else "check PATH"
        raise InputError(
            f"exec: cannot find a program {brief(words[0])}; check the name, or {hint}"
        )
    return tuple(words)
