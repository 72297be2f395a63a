"""The numbers that stand for decisions, bids, passes and rule options in trick games."""

from simcore.engine.course import ZERO_BID_BIT
from simcore.engine.state import USUAL_SEATS

MAX_TRICKS = 27  # two decks with jokers among four players
MAX_PLAYS = 108
MAX_CYCLE = 16

# What a seat can be asked, in the order of `decisions.DECISIONS`.
PLAY, PASS, BID, BLIND, DRAW = range(5)

# A bid is a number of tricks or one of these.
NIL, BLIND_NIL, BLIND_SIX, NO_BID = -1, -2, -3, -4
LOWEST_BID = -ZERO_BID_BIT

# The values of each key that is a choice, in the order in which the key lists them.
IDENTICAL_CANCEL, IDENTICAL_FIRST, IDENTICAL_LAST = range(3)
LEAD_LOWEST_CLUB, LEAD_ANY_CLUB, LEAD_LEFT_OF_DEALER, LEAD_DEALER = range(4)
NIL_TRICKS_BAGS, NIL_TRICKS_CONTRACT, NIL_TRICKS_IGNORED = range(3)
DEAL_ALL, DEAL_DRAW_TWO, DEAL_DRAW_ONE = range(3)

# A way to pass is a number of seats to the left, 0 for no pass, or one of these.
SCATTER, MIXER = USUAL_SEATS, USUAL_SEATS + 1
PASS_WAYS = USUAL_SEATS + 2
