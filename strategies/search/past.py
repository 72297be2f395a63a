"""The others' earlier decisions, and how well a learned policy would explain them by a hand."""

from typing import Annotated

from simcore.compiler.primitives import copy, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.games import step
from simcore.games.layouts import Events, Seat, State, Table
from simcore.learning.policy import Weighing, only_card
from simcore.tricks.course import clear_hand
from simcore.tricks.narrowing import narrow_plays
from simcore.tricks.play import legal_cards, open_trick
from simcore.tricks.rulebook import MAX_PLAYS, MAX_SEATS
from simcore.tricks.state import BID, PLAY
from strategies.search import games
from strategies.search.weighing import gap_of, weigh
from tricksim import NO_CARD, NOBODY, Cards, View

# The others may play unlike the policy, so no one move rules a hand out.
_MOST_FOR_A_CARD, _MOST_FOR_A_BID = 1.5, 5.0
_FOR_AN_ILLEGAL_CARD = 20.0  # under a house rule
_FOR_A_CARD, _FOR_A_BID = 0.25, 0.7  # times the gap


@struct
class Moment(Struct):
    table: Table  # as it was before the move
    seat: int
    move: int


@struct
class Past(Struct):
    plays: Annotated[Array[Moment], MAX_PLAYS]
    bids: Annotated[Array[Moment], MAX_SEATS]  # by seat
    own: Seat


def recall(view: View, state: State, past: Past) -> None:
    """Play the hand so far again. `state` shows the present table, and is used up."""
    table = state.table
    clear_hand(state)
    table.pass_way, table.pass_offset, table.kitty_winner = view.pass_way, view.pass_offset, NOBODY
    for seat in range(view.rules.players):
        copy(past.bids[seat].table, table)
        past.bids[seat].move = games.take_back_bid(past.bids[seat].table, seat)
    open_trick(state, 0, view.leaders[0])
    for index in range(view.play_count):
        moment, own = past.plays[index], state.seats[state.to_move]
        copy(moment.table, table)
        moment.seat, moment.move = own.seat, view.plays[index]
        own.hand = own.legal = moment.move
        step.apply(state, moment.move)


def misfit(view: View, past: Past, seat: int, hand: Cards, bid_shown: bool) -> float:
    """Minus the log of the likelihood of all that the seat did, if it holds this hand now."""
    own, weighing, policy, total = past.own, scratch(Weighing), view.params.policy[0], 0.0
    own.seat, own.side, own.hand, own.twice = seat, view.rules.side_of[seat], hand, NO_CARD
    for index in range(view.play_count - 1, -1, -1):
        table, card = past.plays[index].table, past.plays[index].move
        if past.plays[index].seat == seat:
            own.twice |= own.hand & card
            own.hand |= card
            own.legal = legal_cards(table, own.hand)
            narrow_plays(table, own, scratch(Events))
            if not card & own.legal:
                total += _FOR_AN_ILLEGAL_CARD
            elif not only_card(table, own):
                weigh(policy, table, own, PLAY, weighing)
                gap = gap_of(weighing, card)
                total += view.params.inference * min(_FOR_A_CARD * gap, _MOST_FOR_A_CARD)
    if bid_shown:
        moment = past.bids[seat]
        games.offer_bids(moment.table, own)
        weigh(policy, moment.table, own, BID, weighing)
        gap = gap_of(weighing, moment.move)
        total += view.params.trust_bids * min(_FOR_A_BID * gap, _MOST_FOR_A_BID)
    return total
