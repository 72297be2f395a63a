"""Compiles a strategy when it can be, and says why when it cannot."""

import dis
import functools
import inspect
import linecache
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.compiler import loader, target
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.primitives import Callback
from simcore.compiler.units import Unit
from simcore.games import kernel, lane_kernel
from simcore.notices import notice
from simcore.players import sources

_INTERACTIVE = {"print", "input", "breakpoint", "open"}
_SUSPECTS = _INTERACTIVE | {"random"}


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
    unit, name = sources.unit(origin), Path(origin).name
    if sources.is_built_in(origin):
        return load_built_in(unit, name)
    result = _plain_failure(unit) or loader.load(unit, name)
    if not isinstance(result, CompileFailure):
        return result
    linecache.checkcache(result.file)
    code = linecache.getline(result.file, result.line).strip()
    place = f"{Path(result.file).name}, line {result.line}"
    notice(f"{name} runs as plain Python, since {result.reason} ({place}: {code})")
    return None


def _plain_failure(unit: Unit) -> CompileFailure | None:
    """What is known without trying to keep a strategy from compiling, or from being the same."""
    for name, entry in unit.entries.items():
        if not inspect.isfunction(entry.function):
            return CompileFailure(unit.recipe[1], 1, f"{name} is not a plain function")
    for function in unit.functions:
        if _SUSPECTS.isdisjoint(function.__code__.co_names):
            continue
        for step in dis.get_instructions(function):
            if step.opname != "LOAD_GLOBAL" or not step.positions:
                continue
            value = function.__globals__.get(step.argval)
            is_random = isinstance(value, ModuleType) and value.__name__ == "random"
            if is_random or (value is None and step.argval in _INTERACTIVE):
                line = step.positions.lineno or 1
                return CompileFailure(function.__code__.co_filename, line, f"it uses {step.argval}")
    return None
