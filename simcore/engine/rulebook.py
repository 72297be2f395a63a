"""A rule set as the engine and the strategies read it: masks and integers, no text."""

from typing import Annotated

from simcore.engine.cards import Card, Cards
from simcore.native.structs import Array, Struct, struct

MAX_SEATS = 6
MAX_TRICKS = 27  # two decks with jokers among four players
MAX_PLAYS = 108
MAX_HANDS = 1000
MAX_CYCLE = 16

# Stands for a limit that is switched off: no total, and no count of bags, gets this far.
NEVER = 2**40

# The values of each key that is a choice, in the order of the schema.
IDENTICAL_CANCEL, IDENTICAL_FIRST, IDENTICAL_LAST = range(3)
LEAD_LOWEST_CLUB, LEAD_ANY_CLUB, LEAD_LEFT_OF_DEALER, LEAD_DEALER = range(4)
MOON_ADD, MOON_SUBTRACT, MOON_CHOOSE, MOON_NONE = range(4)
BID_FREE, BID_MIRROR, BID_WHIZ, BID_SUICIDE = range(4)
NIL_TRICKS_BAGS, NIL_TRICKS_CONTRACT, NIL_TRICKS_IGNORED = range(3)
SET_BID, SET_SHORT, SET_ZERO = range(3)
DEAL_ALL, DEAL_DRAW_TWO, DEAL_DRAW_ONE = range(3)


@struct
class PointGroup(Struct):
    """Cards that are each worth the same."""

    cards: Cards
    value: int


@struct
class Rulebook(Struct):
    is_spades: bool
    players: int
    sides: int
    team_size: int
    side_of: Annotated[Array[int], MAX_SEATS]

    deck: Cards
    deck_twice: Cards
    hand_size: int
    face_up: int
    deal: int

    trumps: Cards
    identical: int
    opening_lead: int
    barred: Cards  # from the first trick
    locked: Cards  # may not be led until one of `breakers` was played
    breakers: Cards
    free_leads: Cards  # a hand of nothing but these may lead any of them
    lead_rotates: bool
    last_trick_deals: bool

    target: int
    floor: int
    play_on: bool
    max_hands: int

    point_cards: Cards
    bonus_cards: Cards
    heavy_cards: Cards  # worth a seventh of a deck's points or more, as the queen of spades is
    point_group_count: int
    point_groups: Annotated[Array[PointGroup], 52]
    values: Annotated[Array[int], 65]  # by `index_of`; NO_CARD is worth nothing
    moon_value: int
    moon: int
    sun: bool
    no_tricks_bonus: int
    doubler: Card
    exact_reset: int  # the target itself when the rule is off
    pass_cards: int
    pass_cycle_length: int
    pass_cycle: Annotated[Array[int], MAX_CYCLE]  # in seats to the left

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
    bag_points: int
    bag_limit: int
    bag_penalty: int
