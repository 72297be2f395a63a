"""The compiled code of the engine and the strategies."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.compiler import loader, target
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.primitives import Callback
from simcore.compiler.units import Unit
from simcore.games import kernel, lane_kernel
from simcore.notices import notice
from simcore.players import sources
from simcore.scripts.compiling import compile_if_possible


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
    return compile_if_possible(unit, name)
