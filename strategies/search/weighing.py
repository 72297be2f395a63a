"""Asks a learned policy how good it finds each move."""

from simcore.compiler.primitives import address_of, call
from simcore.games.layouts import Seat, Table
from simcore.learning.policy import Weighing
from simcore.tricks.lineup import Player, take_seat
from simcore.tricks.state import PLAY
from tricksim import below

UNLISTED = 1000.0


def weigh(policy: Player, table: Table, own: Seat, decision: int, weighing: Weighing) -> None:
    """Each score becomes its gap to the best: the log of the odds against that move."""
    take_seat(own, policy)
    own.ratings_address, weighing.decision = address_of(weighing), decision
    weighing.count = call(policy.weigh, table, own)
    scores, top = weighing.scores.of, weighing.scores.of[0]
    for index in range(1, weighing.count):
        top = max(top, scores[index])
    for index in range(weighing.count):
        scores[index] = top - scores[index]


def gap_of(weighing: Weighing, move: int) -> float:
    """Of a run of equal cards, only the lowest is listed."""
    gap, equals = UNLISTED, below(move) if weighing.decision == PLAY else 0
    for index in range(weighing.count):
        if weighing.moves[index] == move or weighing.moves[index] & equals:
            gap = weighing.scores.of[index]
    return gap
