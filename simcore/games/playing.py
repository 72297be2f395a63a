"""A line-up of players moves a hand forward, step by step."""

from typing import TypeAlias

from simcore.compiler.primitives import inline
from simcore.games.layouts import State
from simcore.games.step import act_after_card, apply_before_play, score_hand, start_play
from simcore.tricks.lineup import HaltError, Lineup, answer, refuse
from simcore.tricks.play import is_legal_card, play_card
from simcore.tricks.state import BID, BLIND, DRAW, NO_DECISION, PASS, PLAY


def play_until_tricks(state: State, lineup: Lineup) -> None:
    """Each kind of decision gets a loop of its own, which the processor predicts better."""
    while state.decision > PLAY:
        _play_phase(state, lineup, DRAW)
        _play_phase(state, lineup, BLIND)
        _play_phase(state, lineup, BID)
        _play_phase(state, lineup, PASS)


@inline
def _play_phase(state: State, lineup: Lineup, decision: int) -> None:
    while state.decision == decision:
        move = answer(state, lineup.players[state.to_move], state.to_move, decision)
        if not apply_before_play(state, decision, move):
            refuse(lineup, move)


def play_hand(state: State, lineup: Lineup) -> None:
    """From before the first trick, or from the lead to any, until the hand is scored."""
    play_until_tricks(state, lineup)
    if state.decision == NO_DECISION:
        start_play(state)
    rules = state.table.rules
    if rules.deck_twice:
        _play_tricks(state, lineup, (rules.players, True, rules.acts_after_cards))
    elif rules.players == 4 and not rules.acts_after_cards:
        # The usual table gets a copy of its own, with its loops unrolled.
        _play_tricks(state, lineup, (4, False, False))
    else:
        _play_tricks(state, lineup, (rules.players, False, rules.acts_after_cards))
    score_hand(state)


# The players, whether there are two decks, and whether a house rule acts after each card.
_Shape: TypeAlias = tuple[int, bool, bool]


@inline
def _play_tricks(state: State, lineup: Lineup, shape: _Shape) -> None:
    """As `step.apply` for each card, but knowing whose turn in the trick it is."""
    seat, first = state.to_move, state.table.trick_number
    if first == 0:  # the first trick stands apart, which takes its rules out of the loop
        seat = _play_trick(state, lineup, seat, 0, shape)
    for number in range(max(first, 1), state.table.rules.hand_size):
        if lineup.stop[0]:
            raise HaltError
        seat = _play_trick(state, lineup, seat, number, shape)


@inline
def _play_trick(state: State, lineup: Lineup, seat: int, number: int, shape: _Shape) -> int:
    seat = _take_turn(state, lineup, seat, number, 0, shape)
    for turn in range(1, shape[0] - 1):
        seat = _take_turn(state, lineup, seat, number, turn, shape)
    return _take_turn(state, lineup, seat, number, shape[0] - 1, shape)


@inline
def _take_turn(
    state: State, lineup: Lineup, seat: int, number: int, turn: int, shape: _Shape
) -> int:
    players, two_decks, acts_after_cards = shape
    card = answer(state, lineup.players[seat], seat, PLAY)
    if not is_legal_card(state.seats[seat], card):
        state.to_move = seat
        refuse(lineup, card)
    seat = play_card(state, card, seat, number, turn, players, two_decks)
    if acts_after_cards:
        act_after_card(state, seat)
    return seat
