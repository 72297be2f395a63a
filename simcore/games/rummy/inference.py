"""How likely a rival's hand is in the rummy, given how long it has played and what the pile shows.

Players keep pairs and wild cards, lay their sets, and seldom keep a rank that they have discarded.
A learned policy also tells how good the rival's last discard would have been from this hand.
Each such trait of a hand has a weight, and their sum is the log of the odds against a random hand.
"""

from typing import Annotated

from simcore.cards.sets import NO_CARD, Card, Cards, index_of, take_out
from simcore.compiler.primitives import clear, copy, like, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.encoding import Weighing, logarithm
from simcore.engine.lineup import Player
from simcore.engine.state import Seat, add_cards
from simcore.games.rummy import moves
from simcore.games.rummy.reading import copies, known_copies, wilds_short
from simcore.games.rummy.state import ACE, TWO, WILD, RummyTable, cards_of_rank, same_rank
from simcore.games.rummy.steps import MOVE, QUEEN_OF_SPADES, has_laid_wild_card
from simcore.search.sampling import weigh

_EARLY_TURNS = 2
# Where each group of traits starts among the weights.
_HELD, _DISCARDED, _PASSED_UP, _WILDS, _OTHERS, _GAP, TRAITS = 0, 12, 16, 18, 21, 24, 27
_UNLISTED = 1000.0  # the gap of a discard that the policy does not consider

# `python -m benchmarks.rummy_hands fit` finds these, from tables of several strategies.
# fmt: off
WEIGHTS = (
    # One, two or more cards of a rank: without a set of it and with one, early and then later.
    0.59, 1.32, 0.98, -2.24, -1.0, -0.28,
    0.16, 1.23, 0.27, -2.4, -1.83, -1.92,
    # One or more cards of a rank that the rival discarded: in its last turn, and before.
    -1.21, -2.17, -2.36, -4.75,
    # A pair with which it could have taken the pile: in its last turn, and before.
    -0.6, 0.07,
    # A wild card: always, by how many cards the rival has seen, and once it has laid one.
    0.82, -0.41, -0.78,
    # A hand that could go out, one that is a wild card short of that, and the queen of spades.
    0.37, 0.22, -0.32,
    # A last discard that is not the policy's best move, and its gap to that, up to 2 and up to 8.
    -2.25, 0.13, -0.27,
)
# fmt: on


class Clues(Struct):
    """What one rival has shown. A rank stands as all its cards, and the last turn comes first."""

    turns: int
    discarded: Annotated[Array[Cards], 2]
    passed_up: Annotated[Array[Cards], 2]
    wild_lean: float  # the log of how many cards it has seen for each one that it still hides
    has_laid_wild: bool
    last_discard: Card  # NO_CARD if the pile no longer shows it
    before: RummyTable  # about as it was before that discard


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
    if back <= min(table.pile_size, turns):
        clues.last_discard = table.pile[table.pile_size - back]
        _take_back_discards(table, seat, back, clues.before)


def _take_back_discards(table: RummyTable, seat: int, count: int, before: RummyTable) -> None:
    """Sets that were laid after the discard are not taken back, which changes little."""
    copy(before, table)
    for _ in range(count):
        before.pile_points -= table.rules.card_points[index_of(before.top)]
        take_out(before.shown, before.top)
        before.pile_size -= 1
    before.hand_sizes[seat] += 1
    before.stock_size += count - 1 + table.has_drawn
    before.has_drawn = True


def _gap_of_discard(policy: Player, clues: Clues, rival: Seat) -> float:
    own, weighing, card = scratch(like(rival, Seat)), scratch(Weighing), clues.last_discard
    own.seat, own.side, own.hand, own.twice = rival.seat, rival.seat, rival.hand, rival.twice
    add_cards(own, card, NO_CARD)
    weigh(policy, clues.before, own, MOVE, weighing)
    gap, alike = _UNLISTED, WILD if card & WILD else same_rank(card)
    for index in range(weighing.count):
        move = weighing.moves[index]
        if moves.kind_of(move) == moves.DISCARD and moves.cards_in(move) & alike:
            gap = min(gap, weighing.scores.of[index])
    return gap


def count_traits(
    table: RummyTable, policy: Player, clues: Clues, rival: Seat, traits: Traits
) -> None:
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
    if policy.weigh and clues.last_discard:
        gap = _gap_of_discard(policy, clues, rival)
        found[_GAP], found[_GAP + 1], found[_GAP + 2] = gap > 0, min(gap, 2.0), min(gap, 8.0)


def log_odds(table: RummyTable, policy: Player, clues: Clues, rival: Seat) -> float:
    traits, total = scratch(Traits), 0.0
    count_traits(table, policy, clues, rival, traits)
    for place in range(TRAITS):
        total += WEIGHTS[place] * traits.of[place]
    return total
