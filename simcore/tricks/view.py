"""What a seat may know in a trick game: the rules, the table that all can see, and its own cards.

Strategies read these fields as their `view`. All trick games share them, so that one strategy can
play them all. A field that a game does not use stays at zero.
"""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from simcore.cards.sets import NO_CARD, Card, Cards, Holding, count
from simcore.compiler.primitives import copy
from simcore.compiler.rows import Int32
from simcore.compiler.structs import Array, Struct, Structs, struct
from simcore.engine.state import (
    EARLIER_HANDS,
    BySeat,
    BySide,
    Events,
    HoldingBySeat,
    Outcome,
    Rules,
    Seat,
    State,
    Table,
    View,
    each_seat,
    remove_cards,
    seat_after,
)
from simcore.tricks.codes import DRAW, MAX_CYCLE, MAX_PLAYS, MAX_TRICKS, PASS, PLAY

# The kinds of decision that explain a duel, in the order of `decisions.KINDS`.
_DRAWING, _PASSING, _BIDDING, _LEADING, _FOLLOWING, _DISCARDING = range(6)

ByTrick = Annotated[Array[int], MAX_TRICKS]
BySuit = Annotated[Array[int], 4]  # in the order of SUITS


@struct
class PointGroup(Struct):
    """Cards that are each worth the same."""

    cards: Cards
    value: int


class TrickRules(Rules):
    # The deal
    hand_size: int  # the largest, in a game where it changes
    face_up: int
    deal: int
    kitty: int
    # The play
    trumps: Cards  # none, in a game where they change
    identical: int
    opening_lead: int
    barred: Cards  # from the first trick
    locked: Cards  # may not be led until one of `breakers` was played
    breakers: Cards
    free_leads: Cards  # a hand of nothing but these may lead any of them
    forced_discards: Cards  # must be played to a trick that they would not take
    must_beat: bool
    must_trump: bool
    lead_rotates: bool
    last_trick_deals: bool
    unlike_cards: Cards  # a rule tells these from their neighbours in rank, whatever their points
    # Each of these lets the usual rules skip a whole group of tests.
    narrows_passes: bool
    narrows_bids: bool
    acts_after_cards: bool
    # The lanes
    plays_in_lanes: bool  # whether a hand that is dealt can be played in vector lanes
    fits_lanes: bool  # whether whole games can
    passes_in_lanes: bool  # whether the lanes take a hand up at the deal, or at the first trick
    scores_in_lanes: bool  # whether the lanes score the hands in which no special rule fires
    # The pass
    pass_cards: int
    no_pass: Cards
    pass_cycle: Annotated[Array[int], MAX_CYCLE]  # of ways to pass
    # Cards that score
    point_cards: Cards
    bonus_cards: Cards
    heavy_cards: Cards  # worth a seventh of a deck's points or more, as the queen of spades is
    point_group_count: int
    point_groups: Annotated[Array[PointGroup], 52]
    values: Annotated[Array[int], 65]  # by `index_of`; NO_CARD is worth nothing
    moon_value: int  # of all the point cards
    moon_points: int  # what a moon adds or subtracts
    moon_needs: Cards
    moon: int
    sun: bool
    no_tricks_bonus: int
    doubler: Card
    # Bids that score
    is_spades: bool
    team_bidding: bool
    bid_rule: int
    uneven_bids: bool
    first_hand_bids_itself: bool
    nil: int
    blind_nil: int
    blind_six: int
    blind_tricks: int
    blind_exchange: int
    nil_exchange: int
    failed_nil_tricks: int
    set_penalty: int
    ten_for_200: bool
    overtrick_limit: int
    set_limit: int
    bag_points: int
    bag_limit: int
    bag_penalty: int


TrickBook = TypeVar("TrickBook", bound=TrickRules)


class TrickSeat(Seat):
    """It has 512 bytes, so that a seat is found by a shift."""

    _card_fields = "passed received discarded"

    passed: Cards
    received: Cards
    discarded: Cards
    scattered: int  # see `passing.scattered_to`
    min_bid: int
    max_bid: int
    may_nil: bool
    may_blind_nil: bool
    may_blind_six: bool
    barred_bids: Int32  # a bit for each number between the lowest and the highest that is not legal


class TrickOutcome(Outcome):
    tricks: BySeat
    bids: BySeat
    contracts: BySide
    contract_tricks: BySide  # those that counted toward each contract


class HandShape(Struct):
    """The size and the trumps of this hand. A game that changes them declares them as fields.

    Otherwise they are read from the rules, where a specialised engine has them as constants.
    """

    rules: TrickRules

    @property
    def hand_size(self) -> int:
        return self.rules.hand_size

    @property
    def trumps(self) -> Cards:
        return self.rules.trumps

    @property
    def turned(self) -> Card:
        """The card that was turned up after the deal, if one was."""
        return NO_CARD


class TrickTable(HandShape, Table):
    # The trick being played
    _card_fields = (
        "trick trick_twice suit_led locked barred played played_twice voids taken taken_twice "
        "shown plays trumps turned"
    )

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
    untold_plays: int  # the first so many plays are made up, in a position that is told from memory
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
    latest_cards: Annotated[Array[BySuit], each_seat]  # by seat, its last card of each suit
    leaders: ByTrick
    pass_way: int
    pass_offset: int  # where the cards that are chosen now go; 0 if to no one seat
    bids: BySeat
    estimates: BySeat
    contracts: BySide
    # The game
    bags: BySide
    sets: BySide  # counted only under `set_limit`
    earlier: Annotated[Structs[TrickOutcome], EARLIER_HANDS]
    rules: TrickRules

    def note_outcome(self, outcome: TrickOutcome) -> None:
        copy(outcome.tricks, self.tricks)

    def next_dealer(self) -> int:
        to_the_left = seat_after(self.dealer, 1, self.rules.players)
        return self.last_winner if self.rules.last_trick_deals else to_the_left

    def kind_of(self, own: TrickSeat, decision: int) -> int:
        if decision != PLAY:
            return _PASSING if decision == PASS else _DRAWING if decision == DRAW else _BIDDING
        return _LEADING if self.leading else _FOLLOWING if own.hand & self.suit_led else _DISCARDING

    def picks_cards(self, decision: int) -> bool:
        return decision == PASS

    def pick_card(self, picker: TrickSeat, card: Card) -> None:
        remove_cards(picker, card)
        picker.legal ^= card
        picker.passed |= card
        picker.count -= 1


class TrickEvents(Events):
    held_over: int
    forced_beats: int
    forced_trumps: int
    forced_queens: int
    limited_passes: int


class TrickState(State):
    """The fields of a trick game's state. `steps.TrickSteps` adds the methods that move it."""

    table: TrickTable
    seats: Annotated[Structs[TrickSeat], each_seat]
    face_up: BySeat
    given: HoldingBySeat
    passable: BySeat  # where a rule narrows the pass
    hands: BySeat  # as dealt, and later as play begins
    trick_winners: ByTrick
    events: TrickEvents


if TYPE_CHECKING:

    class TrickView(TrickTable, TrickSeat):
        """A table and a seat, whose fields are read as if they were one struct's."""

        params: Any
        ratings: Any
else:
    TrickView = View


def tricks_taken(table: TrickTable, side: int) -> int:
    tricks = 0
    for member in range(table.rules.team_size):
        tricks += table.tricks[side + member * table.rules.sides]
    return tricks


def points_in(rules: TrickRules, cards: Cards) -> int:
    """Return what one copy of each of these cards is worth, bonus cards included."""
    groups = rules.point_groups
    # The usual two groups need no loop. One that is not there holds no card.
    points = groups[0].value * count(cards & groups[0].cards)
    points += groups[1].value * count(cards & groups[1].cards)
    for index in range(2, rules.point_group_count):
        points += groups[index].value * count(cards & groups[index].cards)
    return points
