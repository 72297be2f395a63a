"""What is counted in a game. Every estimate is made from these, summed by block."""

from typing import Annotated

from simcore.engine.rulebook import MAX_SEATS, MAX_TRICKS
from simcore.engine.view import BLIND_SIX
from simcore.native.structs import Array, Struct, struct

# A win shared by up to six sides is a whole number of these.
WHOLE_WIN = 60
# A duel keeps apart each mix of two strategies at six seats.
MAX_ENTRANTS = 10
LEAD_BANDS = 8
LOWEST_BID = BLIND_SIX

BINS = 4096


@struct
class EntrantCounters(Struct):
    """Summed over the entrant's seats, each of which has its side's result."""

    games: int
    hands: int
    wins: int
    points: int
    final_score: int
    moons: int
    contracts: int
    sets: int
    nils: int
    nils_made: int


@struct
class Cases(Struct):
    """How often something came up, how often it went well, and a sum over those times."""

    seen: int
    hits: int
    total: int


@struct
class Counters(Struct):
    games: int
    hands: int
    capped: int
    ties: int
    floors: int
    margin: int
    points: int
    squared_points: int
    leader_points: int
    held_over: int

    moons: int
    suns: int
    resets: int
    no_tricks_bonuses: int
    doublings: int

    tricks_bid: int
    contracts: int
    sets: int
    big_contracts: int
    bags: int
    bag_penalties: int

    entrants: Annotated[Array[EntrantCounters], MAX_ENTRANTS]
    position_points: Annotated[Array[int], MAX_SEATS]  # by seats to the dealer's left
    position_wins: Annotated[Array[int], MAX_SEATS]  # the same for the game's first dealer
    passes: Annotated[Array[Cases], MAX_SEATS]  # by offset: hands, moons, points
    bids: Annotated[Array[Cases], MAX_TRICKS + 1 - LOWEST_BID]  # bid, made, tricks
    leads: Annotated[Array[Cases], LEAD_BANDS]  # games by the lead at halfway, and those it won

    # What a starting hand is worth. The total is the side's points, or in Spades the seat's tricks.
    cards: Annotated[Array[Cases], 64]  # by `index_of`
    lengths: Annotated[Array[Cases], 4 * 17]  # by suit, then by its length
    guards: Annotated[Array[Cases], 13]  # holding the queen of spades, by the other spades
    nil_tops: Annotated[Array[Cases], 17]  # nils by their highest spade, and those made


@struct
class Histogram(Struct):
    """Counts of `value >> shift`, with zero in the middle. The end bins take what lies beyond."""

    shift: int
    counts: Annotated[Array[int], BINS]


@struct
class Histograms(Struct):
    hand_scores: Annotated[Array[Histogram], MAX_SEATS]  # by strategy
    final_scores: Annotated[Array[Histogram], MAX_SEATS]
    game_length: Histogram
    winning_margin: Histogram
    bid_tricks: Histogram  # of (bid - LOWEST_BID) * TRICKS_PER_BID + tricks


TRICKS_PER_BID = 32
