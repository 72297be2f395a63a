"""Compiles a unit to one object file.

numba types and lowers each function without optimising it; LLVM then optimises the unit once,
as a whole. That is several times quicker than optimising at every level of calls.
"""

import inspect
import re
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.extending import register_jitable

from simcore.compiler import (  # noqa: F401
    emitting,
    gathers,
    row_lowering,
    struct_types,
    vector_primitives,
    vectors,
)
from simcore.compiler.cache import CompileFailure, ObjectFile
from simcore.compiler.lowering import ADDRESS, WORD
from simcore.compiler.numba_internals import ASSUMED, OPTIONS, Lowered, cgutils, symbol_prefix
from simcore.compiler.primitives import FAILED
from simcore.compiler.units import Entry, ReadOnly, Unit

# Importing `gathers`, `row_lowering` and `vector_primitives` gives numba their operations.

_OPTIONS = OPTIONS | {"boundscheck": True}
_NEEDS_INTERPRETER = re.compile(r"^_?Py|numba_gil|random_state")
_IN_THE_C_LIBRARY = {"memset", "memcpy", "memmove", "exp", "log", "pow", "sqrt", "tanh"}
_MARKS = {"always_inline": ["alwaysinline"], "never_inline": ["noinline", "cold"]}
_known: set[FunctionType] = set()


class _NotCompilableError(Exception):
    """numba accepts the function, but its code would not do what Python does."""


def compile_unit(unit: Unit) -> ObjectFile | CompileFailure:
    for function in set(unit.functions) - _known:
        register_jitable(**_OPTIONS)(function)
        _known.add(function)
    vectors.CHECKS.are_on = unit.checks_lanes
    ASSUMED.update(unit.assumed)
    module = llvm.parse_assembly("")
    read: set[str] = set()
    linked: set[Any] = set()
    for name, entry in unit.entries.items():
        kind = _argument_type(entry, unit)
        try:
            lowered = _lower(entry, kind)
            module.link_in(llvm.parse_assembly(_entry_point(name, lowered, kind)))
        except Exception as error:  # numba reports what it cannot compile in many types
            return _failure(entry, error)
        for part in lowered.modules(linked):
            module.link_in(part, preserve=True)
        read |= getattr(kind, "read", set())
    _mark_for_inlining(module, unit)
    bitcode = emitting.packed(module)
    emitting.optimise_in_general(module, unit.entries)
    imports = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration and not symbol.name.startswith("llvm.")
    ]
    if any(map(_NEEDS_INTERPRETER.search, imports)):
        first = next(iter(unit.entries.values()))
        return _failure(first, _NotCompilableError("it needs the Python interpreter"))
    needs_runtime = not _IN_THE_C_LIBRARY.issuperset(imports)
    return ObjectFile(emitting.object_code(module), needs_runtime, sorted(read), bitcode)


def _argument_type(entry: Entry, unit: Unit) -> Any:
    if isinstance(entry.argument, ReadOnly):
        return struct_types.Joined(entry.argument, unit.fingerprint)
    return struct_types.Memory(entry.argument)


def _lower(entry: Entry, kind: Any) -> Lowered:
    lowered = Lowered.of(numba.njit((kind,), **_OPTIONS)(entry.function))
    returned = lowered.return_type
    if not (
        returned == vectors.MASKS if entry.in_lanes else isinstance(returned, numba.types.Integer)
    ):
        raise _NotCompilableError("it does not always return a card or a whole number")
    if lowered.reads_changing_globals:
        raise _NotCompilableError("it reads a large or changing global")
    return lowered


def _entry_point(name: str, lowered: Lowered, kind: Any) -> str:
    """A function of two addresses that returns the answer, or FAILED after an exception."""
    module, returned = lowered.new_module(name), lowered.return_type
    entry = ir.Function(module, ir.FunctionType(WORD, [ADDRESS, ADDRESS]), name)
    builder = ir.IRBuilder(entry.append_basic_block())
    is_joined = isinstance(kind, struct_types.Joined)
    argument = cgutils.make_anonymous_struct(builder, entry.args) if is_joined else entry.args[0]
    has_raised, answer = lowered.emit_call(builder, [argument])
    if returned == vectors.MASKS:
        struct_types.store(lowered.context, builder, entry.args[1], returned, answer)
        answer = WORD(0)
    else:
        answer = lowered.context.cast(builder, answer, returned, numba.types.int64)
    builder.ret(builder.select(has_raised, WORD(FAILED), answer))
    return str(module)


def _mark_for_inlining(module: llvm.ModuleRef, unit: Unit) -> None:
    for mark, attributes in _MARKS.items():
        prefixes = tuple(symbol_prefix(each) for each in unit.functions if mark in vars(each))
        for function in module.functions:
            if not function.is_declaration and function.name.startswith(prefixes):
                for attribute in attributes:
                    function.add_function_attribute(attribute)


def _failure(entry: Entry, error: Exception) -> CompileFailure:
    """The deepest place in the entry's own file that numba's message names."""
    function = entry.wraps or entry.function
    path = inspect.getfile(function)
    places = re.findall(r'File "(.+?)", line (\d+)', str(error))
    lines = [int(line) for file, line in places if path.endswith(file.lstrip("./\\"))]
    line = lines[0] if lines else function.__code__.co_firstlineno
    reason = str(error) if isinstance(error, _NotCompilableError) else "numba cannot compile it"
    return CompileFailure(path, line, reason, details=str(error))
