"""A network's moves."""

from typing import Annotated

from simcore.cards.sets import NO_CARD, Card, is_one_card, only_if
from simcore.compiler.primitives import copy, record_at, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.games.features import distinct_cards, encode, encode_standing
from simcore.games.layouts import Seat, Table
from simcore.learning.network import Network, Scores, best_move, draw_move, score_moves, softmax
from simcore.tricks.encoding import MOST_MOVES, Encoding
from simcore.tricks.kit import unseen_by
from simcore.tricks.passing import pick_card
from simcore.tricks.play import winning_card
from simcore.tricks.state import PASS, PLAY


def choose(network: Network, table: Table, own: Seat, decision: int, temperature: float) -> int:
    """Its best move. Above a temperature of zero it also makes others, the near-best most often."""
    if decision != PASS:
        return _choose_one(network, table, own, decision, temperature)
    picker, picked = scratch(Seat), NO_CARD
    copy(picker, own)
    while picker.count:
        card = _choose_one(network, table, picker, PASS, temperature)
        pick_card(picker, card)
        picked |= card
    return picked


def _choose_one(
    network: Network, table: Table, own: Seat, decision: int, temperature: float
) -> int:
    only = only_card(table, own) if decision == PLAY else NO_CARD
    if only:
        return only
    encoding, scores = scratch(Encoding), scratch(Scores)
    encode(table, own, decision, encoding)
    score_moves(network, encoding, scores)
    if temperature == 0:
        return encoding.moves[best_move(scores, encoding.move_count)]
    softmax(scores, encoding.move_count, 1 / temperature, scores)
    return encoding.moves[draw_move(scores, encoding.move_count, own.stream)]


def only_card(table: Table, own: Seat) -> Card:
    """The card to play if there is no real choice; otherwise NO_CARD."""
    if is_one_card(own.legal):
        return own.legal
    cards = distinct_cards(table, own.legal, unseen_by(table, own) | winning_card(table))
    return only_if(is_one_card(cards), cards)


@struct
class Weighing(Struct):
    """A learned strategy's `weigh(view)` lists the moves of a decision here, and returns how many.

    For a pass they are single cards. For WINNING they are the sides, before the next deal.
    """

    decision: int
    count: int
    moves: Annotated[Array[int], MOST_MOVES]
    scores: Scores


WINNING = -2


def weigh_moves(network: Network, table: Table, own: Seat) -> int:
    weighing, encoding = record_at(own.ratings_address, Weighing), scratch(Encoding)
    if weighing.decision == WINNING:
        encode_standing(table, table.rules.max_hands - table.hand_number, encoding)
    else:
        encode(table, own, weighing.decision, encoding)
    score_moves(network, encoding, weighing.scores)
    copy(weighing.moves, encoding.moves)
    return encoding.move_count
