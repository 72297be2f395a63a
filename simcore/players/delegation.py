"""Compiled players that decide nothing themselves: one asks two others, one waits for Python."""

import functools
from typing import Any

from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.primitives import call, part_of, record_at
from simcore.compiler.structs import Struct, struct
from simcore.compiler.units import Entry, ReadOnly, Unit
from simcore.engine.family import family_named
from simcore.engine.lineup import DEFER, WAITING, Player
from simcore.engine.state import Seat, Table, View
from simcore.players.sources import deciding


@struct
class Delegation(Struct):
    """The second makes the decisions of some kinds, and those that the first defers."""

    first: Player
    second: Player
    kinds: int  # a bit for each of the game's kinds of decision


def _ask(player: Player, table: Table, own: Seat, decision: int) -> int:
    own.params_address = player.params[decision]
    return call(player.functions[decision], table, own)


def _delegate(view: View, decision: int) -> int:
    table, own = part_of(view, Table), part_of(view, Seat)
    address, stream, move = own.params_address, own.stream.state, DEFER
    both = record_at(address, Delegation)
    if not both.kinds >> table.kind_of(own, decision) & 1:
        move = _ask(both.first, table, own, decision)
    if move == DEFER:
        own.stream.state = stream  # so that the second plays just as it would alone
        move = _ask(both.second, table, own, decision)
    own.params_address = address
    return move


def wait_for_python(view: Any) -> int:
    """Make the game wait. This player has a number in place of the address of parameters."""
    return WAITING + part_of(view, Seat).params_address


@functools.cache
def unit(game: str) -> Unit:
    family = family_named(game)
    functions = {name: deciding(_delegate, n) for n, name in family.notation.functions.items()}
    functions["wait_for_python"] = wait_for_python
    view = ReadOnly((family.layouts[Table], family.layouts[Seat]))
    return Unit((f"{__name__}:unit", game), {n: Entry(each, view) for n, each in functions.items()})


def addresses(game: str) -> Addresses:
    return load_built_in(unit(game), "the part that asks a fallback")
