"""What a seat can work out from its hand and the table. The learner and the kit both use it."""

from simcore.cards.sets import NO_CARD, TWOS, Card, Cards, count, each, index_of, prefer, rank_of
from simcore.compiler.primitives import inline, where
from simcore.engine.state import Seat
from simcore.games.rummy import moves
from simcore.games.rummy.state import (
    ACE,
    SET_SIZE,
    TWO,
    WILD,
    RummyRules,
    RummyTable,
    cards_of_rank,
    same_rank,
)


@inline
def copies(own: Seat, cards: Cards) -> int:
    """Return how many of these cards the seat holds. A card that is held twice counts twice."""
    return count(own.hand & cards) + count(own.twice & cards)


@inline
def known_copies(table: RummyTable, seat: int, cards: Cards) -> int:
    """Return how many of these cards everyone knows that a seat holds."""
    return count(table.known[seat].cards & cards) + count(table.known[seat].twice & cards)


@inline
def unseen_copies(table: RummyTable, own: Seat, cards: Cards) -> int:
    shown = count(table.shown.cards & cards) + count(table.shown.twice & cards)
    own_hidden = copies(own, cards) - known_copies(table, own.seat, cards)
    return 2 * count(cards & table.rules.deck) - shown - own_hidden


@inline
def chance_of_pair(table: RummyTable, own: Seat, seat: int, rank: Cards) -> float:
    """Return the chance that a seat holds a pair, taking the unseen cards as independent."""
    wanted, deck = 2 - known_copies(table, seat, rank), table.rules.deck
    if wanted <= 0:
        return 1.0
    hidden = table.hand_sizes[seat] - known_copies(table, seat, deck)
    if hidden < wanted:
        return 0.0
    share, none, one = hidden / unseen_copies(table, own, deck), 1.0, 0.0
    for _ in range(unseen_copies(table, own, rank)):
        none, one = none * (1 - share), one * (1 - share) + none * share
    return 1 - none if wanted == 1 else 1 - none - one


def wilds_short(table: RummyTable, own: Seat) -> int:
    singles = pairs = 0
    loose = own.hand & ~table.set_ranks[own.seat]
    for rank in range(TWO + 1, ACE + 1):
        held = copies(own, loose & cards_of_rank(rank))
        singles += held == 1
        pairs += held == 2
    return pairs + 2 * max(singles - 1, 0) - copies(own, WILD)  # one single is the discard


@inline
def extreme_card(rules: RummyRules, cards: Cards, sign: int) -> Card:
    """Return the card that is worth the most, or with a sign of -1 the least."""
    chosen, most = NO_CARD, -(2**20)
    for card in each(cards):
        worth = sign * rules.card_points[index_of(card)]
        chosen, most = where(worth > most, card, chosen), max(most, worth)
    return chosen


@inline
def _next_best(
    rules: RummyRules, rank: Cards, cards: Cards, twice: Cards
) -> tuple[Card, Cards, Cards]:
    """Return the dearest card of the rank, or else the dearest other one, and what is left."""
    card = extreme_card(rules, prefer(cards & rank, cards), 1)
    return card, cards ^ card & ~twice, twice & ~card


def best_take(table: RummyTable, own: Seat) -> int:
    rank = same_rank(table.top)
    if table.has_drawn or rank & WILD or copies(own, rank) < 2:
        return moves.NO_MOVE
    one, cards, twice = _next_best(table.rules, rank, own.hand & rank, own.twice)
    return moves.take(one, _next_best(table.rules, rank, cards, twice)[0])


def only_move(table: RummyTable, own: Seat) -> int:
    """Return the draw if the seat has no choice, and otherwise NO_MOVE."""
    return moves.NO_MOVE if table.has_drawn or best_take(table, own) else moves.DRAW


def best_lay(table: RummyTable, own: Seat, rank_number: int) -> int:
    rules, rank = table.rules, cards_of_rank(rank_number)
    usable = own.hand & where(rank == TWOS, rank, rank | WILD)
    if not (table.has_drawn and own.hand & rank):
        return moves.NO_MOVE
    one, cards, twice = _next_best(rules, rank, usable, own.twice)
    if table.set_ranks[own.seat] & rank:
        return moves.add(one, rank_of(one))
    if copies(own, usable) < SET_SIZE:
        return moves.NO_MOVE
    two, cards, twice = _next_best(rules, rank, cards, twice)
    return moves.lay(one, two, _next_best(rules, rank, cards, twice)[0])


def best_wild_add(table: RummyTable, own: Seat) -> int:
    """Return the move that adds a wild card to a set that has one, or else to the smallest set."""
    card, chosen, least = extreme_card(table.rules, own.hand & WILD, 1), 0, 2**20
    if not (table.has_drawn and card):
        return moves.NO_MOVE
    for rank in range(TWO + 1, ACE + 1):
        laid = table.sets[own.seat][rank]
        loss = where(laid.cards & WILD, 0, count(laid.cards) + count(laid.twice))
        if laid.cards and loss < least:
            chosen, least = rank, loss
    return moves.add(card, chosen) if chosen else moves.NO_MOVE
