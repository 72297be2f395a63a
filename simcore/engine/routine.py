"""How a weaker player departs from the network: it follows a beginner's routine.

A routine is a few rules of thumb that look at the table, count few cards and plan nothing. A weaker
player makes the routine's move unless the network rates another move higher by a margin. So it
misses small gains, sees large ones, and notices a house rule when much is at stake. Below the
casual level it also applies the rules loosely, such as by ducking with a lower card than it could.
"""

from typing import Any

from simcore.cards.streams import draw_below
from simcore.compiler.primitives import like, scratch, where
from simcore.compiler.structs import Struct
from simcore.engine.encoding import Scores, Weighing
from simcore.engine.state import Seat, Table

BLUNDER = -1000  # the liking for a move that no person makes, whatever the network says of it
CASUAL = 0.5
LEVELS = {"novice": 0.0, "casual": CASUAL, "expert": 1.0}  # with the strength of each
ORDINARY_LEVEL = "casual"  # the most like a real table
PLAYS_LIKE = {
    "novice": "someone who has just learned the game",
    "casual": "an ordinary player at home or in a club",
    "expert": "someone who counts every card and plans the whole hand",
}
_OUT_OF_REACH = 1e9
_STEPS = 1024


class Routine(Struct):
    """A game's rules of thumb."""

    def liking(self, table: Any, own: Any, decision: int, move: int) -> int:
        """Return how much a beginner likes one of the moves that the game's `Features` list."""
        raise NotImplementedError

    def margins(self, table: Any, own: Any) -> tuple[float, float]:
        """Return the margins of `novice` and `casual`, in the units of the network's scores.

        They and the vagueness are set with `benchmarks/levels.py`.
        """
        raise NotImplementedError

    def vagueness(self, decision: int) -> int:
        """Return the difference in liking below which a `novice` may mix two moves up."""
        raise NotImplementedError


def favour_routine(table: Table, own: Seat, weighing: Weighing, strength: float) -> None:
    """Raise the score of the routine's move by the margin, and rule the blunders out."""
    routine, inexperience = scratch(like(table, Routine)), max(1 - strength / CASUAL, 0.0)
    decision, scores = weighing.decision, weighing.scores
    novice, casual = routine.margins(table, own)
    margin = casual * min((1 - strength) / (1 - CASUAL), 1.0) + (novice - casual) * inexperience
    vagueness = inexperience * routine.vagueness(decision)
    likings = scratch(Scores).of  # with a loop of their own, what the moves share is done once
    for place in range(weighing.count):
        likings[place] = routine.liking(table, own, decision, weighing.moves[place])
    usual, most = 0, float(BLUNDER)
    for place in range(weighing.count):
        if likings[place] == BLUNDER:
            scores.of[place] -= _OUT_OF_REACH
            continue
        liking = likings[place] + vagueness * draw_below(own.stream, _STEPS) / _STEPS
        wins_tie = (liking == most) & (scores.of[place] > scores.of[usual])
        usual, most = where((liking > most) | wins_tie, place, usual), max(most, liking)
    scores.of[usual] += margin
