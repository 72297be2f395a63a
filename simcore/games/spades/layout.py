"""What Spades adds to the records that trick games share."""

from typing import TYPE_CHECKING, Annotated

from simcore.cards.sets import Card, Cards
from simcore.compiler.rows import Int32
from simcore.compiler.structs import Array, Records, Struct
from simcore.tricks.counters import (
    MAX_ENTRANTS,
    Cases,
    Histogram,
    TrickCounters,
    TrickEntrantCounters,
    TrickGame,
    TrickHistograms,
    TrickRivalCounters,
)
from simcore.tricks.hooks import ZERO_BID_BIT
from simcore.tricks.lanes import BySeatAndLane, NumbersBySeat, TrickLaneTable, TrickStandings
from simcore.tricks.log import TrickLog
from simcore.tricks.rulebook import MAX_SEATS, MAX_TRICKS, TrickRules
from simcore.tricks.state import TrickEvents, TrickState
from simcore.tricks.view import BySeat, BySide, TrickSeat, TrickTable, TrickView

# A bid is a number of tricks or one of these.
NIL, BLIND_NIL, BLIND_SIX, NO_BID = -1, -2, -3, -4
LOWEST_BID = -ZERO_BID_BIT

BID_FREE, BID_MIRROR, BID_WHIZ, BID_SUICIDE = range(4)
NIL_TRICKS_BAGS, NIL_TRICKS_CONTRACT, NIL_TRICKS_IGNORED = range(3)
SET_BID, SET_SHORT, SET_ZERO = range(3)
DEAL_ALL, DEAL_DRAW_TWO, DEAL_DRAW_ONE = range(3)

TRICKS_PER_BID = 32
SPADE_RANKS = 17  # none, then the two to the big joker


class SpadesRules(TrickRules):
    is_spades: bool
    deal: int
    min_bid: int
    min_team_bid: int
    team_bidding: bool
    bid_rule: int
    offers_nil: bool
    offers_blind_nil: bool
    offers_blind_six: bool
    nil: int
    blind_nil: int
    blind_six: int
    blind_deficit: int
    blind_exchange: int
    nil_exchange: int
    failed_nil_tricks: int
    set_penalty: int
    ten_for_200: bool
    first_hand_bids_itself: bool
    uneven_bids: bool
    narrows_bids: bool
    scores_extras: bool
    has_boston: bool
    boston_wins: bool
    boston: int
    blind_tricks: int
    overtrick_limit: int
    set_limit: int
    needed_spades: Cards  # a hand with none of these, or none of the next, is a misdeal
    needed_faces: Cards
    bag_points: int
    bag_limit: int
    bag_penalty: int


class SpadesTable(TrickTable):
    bids: BySeat
    estimates: BySeat
    contracts: BySide
    bags: BySide
    sets: BySide  # counted only under `set_limit`
    rules: SpadesRules


class SpadesSeat(TrickSeat):
    min_bid: int
    max_bid: int
    may_nil: bool
    may_blind_nil: bool
    may_blind_six: bool
    barred_bids: Int32  # a bit for each number between the two that is not legal


class SpadesEvents(TrickEvents):
    bags: int
    bag_penalties: int
    unbid_hands: int
    limited_bids: int
    overtrick_sets: int
    bostons: int
    set_limit_endings: int
    misdeals: int


class SpadesState(TrickState):
    table: SpadesTable
    seats: Annotated[Records[SpadesSeat], MAX_SEATS]
    events: SpadesEvents
    stock: Cards  # still to be drawn, when two play
    second_card: Card  # under the one that is on offer


class SpadesEntrantCounters(TrickEntrantCounters):
    contracts: int
    sets: int
    nils: int
    nils_made: int


class SpadesRivalCounters(TrickRivalCounters):
    bids: Annotated[Array[Cases], MAX_TRICKS + 1 - LOWEST_BID]


class SpadesCounters(TrickCounters):
    tricks_bid: int
    contracts: int
    sets: int
    big_contracts: int
    entrants: Annotated[Records[SpadesEntrantCounters], MAX_ENTRANTS]
    rivals: Annotated[Records[SpadesRivalCounters], 2]
    bids: Annotated[Array[Cases], MAX_TRICKS + 1 - LOWEST_BID]  # bid, made, tricks
    nil_tops: Annotated[Array[Cases], SPADE_RANKS]  # nils by their highest spade, and those made


class SpadesHistograms(TrickHistograms):
    bid_tricks: Histogram  # of (bid - LOWEST_BID) * TRICKS_PER_BID + tricks


class SpadesGame(TrickGame):
    state: SpadesState
    counters: SpadesCounters


class SpadesLog(TrickLog):
    bids: BySeat
    estimates: BySeat
    contracts: BySide
    nils: BySide


class SpadesLaneTable(TrickLaneTable):
    bids: NumbersBySeat
    contracts: NumbersBySeat
    bags: NumbersBySeat
    rules: SpadesRules


class SpadesStandings(TrickStandings):
    bids: BySeatAndLane
    contracts: BySeatAndLane
    bags: BySeatAndLane


if TYPE_CHECKING:

    class SpadesView(SpadesTable, SpadesSeat, TrickView): ...

else:
    SpadesView = Struct
