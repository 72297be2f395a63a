"""How likely a rival's hand is in the rummy, given how long it has played and what the pile shows.

Players keep pairs and wild cards, lay their sets, and seldom keep a rank that they have discarded.
Each such trait of a hand has a weight, and their sum is the log of the odds against a random hand.
"""

from typing import Annotated

from simcore.cards.sets import NO_CARD, Cards
from simcore.compiler.primitives import clear, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.encoding import logarithm
from simcore.engine.state import Seat
from simcore.games.rummy.reading import copies, known_copies, wilds_short
from simcore.games.rummy.state import ACE, TWO, WILD, RummyTable, cards_of_rank, same_rank
from simcore.games.rummy.steps import QUEEN_OF_SPADES, has_laid_wild_card

_EARLY_TURNS = 2
# Where each group of traits starts among the weights.
_HELD, _DISCARDED, _PASSED_UP, _WILDS, _OTHERS, TRAITS = 0, 12, 16, 18, 21, 24

# `python -m benchmarks.rummy_hands fit` finds these, from tables of several strategies.
# fmt: off
WEIGHTS = (
    # One, two or more cards of a rank: without a set of it and with one, early and then later.
    0.82, 1.95, 0.8, -3.25, -0.64, -1.1,
    0.24, 1.64, -0.29, -3.62, -2.21, -3.04,
    # One or more cards of a rank that the rival discarded: in its last turn, and before.
    -2.32, -5.04, -2.96, -5.1,
    # A pair with which it could have taken the pile: in its last turn, and before.
    -0.14, 0.42,
    # A wild card: always, by how many cards the rival has seen, and once it has laid one.
    1.31, -0.89, -0.8,
    # A hand that could go out, one that is a wild card short of that, and the queen of spades.
    0.45, 0.72, -0.78,
)
# fmt: on


@struct
class Clues(Struct):
    """What one rival has shown. A rank stands as all its cards, and the last turn comes first."""

    turns: int
    discarded: Annotated[Array[Cards], 2]
    passed_up: Annotated[Array[Cards], 2]
    wild_lean: float  # the log of how many cards it has seen for each one that it still hides
    has_laid_wild: bool


@struct
class Traits(Struct):
    of: Annotated[Array[float], TRAITS]


def read_clues(table: RummyTable, mover: int, seat: int, clues: Clues) -> None:
    """Only the pile and the stock are read, since a typed position need not have the moves."""
    rules, players = table.rules, table.rules.players
    turns = max(table.turn, rules.stock_size - 1 - table.stock_size - table.has_drawn)
    back = (mover - seat + players) % players  # how many turns ago the seat's last one was
    clear(clues)
    clues.turns = (turns - back + players) // players
    for depth in range(min(table.pile_size, turns + 1)):
        rank, is_old = same_rank(table.pile[table.pile_size - 1 - depth]), int(depth >= players)
        if depth < turns and (depth + 1) % players == back:
            clues.discarded[is_old] |= rank
        if depth % players == back:
            clues.passed_up[is_old] |= rank
    hidden = max(table.hand_sizes[seat] - known_copies(table, seat, rules.deck), 1)
    clues.wild_lean = -logarithm(min(hidden / (rules.hand_size + clues.turns), 1.0))
    clues.has_laid_wild = has_laid_wild_card(table, seat)


def count_traits(table: RummyTable, clues: Clues, rival: Seat, traits: Traits) -> None:
    clear(traits)
    if not clues.turns:
        return
    found, stage = traits.of, 6 * (clues.turns > _EARLY_TURNS)
    for number in range(TWO + 1, ACE + 1):
        rank = cards_of_rank(number)
        held = min(copies(rival, rank), 3)
        if not held:
            continue
        found[_HELD + stage + 3 * (table.set_ranks[rival.seat] & rank != 0) + held - 1] += 1
        for age in range(2):
            found[_DISCARDED + 2 * age + (held > 1)] += clues.discarded[age] & rank != NO_CARD
            found[_PASSED_UP + age] += held > 1 and clues.passed_up[age] & rank != NO_CARD
    wilds, short = copies(rival, WILD), wilds_short(table, rival)
    found[_WILDS], found[_WILDS + 1] = wilds, wilds * clues.wild_lean
    found[_WILDS + 2] = wilds * clues.has_laid_wild
    found[_OTHERS], found[_OTHERS + 1] = short <= 0, short == 1
    found[_OTHERS + 2] = copies(rival, QUEEN_OF_SPADES)


def log_odds(table: RummyTable, clues: Clues, rival: Seat) -> float:
    traits, total = scratch(Traits), 0.0
    count_traits(table, clues, rival, traits)
    for place in range(TRAITS):
        total += WEIGHTS[place] * traits.of[place]
    return total
