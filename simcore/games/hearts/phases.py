"""All that comes between the deal and the first trick in Hearts: the pass."""

from simcore.cards.sets import NO_CARD, Cards, Holding, put_in, size_of
from simcore.compiler.primitives import inline, local, out_of_line
from simcore.games.hearts.kitty import lay_kitty
from simcore.games.hearts.layout import HeartsState, HeartsTable
from simcore.tricks.deal import draw_from, pick_up
from simcore.tricks.passing import ask_for_cards, hand_over, note_scattered, scattered_to, set_aside
from simcore.tricks.rulebook import MIXER, SCATTER
from simcore.tricks.seats import seat_after
from simcore.tricks.state import NO_DECISION


def open_hand(state: HeartsState) -> None:
    pick_up(state)
    if state.table.rules.kitty_size:
        lay_kitty(state)
    ask_next(state)


@inline
def apply_before_play(state: HeartsState, move: int) -> bool:
    is_legal = set_aside(state, move)
    if is_legal:
        if state.table.pass_way == SCATTER:
            note_scattered(state.seats[state.to_move], state.table.pass_offset, move)
        ask_next(state)
    return is_legal


def pass_size(table: HeartsTable) -> int:
    return table.rules.players - 1 if table.pass_way == SCATTER else table.rules.pass_cards


@inline
def ask_next(state: HeartsState) -> None:
    """All choose, from seat 0 on, before anyone receives."""
    table = state.table
    if table.pass_way:
        while table.turn < table.rules.players:
            if ask_for_cards(state, table.turn, pass_size(table)):
                if table.pass_way == SCATTER:
                    state.seats[table.turn].count = 1
                    table.pass_offset = 1 + size_of(state.given[table.turn])
                return
            table.turn += 1
        _hand_over_passes(state)
    state.decision = NO_DECISION


def _hand_over_passes(state: HeartsState) -> None:
    table, players = state.table, state.table.rules.players
    for seat in range(players if table.rules.face_up else 0):
        table.shown[seat] &= ~state.given[seat].cards
    if table.pass_way == MIXER:
        _mix(state)
    elif table.pass_way == SCATTER:
        _scatter(state)
    else:
        for seat in range(players):
            receiver = seat_after(seat, table.pass_offset, players)
            _give(state, state.given[seat], state.face_up[seat], receiver)


@inline
def _give(state: HeartsState, cards: Holding, face_up: Cards, receiver: int) -> None:
    """A face-up card that is passed stays face up."""
    hand_over(cards, state.seats[receiver])
    state.table.shown[receiver] |= face_up & cards.cards


@out_of_line
def _scatter(state: HeartsState) -> None:
    players, one = state.table.rules.players, local(Holding)
    state.table.pass_offset = 0
    for seat in range(players):
        for steps in range(1, players):
            one.cards = scattered_to(state.seats[seat].scattered, steps)
            _give(state, one, state.face_up[seat], seat_after(seat, steps, players))


@out_of_line
def _mix(state: HeartsState) -> None:
    """A record's outcome stands if the cards that were passed are still the record's."""
    rules, pool, recorded, face_up = state.table.rules, local(Holding), local(Holding), NO_CARD
    for seat in range(rules.players):
        put_in(pool, state.given[seat])
        put_in(recorded, state.mixed[seat])
        face_up |= state.face_up[seat] & state.given[seat].cards
    stands = state.is_mix_given and recorded.cards == pool.cards and recorded.twice == pool.twice
    for seat in range(rules.players):
        if not stands:
            draw_from(state.shuffle, pool, rules.pass_cards, state.mixed[seat])
        _give(state, state.mixed[seat], face_up, seat)
