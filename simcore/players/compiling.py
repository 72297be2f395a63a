"""The compiled code of the engine and the strategies. Only what a command needs is compiled."""

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.compiler import loader
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.primitives import Callback
from simcore.compiler.units import Unit
from simcore.errors import InputError
from simcore.games import batches, kernel, lane_kernel
from simcore.notices import notice
from simcore.players import delegation, sources
from simcore.players.specs import Strategy, default_fallback, fallback_of
from simcore.scripts.compiling import compile_if_possible
from simcore.scripts.loading import is_held, load
from simcore.tricks.lineup import DEFER

MOVE_TIMEOUT = 10.0


def _callable(unit: Unit, name: str) -> dict[str, Any]:
    """Its entry points, ready to call with a record's address."""
    return {entry: Callback(address) for entry, address in load_built_in(unit, name).items()}


@functools.cache
def engine() -> dict[str, Any]:
    return _callable(kernel.unit(), "the engine")


@functools.cache
def lane_engine(game: str) -> dict[str, Any]:
    return _callable(lane_kernel.unit(game), "the engine for vector lanes")


@functools.cache
def batch_entries() -> dict[str, Any]:
    return _callable(batches.unit(), "the engine for many tables")


@functools.cache
def delegation_entries() -> Addresses:
    return load_built_in(delegation.unit(), "the part that asks a fallback")


@dataclass(frozen=True)
class LaneForms:
    addresses: Addresses
    fields_read: set[str]  # of the view


def compile_lane_forms(origin: str, game: str) -> LaneForms | None:
    unit, name = sources.lane_unit(origin, game), Path(origin).name
    if not unit.entries:
        return None
    result = load_built_in(unit, name) if sources.is_built_in(origin) else loader.load(unit, name)
    if isinstance(result, CompileFailure):
        notice(f"{name} runs without lanes, since line {result.line} has no lane form.")
        return None
    return LaneForms(result, set(loader.object_file(unit).fields_read))


def compile_strategy(origin: str) -> Addresses | None:
    """None if it has to run as plain Python."""
    if is_held(origin) or sources.chooser(load(origin)):
        return None
    unit, name = sources.unit(origin), Path(origin).name
    if sources.is_built_in(origin):
        return load_built_in(unit, name)
    return compile_if_possible(unit, name) if unit.entries else {}


@dataclass(frozen=True)
class PlayerOptions:
    python: bool = False
    move_timeout: float = MOVE_TIMEOUT


@dataclass(frozen=True)
class Needs:
    """What will be used, beside the strategies' own scalar code, so that all compiles at once."""

    engines: Sequence[Unit] = ()
    games: Collection[str] = ()  # that are played
    games_in_lanes: Collection[str] = ()
    asks_in_lanes_only: bool = False  # then not even that scalar code is needed


class CompiledStrategies:
    """The strategies of a study, compiled once for all its workers. None means plain Python.

    `deferring` are those that may answer DEFER.
    """

    def __init__(
        self, strategies: Iterable[Strategy], options: PlayerOptions, needs: Needs
    ) -> None:
        self.options = options
        self.addresses: dict[str, Addresses | None] = {}
        self.lane_forms: dict[tuple[str, str], LaneForms | None] = {}  # by origin and game
        self.deferring: set[str] = set()
        parts = [part for strategy in strategies for part in strategy.parts if part.origin]
        helpers = [fallback_of(part) for part in parts if sources.left_out(part.origin)]
        origins = list(dict.fromkeys(part.origin for part in parts + helpers if part.origin))
        policies = [each for part in parts if part.policy for each in part.policy.parts]
        in_lanes = [(each.origin, game) for each in parts for game in needs.games_in_lanes]
        if any(each.origin == default_fallback().origin for each in policies):
            in_lanes += [(default_fallback().origin, game) for game in needs.games]
        _prepare(needs, [] if needs.asks_in_lanes_only else origins, in_lanes)
        for origin in origins:
            self._compile(origin, needs.asks_in_lanes_only)
        if any(part.origin in self.deferring and not part.fallback for part in parts):
            self._compile(default_fallback().origin, False)
        for origin, game in dict.fromkeys(in_lanes):
            can_have = origin not in self.deferring
            self.lane_forms[origin, game] = compile_lane_forms(origin, game) if can_have else None
        for policy in policies:
            if self.addresses[policy.origin] is None:
                raise InputError(
                    f"the policy {policy.name} runs as plain Python, but must be compiled"
                )

    def _compile(self, origin: str, is_unused: bool) -> None:
        is_users = not sources.is_built_in(origin)
        if is_unused:
            found: Addresses | None = dict.fromkeys(sources.unit(origin).entries, 0)
        else:
            found = None if self.options.python and is_users else compile_strategy(origin)
        if found is None or (is_users and sources.unit(origin).uses_constant(DEFER)):
            self.deferring.add(origin)
        self.addresses[origin] = found

    @property
    def has_plain_python(self) -> bool:
        return None in self.addresses.values()


def _prepare(needs: Needs, origins: Sequence[str], in_lanes: Sequence[tuple[str, str]]) -> None:
    """Our own units, in a few processes. Those that share much code share a process."""
    own = list(filter(sources.is_built_in, origins))
    searches = [sources.unit(origin) for origin in own if sources.uses_policy(origin)]
    others = [sources.unit(origin) for origin in own if not sources.uses_policy(origin)]
    forms: dict[str, list[Unit]] = {}
    for origin, game in dict.fromkeys(in_lanes):
        if sources.is_built_in(origin) and (unit := sources.lane_unit(origin, game)).entries:
            forms.setdefault(game, []).append(unit)
    lanes = [[lane_kernel.unit(game)] for game in needs.games_in_lanes]
    loader.prepare(
        [[*needs.engines, *searches], *lanes, others, *forms.values()],
        "Compiling what this command needs. That is done once.",
    )
