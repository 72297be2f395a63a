"""What Hearts adds to the records that trick games share."""

from typing import TYPE_CHECKING, Annotated

from simcore.cards.sets import Card, Cards
from simcore.compiler.structs import Array, Records, Struct, struct
from simcore.tricks.counters import (
    MAX_ENTRANTS,
    Cases,
    TrickCounters,
    TrickEntrantCounters,
    TrickGame,
)
from simcore.tricks.rulebook import MAX_SEATS, TrickRules
from simcore.tricks.state import TrickEvents, TrickState
from simcore.tricks.view import TrickTable, TrickView

MOON_ADD, MOON_SUBTRACT, MOON_CHOOSE, MOON_NONE = range(4)


@struct
class PointGroup(Struct):
    """Cards that are each worth the same."""

    cards: Cards
    value: int


class HeartsRules(TrickRules):
    point_cards: Cards
    bonus_cards: Cards
    heavy_cards: Cards  # worth a seventh of a deck's points or more, as the queen of spades is
    moon_value: int
    moon: int
    sun: bool
    no_tricks_bonus: int
    doubler: Card
    exact_reset: int  # the target itself when the rule is off
    point_group_count: int
    point_groups: Annotated[Array[PointGroup], 52]
    values: Annotated[Array[int], 65]  # by `index_of`; NO_CARD is worth nothing


class HeartsTable(TrickTable):
    rules: HeartsRules


class HeartsEvents(TrickEvents):
    moons: int
    suns: int
    resets: int
    no_tricks_bonuses: int
    doublings: int


class HeartsState(TrickState):
    table: HeartsTable
    events: HeartsEvents
    shooter: int  # the side, if `events` has a moon


class HeartsEntrantCounters(TrickEntrantCounters):
    moons: int


class HeartsCounters(TrickCounters):
    entrants: Annotated[Records[HeartsEntrantCounters], MAX_ENTRANTS]
    passes: Annotated[Array[Cases], MAX_SEATS]  # by offset: hands, moons, points
    guards: Annotated[Array[Cases], 13]  # holding the queen of spades, by the other spades


class HeartsGame(TrickGame):
    state: HeartsState
    counters: HeartsCounters


if TYPE_CHECKING:

    class HeartsView(HeartsTable, TrickView): ...

else:
    HeartsView = Struct
