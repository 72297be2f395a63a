"""Asking the functions of a rule file in Python, and checking what they answer."""

from typing import Annotated, NoReturn

from simcore.cards.sets import Cards
from simcore.compiler.primitives import call, inline, local, out_of_line, record_at
from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.lineup import HaltError
from simcore.tricks.rulebook import HOOKS, IS_OVER, SCORE
from simcore.tricks.state import TrickState
from simcore.tricks.view import TrickSeat, TrickTable

MOST_SCORE = 1_000_000  # in a hand; the sums of its squares still fit 64 bits
MOST_REDEALS = 100_000
# The bids that `allow_bid` is asked about are bits, with room below zero for the special ones.
ZERO_BID_BIT = 3


@struct
class Hooks(Struct):
    """Addresses. After a function has failed, its explainer gets the same arguments."""

    functions: Annotated[Array[int], len(HOOKS)]
    explainers: Annotated[Array[int], len(HOOKS)]
    params_address: int


@struct
class HandEnd(Struct):
    """What a function is given besides the table, when a hand is over."""

    asked_side: int
    by_the_keys: int
    params_address: int


def give_up(table: TrickTable, hook: int, second: Struct) -> NoReturn:
    call(record_at(table.rules.hooks_address, Hooks).explainers[hook], table, second)
    raise HaltError


@inline
def ask_seat_hook(table: TrickTable, own: TrickSeat, hook: int, offered: Cards) -> int:
    """The answer must be a part of what is offered."""
    hooks, strategys = record_at(table.rules.hooks_address, Hooks), own.params_address
    own.params_address = hooks.params_address
    answer = call(hooks.functions[hook], table, own)
    if answer & ~offered:
        give_up(table, hook, own)
    own.params_address = strategys
    return answer


@inline
def _ask_at_the_end(table: TrickTable, hook: int, side: int, by_the_keys: int) -> int:
    hooks, end = record_at(table.rules.hooks_address, Hooks), local(HandEnd)
    end.asked_side, end.by_the_keys, end.params_address = side, by_the_keys, hooks.params_address
    answer = call(hooks.functions[hook], table, end)
    if not -MOST_SCORE <= answer <= MOST_SCORE:
        give_up(table, hook, end)
    return answer


@out_of_line
def ask_for_scores(state: TrickState) -> None:
    """Before they are added to the totals."""
    for side in range(state.table.rules.sides):
        score = _ask_at_the_end(state.table, SCORE, side, state.scores[side])
        state.events.python[SCORE] += score != state.scores[side]
        state.scores[side] = score


@out_of_line
def ask_if_over(state: TrickState, by_the_keys: bool) -> bool:
    is_over = _ask_at_the_end(state.table, IS_OVER, 0, by_the_keys) != 0
    state.events.python[IS_OVER] += is_over != by_the_keys
    return is_over
