"""A unit is a set of functions compiled together, and all that they reach."""

import contextlib
import ctypes
import dis
import enum
import functools
import hashlib
import inspect
import os
import secrets
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

from simcore.compiler import primitives, rows
from simcore.compiler.structs import Struct, fields, members

_STANDARD_LIBRARY = os.path.dirname(inspect.__file__)
_BUILT_INTO_THE_COMPILER = (primitives.__name__, rows.__name__)
_UNDESCRIBED = "\0"  # marks a value whose content the description leaves out; `repr` never has it


@dataclass(frozen=True)
class ReadOnly:
    """An argument that shows the fields of several structs as its own, and guards them.

    Indexes are checked, and only a struct's `_writable` fields can be changed. `links` names
    attributes that are structs at the address held in a field: name -> (field, struct).
    """

    parts: tuple[type[Struct], ...]
    links: tuple[tuple[str, str, type[Struct]], ...] = ()


@dataclass(frozen=True)
class Entry:
    """A function that takes one struct and returns an integer.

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

    `source` is a hash of a user's files. It covers code that no function names, such as a
    `numba.extending.overload`.
    """

    recipe: tuple[str, ...]
    entries: Mapping[str, Entry] = field(repr=False)
    checks_lanes: bool = False
    assumed: Mapping[str, int] = field(default_factory=dict)
    source: str = ""

    @functools.cached_property
    def functions(self) -> list[FunctionType]:
        return [value for _, value in self._reached if _has_source(value)]

    def uses_constant(self, number: int) -> bool:
        """Whether its code reads a name that stands for this number."""
        return any(type(value) is int and value == number for _, value in self._reached)

    @functools.cached_property
    def _description(self) -> str:
        parts = (f"{name}={describe(value)};" for name, value in self._reached)
        return f"{self.checks_lanes}{self.assumed}{self.source}{''.join(parts)}"

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of all that the machine code depends on: code, constants and layouts."""
        return hashlib.sha256(self._description.encode(errors="replace")).hexdigest()

    @functools.cached_property
    def nonce(self) -> str:
        """Empty if the fingerprint covers every value that the code reads, and otherwise random.

        Machine code may be used for another unit only if both have the same nonce.
        """
        return secrets.token_hex(8) if _UNDESCRIBED in self._description else ""

    @functools.cached_property
    def places(self) -> str:
        """A hash of the files and lines where the code stands, which only messages depend on."""
        codes = (function.__code__ for function in self.functions)
        found = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
        return hashlib.sha256(ascii(found).encode()).hexdigest()

    @functools.cached_property
    def _reached(self) -> list[tuple[str, object]]:
        """Every value that the entries read, directly or through the functions that they call.

        A method counts as called if some reached code uses its name on anything.
        """
        arguments = [entry.argument for entry in self.entries.values()]
        structs = [layout for each in arguments for layout in _structs_in(each)]
        layouts = getattr(next(iter(structs), None), "_layouts", None)
        pending: list[tuple[str, object]] = [("argument", each) for each in arguments]
        pending += [(name, entry.function) for name, entry in self.entries.items()]
        found: list[tuple[str, object]] = []
        seen: set[object] = set()
        used_names: set[str] = set()
        unused: dict[str, list[tuple[str, object]]] = defaultdict(list)  # members, by their names
        while pending:
            name, value = pending.pop()
            if layouts and isinstance(value, type) and issubclass(value, Struct):
                value = layouts[value]
            if inspect.isfunction(value) and value in seen:
                found.append((name, f"{value.__module__}.{value.__qualname__}"))
                continue
            found.append((name, value))
            if _has_source(value):
                seen.add(value)
                pending.extend(references(value))
                used_names.update(value.__code__.co_names)
                pending += [each for n in value.__code__.co_names for each in unused.pop(n, ())]
            elif wrapped := wrapped_by_numba(value):
                pending.append((name, wrapped))
            elif isinstance(value, tuple):
                pending.extend((name, item) for item in value if not isinstance(item, int))
            elif isinstance(value, type | ReadOnly):
                for layout in (each for each in _structs_in(value) if each not in seen):
                    seen.add(layout)
                    for member, code in members(layout).items():
                        waiting = pending if member in used_names else unused[member]
                        waiting.append((f"{layout.__name__}.{member}", getattr(code, "fget", code)))
        return found


@functools.cache
def _structs_in(kind: Any) -> list[type[Struct]]:
    """Return every struct that code can get to from an argument or a class."""
    if isinstance(kind, ReadOnly):
        inner = [*kind.parts, *(layout for _, _, layout in kind.links)]
    elif issubclass(kind, Struct):
        inner = list(fields(kind).values())
    else:
        inner = [kind._type_] if issubclass(kind, ctypes.Array | ctypes._Pointer) else []
    own = [kind] if isinstance(kind, type) and issubclass(kind, Struct) else []
    return list(dict.fromkeys(own + [found for each in inner for found in _structs_in(each)]))


def wrapped_by_numba(value: Any) -> FunctionType | None:
    """Return the plain function under a decorator such as `numba.njit` or `numba.vectorize`."""
    is_numbas = type(value).__module__.startswith("numba.")
    wrapped = getattr(value, "__wrapped__", None) if is_numbas else None
    return wrapped if inspect.isfunction(wrapped) else None


def is_standard(value: Any) -> bool:
    """Whether a module, class or function belongs to the standard library, numpy or numba."""
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    package = name.partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package in {"numpy", "numba"}
    # The path counts as well, since a user's helper may be named like a standard module.
    if inspect.isfunction(value):
        return value.__code__.co_filename.startswith((_STANDARD_LIBRARY, "<frozen"))
    module = value if isinstance(value, ModuleType) else sys.modules.get(name)
    file = getattr(module, "__file__", None) or sys.base_prefix
    return module is not None and file.startswith((_STANDARD_LIBRARY, sys.base_prefix))


def _has_source(value: object) -> TypeGuard[FunctionType]:
    """Whether this is compiled from its own code; numba has its own form of the others."""
    is_plain = inspect.isfunction(value) and not is_standard(value)
    return is_plain and value.__module__ not in _BUILT_INTO_THE_COMPILER


def references(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The globals, attributes of modules, enclosed values and defaults that a function reads."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    for name, *attributes in _dotted_names(function.__code__):
        try:
            value = cells[name].cell_contents if name in cells else function.__globals__[name]
        except (KeyError, ValueError):  # a built-in name, or one that has no value yet
            continue
        while attributes and isinstance(value, ModuleType):
            name, value = f"{name}.{attributes[0]}", getattr(value, attributes.pop(0), None)  # noqa: PLW2901
        yield name, value
    if function.__defaults__:
        yield "defaults", function.__defaults__
    yield from (function.__kwdefaults__ or {}).items()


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
    parts = describe((layout._writable, layout._is_setting, *fields(layout).items()))
    return hashlib.sha256(parts.encode()).hexdigest()


def describe(value: Any) -> str:
    """Return a text that changes whenever the value would compile differently.

    A value of a kind that is not known here is marked, so that its machine code is not cached.
    """
    if isinstance(value, enum.Enum):
        return f"{value.name} of {describe(type(value))}"
    if isinstance(value, int | float | complex | str | bytes | None):
        return repr(value)
    if inspect.isfunction(value):
        return describe((value.__code__, *sorted(vars(value))))
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_argcount
        return f"{value.co_code, value.co_exceptiontable, names}{describe(value.co_consts)}"
    if isinstance(value, ReadOnly):
        return describe((value.parts, value.links))
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(describe, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(describe, value)))}}}"
    if isinstance(value, type):
        return _describe_class(value)
    if isinstance(value, ModuleType | BuiltinFunctionType) and is_standard(value):
        return f"{getattr(value, '__module__', '')}.{value.__name__}"
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return f"{value.dtype!r}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, np.dtype | np.ufunc | type(np.sum)):
        is_numpys = isinstance(value, np.dtype) or getattr(np, value.__name__, None) is value
        return repr(getattr(value, "__name__", value)) if is_numpys else _UNDESCRIBED
    if wrapped := wrapped_by_numba(value):
        with contextlib.suppress(OSError):
            return inspect.getsource(wrapped)  # it has the decorator's signatures and options
    return _UNDESCRIBED + type(value).__qualname__


def _describe_class(kind: Any) -> str:
    if issubclass(kind, Struct):
        return _describe_layout(kind)
    if issubclass(kind, ctypes.Array | ctypes._Pointer):
        return f"{kind.__name__}[{describe(getattr(kind, '_type_', None))}]"
    if issubclass(kind, enum.Enum):
        members = tuple((name, member.value) for name, member in kind.__members__.items())
        return f"{kind.__name__}{issubclass(kind, int)}{describe(members)}"
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return describe((kind.__name__, kind._fields, *kind._field_defaults.items()))
    is_known = is_standard(kind) or issubclass(kind, BaseException | ctypes._SimpleCData)
    return str(kind.__name__) if is_known else _UNDESCRIBED + str(kind.__qualname__)
