"""Scoring the plain hands in lanes, and counting them later.

A hand is plain if no special rule fires in it and the game goes on. Most hands are, and their
scores wait in a backlog. When a lane has another kind of hand, the ordinary code first counts that
lane's backlog in one go. Each game's memory is then touched once for many hands, which is quicker.
"""

from typing import Annotated, Any

from simcore.compiler.lanes import Numbers
from simcore.compiler.primitives import in_lane, pack_numbers, unpack
from simcore.compiler.structs import Array, Struct
from simcore.engine.course import pass_the_deal
from simcore.engine.kernel import Job, count_hand
from simcore.engine.state import reaches_limit
from simcore.tricks.hand.dealing import set_pass_of_cycle
from simcore.tricks.lanes.hands import TOTAL_LIMIT, ByLane, Lanes, NumbersBySeat
from simcore.tricks.statistics import TrickGame

_ROUNDS_KEPT = 32


class Backlog(Struct):
    """The last rounds' scores. In a round, every lane plays one hand."""

    scores: Annotated[Array[NumbersBySeat], _ROUNDS_KEPT]
    leaders: Annotated[Array[Numbers], _ROUNDS_KEPT]  # of the first trick
    is_plain: Numbers  # in the latest round
    waiting: ByLane  # how many of each lane's hands are not counted yet
    rounds: int
    hands_counted: int  # how many hands have waited here; tests read this to see that any did

    def score_plain_hands(self, table: Any, scores: NumbersBySeat) -> int:
        """Write each side's score for the cards that it took into `scores`, for all lanes at once.

        The result is 1 in a lane where that score is final, and 0 in a lane where a special rule,
        such as a moon, means that the scalar code must score the hand.

        A game overrides this if its rulebooks can have `scores_in_lanes`.
        """
        return 0


def start_round(backlog: Backlog, leaders: Numbers) -> None:
    backlog.rounds += 1
    backlog.leaders[backlog.rounds % _ROUNDS_KEPT] = leaders


def score_round(backlog: Backlog, lanes: Lanes) -> None:
    """Find the plain hands, and add their scores to the standings for the next hand."""
    table, rules = lanes.table, lanes.table.rules
    scores = backlog.scores[backlog.rounds % _ROUNDS_KEPT]
    is_plain = backlog.score_plain_hands(table, scores)
    # Lanes know a total only within TOTAL_LIMIT, so a larger one goes to the ordinary code too.
    target, floor = min(rules.target, TOTAL_LIMIT), max(rules.floor, -TOTAL_LIMIT)
    for side in range(rules.sides):
        before = pack_numbers(lanes.standings.totals[side])
        after = before + scores[side]
        is_plain &= reaches_limit(before, target, floor) | reaches_limit(after, target, floor) == 0
        unpack(after, lanes.standings.totals[side])
    backlog.is_plain = is_plain


def can_wait(backlog: Backlog, lane: int) -> bool:
    return in_lane(backlog.is_plain, lane) != 0 and backlog.waiting[lane] < _ROUNDS_KEPT - 1


def catch_up(backlog: Backlog, lane: int, job: Job, game: TrickGame) -> None:
    """Count a lane's waiting hands, and bring its game to the hand of the latest round."""
    state, table = game.state, game.state.table
    for earlier in range(backlog.rounds - backlog.waiting[lane], backlog.rounds):
        for side in range(table.rules.sides):
            state.scores[side] = in_lane(backlog.scores[earlier % _ROUNDS_KEPT][side], lane)
            table.totals[side] += state.scores[side]
        table.leaders[0] = in_lane(backlog.leaders[earlier % _ROUNDS_KEPT], lane)
        count_hand(job, game)
        pass_the_deal(table)
        set_pass_of_cycle(table, state.cycle_start + table.hand_number)
    table.leaders[0] = in_lane(backlog.leaders[backlog.rounds % _ROUNDS_KEPT], lane)
    backlog.hands_counted += backlog.waiting[lane]
    backlog.waiting[lane] = 0
