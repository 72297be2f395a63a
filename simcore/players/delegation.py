"""Compiled players that decide nothing themselves: one asks two others, one waits for Python."""

import functools
from collections.abc import Callable
from typing import Any

from simcore.compiler.primitives import call, part_of, record_at
from simcore.compiler.structs import Struct, struct
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.games.layouts import Seat, Table, View
from simcore.tricks.lineup import DEFER, WAITING, Player
from simcore.tricks.state import BID, BLIND, DRAW, FUNCTIONS, PASS, PLAY

# The kinds of decision that a duel is explained by, each with the questions that belong to it.
KINDS = {
    "draw": {DRAW},
    "pass": {PASS},
    "bid": {BID, BLIND},
    "lead": {PLAY},
    "follow": {PLAY},
    "discard": {PLAY},
}
_DRAW, _PASS, _BID, _LEAD, _FOLLOW, _DISCARD = range(len(KINDS))


@struct
class Delegation(Struct):
    """The second makes the decisions of some kinds, and those that the first defers."""

    first: Player
    second: Player
    kinds: int  # a bit for each of KINDS


def _kind_of(table: Table, own: Seat, decision: int) -> int:
    if decision != PLAY:
        return _PASS if decision == PASS else _DRAW if decision == DRAW else _BID
    return _LEAD if table.leading else _FOLLOW if own.hand & table.suit_led else _DISCARD


def _ask(player: Player, table: Table, own: Seat, decision: int) -> int:
    own.params_address = player.params[decision]
    return call(player.functions[decision], table, own)


def _delegate(view: View, decision: int) -> int:
    table, own = part_of(view, Table), part_of(view, Seat)
    address, stream, move = own.params_address, own.stream.state, DEFER
    both = record_at(address, Delegation)
    if not both.kinds >> _kind_of(table, own, decision) & 1:
        move = _ask(both.first, table, own, decision)
    if move == DEFER:
        own.stream.state = stream  # so that the second plays just as it would alone
        move = _ask(both.second, table, own, decision)
    own.params_address = address
    return move


def _delegating(decision: int) -> Callable[[View], int]:
    def delegate(view: View) -> int:
        return _delegate(view, decision)

    return delegate


def wait(view: View) -> int:
    """It has a number in place of the address of parameters."""
    return WAITING + view.params_address


@functools.cache
def unit() -> Unit:
    functions: dict[str, Any] = {name: _delegating(n) for n, name in enumerate(FUNCTIONS)}
    functions["wait_for_python"] = wait
    entries = {name: Entry(each, ReadOnly((Table, Seat))) for name, each in functions.items()}
    return Unit((f"{__name__}:unit",), entries)
