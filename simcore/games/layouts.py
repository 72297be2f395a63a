"""The engine's records, each with the fields of every game. Those of other games stay at zero."""

from typing import TYPE_CHECKING, Annotated, Any

from simcore.compiler.structs import Records, Struct, struct
from simcore.errors import unknown
from simcore.games.hearts.layout import (
    HeartsCounters,
    HeartsEntrantCounters,
    HeartsEvents,
    HeartsGame,
    HeartsLog,
    HeartsRivalCounters,
    HeartsRules,
    HeartsState,
    HeartsTable,
    HeartsView,
)
from simcore.games.spades.layout import (
    SpadesCounters,
    SpadesEntrantCounters,
    SpadesEvents,
    SpadesGame,
    SpadesHistograms,
    SpadesLaneTable,
    SpadesLog,
    SpadesRivalCounters,
    SpadesRules,
    SpadesSeat,
    SpadesStandings,
    SpadesState,
    SpadesTable,
    SpadesView,
)
from simcore.tricks.counters import MAX_ENTRANTS
from simcore.tricks.lanes import TrickLanes
from simcore.tricks.rulebook import MAX_SEATS


@struct
class Rulebook(HeartsRules, SpadesRules): ...


@struct
class Table(HeartsTable, SpadesTable):
    rules: Rulebook


@struct
class Seat(SpadesSeat): ...


@struct
class Events(HeartsEvents, SpadesEvents): ...


@struct
class State(HeartsState, SpadesState):
    table: Table
    seats: Annotated[Records[Seat], MAX_SEATS]
    events: Events


@struct
class EntrantCounters(HeartsEntrantCounters, SpadesEntrantCounters): ...


@struct
class RivalCounters(HeartsRivalCounters, SpadesRivalCounters): ...


@struct
class Counters(HeartsCounters, SpadesCounters):
    events: Events
    rivals: Annotated[Records[RivalCounters], 2]
    entrants: Annotated[Records[EntrantCounters], MAX_ENTRANTS]


@struct
class Histograms(SpadesHistograms): ...


@struct
class CountedGame(HeartsGame, SpadesGame):
    state: State
    counters: Counters


@struct
class HandLog(HeartsLog, SpadesLog): ...


@struct
class LaneTable(SpadesLaneTable):
    rules: Rulebook


@struct
class Standings(SpadesStandings): ...


@struct
class Lanes(TrickLanes):
    table: LaneTable
    standings: Standings


if TYPE_CHECKING:

    class View(Table, Seat, HeartsView, SpadesView):
        params: Any
        ratings: Any

else:

    class View(Struct):
        """All that one seat knows. Compiled code reads it in place; plain Python gets a copy."""

        _anonymous_ = ("_table", "_seat")
        _fields_ = (("_table", Table), ("_seat", Seat))

        def __init__(self, *parts: Struct, **fields: Any) -> None:
            # ctypes would keep any keyword as an attribute of its own.
            for name in fields:
                if name != "params" and not hasattr(View, name):
                    known = [each for each in dir(View) if not each.startswith("_")]
                    raise unknown("field of a view", name, known, "the docs list them")
            super().__init__(*parts, **fields)


def copy_view(table: Table, seat: Seat) -> View:
    view: Any = View.__new__(View)  # with no keywords to check, this is quicker
    view._table, view._seat = table, seat
    return view  # type: ignore[no-any-return]


def view_of(state: State) -> View:
    """A copy of what the seat to move knows."""
    return copy_view(state.table, state.seats[state.to_move])
