"""Running a user's file or importing a module, and compiling its functions if possible."""

import contextlib
import dis
import functools
import hashlib
import importlib
import inspect
import itertools
import linecache
import modulefinder
import sys
import threading
import traceback
import weakref
from pathlib import Path
from types import ModuleType

from simcore.compiler import loader
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses
from simcore.compiler.units import Unit
from simcore.errors import InputError, StrategyError
from simcore.machine import OUR_PACKAGES
from simcore.notices import notice, notice_if_slow

_MODULES_KEPT = 64

_loaded: dict[str, ModuleType] = {}
_helpers: dict[str, list[Path]] = {}
_held: weakref.WeakValueDictionary[str, ModuleType] = weakref.WeakValueDictionary()
_held_numbers = itertools.count(1)
_loading = threading.RLock()  # running a file changes `sys.path` and `sys.modules` for a while


def forget_files() -> None:
    """Have files run afresh, since they or what they read may have been edited."""
    with _loading:
        for origin in list(filter(is_file, _loaded)):
            del _loaded[origin]


def is_file(origin: str) -> bool:
    return origin.lower().endswith(".py")


def hold(module: ModuleType) -> str:
    """An origin for a module that is only in memory. It lasts as long as the module does."""
    origin = f"<object {next(_held_numbers)}>"
    _held[origin] = module
    return origin


def is_held(origin: str) -> bool:
    return origin.startswith("<object ")


def load(origin: str) -> ModuleType:
    """`origin` is a module's name or a file's path. A file is run once, until `forget_files`."""
    if is_held(origin):
        return _held[origin]
    with _loading:
        if origin not in _loaded:
            _loaded[origin] = _import(origin)
        return _loaded[origin]


def _import(origin: str) -> ModuleType:
    try:
        source = Path(origin).read_bytes() if is_file(origin) else None
    except OSError as error:
        raise InputError(f"cannot read the file {origin}: {error.strerror}") from None
    try:
        with notice_if_slow(f"Waiting for {origin} to finish loading."):
            return importlib.import_module(origin) if source is None else _run_file(origin, source)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"cannot load {origin}: {describe_exception(error, origin)}") from None


def _run_file(path: str, source: bytes) -> ModuleType:
    """Under a name of its own, so that a `random.py` shadows nothing."""
    module = ModuleType("tricksim_file_" + hashlib.sha256(path.encode()).hexdigest()[:12])
    module.__file__ = path
    sys.modules[module.__name__] = module
    folder = str(Path(path).parent)
    before = set(sys.modules)
    sys.path.append(folder)
    # Python's cache of a helper misses an edit of the same size within the same second.
    was_caching, sys.dont_write_bytecode = not sys.dont_write_bytecode, True
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.pop(max(n for n, entry in enumerate(sys.path) if entry == folder))
        sys.dont_write_bytecode = not was_caching
        # Forget the helpers beside it, since another folder may have others of the same names.
        _helpers[path] = []
        for name in sorted(set(sys.modules) - before):
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = Path(folder, name.partition(".")[0])
            is_beside = file == top.with_suffix(".py") or file.is_relative_to(top)
            if is_beside and file.suffix == ".py" and top.name not in OUR_PACKAGES:
                _helpers[path].append(file)
                del sys.modules[name]
    return module


def describe_exception(error: BaseException, origin: str) -> str:
    """The exception and the last line of the file's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == origin] or frames[1:]
    text = traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, SyntaxError):
        return f"{text} ({Path(error.filename or origin).name}, line {error.lineno})"
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text


def imported_helpers(origin: str) -> list[Path]:
    """The modules beside a file that were first imported when the file ran."""
    load(origin)
    return _helpers.get(origin, [])


def files_of(origin: str) -> list[Path]:
    """The file itself, and then the modules beside it that it imports."""
    return _files_of(origin, load(origin))


@functools.lru_cache(_MODULES_KEPT)
def _files_of(origin: str, module: ModuleType) -> list[Path]:
    own = Path(inspect.getfile(module))
    if not is_file(origin):
        return [own]
    # The program may have imported a helper already, so the file's text is searched too.
    finder = modulefinder.ModuleFinder([str(own.parent)], excludes=[*OUR_PACKAGES])
    with contextlib.suppress(ImportError, SyntaxError, OSError):
        finder.run_script(origin)
    named = {Path(getattr(each, "__file__", None) or "") for each in finder.modules.values()}
    helpers = {path for path in named if path.suffix == ".py"}.union(imported_helpers(origin))
    return [own, *sorted(helpers - {own})]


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
