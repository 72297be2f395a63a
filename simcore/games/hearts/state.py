"""What Hearts adds to the rules and the state of a trick game."""

from typing import Annotated

from simcore.cards.sets import Holding
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.state import HoldingBySeat
from simcore.tricks.hand.steps import TrickLog
from simcore.tricks.view import TrickEvents, TrickRules, TrickState, TrickTable

MOON_ADD, MOON_SUBTRACT, MOON_CHOOSE, MOON_NONE, MOON_WIN = range(5)
KITTY_NONE, KITTY_FIRST_TRICK, KITTY_FIRST_POINTS = range(3)

MOST_RESETS = 8


@struct
class Reset(Struct):
    total: int
    falls_to: int


class HeartsRules(TrickRules):
    kitty_size: int
    reset_count: int
    resets: Annotated[Array[Reset], MOST_RESETS]  # `exact_reset` is one too


class HeartsTable(TrickTable):
    kitty_winner: int  # the seat, or NOBODY yet
    rules: HeartsRules


class HeartsEvents(TrickEvents):
    moons: int
    suns: int
    resets: int
    no_tricks_bonuses: int
    doublings: int
    spoiled_moons: int
    kitty_points: int


class HeartsState(TrickState):
    table: HeartsTable
    events: HeartsEvents
    shooter: int  # the side, if `events` has a moon
    kitty: Holding
    mixed: HoldingBySeat  # what each seat gets out of a mixer
    is_mix_given: bool  # whether a record has filled in `mixed`


class HeartsLog(TrickLog):
    mixed: HoldingBySeat
    kitty: Holding
    kitty_winner: int
    shooter: int  # the side that shot the moon, or NOBODY
