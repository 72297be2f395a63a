"""What Hearts adds to the records that trick games share."""

from typing import TYPE_CHECKING, Annotated

from simcore.cards.sets import Card, Cards, Holding
from simcore.compiler.structs import Array, Records, Struct, struct
from simcore.tricks.counters import (
    MAX_ENTRANTS,
    Cases,
    TrickCounters,
    TrickEntrantCounters,
    TrickGame,
    TrickRivalCounters,
)
from simcore.tricks.log import TrickLog
from simcore.tricks.rulebook import PASS_WAYS, TrickRules
from simcore.tricks.state import TrickEvents, TrickState
from simcore.tricks.view import TrickTable, TrickView

MOON_ADD, MOON_SUBTRACT, MOON_CHOOSE, MOON_NONE, MOON_WIN = range(5)
KITTY_NONE, KITTY_FIRST_TRICK, KITTY_FIRST_POINTS = range(3)

MOST_RESETS = 8


@struct
class PointGroup(Struct):
    """Cards that are each worth the same."""

    cards: Cards
    value: int


@struct
class Reset(Struct):
    total: int
    falls_to: int


class HeartsRules(TrickRules):
    point_cards: Cards
    bonus_cards: Cards
    heavy_cards: Cards  # worth a seventh of a deck's points or more, as the queen of spades is
    moon_value: int  # of all the point cards
    moon_points: int  # what a moon adds or subtracts
    moon_needs: Cards
    moon: int
    sun: bool
    no_tricks_bonus: int
    doubler: Card
    kitty: int
    kitty_size: int
    reset_count: int
    resets: Annotated[Array[Reset], MOST_RESETS]  # `exact_reset` is one too
    point_group_count: int
    point_groups: Annotated[Array[PointGroup], 52]
    values: Annotated[Array[int], 65]  # by `index_of`; NO_CARD is worth nothing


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


class HeartsLog(TrickLog):
    kitty: Holding


class HeartsEntrantCounters(TrickEntrantCounters):
    moons: int


class HeartsRivalCounters(TrickRivalCounters):
    passes: Annotated[Array[Cases], PASS_WAYS]


class HeartsCounters(TrickCounters):
    entrants: Annotated[Records[HeartsEntrantCounters], MAX_ENTRANTS]
    rivals: Annotated[Records[HeartsRivalCounters], 2]
    passes: Annotated[Array[Cases], PASS_WAYS]  # by way: hands, moons, points
    guards: Annotated[Array[Cases], 13]  # holding the queen of spades, by the other spades


class HeartsGame(TrickGame):
    state: HeartsState
    counters: HeartsCounters


if TYPE_CHECKING:

    class HeartsView(HeartsTable, TrickView): ...

else:
    HeartsView = Struct
