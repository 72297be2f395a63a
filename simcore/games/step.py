"""The one step by which every hand moves, whoever makes the decisions.

A state always shows the next question: `to_move`, `decision`, and in that seat what is legal.
"""

from simcore.compiler.primitives import clear, inline
from simcore.games.hearts import phases as hearts_phases
from simcore.games.hearts import scoring as hearts_scoring
from simcore.games.layouts import HandLog, State
from simcore.games.spades import phases as spades_phases
from simcore.games.spades import scoring as spades_scoring
from simcore.games.spades.counting import log_bids
from simcore.tricks.course import clear_game, clear_hand, name_winners
from simcore.tricks.deal import deal_all
from simcore.tricks.log import log_cards
from simcore.tricks.play import is_legal_card, play_card, start_play
from simcore.tricks.state import NO_DECISION, PLAY


def start_game(state: State) -> None:
    """The rules and the keys are in place. It draws the first dealer."""
    clear_game(state)
    clear(state.table.bags)


def start_hand(state: State) -> None:
    """An empty table, before the deal."""
    clear_hand(state)
    spades_phases.clear_bids(state)


def deal(state: State) -> None:
    if state.table.rules.is_spades:
        spades_phases.deal(state)
    else:
        deal_all(state)


def open_hand(state: State) -> None:
    """Ask the first question about the cards in `state.dealt`."""
    open_phases(state)
    if state.decision == NO_DECISION:
        start_play(state)


def open_phases(state: State) -> None:
    """As `open_hand`, for the decisions before the first trick only."""
    if state.table.rules.is_spades:
        spades_phases.open_hand(state)
    else:
        hearts_phases.open_hand(state)


def apply(state: State, move: int) -> bool:
    """Make the move, and ask the next question or score the hand.

    An illegal move gives False and changes nothing.
    """
    if state.decision != PLAY:
        is_legal = apply_before_play(state, state.decision, move)
        if state.decision == NO_DECISION:
            start_play(state)
        return is_legal
    if not is_legal_card(state.seats[state.to_move], move):
        return False
    table, rules = state.table, state.table.rules
    number, two_decks = table.trick_number, rules.deck_twice != 0
    state.to_move = play_card(
        state, move, state.to_move, number, table.position, rules.players, two_decks
    )
    if state.decision == NO_DECISION:
        score_hand(state)
    return True


@inline
def apply_before_play(state: State, decision: int, move: int) -> bool:
    """After the last decision before the first trick, none is asked."""
    if state.table.rules.is_spades:
        return spades_phases.apply_before_play(state, decision, move)
    return hearts_phases.apply_before_play(state, move)


def score_hand(state: State) -> None:
    """Score the tricks, and name the winners if the game is over."""
    if state.table.rules.is_spades:
        spades_scoring.score_hand(state)
    else:
        hearts_scoring.score_hand(state)
    name_winners(state)


def log_hand(state: State, log: HandLog) -> None:
    log_cards(state, log)
    log_bids(state.table, log)
