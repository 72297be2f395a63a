"""The players at a table, as the addresses of their functions, and the loop that asks them."""

from typing import Annotated, Any, NoReturn, Protocol

from simcore.compiler.primitives import call, inline
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.state import NO_DECISION, Seat, State, each_seat

MOST_DECISIONS = 5  # the kinds of question that one game can ask
DEFER = -100  # the answer that leaves a decision to the strategy's fallback
# An answer of WAITING + n says that Python will answer later, as the run's nth `choose`.
WAITING = -(2**62)
MOST_CHOOSERS = 2**16


class HaltError(Exception):
    """Leaves compiled code, which then returns FAILED."""


@struct
class Player(Struct):
    """One strategy at one seat. It has 128 bytes, so that a player is found by a shift."""

    functions: Annotated[Array[int], MOST_DECISIONS]  # by decision
    params: Annotated[Array[int], MOST_DECISIONS]
    lane_functions: Annotated[Array[int], 3]  # for the first decisions; 0 without a lane form
    weigh: int  # 0 unless the strategy can tell how likely it finds a move
    entrant: int  # whose counters it adds to
    strategy: int  # whose histograms it adds to


class Driver(Protocol):
    """Whatever steers `play_on`: it supplies the moves, and deals with each hand that is over."""

    def next_move(self, state: Any, /) -> tuple[bool, int]:
        """Return whether play goes on, and if so the move."""

    def next_hand(self, state: Any, /) -> bool:
        """Nobody is to move. Return whether another hand has been started."""


class Lineup(Struct):
    """The players by seat. As a driver, it plays to the end of the hand."""

    players: Annotated[Array[Player], each_seat]
    stop: Array[bool]  # another thread sets it
    has_refused: bool
    refused_move: int

    def next_move(self, state: State) -> tuple[bool, int]:
        return True, answer(state, self.players[state.to_move], state.to_move, state.decision)

    def next_hand(self, state: State) -> bool:
        return False

    def play_hand(self, state: State) -> None:
        play_on(state, self, self)


def play_on(state: State, driver: Driver, lineup: Lineup) -> None:
    """Move a game on by single steps, until the driver stops. Only the fast loops do not use it."""
    while state.decision != NO_DECISION or driver.next_hand(state):
        goes_on, move = driver.next_move(state)
        if not goes_on:
            return
        make_move(state, lineup, move)


def make_move(state: State, lineup: Lineup, move: int) -> None:
    if not state.apply(move):
        refuse(lineup, move)


def refuse(lineup: Lineup, move: int) -> NoReturn:
    """Halt the game because of an illegal move. The state still shows who was asked what."""
    lineup.has_refused, lineup.refused_move = True, move
    raise HaltError


def take_seat(own: Seat, player: Player) -> None:
    """A seat holds the parameters of its player's first decision, which is the most common."""
    own.params_address = player.params[0]


@inline
def answer(state: State, player: Player, seat: int, decision: int) -> int:
    """Return the player's move, or FAILED if it raised. It sees the table and its own seat only."""
    own = state.seats[seat]
    if decision == 0:
        return call(player.functions[0], state.table, own)
    own.params_address = player.params[decision]  # another strategy may make this decision
    move = call(player.functions[decision], state.table, own)
    take_seat(own, player)
    return move
