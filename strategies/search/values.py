"""What the end of a hand is worth to a side."""

import math

from simcore.engine.game import merit
from simcore.engine.rulebook import NEVER, Rulebook
from simcore.engine.state import Game
from simcore.engine.view import Table
from simcore.native.primitives import count_bits


def decay(x: float) -> float:
    """Close to exp(-x) for x >= 0, and the same to the last bit on every computer."""
    part = 1 / (1 + x / 8)
    part *= part
    part *= part
    return part * part


def hand_scale(rules: Rulebook) -> float:
    """About what a side scores in a hand, which is also about how much that varies."""
    if rules.is_spades:
        return 70.0 if rules.team_size > 1 else 45.0
    return 7.0 if rules.moon_value == NEVER else 1.15 * rules.moon_value / rules.sides


def edge(game: Game, side: int) -> int:
    """The hand's score against each other side's, summed, and signed so that more is better."""
    rules, total = game.table.rules, 0
    for other in range(rules.sides):
        total += game.scores[side] - game.scores[other]
    return merit(rules, total)


def spread_to_come(table: Table) -> float:
    """How much the totals may still move against each other."""
    rules, highest = table.rules, table.totals[0]
    for side in range(1, rules.sides):
        highest = max(highest, table.totals[side])
    hands = min(
        max(rules.target - highest, 0) / hand_scale(rules), rules.max_hands - table.hand_number
    )
    return 0.75 * hand_scale(rules) * math.sqrt(hands + 0.3)


def _standing(table: Table, side: int) -> float:
    rules = table.rules
    return (
        merit(rules, table.totals[side])
        - 0.8 * table.bags[side] * rules.bag_penalty / rules.bag_limit
    )


def win_chance(game: Game, side: int) -> float:
    if game.winners:
        return (game.winners >> side & 1) / count_bits(game.winners)
    table, spread = game.table, spread_to_come(game.table)
    best, weights = _standing(table, 0), 0.0
    for other in range(1, table.rules.sides):
        best = max(best, _standing(table, other))
    for other in range(table.rules.sides):
        weights += decay((best - _standing(table, other)) / spread)
    return decay((best - _standing(table, side)) / spread) / weights
