"""A rule set as the engine and the strategies read it: masks and integers, no text."""

from typing import Annotated

from simcore.cards.sets import Cards
from simcore.compiler.structs import Array, Struct

MAX_SEATS = 6
MAX_TRICKS = 27  # two decks with jokers among four players
MAX_PLAYS = 108
MAX_HANDS = 1000
MAX_CYCLE = 16

# Stands for a limit that is switched off: no total, and no count of bags, gets this far.
NEVER = 2**40

# The values of each key that is a choice, in the order in which the key lists them.
IDENTICAL_CANCEL, IDENTICAL_FIRST, IDENTICAL_LAST = range(3)
LEAD_LOWEST_CLUB, LEAD_ANY_CLUB, LEAD_LEFT_OF_DEALER, LEAD_DEALER = range(4)

# A way to pass is a number of seats to the left, 0 for no pass, or one of these.
SCATTER, MIXER = MAX_SEATS, MAX_SEATS + 1
PASS_WAYS = MAX_SEATS + 2

# The functions of a rule file in Python, which the engine calls as hooks.
HOOKS = ("allow_cards", "allow_pass", "allow_bid", "redeal", "score", "is_over")
ALLOW_CARDS, ALLOW_PASS, ALLOW_BID, REDEAL, SCORE, IS_OVER = range(len(HOOKS))


class TrickRules(Struct):
    _is_setting = True

    players: int
    sides: int
    team_size: int
    side_of: Annotated[Array[int], MAX_SEATS]

    deck: Cards
    deck_twice: Cards
    high_deuces: int  # how many deuces rank above the ace of spades
    hand_size: int
    face_up: int
    unlike_cards: Cards  # a rule tells these from their neighbours in rank, whatever their points
    plays_in_lanes: bool  # whether a hand that is dealt can be played in vector lanes
    fits_lanes: bool  # and whether whole games can
    passes_in_lanes: bool  # whether those take a hand up at the deal, and not at the first trick
    # Each of these lets the usual rules skip a whole group of tests.
    redeals: bool
    narrows_passes: bool
    acts_after_cards: bool
    has_hook: Annotated[Array[bool], len(HOOKS)]
    hooks_address: int  # only in a rulebook that is linked to its Python

    trumps: Cards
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

    sign: int  # 1 where the highest total wins, and -1 where the lowest does
    target: int
    floor: int
    play_on: bool
    max_hands: int
    unit_points: float  # a learner counts scores in such units, 26 of which make a big hand
    per_unit: int  # 2**20 over that
    close_margin: int  # a game that is won by no more than this ends close
    lead_band_width: int  # in points, for the statistics of the lead at halfway

    pass_cards: int
    no_pass: Cards
    pass_cycle_length: int
    pass_cycle: Annotated[Array[int], MAX_CYCLE]  # of ways to pass
