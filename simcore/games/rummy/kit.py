"""The helpers that strategies for the rummy get as `tricksim.rummy`."""

from simcore.cards.sets import Card, Cards
from simcore.cards.streams import draw_below
from simcore.compiler.primitives import inline, scratch
from simcore.games.rummy import moves, reading
from simcore.games.rummy.state import RummyView, cards_of_rank
from simcore.games.rummy.steps import points_of


def points(view: RummyView, cards: Cards) -> int:
    """Return what one copy of each of these cards is worth."""
    return points_of(view.rules, cards)


def cheapest(view: RummyView, cards: Cards) -> Card:
    """Return the card that is worth the least, or NO_CARD."""
    return reading.extreme_card(view.rules, cards, -1)


def dearest(view: RummyView, cards: Cards) -> Card:
    """Return the card that is worth the most, or NO_CARD."""
    return reading.extreme_card(view.rules, cards, 1)


def unseen_copies(view: RummyView, cards: Cards) -> int:
    """Return how many copies of these cards are in the stock or hidden in other hands."""
    return reading.unseen_copies(view, view, cards)


@inline
def chance_of_pair(view: RummyView, seat: int, rank: int) -> float:
    """Return the chance that another seat holds two cards of a rank, by the cards seen alone."""
    return reading.chance_of_pair(view, view, seat, cards_of_rank(rank))


def wilds_short(view: RummyView) -> int:
    """Return how many more wild cards the seat needs to go out. At 0 or less, it has enough."""
    return reading.wilds_short(view, view)


def best_take(view: RummyView) -> int:
    """Return the move that takes the pile with the dearest pair, or NO_MOVE."""
    return reading.best_take(view, view)


def best_lay(view: RummyView, rank: int) -> int:
    """Return the move that lays the dearest cards of a rank, or NO_MOVE.

    It adds one card to the seat's set, or lays a new set with as few wild cards as it can.
    """
    return reading.best_lay(view, view, rank)


def best_wild_add(view: RummyView) -> int:
    """Return the move that adds the dearest wild card where it spoils the least, or NO_MOVE."""
    return reading.best_wild_add(view, view)


def is_legal(view: RummyView, move: int) -> bool:
    return moves.fault_in(view, view, move) == moves.LEGAL


def random_move(view: RummyView) -> int:
    """Return one of the legal moves, each as likely."""
    listed = scratch(moves.MoveList)
    moves.list_moves(view, view, listed)
    return listed.moves[draw_below(view.stream, listed.size)]
