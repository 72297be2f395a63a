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
    gathers,
    row_lowering,
    struct_types,
    target,
    vector_primitives,
    vectors,
)
from simcore.compiler.cache import CompileFailure, ObjectFile
from simcore.compiler.lowering import ADDRESS, WORD
from simcore.compiler.numba_internals import NO_WRAPPERS, Lowered, cgutils
from simcore.compiler.primitives import FAILED
from simcore.compiler.units import Entry, ReadOnly, Unit

# Importing `gathers`, `row_lowering` and `vector_primitives` gives numba their operations.

_OPTIONS = NO_WRAPPERS | {"boundscheck": True}
_NEEDS_INTERPRETER = re.compile(r"^_?Py|numba_gil|random_state")
_FUNCTION = re.compile(r"^(define [^\n]*)( \{\n.*?^\})", re.MULTILINE | re.DOTALL)
_IN_THE_C_LIBRARY = {"memset", "memcpy", "memmove", "exp", "log", "pow", "sqrt", "tanh"}
_MARKS = {"always_inline": ["alwaysinline"], "never_inline": ["noinline", "cold"]}
_known: set[FunctionType] = set()


class _NotCompilableError(Exception):
    """numba accepts the function, but its code would not do what Python does."""


# Loops here go round a handful of seats, so unrolling those of unknown length only costs.
llvm.set_option("tricksim", "-unroll-runtime=false")
# It would turn some of our choices back into branches, which cards make unpredictable.
if llvm.get_process_triple().startswith("x86"):
    llvm.set_option("tricksim", "-x86-cmov-converter=false")


def compile_unit(unit: Unit) -> ObjectFile | CompileFailure:
    for function in set(unit.functions) - _known:
        register_jitable(**_OPTIONS)(function)
        _known.add(function)
    vectors.CHECKS.are_on = unit.checks_lanes
    module = llvm.parse_assembly("")
    read: set[str] = set()
    for name, entry in unit.entries.items():
        kind = _argument_type(entry, unit)
        try:
            module.link_in(_lower(name, entry, kind))
        except Exception as error:  # numba reports what it cannot compile in many types
            return _failure(entry, error)
        read |= getattr(kind, "read", set())
    machine = target.machine()
    _mark_for_inlining(module, unit)
    _optimise(module, machine, exported=set(unit.entries))
    imports = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration and not symbol.name.startswith("llvm.")
    ]
    if any(map(_NEEDS_INTERPRETER.search, imports)):
        first = next(iter(unit.entries.values()))
        return _failure(first, _NotCompilableError("it needs the Python interpreter"))
    code = machine.emit_object(_with_aligned_stacks(module))
    return ObjectFile(code, not _IN_THE_C_LIBRARY.issuperset(imports), sorted(read))


def _argument_type(entry: Entry, unit: Unit) -> Any:
    if isinstance(entry.argument, ReadOnly):
        return struct_types.Joined(entry.argument, unit.fingerprint)
    return struct_types.Memory(entry.argument)


def _lower(name: str, entry: Entry, kind: Any) -> llvm.ModuleRef:
    """The function's code, with an entry point that C can call."""
    lowered = Lowered.of(numba.njit((kind,), **_OPTIONS)(entry.function))
    returned = lowered.return_type
    if not (
        returned == vectors.MASKS if entry.in_lanes else isinstance(returned, numba.types.Integer)
    ):
        raise _NotCompilableError("it does not always return a card or a whole number")
    if lowered.reads_changing_globals:
        raise _NotCompilableError("it reads a large or changing global")
    module = llvm.parse_assembly(lowered.assembly)
    module.link_in(llvm.parse_assembly(_entry_point(name, lowered, kind)))
    return module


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
        names = (function.__name__ for function in unit.functions if mark in vars(function))
        mangled = tuple(f"{len(name)}{name}B" for name in names)
        for function in module.functions:
            if not function.is_declaration and any(name in function.name for name in mangled):
                for attribute in attributes:
                    function.add_function_attribute(attribute)


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine, exported: set[str]) -> None:
    module.data_layout = str(machine.target_data)
    for symbol in (*module.functions, *module.global_variables):
        if not (
            symbol.is_declaration or symbol.name in exported or symbol.name.startswith("llvm.")
        ):
            symbol.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.inlining_threshold = 1000
    options.loop_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)


def _with_aligned_stacks(module: llvm.ModuleRef) -> llvm.ModuleRef:
    """LLVM aligns the vectors that it sets aside only in a function that has a frame pointer."""

    def mark(function: re.Match[str]) -> str:
        head, body = function.groups()
        return head + ' "frame-pointer"="all"' * (str(vectors.SHORTS) in body) + body

    return llvm.parse_assembly(_FUNCTION.sub(mark, str(module)))


def _failure(entry: Entry, error: Exception) -> CompileFailure:
    """The deepest place in the entry's own file that numba's message names."""
    function = entry.wraps or entry.function
    path = inspect.getfile(function)
    places = re.findall(r'File "(.+?)", line (\d+)', str(error))
    lines = [int(line) for file, line in places if path.endswith(file.lstrip("./"))]
    line = lines[0] if lines else function.__code__.co_firstlineno
    reason = str(error) if isinstance(error, _NotCompilableError) else "numba cannot compile it"
    return CompileFailure(path, line, reason, details=str(error))
