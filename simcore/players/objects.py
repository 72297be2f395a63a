"""A function, an object or a module of the running program as a strategy."""

import inspect
import re
from types import ModuleType
from typing import Any

from simcore.engine.family import families, family_named
from simcore.engine.state import DEFAULT_GAME
from simcore.errors import InputError, brief
from simcore.players import sources


def entry_names() -> tuple[str, ...]:
    return (*sources.function_names(), sources.CHOOSE)


def decides(spec: object) -> bool:
    return any(callable(getattr(spec, name, None)) for name in entry_names())


def is_object(spec: object) -> bool:
    return callable(spec) or decides(spec)


def is_same(one: object, other: object) -> bool:
    """Each mention of a method makes a new object."""
    return one is other or (inspect.ismethod(one) and one == other)


def name_of(spec: object) -> str:
    """Return a name for an object, without the marks that set a spec's parameters apart."""
    owner = spec.__self__ if inspect.ismethod(spec) and spec.__name__ in entry_names() else spec
    name = getattr(owner, "__name__", None) or type(owner).__name__
    return re.sub(r"\W", "", str(name).rpartition(".")[2]) or "player"


def as_module(spec: Any, name: str) -> ModuleType:
    """Return a module that holds what a strategy's file would."""
    if inspect.isclass(spec):
        raise InputError(f"{name} is a class; give an object of it, such as {name}()")
    module = ModuleType(name)
    vars(module).update(__file__=name, __wrapped__=spec)
    for part in (*entry_names(), "PARAMETERS", "FALLBACK"):
        if hasattr(spec, part):
            setattr(module, part, getattr(spec, part))
    usual = (each.function for each in family_named(DEFAULT_GAME).notation.decisions)
    if callable(spec) and not any(hasattr(module, part) for part in (*usual, sources.CHOOSE)):
        for role in _roles_of(spec):
            vars(module).setdefault(role, spec)
    return module


def _roles_of(function: Any) -> set[str]:
    """A function by itself goes by its name, or else by the number of its arguments.

    One that takes a view makes the first decision of whichever game it is seated in.
    """
    name = getattr(function, "__name__", "")
    firsts = {family.notation.decisions[0].function for family in families()}
    if name == "play":
        return firsts
    if name in set(entry_names()) - firsts:
        return {name}
    required = sources.required_arguments(function)
    if required not in (1, 2):
        raise InputError(
            f"{brief(function)} must take (view), as play does, or (observations, masks), as "
            "choose does; wrap it in a function that does"
        )
    return firsts if required == 1 else {sources.CHOOSE}
