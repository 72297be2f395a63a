"""Scoring a hand of Spades, and how it went for the chances that a player wants to know."""

from collections import defaultdict

from simcore.compiler.primitives import inline, like, out_of_line, scratch, where
from simcore.compiler.structs import Struct
from simcore.engine.counting import Chances, note_case
from simcore.engine.course import ask_for_bags, ask_for_scores
from simcore.engine.state import CARRY_BAGS, NEVER, SCORE, BySide
from simcore.games.spades.state import SET_BID, SET_SHORT, SpadesRules, SpadesState, SpadesTable
from simcore.tricks.codes import BLIND_SIX, NIL, NIL_TRICKS_BAGS
from simcore.tricks.hand.bidding import contract_tricks, is_nil, is_unbid
from simcore.tricks.view import tricks_taken

TRICK_POINTS = 10
BIG_CONTRACT, BIG_CONTRACT_POINTS = 10, 200


def has_too_many(rules: SpadesRules, contract: int, tricks: int) -> bool:
    return (tricks - contract > rules.overtrick_limit) & (contract > 0)


def is_set(table: SpadesTable, side: int) -> bool:
    contract, tricks = table.contracts[side], contract_tricks(table, side)
    return (tricks < contract) | has_too_many(table.rules, contract, tricks)


def contract_points(rules: SpadesRules, contract: int, tricks: int) -> int:
    """Return what a contract that was not bid blind scores, without its bags."""
    made = tricks >= contract
    if rules.ten_for_200 and contract >= BIG_CONTRACT:
        return where(made, BIG_CONTRACT_POINTS, -BIG_CONTRACT_POINTS)
    lost = where(rules.set_penalty == SET_SHORT, contract - tricks, 0)
    lost = where(rules.set_penalty == SET_BID, contract, lost)
    return TRICK_POINTS * where(made, contract, -lost)


@inline
def score_side(table: SpadesTable, side: int, has_extras: bool) -> tuple[int, int, int]:
    """Return a side's score for the hand, the bags it took, and how many bag penalties it paid."""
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
    limit = rules.bag_limit
    penalties = where(held >= limit, 1, 0) if held < 2 * limit else held // limit
    score += nil_points + bags * rules.bag_points - penalties * rules.bag_penalty
    return score, bags, penalties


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
    gained = scratch(like(table, _Bags)).gained
    for side in range(rules.sides):
        state.scores[side], bags, penalties = score_side(table, side, has_extras)
        gained[side] = bags - penalties * rules.bag_limit
        state.events.bags += bags
        state.events.bag_penalties += penalties
        state.bag_penalties[side] = penalties
        if not has_extras:
            _carry_over(state, side, gained[side])
    if has_extras:
        _score_extras(state)
        for side in range(rules.sides if rules.has_hook[CARRY_BAGS] else 0):
            held = table.bags[side]
            gained[side] = ask_for_bags(state, side, held + gained[side], rules.bag_limit) - held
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


CHANCES = {
    "set": "Is set",
    "nil_made": "Nil made",
    "partner_nil_made": "Partner's nil made",
    "rival_set": "A rival is set",
    "rival_nil_made": "A rival's nil made",
}
_SET, _NIL_MADE, _PARTNER_NIL_MADE, _RIVAL_SET, _RIVAL_NIL_MADE = range(len(CHANCES))
GAMBLES = {"set": (0.4, "Even so, the side is set in {} of the deals.")}


def count_chances(table: SpadesTable, seat: int, chances: Chances) -> None:
    """Count a hand that has been scored. A chance counts only if there is such a contract or nil.

    Among several rivals or partners, it is enough that one is set or makes a nil.
    """
    rules, own = table.rules, table.rules.side_of[seat]
    # Each has a bit for every chance: whether it can come up, and whether it has.
    seen = hits = 0
    for side in range(rules.sides):
        if table.contracts[side]:
            chance = _chance_of_set(own, side)
            seen, hits = seen | 1 << chance, hits | is_set(table, side) << chance
    for bidder in range(rules.players):
        if is_nil(table.bids[bidder]):
            chance = _chance_of_nil(table, seat, bidder)
            seen, hits = seen | 1 << chance, hits | (table.tricks[bidder] == 0) << chance
    for chance in range(_RIVAL_NIL_MADE + 1):
        if seen >> chance & 1:
            note_case(chances[chance], hits >> chance & 1, 0)


def _chance_of_set(own_side: int, side: int) -> int:
    return _SET if side == own_side else _RIVAL_SET


def _chance_of_nil(table: SpadesTable, seat: int, bidder: int) -> int:
    is_partner = table.rules.side_of[bidder] == table.rules.side_of[seat]
    return _NIL_MADE if bidder == seat else _PARTNER_NIL_MADE if is_partner else _RIVAL_NIL_MADE


def settled_chances(state: SpadesState, seat: int) -> set[str]:
    """Return the chances that the rest of the hand cannot change."""
    table, rules = state.table, state.table.rules
    left = rules.hand_size - sum(table.tricks[n] for n in range(rules.players))
    outcomes: dict[int, list[set[bool]]] = defaultdict(list)  # those possible for each bid
    for side in range(rules.sides):
        contract, taken = table.contracts[side], contract_tricks(table, side)
        if contract:
            ends = range(taken, taken + left + 1)
            possible = {end < contract or has_too_many(rules, contract, end) for end in ends}
            outcomes[_chance_of_set(rules.side_of[seat], side)].append(possible)
    for bidder in range(rules.players):
        if is_nil(table.bids[bidder]):
            possible = {False} if table.tricks[bidder] else {True, not left}
            outcomes[_chance_of_nil(table, seat, bidder)].append(possible)
    always = {n for n, each in outcomes.items() if {True} in each}
    never = {n for n, each in outcomes.items() if all(possible == {False} for possible in each)}
    return {list(CHANCES)[chance] for chance in always | never}
