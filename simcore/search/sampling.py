"""What a game must offer to be searched: samples of its hidden cards, and the moves worth trying.

Each sample is a determinization: a whole deal that fits all that one seat knows.
"""

import functools
from typing import Annotated, Any

from simcore.cards.sets import Cards
from simcore.compiler.primitives import FAILED, address_of, call, copy
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Unit
from simcore.engine.encoding import Weighing
from simcore.engine.kernel import game_unit
from simcore.engine.lineup import HaltError, Lineup, Player, answer, make_move, take_seat
from simcore.engine.state import Seat, State, Table

MOST_CHOICES = 28
USUAL_INFERENCE = 2.0  # at this value of `inference`, the others' moves weigh as the odds say
# A move's doubt is how far it starts behind the policy's own move. A policy that cannot weigh
# moves gives all others this doubt.
UNUSUAL = 1.0
_DOUBT_AT_LEAST, _DOUBT_FOR_A_GAP = 2.5, 0.5


@struct
class Choices(Struct):
    count: int
    moves: Annotated[Array[int], MOST_CHOICES]
    values: Annotated[Array[float], MOST_CHOICES]


class Sampler(Struct):
    """A batch of WIDTH sampled deals for one decision. A method's `view` is the deciding seat's."""

    lineup: Lineup  # plays the play-outs
    known: State  # has no cards but the seat's own
    state: State  # shows how the last play-out ended
    is_for_advice: bool  # whether the deals must follow the odds, and not only lead to good moves
    in_lanes: bool  # whether a move is played out on all the deals at once, which is much faster
    move_to_try: int  # this and the next say which play-out is asked for
    deal_to_try: int

    def only_move(self, view: Any, decision: int) -> int:
        """Return the move to make if there is no choice, and otherwise 0. No field is set yet."""
        return 0

    def gather(self, view: Any) -> None:
        """Work out what the seat knows of the hidden cards. `known` has its table and its seat."""
        raise NotImplementedError

    def sample_deals(self, view: Any) -> bool:
        """Draw a new batch of deals. Returns False if no deal fits what the seat knows."""
        raise NotImplementedError

    def enter(self, deal: int) -> None:
        """Set `state` to one of the sampled deals, with the seat to move."""
        raise NotImplementedError

    def add_choices(self, view: Any, policy: Player, habit: int, choices: Choices) -> None:
        """Add the moves that are worth trying beside `habit`, which is the policy's own move."""
        raise NotImplementedError

    def hand_scale(self, rules: Any) -> float:
        """Return about what a side scores in a hand, which is also about how much that varies."""
        raise NotImplementedError

    def effort(self, decision: int) -> tuple[int, float]:
        """Return by how much this decision multiplies the deals, and the policy's head start."""
        return 1, 1.0

    def play_out(self, move: int, deal: int) -> None:
        """Play a move out on one deal, and leave its end in `state`. Deals must come in turn."""
        play_out_in_steps(self, move, deal)


def play_out_in_steps(sampler: Sampler, move: int, deal: int) -> None:
    sampler.enter(deal)
    make_move(sampler.state, sampler.lineup, move)
    sampler.lineup.play_hand(sampler.state)


def try_move(sampler: Sampler, view: Any, move: int, deal: int) -> None:
    """Call `Sampler.play_out` where it is compiled, which is in `play_out_unit`."""
    sampler.move_to_try, sampler.deal_to_try = move, deal
    if call(view.params.play_out, sampler, sampler) == FAILED:
        raise HaltError


def play_out(sampler: Sampler) -> int:
    sampler.play_out(sampler.move_to_try, sampler.deal_to_try)
    return 0


@functools.cache
def play_out_unit(game: str) -> Unit:
    """The play-outs are half of a search's code, so a second core compiles them."""
    return game_unit(f"{__name__}:play_out_unit", game, {play_out: Sampler})


def set_up(sampler: Sampler, view: Any, decision: int) -> None:
    """Seat the searching strategy's policy everywhere, and note what the seat knows."""
    known = sampler.known
    copy(known.table, view)
    copy(known.seats[view.seat], view)
    known.to_move, known.decision = view.seat, decision
    for seat in range(view.rules.players):
        known.seats[seat].seat, known.seats[seat].side = seat, view.rules.side_of[seat]
        copy(sampler.lineup.players[seat], view.params.policy[0])
        take_seat(known.seats[seat], sampler.lineup.players[seat])
    sampler.gather(view)
    copy(sampler.state, known)


def list_choices(sampler: Sampler, view: Any, choices: Choices) -> None:
    """List the moves worth trying. The move of the seat's own policy comes first."""
    policy = sampler.lineup.players[view.seat]
    habit = answer(sampler.state, policy, view.seat, sampler.state.decision)
    add_choice(choices, habit, 0.0)
    sampler.add_choices(view, policy, habit, choices)


def add_choice(choices: Choices, move: int, doubt: float) -> None:
    for index in range(choices.count):
        if choices.moves[index] == move:
            return
    if choices.count < MOST_CHOICES:
        choices.moves[choices.count], choices.values[choices.count] = move, -doubt
        choices.count += 1


def add_near_choices(weighing: Weighing, kept: Cards, widest: float, choices: Choices) -> None:
    """Add the weighed moves within `widest` of the best, each joined to the kept cards."""
    for index in range(weighing.count):
        gap = weighing.scores.of[index]
        if gap < widest:
            add_choice(
                choices, kept | weighing.moves[index], _DOUBT_AT_LEAST + _DOUBT_FOR_A_GAP * gap
            )


def weigh(policy: Player, table: Table, own: Seat, decision: int, weighing: Weighing) -> None:
    """Ask a learned policy how good it finds each move.

    Each score becomes the move's gap to the best, which is the log of the odds against it.
    """
    take_seat(own, policy)
    own.ratings_address, weighing.decision = address_of(weighing), decision
    weighing.count = call(policy.weigh, table, own)
    scores, top = weighing.scores.of, weighing.scores.of[0]
    for index in range(1, weighing.count):
        top = max(top, scores[index])
    for index in range(weighing.count):
        scores[index] = top - scores[index]
