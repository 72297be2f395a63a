"""The course of a game: its start, each hand and its end, and the hooks for rules in Python."""

import threading
from typing import Annotated, NoReturn

from simcore.cards.sets import Cards
from simcore.cards.streams import derive, draw_below
from simcore.compiler.primitives import (
    call,
    clear,
    copy,
    count_bits,
    inline,
    local,
    out_of_line,
    record_at,
    where,
)
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.lineup import HaltError
from simcore.engine.state import (
    CARRY_BAGS,
    EARLIER_HANDS,
    HAS_LOST,
    HOOKS,
    IS_OVER,
    NEVER,
    SCORE,
    BySide,
    HandLog,
    Rules,
    Seat,
    State,
    Table,
    choice_stream,
)
from simcore.errors import RuleError

MOST_SCORE = 1_000_000  # in a hand; the sums of its squares still fit 64 bits
MOST_REDEALS = 100_000
# The bids that `allow_bid` is asked about are bits, with room below zero for the special ones.
ZERO_BID_BIT = 3


@struct
class Hooks(Struct):
    """The addresses of a rule file's functions.

    After a function has failed, its explainer is called with the same arguments to say why.
    """

    functions: Annotated[Array[int], len(HOOKS)]
    explainers: Annotated[Array[int], len(HOOKS)]
    params_address: int


@struct
class HandEnd(Struct):
    """What a function is given besides the table, when a hand is over."""

    asked_side: int
    by_the_keys: int
    params_address: int


def give_up(table: Table, hook: int, second: Struct) -> NoReturn:
    """Halt the game, after the hook's explainer has worked out what went wrong."""
    call(record_at(table.rules.hooks_address, Hooks).explainers[hook], table, second)
    raise HaltError


@inline
def ask_seat_hook(table: Table, own: Seat, hook: int, offered: Cards) -> int:
    """Ask a hook which of the offered moves it allows. Both are sets of bits."""
    hooks, own_params = record_at(table.rules.hooks_address, Hooks), own.params_address
    own.params_address = hooks.params_address
    answer = call(hooks.functions[hook], table, own)
    if answer & ~offered:
        give_up(table, hook, own)
    own.params_address = own_params
    return answer


@inline
def _ask_at_the_end(
    table: Table, hook: int, side: int, by_the_keys: int, low: int, high: int
) -> int:
    hooks, end = record_at(table.rules.hooks_address, Hooks), local(HandEnd)
    end.asked_side, end.by_the_keys, end.params_address = side, by_the_keys, hooks.params_address
    answer = call(hooks.functions[hook], table, end)
    if not low <= answer <= high:
        give_up(table, hook, end)
    return answer


@out_of_line
def ask_for_scores(state: State) -> None:
    """Let the rule file change the hand's scores, before they are added to the totals."""
    state.events.score_ranges[0] = _range_of_scores(state)
    for side in range(state.table.rules.sides):
        score = _ask_at_the_end(
            state.table, SCORE, side, state.scores[side], -MOST_SCORE, MOST_SCORE
        )
        state.events.python[SCORE] += score != state.scores[side]
        state.scores[side] = score
    state.events.score_ranges[1] = _range_of_scores(state)


def _range_of_scores(state: State) -> int:
    lowest = highest = state.scores[0]
    for side in range(1, state.table.rules.sides):
        lowest, highest = min(lowest, state.scores[side]), max(highest, state.scores[side])
    return highest - lowest


@out_of_line
def ask_if_over(state: State, by_the_keys: bool) -> bool:
    is_over = _ask_at_the_end(state.table, IS_OVER, 0, by_the_keys, -MOST_SCORE, MOST_SCORE) != 0
    state.events.python[IS_OVER] += is_over != by_the_keys
    return is_over


@out_of_line
def ask_for_bags(state: State, side: int, by_the_keys: int, limit: int) -> int:
    """Return the bags that the rule file lets a side carry to the next hand."""
    bags = _ask_at_the_end(
        state.table, CARRY_BAGS, side, by_the_keys, 0, min(limit - 1, MOST_SCORE)
    )
    state.events.python[CARRY_BAGS] += bags != by_the_keys
    return bags


@out_of_line
def _ask_who_has_lost(state: State) -> bool:
    """Take the sides that the rule file puts out from the contenders, and say if there are any.

    If that would leave no contender, the totals decide among those that there were.
    """
    sides, out = state.table.rules.sides, 0
    for side in range(sides):
        out |= (
            _ask_at_the_end(state.table, HAS_LOST, side, 0, -MOST_SCORE, MOST_SCORE) != 0
        ) << side
    if out:
        state.events.python[HAS_LOST] += 1
        before = state.contenders or (1 << sides) - 1
        state.contenders = before & ~out or before
    return out != 0


@out_of_line
def _remember_hand(state: State) -> None:
    table = state.table
    for place in range(EARLIER_HANDS - 1, 0, -1):
        copy(table.earlier[place], table.earlier[place - 1])
    copy(table.earlier[0].scores, state.scores)
    table.note_outcome(table.earlier[0])
    table.earlier_hands = min(table.earlier_hands + 1, EARLIER_HANDS)


_kept = threading.local()


def keep_fault(error: RuleError) -> None:
    vars(_kept).setdefault("error", error)


def raise_kept() -> None:
    """Raise a rule's fault, if there is one. Call this whenever the engine has failed."""
    if error := vars(_kept).pop("error", None):
        raise error


EVERY_SIDE = -1  # as bits
_FIRST_DEALER = -1  # the counter of its stream; hands count from 0


def set_keys(state: State, deal_key: int, choice_key: int, block: int, seating: int) -> None:
    """All seatings of a block get the same deals, and each its own chance in the decisions."""
    state.deal_key = derive(deal_key, block)
    state.choice_key = derive(derive(choice_key, block), seating)


def start_game(state: State) -> None:
    """Reset the totals and draw the first dealer. The rules and the keys must be in place."""
    table, rules = state.table, state.table.rules
    clear(table.totals)
    if table.earlier_hands:
        clear(table.earlier)
    table.hand_number = table.earlier_hands = state.winners = 0
    state.shuffle.state = derive(state.deal_key, _FIRST_DEALER)
    table.dealer = draw_below(state.shuffle, rules.players)
    for seat in range(rules.players):
        own = state.seats[seat]
        own.seat, own.side = seat, rules.side_of[seat]
        clear(own.memory)
    state.clear_game()


def start_hand(state: State) -> None:
    """Deal a hand and ask its first question."""
    state.clear_hand()
    state.deal()
    state.open_hand()


@inline
def reset_streams(state: State) -> None:
    """Start the random streams and the events of a hand. A game calls this from `clear_hand`."""
    clear(state.events)
    state.shuffle.state = derive(state.deal_key, state.table.hand_number)
    state.choices.state = choice_stream(state.choice_key, state.table.hand_number, False)


def pass_the_deal(table: Table) -> None:
    table.dealer = table.next_dealer()
    table.hand_number += 1


def log_hand(state: State, log: HandLog) -> None:
    table = state.table
    log.hand_number, log.dealer, log.winners = table.hand_number, table.dealer, state.winners
    copy(log.scores, state.scores)
    copy(log.totals, table.totals)
    state.log_hand(log)


def name_winners(state: State) -> None:
    """Name the winners if the hand that has just been scored ends the game."""
    table, rules = state.table, state.table.rules
    is_lost = rules.has_hook[HAS_LOST] and _ask_who_has_lost(state)
    is_last_hand = table.hand_number + 1 == rules.max_hands
    ends, contenders = state.contenders != 0 or is_decided(table), state.contenders or EVERY_SIDE
    state.contenders = 0
    if rules.has_hook[IS_OVER] and not is_lost:
        ends = ask_if_over(state, ends or is_last_hand) and (ends or not is_last_hand)
    if ends or is_last_hand:
        state.winners, state.is_capped = leading_sides(rules, table.totals, contenders), not ends
    if rules.has_python:
        _remember_hand(state)


def is_decided(table: Table) -> bool:
    """Whether the totals end the game, however many hands it has had."""
    rules = table.rules
    if not table.has_reached_limit():
        return False
    return not rules.play_on or count_bits(leading_sides(rules, table.totals, EVERY_SIDE)) == 1


@inline
def leading_sides(rules: Rules, totals: BySide, among: int) -> int:
    """Return a bit for each of these sides that none of the others is ahead of."""
    best, sides = -NEVER, 0
    for side in range(rules.sides):
        best = max(best, where(among >> side & 1, rules.sign * totals[side], -NEVER))
    for side in range(rules.sides):
        sides |= where(rules.sign * totals[side] == best, 1 << side, 0)
    return sides & among


def winning_sides(winners: int) -> list[int]:
    return [side for side in range(winners.bit_length()) if winners >> side & 1]
