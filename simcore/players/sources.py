"""Finding the Python behind a strategy: built in, installed, or a user's file."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.compiler.primitives import anywhere
from simcore.compiler.structs import Array, Struct
from simcore.compiler.units import Entry, ReadOnly, Unit, references
from simcore.engine.family import GAMES, family_named
from simcore.engine.lineup import Player
from simcore.engine.state import Seat, Table
from simcore.errors import InputError
from simcore.machine import OUR_PACKAGES
from simcore.notices import notice
from simcore.search.choosing import Ratings
from simcore.user_code import hashing, parameters
from simcore.user_code.loading import load
from simcore.user_code.parameters import declared_parameters

BUILT_IN_PACKAGE = "tricksim._strategies"
_STORED_PACKAGE = "strategies"  # what checkpoints call it
ENTRY_POINT_GROUP = "tricksim.strategies"

CHOOSE = "choose"

_UNITS_KEPT = 64


@functools.cache
def built_in() -> dict[str, str]:
    """Return the module of each built-in strategy, by name."""
    package = importlib.import_module(BUILT_IN_PACKAGE)
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    return {name: f"{BUILT_IN_PACKAGE}.{name}" for name in names}


@functools.cache
def styles() -> dict[str, tuple[str, Mapping[str, object]]]:
    """Return the named parameter sets of built-in strategies, each with its module."""
    listed = {origin: getattr(load(origin), "STYLES", {}) for origin in built_in().values()}
    return {name: (origin, own[name][1]) for origin, own in listed.items() for name in own}


def installed() -> dict[str, str]:
    """Return the module of each strategy that another package offers, by name."""
    from importlib.metadata import entry_points

    return {point.name: point.module for point in entry_points(group=ENTRY_POINT_GROUP)}


def is_built_in(origin: str) -> bool:
    return origin in built_in().values()


def stored_origin(origin: str) -> str:
    return origin.replace(BUILT_IN_PACKAGE, _STORED_PACKAGE) if is_built_in(origin) else origin


def origin_from_stored(stored: str) -> str:
    return {stored_origin(each): each for each in built_in().values()}.get(stored, stored)


@functools.cache
def function_names() -> tuple[str, ...]:
    """Return the name of every function by which a strategy may decide, in any game."""
    names = (name for game in GAMES for name in family_named(game).notation.functions.values())
    return tuple(dict.fromkeys(names))


def _part_for(origin: str, game: str) -> ModuleType:
    """A built-in strategy may have a module for each game."""
    module = load(origin)
    return getattr(module, "BY_GAME", {}).get(game, module) if is_built_in(origin) else module


def decisions(origin: str, game: str) -> dict[str, Callable[..., Any]]:
    """Return the strategy's functions for one game, by name."""
    module, names = _part_for(origin, game), family_named(game).notation.functions
    if is_built_in(origin) and hasattr(module, "decide"):
        return {name: deciding(module.decide, decision) for decision, name in names.items()}
    found = {name: getattr(module, name, None) for name in names.values()}
    return {name: getattr(each, "py_func", each) for name, each in found.items() if callable(each)}


def deciding(decide: Callable[[Any, int], int], decision: int) -> Callable[[Any], int]:
    """Return the function for one decision, from one that takes any."""

    def decide_one(view: Any) -> int:
        return decide(view, decision)

    return decide_one


def required_arguments(function: Callable[..., Any]) -> int:
    """Return how many arguments a function needs by place, or 0 if that cannot be told."""
    try:
        listed = inspect.signature(function).parameters.values()
    except ValueError:
        return 0
    return sum(
        each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty for each in listed
    )


def chooser(module: ModuleType) -> Callable[..., Any] | None:
    """Return a strategy's `choose`. Beside a `play`, a function of that name is only a helper."""
    found = getattr(module, CHOOSE, None)
    return found if callable(found) and not callable(getattr(module, "play", None)) else None


def left_out(origin: str, game: str) -> list[str]:
    """Return the decisions that a strategy always leaves to its fallback."""
    names, own = family_named(game).notation.functions.values(), decisions(origin, game)
    return [] if chooser(load(origin)) else [name for name in names if name not in own]


def uses_policy(origin: str) -> bool:
    """Whether the strategy plays hands out with `view.params.policy`, and can `rate` moves."""
    return hasattr(load(origin), "USES_POLICY")


def uses_network(origin: str) -> bool:
    return is_built_in(origin) and hasattr(load(origin), "USES_NETWORK")


def summary(module: ModuleType) -> str:
    return (inspect.getdoc(module) or "").partition("\n")[0]


def unit(origin: str, game: str) -> Unit:
    return _unit(origin, game, load(origin))


@functools.lru_cache(_UNITS_KEPT)
def _unit(origin: str, game: str, module: ModuleType) -> Unit:
    family, links, functions = family_named(game), [_params_link(module)], decisions(origin, game)
    if uses_policy(origin):
        links += [("ratings", "ratings_address", Ratings)]
        functions["rate"] = module.rate
    if uses_network(origin):
        functions["weigh"] = module.weigh
    view = ReadOnly((family.layouts[Table], family.layouts[Seat]), tuple(links))
    entries = {name: Entry(function, view) for name, function in functions.items()}
    source = "" if is_built_in(origin) else hashing.source_hash(origin)
    return Unit((f"{__name__}:unit", origin, game), entries, source=source)


def lane_unit(origin: str, game: str) -> Unit:
    """Return the functions that the strategy lists in LANES, for vectors. There may be none."""
    return _lane_unit(origin, game, load(origin))


@functools.lru_cache(_UNITS_KEPT)
def _lane_unit(origin: str, game: str, module: ModuleType) -> Unit:
    family, forms = family_named(game), getattr(_part_for(origin, game), "LANES", {})
    lanes = family.needs(family.lanes, "play in lanes")
    view = ReadOnly(
        tuple(family.layouts[part] for part in lanes.view_parts), (_params_link(module),)
    )
    if not isinstance(forms, dict) or not forms.keys() <= set(lanes.functions):
        raise InputError(
            f'LANES in {module.__file__} must be like {{"play": play, "pass_cards": pass_cards}}'
        )
    if not is_built_in(origin) and (doubt := _doubt_about(forms, decisions(origin, game), view)):
        notice(f"{Path(module.__file__ or origin).name} runs without lanes, since {doubt}.")
        forms = {}
    entries = {name: Entry(function, view, in_lanes=True) for name, function in forms.items()}
    recipe = f"{__name__}:lane_unit", origin, game
    if is_built_in(origin):
        return Unit(recipe, entries)
    return Unit(recipe, entries, checks_lanes=True, source=hashing.source_hash(origin))


def _doubt_about(forms: Mapping[str, Any], plain: Mapping[str, Any], view: ReadOnly) -> str:
    """Say why a user's lane forms might play otherwise than the plain functions, if they might.

    No trial can rule out a rare difference. So the code must be the same, and one lane's answer
    must not depend on the others.
    """
    for name, function in forms.items():
        if getattr(function, "py_func", function) is not plain.get(name):
            return f"LANES lists another function for {name} than {name} itself"
    reached = Unit((), {name: Entry(plain[name], view) for name in forms}).functions
    own = (each for each in reached if each.__module__.partition(".")[0] not in OUR_PACKAGES)
    if any(value is anywhere for each in own for _, value in references(each)):
        return "anywhere() lets the other games in the lanes change its answer"
    return ""


def _params_link(module: ModuleType) -> tuple[str, str, type[Struct]]:
    return "params", "params_address", params_layout(module)


def params_layout(module: ModuleType) -> type[Struct]:
    pointers = {
        "policy": ("USES_POLICY", Array[Player]),
        "play_out": ("USES_POLICY", int),
        "network": ("USES_NETWORK", int),
    }
    used = {name: kind for name, (flag, kind) in pointers.items() if hasattr(module, flag)}
    return parameters.layout(declared_parameters(module), used)
