"""What a seat may know: the table, which all can see, and its own cards."""

from typing import TYPE_CHECKING, Annotated, Any

from simcore.engine.cards import Card, Cards
from simcore.engine.rulebook import MAX_PLAYS, MAX_SEATS, MAX_TRICKS, Rulebook
from simcore.engine.streams import Stream
from simcore.errors import unknown
from simcore.native.structs import Array, Struct, struct

# A bid is a number of tricks or one of these.
NIL, BLIND_NIL, BLIND_SIX, NO_BID = -1, -2, -3, -4

MEMORY_SIZE = 48

BySeat = Annotated[Array[int], MAX_SEATS]
BySide = BySeat


@struct
class Table(Struct):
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
    play_count: int
    played: Cards
    played_twice: Cards
    voids: BySeat
    tricks: BySeat
    taken: BySeat
    taken_twice: BySeat
    shown: BySeat
    bids: BySeat
    estimates: BySeat
    contracts: BySide
    plays: Annotated[Array[Card], MAX_PLAYS]
    leaders: Annotated[Array[int], MAX_TRICKS]
    # The game
    dealer: int
    hand_number: int
    pass_offset: int
    totals: BySide
    bags: BySide
    rules: Rulebook


@struct
class Seat(Struct):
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
    min_bid: int
    max_bid: int
    may_nil: bool
    may_blind_nil: bool
    may_blind_six: bool
    params_address: int
    stand_in_address: int
    padding: int  # to 512 bytes, so that a seat is found by a shift
    memory: Annotated[Array[int], MEMORY_SIZE]


if TYPE_CHECKING:

    class View(Table, Seat):
        params: Any
        stand_in: Any

else:

    class View(Struct):
        """All that one seat knows. Compiled code reads it in place; plain Python gets a copy."""

        _anonymous_ = ("_table", "_seat")
        _fields_ = (("_table", Table), ("_seat", Seat))

        def __init__(self, *parts, **fields):  # noqa: ANN002, ANN003, ANN204
            # ctypes would keep any keyword as an attribute of its own.
            for name in fields:
                if name != "params" and not hasattr(View, name):
                    known = [each for each in dir(View) if not each.startswith("_")]
                    raise unknown(
                        "field of a view", name, known, "the docs on strategies list them"
                    )
            super().__init__(*parts, **fields)
