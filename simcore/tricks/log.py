"""All that a record tells of one hand."""

from typing import Annotated

from simcore.cards.sets import Card, Holding
from simcore.compiler.primitives import copy
from simcore.compiler.structs import Array, Struct
from simcore.tricks.rulebook import MAX_PLAYS, MAX_SEATS
from simcore.tricks.state import TrickState
from simcore.tricks.view import BySeat, BySide, ByTrick


class TrickLog(Struct):
    game: int
    hand_number: int
    dealer: int
    pass_way: int
    winners: int
    dealt: Annotated[Array[Holding], MAX_SEATS]
    given: Annotated[Array[Holding], MAX_SEATS]
    mixed: Annotated[Array[Holding], MAX_SEATS]
    scattered: BySeat
    face_up: BySeat
    tricks: BySeat
    scores: BySide
    totals: BySide
    leaders: ByTrick
    trick_winners: ByTrick
    plays: Annotated[Array[Card], MAX_PLAYS]


def log_cards(state: TrickState, log: TrickLog) -> None:
    table = state.table
    log.hand_number, log.winners = table.hand_number, state.winners
    log.dealer, log.pass_way = table.dealer, table.pass_way
    copy(log.dealt, state.dealt)
    copy(log.given, state.given)
    copy(log.mixed, state.mixed)
    for seat in range(table.rules.players):
        log.scattered[seat] = state.seats[seat].scattered
    copy(log.face_up, state.face_up)
    copy(log.tricks, table.tricks)
    copy(log.scores, state.scores)
    copy(log.totals, table.totals)
    copy(log.leaders, table.leaders)
    copy(log.trick_winners, state.trick_winners)
    copy(log.plays, table.plays)
