"""A move of the rummy as one number, and the rules that say which moves are legal."""

from typing import Annotated

from simcore.cards.sets import (
    JOKERS,
    NO_CARD,
    TWOS,
    Card,
    Cards,
    each,
    first,
    index_of,
    is_one_card,
    rank_of,
)
from simcore.compiler.primitives import inline, where
from simcore.compiler.rows import Int32
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.state import Seat
from simcore.games.rummy.state import ACE, TWO, WILD, RummyTable, cards_of_rank, same_rank

# A move has its kind in the lowest bits, then the rank of the set that it adds to, then its cards.
# No move is a single bit, so a card that is returned in place of a move is refused.
NO_MOVE = 0
DRAW, TAKE, LAY, ADD, DISCARD = range(3, 8)
_RANK_SHIFT, _CARDS_SHIFT, _CARD_BITS = 3, 7, 6

# Why a move is not legal.
(
    LEGAL,
    NOT_A_MOVE,
    HAS_DRAWN,
    HAS_NOT_DRAWN,
    NOT_HELD,
    WILD_TOP,
    NOT_TOPS_RANK,
    MIXED_RANKS,
    ONLY_WILD,
    SECOND_SET,
    NO_SUCH_SET,
    JOKER_ON_TWOS,
) = range(12)


@inline
def _at_place(card: Card, place: int) -> int:
    """Return a card's bits in a move. Anything but one card gives 0, which no legal move has."""
    return where(is_one_card(card), index_of(card) + 1 & 63, 0) << _CARDS_SHIFT + _CARD_BITS * place


def take(one: Card, other: Card) -> int:
    """Return the move that takes the pile with this pair."""
    return TAKE | _at_place(min(one, other), 0) | _at_place(max(one, other), 1)


@inline
def _in_order(one: Card, other: Card) -> tuple[Card, Card]:
    """Put a wild card after one that is not wild, and otherwise the lower card first."""
    is_wild, is_other_wild = one & WILD != 0, other & WILD != 0
    is_later = one > other if is_wild == is_other_wild else is_wild
    return where(is_later, other, one), where(is_later, one, other)


def lay(one: Card, two: Card, three: Card) -> int:
    """Return the move that lays these cards as a new set, in whatever order they are given."""
    one, two = _in_order(one, two)
    two, three = _in_order(two, three)
    one, two = _in_order(one, two)
    return LAY | _at_place(one, 0) | _at_place(two, 1) | _at_place(three, 2)


def add(card: Card, rank: int) -> int:
    """Return the move that adds a card to the seat's own set of a rank from 2 to 14."""
    return ADD | where(TWO <= rank <= ACE, rank, 0) << _RANK_SHIFT | _at_place(card, 0)


def discard(card: Card) -> int:
    """Return the move that ends the turn with this discard."""
    return DISCARD | _at_place(card, 0)


@inline
def kind_of(move: int) -> int:
    return move & (1 << _RANK_SHIFT) - 1


@inline
def card_in(move: int, place: int) -> Card:
    """Return one of the move's up to three cards, or NO_CARD."""
    return 1 << (move >> _CARDS_SHIFT + _CARD_BITS * place & 63) >> 1 & 2**62 - 1


@inline
def cards_in(move: int) -> Cards:
    return card_in(move, 0) | card_in(move, 1) | card_in(move, 2)


@inline
def rank_in(move: int) -> int:
    """Return the rank of the set that a take, a new set or an added card goes to."""
    if kind_of(move) == ADD:
        return move >> _RANK_SHIFT & 15
    natural = cards_in(move) & ~WILD
    return rank_of(first(natural)) if natural else TWO


@inline
def is_move(move: int) -> bool:
    """Whether one of the functions above could have made this number from single cards."""
    kind, one, two, three = kind_of(move), card_in(move, 0), card_in(move, 1), card_in(move, 2)
    if kind == DISCARD:
        return one != 0 and move == discard(one)
    if kind == ADD:
        return one != 0 and rank_in(move) >= TWO and move == add(one, rank_in(move))
    if kind == LAY:
        return one != 0 and two != 0 and three != 0 and move == lay(one, two, three)
    return move == DRAW or (one != 0 and two != 0 and move == take(one, two))


def fault_in(table: RummyTable, own: Seat, move: int) -> int:
    """Return why the seat to move may not make this move, or LEGAL."""
    kind, one, two, three = kind_of(move), card_in(move, 0), card_in(move, 1), card_in(move, 2)
    cards, doubled = one | two | three, one & two | (one | two) & three
    if not is_move(move):
        return NOT_A_MOVE
    if (kind <= TAKE) == table.has_drawn:
        return HAS_DRAWN if table.has_drawn else HAS_NOT_DRAWN
    if cards & ~own.hand or doubled & ~own.twice or one & two & three:
        return NOT_HELD
    if kind == TAKE and table.top & WILD:
        return WILD_TOP
    if kind == TAKE and cards & ~same_rank(table.top):
        return NOT_TOPS_RANK
    if kind in (LAY, ADD):
        return _fault_in_set(table.set_ranks[own.seat], kind, cards, cards_of_rank(rank_in(move)))
    return LEGAL


@inline
def _fault_in_set(set_ranks: Cards, kind: int, cards: Cards, rank: Cards) -> int:
    if cards & ~(rank | WILD):
        return MIXED_RANKS
    if rank == TWOS and cards & JOKERS:
        return ONLY_WILD if kind == LAY else JOKER_ON_TWOS
    if kind == LAY:
        return SECOND_SET if set_ranks & rank else LEGAL
    return LEGAL if set_ranks & rank else NO_SUCH_SET


@struct
class MoveList(Struct):
    size: int
    # Each of twelve ranks has at most 160 new sets, and all other moves are fewer than 200.
    moves: Annotated[Array[Int32], 12 * 160 + 200]


def list_moves(table: RummyTable, own: Seat, listed: MoveList) -> None:
    """List every legal move once, in the order of the kinds."""
    listed.size = 0
    if not table.has_drawn:
        _offer(table, own, listed, DRAW)
        fitting = own.hand & same_rank(table.top)
        for one in each(fitting):
            for other in each(fitting & -one):
                _offer(table, own, listed, take(one, other))
        return
    for rank in range(TWO, ACE + 1):
        if not table.set_ranks[own.seat] & cards_of_rank(rank):
            _offer_sets(table, own, listed, own.hand & cards_of_rank(rank))
    for rank in range(TWO, ACE + 1):
        if table.set_ranks[own.seat] & cards_of_rank(rank):
            for card in each(own.hand & (cards_of_rank(rank) | WILD)):
                _offer(table, own, listed, add(card, rank))
    for card in each(own.hand):
        _offer(table, own, listed, discard(card))


def _offer_sets(table: RummyTable, own: Seat, listed: MoveList, of_rank: Cards) -> None:
    """List each new set of one rank once, with its wild cards last and all in rising order."""
    wild = where(of_rank & TWOS, NO_CARD, own.hand & WILD)
    for one in each(of_rank):
        for two in each(of_rank & -one | wild):
            for three in each(where(two & wild, wild & -two, of_rank & -two | wild)):
                _offer(table, own, listed, lay(one, two, three))


def _offer(table: RummyTable, own: Seat, listed: MoveList, move: int) -> None:
    if fault_in(table, own, move) == LEGAL:
        listed.moves[listed.size] = move
        listed.size += 1
