"""Finding and importing the Python behind a strategy: built in, installed, or a user's file."""

import functools
import hashlib
import importlib
import inspect
import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore import limits
from simcore.compiler.structs import Array, Struct
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.errors import InputError, StrategyError
from simcore.games.layouts import LaneTable, Seat, Table
from simcore.notices import notice_if_slow
from simcore.players import parameters
from simcore.players.parameters import Parameter
from simcore.players.ratings import Ratings
from simcore.tricks.lanes import LaneSeat
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS

BUILT_IN_PACKAGE = "strategies"
ENTRY_POINT_GROUP = "tricksim.strategies"

_UNITS_KEPT = 64
_OUR_PACKAGES = ("tricksim", "simcore", "reports", BUILT_IN_PACKAGE)
_loaded: dict[str, ModuleType] = {}
_helpers: dict[str, list[Path]] = {}
_loading = threading.RLock()  # running a file changes `sys.path` and `sys.modules` for a while


@functools.cache
def built_in() -> dict[str, str]:
    """The module of each built-in strategy, by name."""
    package = importlib.import_module(BUILT_IN_PACKAGE)
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    return {name: f"{BUILT_IN_PACKAGE}.{name}" for name in names}


@functools.cache
def styles() -> dict[str, tuple[str, Mapping[str, object]]]:
    """Named parameter sets of built-in strategies: the module, and the values."""
    return {
        name: (origin, values)
        for origin in built_in().values()
        for name, (_, values) in getattr(load(origin), "STYLES", {}).items()
    }


def installed() -> dict[str, str]:
    """The module of each strategy that another package offers, by name."""
    from importlib.metadata import entry_points

    return {point.name: point.module for point in entry_points(group=ENTRY_POINT_GROUP)}


def forget_files() -> None:
    """Have strategy files run afresh, since they or what they read may have been edited."""
    with _loading:
        for origin in list(filter(is_file, _loaded)):
            del _loaded[origin]


def is_file(origin: str) -> bool:
    return origin.lower().endswith(".py")


def is_built_in(origin: str) -> bool:
    return origin in built_in().values()


def load(origin: str) -> ModuleType:
    """`origin` is a module's name or a file's path. A file is run once, until `forget_files`."""
    with _loading:
        if origin not in _loaded:
            _loaded[origin] = _import(origin)
        return _loaded[origin]


def _import(origin: str) -> ModuleType:
    try:
        source = Path(origin).read_bytes() if is_file(origin) else None
    except OSError as error:
        raise InputError(f"cannot read the strategy {origin}: {error.strerror}") from None
    try:
        with notice_if_slow(f"Waiting for {origin} to finish loading."):
            return importlib.import_module(origin) if source is None else _run_file(origin, source)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"cannot load {origin}: {describe_exception(error, origin)}") from None


def _run_file(path: str, source: bytes) -> ModuleType:
    """Under a name of its own, so that a `random.py` shadows nothing."""
    module = ModuleType("tricksim_strategy_" + hashlib.sha256(path.encode()).hexdigest()[:12])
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
            if is_beside and file.suffix == ".py" and top.name not in _OUR_PACKAGES:
                _helpers[path].append(file)
                del sys.modules[name]
    return module


def helpers(origin: str) -> list[Path]:
    """The modules beside a strategy file that it imported."""
    load(origin)
    return _helpers.get(origin, [])


def describe_exception(error: BaseException, origin: str) -> str:
    """The exception and the last line of the strategy's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == origin] or frames[1:]
    text = traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, SyntaxError):
        return f"{text} ({Path(error.filename or origin).name}, line {error.lineno})"
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text


def decisions(module: ModuleType) -> dict[str, Callable[..., Any]]:
    found = {
        name: getattr(module, name) for name in FUNCTIONS if callable(getattr(module, name, 0))
    }
    return {name: getattr(function, "py_func", function) for name, function in found.items()}


def declared_parameters(module: ModuleType) -> dict[str, Parameter]:
    declared = getattr(module, "PARAMETERS", {})
    well_formed = isinstance(declared, dict) and all(
        str(name).isidentifier() and not name.startswith("_") and isinstance(item, Parameter)
        for name, item in declared.items()
    )
    if not well_formed or len(declared) > limits.PARAMETERS:
        raise InputError(
            f'PARAMETERS in {module.__file__} must be like {{"risk": Parameter(0.3, 0.0, 1.0)}}, '
            f"with at most {limits.PARAMETERS} entries"
        )
    return dict(declared)


def uses_policy(origin: str) -> bool:
    """Whether the strategy plays hands out with `view.params.policy`, and can `rate` moves."""
    return hasattr(load(origin), "USES_POLICY")


def uses_network(origin: str) -> bool:
    return is_built_in(origin) and hasattr(load(origin), "USES_NETWORK")


def summary(module: ModuleType) -> str:
    return (inspect.getdoc(module) or "").partition("\n")[0]


def unit(origin: str) -> Unit:
    return _unit(origin, load(origin))


@functools.lru_cache(_UNITS_KEPT)
def _unit(origin: str, module: ModuleType) -> Unit:
    links, functions = [_params_link(module)], decisions(module)
    if uses_policy(origin):
        links += [("ratings", "ratings_address", Ratings)]
        functions["rate"] = module.rate
    if uses_network(origin):
        functions["weigh"] = module.weigh
    view = ReadOnly((Table, Seat), tuple(links))
    entries = {name: Entry(function, view) for name, function in functions.items()}
    return Unit((f"{__name__}:unit", origin), entries)


def lane_unit(origin: str) -> Unit:
    """The functions that the strategy lists in LANES, compiled for vectors. It may be empty."""
    return _lane_unit(origin, load(origin))


@functools.lru_cache(_UNITS_KEPT)
def _lane_unit(origin: str, module: ModuleType) -> Unit:
    view = ReadOnly((LaneTable, LaneSeat), (_params_link(module),))
    forms = getattr(module, "LANES", {})
    if not isinstance(forms, dict) or not forms.keys() <= {"play", "pass_cards"}:
        raise InputError(
            f'LANES in {module.__file__} must be like {{"play": play, "pass_cards": pass_cards}}'
        )
    entries = {name: Entry(function, view, in_lanes=True) for name, function in forms.items()}
    return Unit((f"{__name__}:lane_unit", origin), entries, checks_lanes=not is_built_in(origin))


def _params_link(module: ModuleType) -> tuple[str, str, type[Struct]]:
    return "params", "params_address", params_layout(module)


def params_layout(module: ModuleType) -> type[Struct]:
    pointers = {"policy": ("USES_POLICY", Array[Player]), "network": ("USES_NETWORK", int)}
    used = {name: kind for name, (flag, kind) in pointers.items() if hasattr(module, flag)}
    return parameters.layout(declared_parameters(module), used)
