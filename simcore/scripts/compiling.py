"""Compiles a user's functions when they can be, and says why when they cannot."""

import dis
import inspect
import linecache
from pathlib import Path
from types import ModuleType

from simcore.compiler import loader
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses
from simcore.compiler.units import Unit
from simcore.notices import notice

_INTERACTIVE = {"print", "input", "breakpoint", "open"}
_SUSPECTS = _INTERACTIVE | {"random"}


def compile_if_possible(unit: Unit, name: str) -> Addresses | None:
    """None if it has to run as plain Python."""
    result = _plain_failure(unit) or loader.load(unit, name)
    if not isinstance(result, CompileFailure):
        return result
    linecache.checkcache(result.file)
    code = linecache.getline(result.file, result.line).strip()
    place = f"{Path(result.file).name}, line {result.line}"
    notice(f"{name} runs as plain Python, since {result.reason} ({place}: {code})")
    return None


def _plain_failure(unit: Unit) -> CompileFailure | None:
    """What is known without trying to keep a function from compiling, or from being the same."""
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
