"""Scoring a hand of Spades."""

from simcore.compiler.primitives import where
from simcore.games.spades.bidding import is_nil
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


def contract_points(rules: SpadesRules, contract: int, tricks: int) -> int:
    """What a contract that was not bid blind scores, without its bags."""
    made = tricks >= contract
    if rules.ten_for_200 and contract >= BIG_CONTRACT:
        return where(made, BIG_CONTRACT_POINTS, -BIG_CONTRACT_POINTS)
    lost = where(rules.set_penalty == SET_SHORT, contract - tricks, 0)
    lost = where(rules.set_penalty == SET_BID, contract, lost)
    return TRICK_POINTS * where(made, contract, -lost)


def score_side(table: SpadesTable, side: int) -> tuple[int, int, int]:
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
    # Division is slow, and only the smallest limits can be reached twice in a hand.
    held = table.bags[side] + bags
    penalties = (
        where(held >= rules.bag_limit, 1, 0)
        if held < 2 * rules.bag_limit
        else held // rules.bag_limit
    )
    score += nil_points + bags * rules.bag_points - penalties * rules.bag_penalty
    return score, bags, penalties


def score_hand(state: SpadesState) -> None:
    """Fill `state.scores`, add them to the totals and carry the bags over."""
    table = state.table
    for side in range(table.rules.sides):
        score, bags, penalties = score_side(table, side)
        state.scores[side] = score
        table.totals[side] += score
        table.bags[side] += bags - penalties * table.rules.bag_limit
        state.events.bags += bags
        state.events.bag_penalties += penalties


def cost_of_bags(table: SpadesTable, side: int) -> float:
    """What the bags that a side holds are likely to cost it before the game ends."""
    return 0.8 * table.bags[side] * table.rules.bag_penalty / table.rules.bag_limit
