"""Finding the Python behind a strategy: built in, installed, or a user's file."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from simcore.compiler.structs import Array, Struct
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.errors import InputError
from simcore.games.lanes import assumed_by_strategies
from simcore.games.layouts import LaneTable, Seat, Table
from simcore.players.ratings import Ratings
from simcore.scripts import hashing, parameters
from simcore.scripts.loading import load
from simcore.scripts.parameters import declared_parameters
from simcore.tricks.lanes import LaneSeat
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS

BUILT_IN_PACKAGE = "strategies"
ENTRY_POINT_GROUP = "tricksim.strategies"

CHOOSE = "choose"

_UNITS_KEPT = 64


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


def is_built_in(origin: str) -> bool:
    return origin in built_in().values()


def decisions(module: ModuleType) -> dict[str, Callable[..., Any]]:
    found = {
        name: getattr(module, name) for name in FUNCTIONS if callable(getattr(module, name, 0))
    }
    return {name: getattr(function, "py_func", function) for name, function in found.items()}


def required_arguments(function: Callable[..., Any]) -> int:
    """How many it must be given by place; 0 if that cannot be told."""
    try:
        listed = inspect.signature(function).parameters.values()
    except ValueError:
        return 0
    return sum(
        each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty for each in listed
    )


def chooser(module: ModuleType) -> Callable[..., Any] | None:
    """Its `choose`. Beside a `play`, a function of that name is only a helper."""
    found = getattr(module, CHOOSE, None)
    return found if callable(found) and "play" not in decisions(module) else None


def left_out(origin: str) -> list[str]:
    """The decisions that its fallback always makes."""
    module = load(origin)
    return [] if chooser(module) else [name for name in FUNCTIONS if name not in decisions(module)]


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
    source = "" if is_built_in(origin) else hashing.source_hash(origin)
    return Unit((f"{__name__}:unit", origin), entries, source=source)


def lane_unit(origin: str, game: str) -> Unit:
    """The functions that the strategy lists in LANES, compiled for vectors. It may be empty."""
    return _lane_unit(origin, game, load(origin))


@functools.lru_cache(_UNITS_KEPT)
def _lane_unit(origin: str, game: str, module: ModuleType) -> Unit:
    view = ReadOnly((LaneTable, LaneSeat), (_params_link(module),))
    forms = getattr(module, "LANES", {})
    if not isinstance(forms, dict) or not forms.keys() <= {"play", "pass_cards"}:
        raise InputError(
            f'LANES in {module.__file__} must be like {{"play": play, "pass_cards": pass_cards}}'
        )
    entries = {name: Entry(function, view, in_lanes=True) for name, function in forms.items()}
    recipe = f"{__name__}:lane_unit", origin, game
    if is_built_in(origin):
        return Unit(recipe, entries, assumed=assumed_by_strategies(game))
    return Unit(recipe, entries, checks_lanes=True, source=hashing.source_hash(origin))


def _params_link(module: ModuleType) -> tuple[str, str, type[Struct]]:
    return "params", "params_address", params_layout(module)


def params_layout(module: ModuleType) -> type[Struct]:
    pointers = {"policy": ("USES_POLICY", Array[Player]), "network": ("USES_NETWORK", int)}
    used = {name: kind for name, (flag, kind) in pointers.items() if hasattr(module, flag)}
    return parameters.layout(declared_parameters(module), used)
