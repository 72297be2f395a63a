"""The one step by which every hand moves, whoever makes the decisions.

A state always shows the next question: `to_move`, `decision`, and in that seat what is legal.
"""

from simcore.compiler.primitives import clear, copy, inline, local, out_of_line
from simcore.games.hearts import chances as hearts_chances
from simcore.games.hearts import phases as hearts_phases
from simcore.games.hearts import scoring as hearts_scoring
from simcore.games.hearts.kitty import award_kitty
from simcore.games.layouts import HandLog, Seat, State
from simcore.games.spades import chances as spades_chances
from simcore.games.spades import phases as spades_phases
from simcore.games.spades import scoring as spades_scoring
from simcore.games.spades.counting import log_bids
from simcore.tricks.counters import Chances
from simcore.tricks.course import clear_game, clear_hand, name_winners
from simcore.tricks.deal import deal_all
from simcore.tricks.hooks import MOST_REDEALS, ask_seat_hook, give_up
from simcore.tricks.lineup import HaltError
from simcore.tricks.log import log_cards
from simcore.tricks.narrowing import narrow_plays
from simcore.tricks.play import is_legal_card, open_tricks, play_card
from simcore.tricks.rulebook import REDEAL
from simcore.tricks.state import NO_DECISION, NOBODY, PLAY


def start_game(state: State) -> None:
    """The rules and the keys are in place. It draws the first dealer."""
    clear_game(state)
    clear(state.table.bags)
    clear(state.table.sets)


def start_hand(state: State) -> None:
    """An empty table, before the deal."""
    clear_hand(state)
    spades_phases.clear_bids(state)
    state.table.kitty_winner = NOBODY


def deal(state: State) -> None:
    _deal_once(state)
    if state.table.rules.redeals:
        _redeal(state)


def _deal_once(state: State) -> None:
    if state.table.rules.is_spades:
        spades_phases.deal(state)
    else:
        deal_all(state)


@out_of_line
def _redeal(state: State) -> None:
    for _ in range(MOST_REDEALS):
        if misdealt_seat(state) == NOBODY:
            return
        _deal_once(state)
    if state.table.rules.has_hook[REDEAL]:
        give_up(
            state.table, REDEAL, _holding_the_deal(state, max(misdealt_seat(state), 0), local(Seat))
        )
    raise HaltError


def misdealt_seat(state: State) -> int:
    """The first seat whose cards call for a new deal, or NOBODY."""
    rules, own = state.table.rules, local(Seat)
    for seat in range(rules.players):
        if rules.is_spades and spades_phases.is_misdeal(rules, state.dealt[seat].cards):
            state.events.misdeals += 1
            return seat
    for seat in range(rules.players if rules.has_hook[REDEAL] else 0):
        if ask_seat_hook(state.table, _holding_the_deal(state, seat, own), REDEAL, 1):
            state.events.python[REDEAL] += 1
            return seat
    return NOBODY


@inline
def _holding_the_deal(state: State, seat: int, own: Seat) -> Seat:
    """The seats themselves see no card before the blind bids."""
    own.seat, own.side = seat, state.table.rules.side_of[seat]
    own.hand, own.twice = state.dealt[seat].cards, state.dealt[seat].twice
    return own


def open_hand(state: State) -> None:
    """Ask the first question about the cards in `state.dealt`."""
    open_phases(state)
    if state.decision == NO_DECISION:
        start_play(state)


def start_play(state: State) -> None:
    open_tricks(state)
    if state.table.rules.acts_after_cards:
        act_after_card(state, state.to_move)


@out_of_line
def act_after_card(state: State, seat: int) -> None:
    """The house rules that come between two cards. The seat is the next to play."""
    state.to_move = seat
    if state.table.rules.kitty_size:
        award_kitty(state)
    if state.decision == PLAY:
        narrow_plays(state.table, state.seats[seat], state.events)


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
    if rules.acts_after_cards:
        act_after_card(state, state.to_move)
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


def note_chances(state: State, seat: int, chances: Chances) -> None:
    """How a hand that is scored went for a seat."""
    if state.table.rules.is_spades:
        spades_chances.note_chances(state, seat, chances)
    else:
        hearts_chances.note_chances(state, seat, chances)


def log_hand(state: State, log: HandLog) -> None:
    log_cards(state, log)
    log_bids(state.table, log)
    copy(log.kitty, state.kitty)
