"""A unit is a set of functions compiled together, and all that they reach."""

import ctypes
import dis
import functools
import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

from simcore.compiler import primitives, rows
from simcore.compiler.structs import Struct, fields

_STANDARD_LIBRARY = os.path.dirname(inspect.__file__)
_BUILT_INTO_THE_COMPILER = (primitives.__name__, rows.__name__)


@dataclass(frozen=True)
class ReadOnly:
    """An argument that shows the fields of several records as its own, and guards them.

    Indexes are checked, and only a record's `_writable` fields can be changed. `links` names
    attributes that are records at the address held in a field: name -> (field, record).
    """

    parts: tuple[type[Struct], ...]
    links: tuple[tuple[str, str, type[Struct]], ...] = ()


@dataclass(frozen=True)
class Entry:
    """A function that takes one record and returns an integer.

    With `in_lanes` it returns masks, which are left at the start of its argument's second part.
    """

    function: Callable[..., Any]
    argument: type[Struct] | ReadOnly
    in_lanes: bool = False
    wraps: Callable[..., Any] | None = None  # a user's function, which messages name in its place


@dataclass(frozen=True)
class Unit:
    """`recipe` lets the compiler's process make the same unit: `module:function`, then its text.

    With `checks_lanes`, vector code fails where its 16 bits would give another answer than Python.
    It may be used only where every field named in `assumed` has that value. numba keeps what it has
    compiled, so units that differ in either cannot share a process.
    """

    recipe: tuple[str, ...]
    entries: Mapping[str, Entry] = field(repr=False)
    checks_lanes: bool = False
    assumed: Mapping[str, int] = field(default_factory=dict)

    @functools.cached_property
    def functions(self) -> list[FunctionType]:
        return [value for _, value in self._reached() if _has_source(value)]

    def uses_constant(self, number: int) -> bool:
        """Whether its code reads a name that stands for this number."""
        return any(type(value) is int and value == number for _, value in self._reached())

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of all that the machine code depends on: code, constants and layouts."""
        digest = hashlib.sha256(f"{self.checks_lanes}{self.assumed}".encode())
        for name, entry in self.entries.items():
            digest.update(f"{name}{_describe(entry.argument)}".encode())
        for name, value in self._reached():
            digest.update(f"{name}={_describe(value)};".encode(errors="replace"))
        return digest.hexdigest()

    @functools.cached_property
    def places(self) -> str:
        """A hash of the files and lines where the code stands, which only messages depend on."""
        codes = (function.__code__ for function in self.functions)
        found = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
        return hashlib.sha256(ascii(found).encode()).hexdigest()

    def _reached(self) -> Iterator[tuple[str, object]]:
        pending: list[tuple[str, object]] = [(n, e.function) for n, e in self.entries.items()]
        seen = set()
        while pending:
            name, value = pending.pop()
            if inspect.isfunction(value) and value in seen:
                yield name, f"{value.__module__}.{value.__qualname__}"
                continue
            yield name, value
            if inspect.isfunction(value) and _has_source(value):
                seen.add(value)
                pending.extend(_references(value))
            elif type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
                pending.append((name, value.py_func))


def _has_source(value: object) -> TypeGuard[FunctionType]:
    """Whether this is compiled from its own code; numba has its own form of the others."""
    if not inspect.isfunction(value):
        return False
    module = value.__module__ or ""
    package = module.partition(".")[0]
    # By the path as well, since a user's helper may be named like a standard module.
    is_standard = package in sys.stdlib_module_names and value.__code__.co_filename.startswith(
        (_STANDARD_LIBRARY, "<frozen")
    )
    return (
        not is_standard
        and package not in {"numpy", "numba"}
        and module not in _BUILT_INTO_THE_COMPILER
    )


def _references(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The globals, attributes of modules and enclosed values that a function reads."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scope = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
    for name, *attributes in _dotted_names(function.__code__):
        if name in scope:
            yield name, (value := scope[name])
            for attribute in attributes:
                if not isinstance(value, ModuleType):
                    break
                yield attribute, (value := getattr(value, attribute, None))


@functools.cache
def _dotted_names(code: CodeType) -> list[tuple[str, ...]]:
    """Each outer name that the code loads, with the attributes that it takes from it."""
    chains: list[tuple[str, ...]] = []
    is_open = False
    for step in dis.get_instructions(code):
        if step.opname in {"LOAD_GLOBAL", "LOAD_DEREF"}:
            chains, is_open = [*chains, (step.argval,)], True
        elif is_open and step.opname in {"LOAD_ATTR", "LOAD_METHOD"}:
            chains[-1] += (step.argval,)
        elif step.opname != "EXTENDED_ARG":
            is_open = False
    for inner in code.co_consts:
        chains += _dotted_names(inner) if isinstance(inner, CodeType) else []
    return list(dict.fromkeys(chains))


@functools.cache
def _describe_layout(layout: type[Struct]) -> str:
    return _describe((layout._writable, layout._is_setting, *fields(layout).items()))


def _describe(value: Any) -> str:
    """A text that changes whenever the value would compile differently."""
    if inspect.isfunction(value):
        return _describe((value.__code__, value.__defaults__, *sorted(vars(value))))
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_argcount
        return f"{value.co_code, value.co_exceptiontable, names}{_describe(value.co_consts)}"
    if isinstance(value, ReadOnly):
        return _describe((value.parts, value.links))
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
    if isinstance(value, frozenset):
        return str(sorted(map(_describe, value)))
    if isinstance(value, type) and issubclass(value, Struct):
        return _describe_layout(value)
    if isinstance(value, type) and issubclass(value, ctypes.Array | ctypes._Pointer):
        return f"{value.__name__}[{_describe(getattr(value, '_type_', None))}]"
    if isinstance(value, ModuleType | type):
        members = getattr(value, "__members__", None) or getattr(value, "_fields", None)
        return f"{value.__name__}{members}"
    if isinstance(value, int | float | str | bytes | None):
        return repr(value)
    if type(value).__module__ == "numpy":
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    return f"{type(value).__name__} {getattr(value, '__name__', '')}"
