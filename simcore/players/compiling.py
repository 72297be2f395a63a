"""The compiled code of the engine and the strategies."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.compiler import loader, target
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


def prepare_built_ins(origins: Sequence[str]) -> None:
    """Compile the engine and those of the strategies that are built in, in two processes."""
    with_engine = [kernel.unit()]
    others: list[Unit] = []
    for origin in filter(sources.is_built_in, dict.fromkeys(origins)):
        units = [each for each in (sources.unit(origin), sources.lane_unit(origin)) if each.entries]
        (with_engine if sources.uses_policy(origin) else others).extend(units)
    if target.has_wide_vectors() and all(sources.lane_unit(origin).entries for origin in origins):
        with_engine.append(lane_kernel.unit())
    loader.prepare([with_engine, others], "Compiling for this computer. This is done once.")


@functools.cache
def engine() -> dict[str, Any]:
    """The engine's entry points, ready to call with a record's address."""
    addresses = load_built_in(kernel.unit(), "the engine")
    return {name: Callback(address) for name, address in addresses.items()}


@dataclass(frozen=True)
class LaneForms:
    addresses: Addresses
    fields_read: set[str]  # of the view


def compile_lane_forms(origin: str) -> LaneForms | None:
    unit, name = sources.lane_unit(origin), Path(origin).name
    if not unit.entries:
        return None
    result = load_built_in(unit, name) if sources.is_built_in(origin) else loader.load(unit, name)
    if isinstance(result, CompileFailure):
        notice(f"{name} runs without lanes, since line {result.line} has no lane form.")
        return None
    return LaneForms(result, loader.fields_read(unit))


def compile_strategy(origin: str) -> Addresses | None:
    """None if it has to run as plain Python."""
    if is_held(origin) or sources.chooser(load(origin)):
        return None
    unit, name = sources.unit(origin), Path(origin).name
    if sources.is_built_in(origin):
        return load_built_in(unit, name)
    return compile_if_possible(unit, name) if unit.entries else {}


@functools.cache
def delegation_entries() -> Addresses:
    return load_built_in(delegation.unit(), "the part that asks a fallback")


@functools.cache
def batch_entries() -> dict[str, Any]:
    addresses = load_built_in(batches.unit(), "the engine for many tables")
    return {name: Callback(address) for name, address in addresses.items()}


@dataclass(frozen=True)
class PlayerOptions:
    python: bool = False
    move_timeout: float = MOVE_TIMEOUT


class CompiledStrategies:
    """The strategies of a study, compiled once for all its workers. None means plain Python.

    `deferring` are those that may answer DEFER.
    """

    def __init__(self, strategies: Iterable[Strategy], options: PlayerOptions) -> None:
        self.options = options
        self.addresses: dict[str, Addresses | None] = {}
        self.lane_forms: dict[str, LaneForms | None] = {}
        self.deferring: set[str] = set()
        parts = [part for strategy in strategies for part in strategy.parts if part.origin]
        helpers = [fallback_of(part) for part in parts if sources.left_out(part.origin)]
        origins = [part.origin for part in parts + helpers if part.origin]
        prepare_built_ins(origins)
        for origin in dict.fromkeys(origins):
            self._compile(origin)
        if any(part.origin in self.deferring and not part.fallback for part in parts):
            self._compile(default_fallback().origin)
        for policy in (each for part in parts if part.policy for each in part.policy.parts):
            if self.addresses[policy.origin] is None:
                raise InputError(
                    f"the policy {policy.name} runs as plain Python, but must be compiled"
                )

    def _compile(self, origin: str) -> None:
        is_users = not sources.is_built_in(origin)
        found = None if self.options.python and is_users else compile_strategy(origin)
        if found is None or (is_users and sources.unit(origin).uses_constant(DEFER)):
            self.deferring.add(origin)
        has_lanes = found and origin not in self.deferring
        self.addresses[origin] = found
        self.lane_forms[origin] = compile_lane_forms(origin) if has_lanes else None

    @property
    def has_plain_python(self) -> bool:
        return None in self.addresses.values()
