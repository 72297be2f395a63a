"""What the end of a hand is worth to a side."""

import math

from simcore.compiler.primitives import count_bits, scratch
from simcore.games.features import standing
from simcore.games.layouts import State, Table
from simcore.learning.network import exponential
from simcore.learning.policy import WINNING, Weighing
from simcore.tricks.course import pass_the_deal
from simcore.tricks.lineup import Player
from strategies.search.games import hand_scale
from strategies.search.weighing import weigh


def decay(x: float) -> float:
    """Close to exp(-x) for x >= 0, and the same to the last bit on every computer."""
    part = 1 / (1 + x / 8)
    part *= part
    part *= part
    return part * part


def edge(state: State, side: int) -> int:
    """The hand's score against each other side's, summed, and signed so that more is better."""
    rules, total = state.table.rules, 0
    for other in range(rules.sides):
        total += state.scores[side] - state.scores[other]
    return rules.sign * total


def spread_to_come(table: Table) -> float:
    """How much the totals may still move against each other."""
    rules, highest = table.rules, table.totals[0]
    for side in range(1, rules.sides):
        highest = max(highest, table.totals[side])
    hands = min(
        max(rules.target - highest, 0) / hand_scale(rules), rules.max_hands - table.hand_number
    )
    return 0.75 * hand_scale(rules) * math.sqrt(hands + 0.3)


def win_chance(state: State, policy: Player, side: int) -> float:
    """After a hand is scored. `state` is used up."""
    if state.winners:
        return (state.winners >> side & 1) / count_bits(state.winners)
    if policy.weigh:
        return _learned_chance(state, policy, side)
    table, spread = state.table, spread_to_come(state.table)
    best, weights = standing(table, 0), 0.0
    for other in range(1, table.rules.sides):
        best = max(best, standing(table, other))
    for other in range(table.rules.sides):
        weights += decay((best - standing(table, other)) / spread)
    return decay((best - standing(table, side)) / spread) / weights


def _learned_chance(state: State, policy: Player, side: int) -> float:
    weighing, total = scratch(Weighing), 0.0
    pass_the_deal(state.table)
    weigh(policy, state.table, state.seats[0], WINNING, weighing)
    for other in range(weighing.count):
        total += exponential(-weighing.scores.of[other])
    return exponential(-weighing.scores.of[side]) / total
