"""What a seat may know: the table, which all can see, and its own cards."""

from typing import TYPE_CHECKING, Annotated

from simcore.cards.sets import Card, Cards, Holding
from simcore.cards.streams import Stream
from simcore.compiler.structs import Array, Struct
from simcore.tricks.rulebook import MAX_PLAYS, MAX_SEATS, MAX_TRICKS, TrickRules

MEMORY_SIZE = 48

BySeat = Annotated[Array[int], MAX_SEATS]
BySide = BySeat
ByTrick = Annotated[Array[int], MAX_TRICKS]


class TrickTable(Struct):
    # The trick being played
    trick: Cards
    trick_twice: Cards
    suit_led: Cards
    leading: bool
    leader: int
    position: int
    trick_number: int
    locked: Cards
    barred: Cards
    # The hand so far
    turn: int  # how far round the table a phase before the first trick has come
    play_count: int
    played: Cards
    played_twice: Cards
    held: Holding  # the cards of the tricks that nobody has won yet
    held_tricks: int
    last_winner: int
    voids: BySeat
    tricks: BySeat
    taken: BySeat
    taken_twice: BySeat
    shown: BySeat
    plays: Annotated[Array[Card], MAX_PLAYS]
    leaders: ByTrick
    # The game
    dealer: int
    hand_number: int
    pass_way: int
    pass_offset: int  # where the cards that are chosen now go; 0 if to no one seat
    totals: BySide
    rules: TrickRules


class TrickSeat(Struct):
    """With the games' own fields it has 512 bytes, so that a seat is found by a shift."""

    _writable = ("stream", "memory")

    hand: Cards
    legal: Cards
    stream: Stream
    seat: int
    side: int
    twice: Cards
    passed: Cards
    received: Cards
    discarded: Cards
    count: int
    params_address: int
    scattered: int  # see `passing.scattered_to`
    ratings_address: int  # of the moves that it is asked to rate
    memory: Annotated[Array[int], MEMORY_SIZE]


if TYPE_CHECKING:

    class TrickView(TrickTable, TrickSeat):
        """A table and a seat, whose fields are read as if they were one record's."""

else:
    TrickView = Struct
