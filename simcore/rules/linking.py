"""Puts the functions of a rule file in Python behind the engine's hooks, and explains faults."""

import contextlib
import ctypes
import functools
import json
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from simcore import limits
from simcore.cards.notation import names_of
from simcore.compiler.loader import Addresses
from simcore.compiler.primitives import FAILED, Callback, each_bit, lowest_index
from simcore.compiler.structs import Struct, fields
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.engine.course import MOST_REDEALS, MOST_SCORE, ZERO_BID_BIT, HandEnd, Hooks, keep_fault
from simcore.engine.family import family_in, family_named, lower
from simcore.engine.state import (
    ALLOW_BID,
    CARRY_BAGS,
    END_HOOKS,
    HAS_LOST,
    HOOKS,
    IS_OVER,
    REDEAL,
    SCORE,
    Rules,
    Seat,
    Table,
)
from simcore.engine.stepping import Stepper
from simcore.errors import InputError, RuleError, brief
from simcore.formats import Json
from simcore.keys import PYTHON
from simcore.rules.python_files import RuleFile, functions_of
from simcore.rules.ruleset import RuleSet
from simcore.text import joined
from simcore.user_code import hashing, loading, parameters
from simcore.user_code.loading import compile_if_possible, describe_exception
from simcore.user_code.parameters import declared_parameters, read_values


def _checked(hook: int, function: Callable[..., Any], path: str) -> Callable[..., int]:
    """Wrap the function, so that it raises RuleError for anything that goes wrong."""

    def ask(view: Any, *arguments: int) -> int:
        try:
            answer = function(view, *arguments)
        except BaseException as error:  # ctypes would print it and carry on
            raise _fault(
                hook, f"raised {describe_exception(error, path)}", view, arguments
            ) from None
        if wrong := _what_is_wrong(hook, answer, view):
            place = _place_of_return(function, view, *arguments)
            raise _fault(hook, f"{wrong} ({place})", view, arguments)
        return int(answer)

    return ask


def _explain(hook: int, function: Callable[..., Any], ask: Callable[[Any], int], view: Any) -> int:
    """Call the function as plain Python after the engine has given up, to show why."""
    if ask(view) and hook == REDEAL:
        deed = f"asked for {MOST_REDEALS:,} new deals in a row ({_place_of_return(function, view)})"
        raise _fault(hook, deed, view, ())
    code = function.__code__
    place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
    raise _fault(hook, f"failed in compiled code ({place}); try --python", view, ())


def _what_is_wrong(hook: int, answer: Any, view: Any) -> str | None:
    is_truth, is_whole = isinstance(answer, bool | np.bool_), isinstance(answer, int | np.integer)
    returned = f"returned {brief(answer)} ({type(answer).__name__})"
    if hook in (ALLOW_BID, REDEAL, IS_OVER, HAS_LOST):
        return None if is_truth or is_whole else f"{returned}, which is not True or False"
    if is_truth or not is_whole:
        due = "a whole number" if hook in END_HOOKS else "a set of cards"
        return f"{returned}, which is not {due}"
    if hook == CARRY_BAGS:
        most = min(view.rules.bag_limit - 1, MOST_SCORE)
        out_of_range = f"returned {brief(answer)}, but a side carries 0 to {most:,} bags"
        return None if 0 <= answer <= most else out_of_range
    if hook == SCORE:
        too_large = f"returned {brief(answer)}, but a score is at most ±{MOST_SCORE:,}"
        return too_large if abs(answer) > MOST_SCORE else None
    extra = int(answer) & ~view.legal
    named = names_of(extra & view.rules.deck, view) or brief(answer)
    return f"returned {named}, which it was not offered; keep to `cards & …`" if extra else None


def _place_of_return(function: Callable[..., Any], *arguments: Any) -> str:
    """Only another call can tell the line, since the frame of the first is gone."""
    code, before = function.__code__, sys.getprofile()
    lines = [code.co_firstlineno]

    def watch(frame: FrameType, event: str, _value: Any) -> None:
        if event == "return" and frame.f_code is code:
            lines.append(frame.f_lineno)

    sys.setprofile(watch)
    with contextlib.suppress(Exception):
        function(*arguments)
    sys.setprofile(before)
    return f"{Path(code.co_filename).name}, line {lines[-1]}"


def _fault(hook: int, deed: str, view: Any, arguments: tuple[int, ...]) -> RuleError:
    hand = f"hand {view.hand_number + 1}"
    parts = family_in(view).notation.rule_position(hook, view, arguments)
    if hook == SCORE:
        parts.insert(0, f"side {view.asked_side} scores {view.by_the_keys} by the keys")
    if hook in END_HOOKS:
        position = "; ".join([hand, *parts, f"totals {joined(view.totals[: view.rules.sides])}"])
    else:
        position = f"{hand}, {'; '.join(parts)}"
    return RuleError(f"the rule {HOOKS[hook]} {deed}\n  Position: {position}")


_LINKS_KEPT = 2 * limits.VARIANTS


@functools.cache
def _view_of(hook: int, game: str) -> type[Struct]:
    """A rule cannot see a strategy's chance and memory, since a record must suffice to check it."""
    layouts = family_named(game).layouts
    seat = [
        (f"_{name}" if name in Seat._writable else name, kind)
        for name, kind in fields(layouts[Seat]).items()
    ]
    second = HandEnd if hook in END_HOOKS else type("Seat", (Struct,), {"_fields_": seat})
    return layouts[type("RuleView", (Struct,), {"_parts": (Table, second)})]


def _adapter(hook: int, function: Callable[..., Any]) -> Callable[[Any], int]:
    """Wrap the function as the engine calls it. `| 0` refuses all but truth values and integers."""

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

    def for_loss(table: Any) -> int:
        return 1 if function(table, table.asked_side) | 0 else 0

    return (for_cards, for_cards, for_bids, for_deal, for_score, for_end, for_loss, for_score)[hook]


def unit(path: str, game: str) -> Unit:
    module, entries = loading.load(path), {}
    link = "params", "params_address", parameters.layout(declared_parameters(module), {})
    for name, function in functions_of(module).items():
        hook = HOOKS.index(name)
        view = ReadOnly(tuple(fields(_view_of(hook, game)).values()), (link,))
        entries[name] = Entry(_adapter(hook, function), view, wraps=function)
    return Unit((f"{__name__}:unit", path, game), entries, source=hashing.source_hash(path))


@functools.lru_cache(_LINKS_KEPT)
def _compiled(file: RuleFile, game: str, _module: ModuleType) -> Addresses | None:
    return (
        None if file.is_plain else compile_if_possible(unit(file.path, game), Path(file.path).name)
    )


class LinkedRules:
    """`book` is what the engine plays by. It holds addresses, so this must outlive its copies."""

    def __init__(self, book: Rules, is_plain: bool = False) -> None:
        self.book, self.is_plain = book, is_plain
        self._kept_alive: list[Any] = []

    def _connect(self, file: RuleFile, values: Json) -> None:
        declared, hooks = declared_parameters(file.module), Hooks()
        params = parameters.layout(declared, {})(**read_values(declared, values))
        addresses = _compiled(file, family_in(self.book).name, file.module)
        for name, function in functions_of(file.module).items():
            hook = HOOKS.index(name)
            ask = _adapter(hook, _checked(hook, function, file.path))
            explain = functools.partial(_explain, hook, function, ask)
            hooks.explainers[hook] = self._callback(hook, explain, params)
            hooks.functions[hook] = (
                addresses[name] if addresses else self._callback(hook, ask, params)
            )
        hooks.params_address = ctypes.addressof(params)
        self.book.hooks_address = ctypes.addressof(hooks)
        self._kept_alive += [hooks, params]
        self.is_plain = addresses is None

    def _callback(self, hook: int, ask: Callable[[Any], int], params: Struct) -> int:
        layout = _view_of(hook, family_in(self.book).name)
        parts = fields(layout).values()

        def answer(*addresses: int) -> int:
            view: Any = layout(
                *(kind.from_address(at) for kind, at in zip(parts, addresses, strict=True))
            )
            view.params = params
            try:
                return ask(view)
            except RuleError as error:
                keep_fault(error)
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


class LinkedStepper(Stepper):
    """A game that Python moves by a rule set, with any rules in Python in place."""

    def __init__(self, rules: RuleSet, seed: int = 0, block: int = 0) -> None:
        self.rules, self._linked = rules, link(rules)
        super().__init__(rules.family, self._linked.book, seed, block)
