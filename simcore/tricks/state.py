"""A game between two decisions, hidden cards included."""

from typing import Annotated

from simcore.cards.sets import Cards, Holding
from simcore.cards.streams import Stream, branch_off, derive
from simcore.compiler.primitives import inline, multiply_add
from simcore.compiler.structs import Array, Records, Struct
from simcore.tricks.rulebook import HOOKS, MAX_SEATS
from simcore.tricks.view import BySeat, BySide, ByTrick, TrickSeat, TrickTable

# What a seat can be asked, by the names of a strategy's functions.
FUNCTIONS = ("play", "pass_cards", "bid", "blind", "draw")
PLAY, PASS, BID, BLIND, DRAW = range(len(FUNCTIONS))
NO_DECISION = -1  # between the phases of a hand, and when it is over

NOBODY = -1


class TrickEvents(Struct):
    """How often each rule has fired in this hand. A field here is a counter of the same name."""

    held_over: int
    forced_beats: int
    forced_trumps: int
    forced_queens: int
    limited_passes: int
    python: Annotated[Array[int], len(HOOKS)]  # how often each hook changed something


class TrickState(Struct):
    """It holds no address that it owns, so a copy of its bytes is an independent game."""

    to_move: int
    decision: int
    table: TrickTable
    seats: Annotated[Records[TrickSeat], MAX_SEATS]
    deal_key: int
    choice_key: int
    cycle_start: int  # where in the pass cycle the first hand is
    shuffle: Stream
    choices: Stream
    has_gifts: bool
    gifts: Annotated[Array[Holding], MAX_SEATS]  # cards that a seat is always dealt
    dealt: Annotated[Array[Holding], MAX_SEATS]
    face_up: BySeat
    given: Annotated[Array[Holding], MAX_SEATS]
    passable: BySeat  # where a rule narrows the pass
    mixed: Annotated[Array[Holding], MAX_SEATS]  # what a mixer deals back
    is_mix_given: bool  # by a record
    hands: BySeat  # as dealt, then as play begins
    trick_winners: ByTrick
    scores: BySide
    contenders: int  # a bit for each side that may still win, if scoring has ended the game
    is_capped: bool  # whether the game ended only because it had its most hands
    winners: int  # a bit for each side; 0 while the game goes on
    events: TrickEvents


@inline
def ask(state: TrickState, seat: int, decision: int) -> None:
    """Make this the next decision, with a random stream of its own."""
    state.to_move, state.decision = seat, decision
    branch_off(state.choices, state.seats[seat].stream)


def choice_stream(choice_key: int, hand_number: int, in_play: bool) -> int:
    """One for the decisions before the first trick, and one for the cards."""
    return derive(choice_key, multiply_add(hand_number, 2, 1 if in_play else 0))


def add_cards(seat: TrickSeat, cards: Cards, twice: Cards) -> None:
    seat.twice |= twice | seat.hand & cards
    seat.hand |= cards


def remove_cards(seat: TrickSeat, cards: Cards) -> None:
    """Take one copy of each from the hand."""
    seat.hand ^= cards & ~seat.twice
    seat.twice &= ~cards
