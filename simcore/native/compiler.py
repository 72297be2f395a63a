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

from simcore.native import gathers, records, target, vector_primitives, vectors  # noqa: F401
from simcore.native.images import Image, Obstacle
from simcore.native.lowering import ADDRESS, WORD
from simcore.native.primitives import FAILED
from simcore.native.units import Entry, ReadOnly, Unit

# Importing `gathers` and `vector_primitives` is what teaches numba their operations.

_OPTIONS = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "boundscheck": True,
}
_NEEDS_INTERPRETER = re.compile(r"^_?Py|numba_gil|random_state")
_FUNCTION = re.compile(r"^(define [^\n]*)( \{\n.*?^\})", re.MULTILINE | re.DOTALL)
_IN_THE_C_LIBRARY = {"memset", "memcpy", "memmove", "exp", "log", "pow", "tanh"}
_known: set[FunctionType] = set()


class _NotCompilableError(Exception):
    """numba accepts the function, but its code would not do what Python does."""


# Loops here go round a handful of seats, so unrolling those of unknown length only costs.
llvm.set_option("tricksim", "-unroll-runtime=false")


def compile_unit(unit: Unit) -> Image | Obstacle:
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
            return _obstacle(entry, error)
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
        return _obstacle(first, _NotCompilableError("it needs the Python interpreter"))
    code = machine.emit_object(_with_aligned_stacks(module))
    return Image(code, not _IN_THE_C_LIBRARY.issuperset(imports), sorted(read))


def _argument_type(entry: Entry, unit: Unit) -> Any:
    if isinstance(entry.argument, ReadOnly):
        return records.Joined(entry.argument, unit.fingerprint)
    return records.Memory(entry.argument)


def _lower(name: str, entry: Entry, kind: Any) -> llvm.ModuleRef:
    """The function's code, with a door that C can call."""
    dispatcher = numba.njit((kind,), **_OPTIONS)(entry.function)
    compiled = dispatcher.overloads[kind,]
    returned = compiled.signature.return_type
    if not (
        returned == vectors.MASKS if entry.in_lanes else isinstance(returned, numba.types.Integer)
    ):
        raise _NotCompilableError("it does not always return a card or a whole number")
    if compiled.library.has_dynamic_globals:
        raise _NotCompilableError("it reads a large or changing global")
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    module.link_in(llvm.parse_assembly(_door(name, compiled, kind)))
    return module


def _door(name: str, compiled: Any, kind: Any) -> str:
    """A function of two addresses that returns the answer, or FAILED after an exception."""
    context = compiled.target_context
    module = context.create_module(name)
    inner = context.declare_function(module, compiled.fndesc)
    door = ir.Function(module, ir.FunctionType(WORD, [ADDRESS, ADDRESS]), name)
    builder = ir.IRBuilder(door.append_basic_block())
    is_joined = isinstance(kind, records.Joined)
    argument = numba.core.cgutils.make_anonymous_struct(builder, door.args) if is_joined else None
    returned = compiled.signature.return_type
    status, answer = context.call_conv.call_function(
        builder, inner, returned, [kind], [argument or door.args[0]]
    )
    if returned == vectors.MASKS:
        records.store(context, builder, door.args[1], returned, answer)
        answer = WORD(0)
    else:
        answer = context.cast(builder, answer, returned, numba.types.int64)
    builder.ret(builder.select(status.is_error, WORD(FAILED), answer))
    return str(module)


def _mark_for_inlining(module: llvm.ModuleRef, unit: Unit) -> None:
    names = (function.__name__ for function in unit.functions if "always_inline" in vars(function))
    mangled = tuple(f"{len(name)}{name}B" for name in names)
    for function in module.functions:
        if not function.is_declaration and any(name in function.name for name in mangled):
            function.add_function_attribute("alwaysinline")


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


def _obstacle(entry: Entry, error: Exception) -> Obstacle:
    """The deepest place in the entry's own file that numba's message names."""
    path = inspect.getfile(entry.function)
    places = re.findall(r'File "(.+?)", line (\d+)', str(error))
    lines = [int(line) for file, line in places if path.endswith(file.lstrip("./"))]
    line = lines[0] if lines else entry.function.__code__.co_firstlineno
    reason = str(error) if isinstance(error, _NotCompilableError) else "numba cannot compile it"
    return Obstacle(path, line, reason, details=str(error))
