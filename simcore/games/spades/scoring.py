"""Scoring a hand of Spades."""

from simcore.compiler.primitives import inline, out_of_line, scratch, where
from simcore.compiler.structs import Struct, struct
from simcore.games.spades.bidding import is_nil, is_unbid
from simcore.games.spades.layout import (
    BLIND_SIX,
    NIL,
    NIL_TRICKS_BAGS,
    NIL_TRICKS_CONTRACT,
    SET_BID,
    SET_SHORT,
    SpadesRules,
    SpadesState,
    SpadesTable,
)
from simcore.tricks.course import tricks_taken
from simcore.tricks.hooks import ask_for_scores
from simcore.tricks.rulebook import NEVER, SCORE
from simcore.tricks.view import BySide

TRICK_POINTS = 10
BIG_CONTRACT, BIG_CONTRACT_POINTS = 10, 200


def contract_tricks(table: SpadesTable, side: int) -> int:
    """The tricks that count toward a side's contract."""
    rules, tricks = table.rules, 0
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        counts = (rules.failed_nil_tricks == NIL_TRICKS_CONTRACT) | (is_nil(table.bids[seat]) == 0)
        tricks += where(counts, table.tricks[seat], 0)
    return tricks


def has_too_many(rules: SpadesRules, contract: int, tricks: int) -> bool:
    return (tricks - contract > rules.overtrick_limit) & (contract > 0)


def is_set(table: SpadesTable, side: int) -> bool:
    contract, tricks = table.contracts[side], contract_tricks(table, side)
    return (tricks < contract) | has_too_many(table.rules, contract, tricks)


def contract_points(rules: SpadesRules, contract: int, tricks: int) -> int:
    """What a contract that was not bid blind scores, without its bags."""
    made = tricks >= contract
    if rules.ten_for_200 and contract >= BIG_CONTRACT:
        return where(made, BIG_CONTRACT_POINTS, -BIG_CONTRACT_POINTS)
    lost = where(rules.set_penalty == SET_SHORT, contract - tricks, 0)
    lost = where(rules.set_penalty == SET_BID, contract, lost)
    return TRICK_POINTS * where(made, contract, -lost)


@inline
def _score_side(table: SpadesTable, side: int, has_extras: bool) -> tuple[int, int, int]:
    """A side's score for the hand, the bags it took, and the bag penalties included."""
    rules, contract, tricks = table.rules, table.contracts[side], contract_tricks(table, side)
    score, nil_points = contract_points(rules, contract, tricks), 0
    bags = max(tricks - contract, 0)
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        bid = table.bids[seat]
        if bid == BLIND_SIX:
            score = rules.blind_six if tricks >= contract else -rules.blind_six
        elif is_nil(bid):
            value = rules.nil if bid == NIL else rules.blind_nil
            nil_points += where(table.tricks[seat] == 0, value, -value)
            bags += where(rules.failed_nil_tricks == NIL_TRICKS_BAGS, table.tricks[seat], 0)
    if has_extras and is_unbid(table):
        return TRICK_POINTS * tricks, 0, 0
    if has_extras and has_too_many(rules, contract, tricks):
        score, bags = -TRICK_POINTS * contract, bags - (tricks - contract)
    # Division is slow, and only the smallest limits can be reached twice in a hand.
    held = table.bags[side] + bags
    penalties = (
        where(held >= rules.bag_limit, 1, 0)
        if held < 2 * rules.bag_limit
        else held // rules.bag_limit
    )
    score += nil_points + bags * rules.bag_points - penalties * rules.bag_penalty
    return score, bags, penalties


@struct
class _Bags(Struct):
    gained: BySide  # less those that a penalty takes away


def score_hand(state: SpadesState) -> None:
    """Fill `state.scores`, add them to the totals and carry the bags over."""
    if state.table.rules.scores_extras:
        _score_with_extras(state)
    else:
        _score(state, False)


@out_of_line
def _score_with_extras(state: SpadesState) -> None:
    _score(state, True)


@inline
def _score(state: SpadesState, has_extras: bool) -> None:
    """A rule in Python sees every side's total and bags as they were before the hand."""
    table, rules = state.table, state.table.rules
    gained = scratch(_Bags).gained
    for side in range(rules.sides):
        state.scores[side], bags, penalties = _score_side(table, side, has_extras)
        gained[side] = bags - penalties * rules.bag_limit
        state.events.bags += bags
        state.events.bag_penalties += penalties
        if not has_extras:
            _carry_over(state, side, gained[side])
    if has_extras:
        _score_extras(state)
        if rules.has_hook[SCORE]:
            ask_for_scores(state)
        for side in range(rules.sides):
            _carry_over(state, side, gained[side])


@inline
def _carry_over(state: SpadesState, side: int, bags: int) -> None:
    state.table.totals[side] += state.scores[side]
    state.table.bags[side] += bags


def _score_extras(state: SpadesState) -> None:
    table, rules, events = state.table, state.table.rules, state.events
    every_side, out = (1 << rules.sides) - 1, 0
    events.unbid_hands += is_unbid(table)
    for side in range(rules.sides):
        events.overtrick_sets += has_too_many(
            rules, table.contracts[side], contract_tricks(table, side)
        )
        if rules.set_limit != NEVER:
            table.sets[side] += is_set(table, side)
            out |= (table.sets[side] >= rules.set_limit) << side
        if rules.has_boston and tricks_taken(table, side) == rules.hand_size:
            events.bostons += 1
            state.scores[side] += rules.boston
            state.contenders = rules.boston_wins << side
    if out and not state.contenders:
        events.set_limit_endings += 1
        state.contenders = every_side & ~out or every_side


def cost_of_bags(table: SpadesTable, side: int) -> float:
    """What the bags that a side holds are likely to cost it before the game ends."""
    return 0.8 * table.bags[side] * table.rules.bag_penalty / table.rules.bag_limit
