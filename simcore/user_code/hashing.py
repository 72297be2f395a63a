"""Hashes that tell whether a user's Python file still computes what it did.

These hashes are stored in records and checkpoints. So they cover source text and plain values,
which are the same on every computer, and not the bytecode of one version of Python.
"""

import ast
import contextlib
import enum
import functools
import hashlib
import inspect
import os
import sys
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from simcore.compiler.units import describe, is_standard, references
from simcore.formats import hash_of
from simcore.machine import OUR_PACKAGES
from simcore.user_code import loading

_DEEPEST = 50  # values that are nested deeper count by their type alone
_hashes: weakref.WeakKeyDictionary[ModuleType, str] = weakref.WeakKeyDictionary()


def source_of(path: Path) -> bytes:
    """Return a file's code without its comments and layout."""
    return ast.unparse(ast.parse(path.read_bytes())).encode()


def source_hash(origin: str) -> str:
    """Hash the text of a file and of the helpers beside it."""
    try:
        return hash_of(map(source_of, loading.files_of(origin)))
    except (OSError, SyntaxError, ValueError):  # an imported helper has been moved or broken since
        return ""


def computation_hash(origin: str, entries: Iterable[str]) -> str:
    """Hash a file's code, and all the users' code and constants that these functions of it reach.

    The hash is taken once for each run of the file, since play may change the file's globals.
    """
    module = loading.load(origin)
    if module not in _hashes:
        walk = _Walk(module)
        values = [walk.digest(getattr(module, name, None)) for name in entries]
        sources = [source_of(Path(inspect.getfile(module))), *sorted(walk.sources)]
        _hashes[module] = hash_of([*sources, *(value.encode() for value in values)])
    return _hashes[module]


class _Walk:
    """Follows the names that functions read, and gathers the source of each helper on the way."""

    def __init__(self, module: ModuleType) -> None:
        self.sources: set[bytes] = set()
        self._module, self._folder = module, os.path.dirname(inspect.getfile(module))
        self._files: dict[str, set[str]] = {}  # the code objects in each file, described
        self._visited: dict[int, object] = {}  # holds each value, so that no id is used twice
        self._depth = 0

    def digest(self, value: Any) -> str:
        if isinstance(value, enum.Enum):
            return self.digest((value.name, value.value))
        if isinstance(value, np.generic):
            return repr(value.item())
        if isinstance(value, str | os.PathLike):  # a file may be moved to another folder
            return repr(str(value).replace(self._folder + os.sep, "").replace(self._folder, ""))
        if isinstance(value, int | float | complex | bytes | bytearray | range | None):
            return _plain_text(value)
        if id(value) in self._visited or self._depth == _DEEPEST:
            return type(value).__name__
        if not isinstance(value, tuple | frozenset):  # Python may or may not share equal ones
            self._visited[id(value)] = value
        self._depth += 1
        parts = [self.digest(part) for part in self._parts(value)]
        self._depth -= 1
        ordered = sorted(parts) if isinstance(value, set | frozenset) else parts
        return hashlib.sha256(ascii(ordered).encode()).hexdigest()

    def _parts(self, value: Any) -> Iterable[object]:
        """Return what a value is made of. An object of a library has only its name."""
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, tuple | list | set | frozenset | deque):
            return value

        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if inspect.isfunction(value) and self._is_users(value):
            return self._parts_of_function(value)
        if isinstance(value, ModuleType | type):
            return _members(value) if self._is_users(value) else [value.__name__]
        return self._parts_of_object(value)

    def _parts_of_object(self, value: Any) -> Iterator[object]:
        if self._is_users(type(value)) or isinstance(value, SimpleNamespace):
            yield type(value)
            with contextlib.suppress(Exception):  # a user's class may refuse to be pickled
                yield object.__getstate__(value)
        elif isinstance(value, property):
            yield value.fget
        elif hasattr(value, "__wrapped__"):
            yield value.__wrapped__
        elif hasattr(value, "state_dict"):  # a torch model
            yield value.state_dict()
        elif hasattr(value, "__array__") or hasattr(value, "buffer_info"):
            array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
            yield array.shape
            yield array.tolist() if array.dtype.hasobject else array.tobytes()
        else:
            yield getattr(value, "__name__", type(value).__name__)

    def _parts_of_function(self, function: FunctionType) -> Iterator[object]:
        yield function.__qualname__
        code = describe(function.__code__)
        if code not in self._code_in(function.__code__.co_filename):
            yield code  # its file has been edited since the program imported it
        yield from sorted(dict(references(function)).items())

    def _code_in(self, file: str) -> set[str]:
        if file not in self._files:
            self._files[file] = set()
            with contextlib.suppress(OSError, SyntaxError, ValueError):
                whole = compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)
                self._files[file] = set(map(describe, _nested_code(whole)))
                self.sources.add(source_of(Path(file)))
        return self._files[file]

    def _is_users(self, value: Any) -> bool:
        """Whether a module, class or function is neither tricksim's nor an installed library's."""
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        package = name.partition(".")[0]
        if inspect.isfunction(value) and value.__code__.co_filename.startswith("<"):
            return value.__module__ == "__main__"  # others are generated, as a dataclass's are
        if package == self._module.__name__.partition(".")[0]:
            return True
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
        return not (is_standard(value) or is_installed or package in OUR_PACKAGES)


def _plain_text(value: object) -> str:
    if isinstance(value, bytes | bytearray):
        return hashlib.sha256(value).hexdigest()
    return hex(value) if type(value) is int else repr(value)


def _members(owner: Any) -> list[object]:
    """Return the attributes of a module, or those of a class together with its bases."""
    if isinstance(owner, enum.EnumType):
        return list(owner.__members__.values())
    members = sorted(vars(owner).items())
    own = [(n, each) for n, each in members if inspect.isfunction(each) or not n.startswith("_")]
    return [*own, *getattr(owner, "__bases__", ())]


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)
