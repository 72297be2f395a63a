"""A line-up of players moves a hand forward, step by step."""

from simcore.cards.sets import Card
from simcore.compiler.primitives import inline
from simcore.games.layouts import State
from simcore.games.step import apply_before_play, score_hand
from simcore.tricks.lineup import HaltError, Lineup, answer, refuse
from simcore.tricks.play import is_legal_card, play_card, start_play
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
        _play_tricks(state, lineup, rules.players, True)
    elif rules.players == 4:  # the usual table gets a copy of its own, with its loops unrolled
        _play_tricks(state, lineup, 4, False)
    else:
        _play_tricks(state, lineup, rules.players, False)
    score_hand(state)


@inline
def _play_tricks(state: State, lineup: Lineup, players: int, two_decks: bool) -> None:
    """As `step.apply` for each card, but knowing whose turn in the trick it is."""
    seat, first = state.to_move, state.table.trick_number
    if first == 0:  # the first trick stands apart, which takes its rules out of the loop
        seat = _play_trick(state, lineup, seat, 0, players, two_decks)
    for number in range(max(first, 1), state.table.rules.hand_size):
        if lineup.stop[0]:
            raise HaltError
        seat = _play_trick(state, lineup, seat, number, players, two_decks)


@inline
def _play_trick(
    state: State, lineup: Lineup, seat: int, number: int, players: int, two_decks: bool
) -> int:
    seat = play_card(state, _card_of(state, lineup, seat), seat, number, 0, players, two_decks)
    for turn in range(1, players - 1):
        seat = play_card(
            state, _card_of(state, lineup, seat), seat, number, turn, players, two_decks
        )
    card = _card_of(state, lineup, seat)
    return play_card(state, card, seat, number, players - 1, players, two_decks)


@inline
def _card_of(state: State, lineup: Lineup, seat: int) -> Card:
    card = answer(state, lineup.players[seat], seat, PLAY)
    if not is_legal_card(state.seats[seat], card):
        state.to_move = seat
        refuse(lineup, card)
    return card
