"""All that comes between the deal and the first trick in Hearts: the pass."""

from simcore.compiler.primitives import inline
from simcore.games.hearts.layout import HeartsState
from simcore.tricks.deal import pick_up
from simcore.tricks.passing import ask_for_cards, hand_over, set_aside
from simcore.tricks.seats import seat_after
from simcore.tricks.state import NO_DECISION


def open_hand(state: HeartsState) -> None:
    pick_up(state)
    ask_next(state)


@inline
def apply_before_play(state: HeartsState, move: int) -> bool:
    is_legal = set_aside(state, move)
    if is_legal:
        ask_next(state)
    return is_legal


@inline
def ask_next(state: HeartsState) -> None:
    """All choose, from seat 0 on, before anyone receives."""
    table, rules = state.table, state.table.rules
    if table.pass_offset:
        while table.turn < rules.players:
            if ask_for_cards(state, table.turn, rules.pass_cards):
                return
            table.turn += 1
        _hand_over_passes(state)
    state.decision = NO_DECISION


def _hand_over_passes(state: HeartsState) -> None:
    """A face-up card that is passed stays face up."""
    table, players = state.table, state.table.rules.players
    for seat in range(players):
        giver = seat_after(seat, players - table.pass_offset, players)
        hand_over(state, giver, seat)
        if table.rules.face_up:
            stays = state.face_up[seat] & ~state.given[seat].cards
            table.shown[seat] = stays | state.face_up[giver] & state.given[giver].cards
