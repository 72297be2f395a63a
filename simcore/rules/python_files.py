"""What a rule file in Python declares. Reading one runs it, so only a user may name it."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.engine.state import DEFAULT_PRESET, HOOKS
from simcore.errors import InputError, RuleError, StrategyError, brief
from simcore.formats import Json
from simcore.migrations import earlier_hashes
from simcore.notices import notice
from simcore.user_code import hashing, loading
from simcore.user_code.parameters import declared_parameters, read_values

ARGUMENTS = {
    "allow_cards": "view, cards",
    "allow_pass": "view, cards",
    "allow_bid": "view, bid",
    "redeal": "view",
    "score": "table, side, points",
    "is_over": "table, over",
    "has_lost": "table, side",
    "carry_bags": "table, side, bags",
}
_CLOSE = 0.8  # difflib's ratio


@dataclass(frozen=True)
class RuleFile:
    path: str
    typed: str  # as the user named it
    is_plain: bool = False  # whether --python forbids compiling it

    @property
    def module(self) -> ModuleType:
        try:
            return loading.load(self.path)
        except StrategyError as error:
            raise RuleError(str(error)) from None

    def keys(self) -> Mapping[str, Any]:
        """Its RULES."""
        table = getattr(self.module, "RULES", {"base": DEFAULT_PRESET})
        if not isinstance(table, Mapping):
            raise InputError(
                f'RULES must be like {{"base": "{DEFAULT_PRESET}"}}, not {brief(table)}'
            )
        return table

    def describe(self) -> Json:
        """All that records and results hold of it."""
        module = self.module
        names = list(functions_of(module))
        if not names and not hasattr(module, "RULES"):
            raise InputError("it has neither RULES nor a rule function; see `tricksim rules --new`")
        defaults = read_values(declared_parameters(module), {})
        file = Path(self.path).name
        return {"file": file, "hash": self.hash(), "functions": names, "parameters": defaults}

    def hash(self) -> str:
        return hashing.computation_hash(self.path, functions_of(self.module))[:32]

    def has_hash(self, stored: str) -> bool:
        """Whether this is the file that a record, a checkpoint or a player names by that hash."""
        return stored == self.hash() or stored in earlier_hashes(self.path)


def functions_of(module: ModuleType) -> dict[str, Callable[..., Any]]:
    found = {name: getattr(module, name) for name in HOOKS if hasattr(module, name)}
    found = {name: getattr(function, "py_func", function) for name, function in found.items()}
    for name, function in found.items():
        if not (inspect.isfunction(function) and _takes(function, ARGUMENTS[name])):
            raise InputError(f"{name} must be a function, written def {name}({ARGUMENTS[name]})")
    return found


def _takes(function: Callable[..., Any], arguments: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments.split())
    except TypeError:
        return False
    return True


def notice_near_misses(file: RuleFile) -> None:
    own = {name: value for name, value in vars(file.module).items() if inspect.isfunction(value)}
    called = {name for function in own.values() for name in function.__code__.co_names}
    for name in sorted(own.keys() - called - set(HOOKS)):
        for meant in difflib.get_close_matches(name.lower(), HOOKS, 1, _CLOSE):
            notice(f"{file.typed}: nothing calls {name}; did you mean {meant}?")


def read_description(given: Any) -> Json:
    """What a record or a result holds of a rule file. This runs nothing."""
    kinds = {"file": str, "hash": str, "functions": list, "parameters": dict}
    if not isinstance(given, Mapping) or not all(isinstance(given.get(k), kinds[k]) for k in kinds):
        raise InputError("is no key; for rules in Python, name the .py file itself as the rules")
    return {name: given[name] for name in kinds}
