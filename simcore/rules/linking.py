"""Puts the functions of a rule file in Python behind the engine's hooks."""

import ctypes
import functools
import json
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore import limits
from simcore.compiler.loader import Addresses
from simcore.compiler.primitives import FAILED, Callback, each_bit, lowest_index
from simcore.compiler.structs import Struct, fields
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.errors import InputError, RuleError, brief
from simcore.formats import Json
from simcore.games.catalog import lower
from simcore.games.layouts import Rulebook, Seat, Table
from simcore.keys import PYTHON
from simcore.rules import faults
from simcore.rules.python_files import RuleFile, functions_of
from simcore.rules.ruleset import RuleSet
from simcore.scripts import hashing, loading, parameters
from simcore.scripts.compiling import compile_if_possible
from simcore.scripts.parameters import declared_parameters, read_values
from simcore.tricks.hooks import ZERO_BID_BIT, HandEnd, Hooks
from simcore.tricks.rulebook import HOOKS, IS_OVER, SCORE

_LINKS_KEPT = 2 * limits.VARIANTS


class _RuleSeat(Struct):
    """A seat without its strategy's chance and memory: a record must be enough to check a rule."""

    _fields_ = tuple(
        (f"_{name}" if name in Seat._writable else name, kind)
        for name, kind in fields(Seat).items()
    )


class _SeatView(Struct):
    _anonymous_ = ("_table", "_second")
    _fields_ = (("_table", Table), ("_second", _RuleSeat))


class _EndView(Struct):
    _anonymous_ = ("_table", "_second")
    _fields_ = (("_table", Table), ("_second", HandEnd))


def _view_of(hook: int) -> type[Struct]:
    return _EndView if hook in (SCORE, IS_OVER) else _SeatView


def _adapter(hook: int, function: Callable[..., Any]) -> Callable[[Any], int]:
    """The function as the engine calls it. `| 0` refuses all but truth values and whole numbers."""

    def for_cards(view: Any) -> Any:
        return function(view, view.legal)

    def for_bids(view: Any) -> int:
        allowed = 0
        for bit in each_bit(view.legal):
            if function(view, lowest_index(bit) - ZERO_BID_BIT) | 0:
                allowed |= bit
        return allowed

    def for_deal(view: Any) -> int:
        return 1 if function(view) | 0 else 0

    def for_score(table: Any) -> Any:
        return function(table, table.asked_side, table.by_the_keys)

    def for_end(table: Any) -> int:
        return 1 if function(table, table.by_the_keys != 0) | 0 else 0

    return (for_cards, for_cards, for_bids, for_deal, for_score, for_end)[hook]


def unit(path: str) -> Unit:
    module, entries = loading.load(path), {}
    link = "params", "params_address", parameters.layout(declared_parameters(module), {})
    for name, function in functions_of(module).items():
        hook = HOOKS.index(name)
        view = ReadOnly(tuple(fields(_view_of(hook)).values()), (link,))
        entries[name] = Entry(_adapter(hook, function), view, wraps=function)
    return Unit((f"{__name__}:unit", path), entries, source=hashing.source_hash(path))


@functools.lru_cache(_LINKS_KEPT)
def _compiled(file: RuleFile, _module: ModuleType) -> Addresses | None:
    return None if file.is_plain else compile_if_possible(unit(file.path), Path(file.path).name)


class LinkedRules:
    """`book` is what the engine plays by. It holds addresses, so this must outlive its copies."""

    def __init__(self, book: Rulebook, is_plain: bool = False) -> None:
        self.book, self.is_plain = book, is_plain
        self._kept_alive: list[Any] = []

    def _connect(self, file: RuleFile, values: Json) -> None:
        declared, hooks = declared_parameters(file.module), Hooks()
        params = parameters.layout(declared, {})(**read_values(declared, values))
        addresses = _compiled(file, file.module)
        for name, function in functions_of(file.module).items():
            hook = HOOKS.index(name)
            ask = _adapter(hook, faults.checked(hook, function, file.path))
            explain = functools.partial(faults.explain, hook, function, ask)
            hooks.explainers[hook] = self._callback(hook, explain, params)
            hooks.functions[hook] = (
                addresses[name] if addresses else self._callback(hook, ask, params)
            )
        hooks.params_address, self.book.hooks_address = (
            ctypes.addressof(params),
            ctypes.addressof(hooks),
        )
        self._kept_alive += [hooks, params]
        self.is_plain = addresses is None

    def _callback(self, hook: int, ask: Callable[[Any], int], params: Struct) -> int:
        layout = _view_of(hook)
        parts = fields(layout).values()

        def answer(*addresses: int) -> int:
            view: Any = layout(
                *(kind.from_address(at) for kind, at in zip(parts, addresses, strict=True))
            )
            view.params = params
            try:
                return ask(view)
            except RuleError as error:
                faults.keep(error)
                return FAILED

        self._kept_alive.append(Callback(answer))
        return ctypes.cast(self._kept_alive[-1], ctypes.c_void_p).value or 0


def link(rules: RuleSet) -> LinkedRules:
    if PYTHON not in rules.values:
        return LinkedRules(rules.book)
    file = rules.named_file()
    return _link(json.dumps(rules.values), file, file.module)


@functools.lru_cache(_LINKS_KEPT)
def _link(text: str, file: RuleFile, _module: ModuleType) -> LinkedRules:
    values = json.loads(text)
    stated = values[PYTHON]
    if not file.has_hash(stated["hash"]) or list(functions_of(file.module)) != stated["functions"]:
        raise InputError(
            f"{file.typed} has changed, or is not the {brief(stated['file'])} that these games "
            "were played by; restore it"
        )
    linked = LinkedRules(lower(values))
    if stated["functions"]:
        linked._connect(file, stated["parameters"])
    return linked
