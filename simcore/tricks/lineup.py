"""The players at a table, as the addresses of their functions, and asking them for a move."""

from typing import Annotated, NoReturn

from simcore.compiler.primitives import call, inline
from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.rulebook import MAX_SEATS
from simcore.tricks.state import FUNCTIONS, PLAY, TrickState
from simcore.tricks.view import TrickSeat

DEFER = -100  # the answer that leaves a decision to the strategy's fallback
# An answer of WAITING + n says that Python will answer later, as the run's nth `choose`.
WAITING = -(2**62)
MOST_CHOOSERS = 2**16


class HaltError(Exception):
    """Leaves compiled code, which then returns FAILED."""


@struct
class Player(Struct):
    functions: Annotated[Array[int], len(FUNCTIONS)]
    params: Annotated[Array[int], len(FUNCTIONS)]
    lane_play: int  # 0 if it has no lane form
    lane_pass: int
    weigh: int  # 0 unless it can tell how likely it finds a move
    padding: int  # to 128 bytes
    entrant: int  # whose counters it adds to
    strategy: int  # whose histograms


@struct
class Lineup(Struct):
    players: Annotated[Array[Player], MAX_SEATS]
    stop: Array[bool]  # set from another thread
    has_refused: bool
    refused_move: int


def take_seat(own: TrickSeat, player: Player) -> None:
    own.params_address = player.params[PLAY]


@inline
def answer(state: TrickState, player: Player, seat: int, decision: int) -> int:
    """The player's move, or FAILED if it raised. It is given the table and its own seat only."""
    own = state.seats[seat]
    if decision == PLAY:
        return call(player.functions[PLAY], state.table, own)
    own.params_address = player.params[decision]  # another strategy may make this decision
    move = call(player.functions[decision], state.table, own)
    own.params_address = player.params[PLAY]
    return move


def refuse(lineup: Lineup, move: int) -> NoReturn:
    """Halt the game. Its state still shows who was asked what."""
    lineup.has_refused, lineup.refused_move = True, move
    raise HaltError
