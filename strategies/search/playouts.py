"""The rest of the hand, played by the policy: in lanes if it has a lane form, else in steps."""

from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import clear, in_every_lane, pack_masks
from simcore.games import step
from simcore.games.lanes import clear_table, note_standing
from simcore.games.playing import play_until_tricks
from simcore.tricks.lanes import (
    choose_opening_leaders,
    choose_pass,
    copy_tricks,
    hand_over_passes,
    play_out,
    take_outcome,
)
from simcore.tricks.lineup import HaltError, answer
from simcore.tricks.state import NO_DECISION, PASS, PLAY
from strategies.search import games
from strategies.search.worlds import Worlds, enter
from tricksim import NO_CARD, View


def play_out_deal(view: View, move: int, worlds: Worlds, lane: int) -> None:
    """Leaves the scores, totals and winners in `worlds.state`. Call it for each lane in turn."""
    if not worlds.lanes.plan.players[0].play:
        _play_out_in_steps(view, move, worlds, lane)
        return
    if lane == 0:
        _play_out_every_lane(view, move, worlds)
    _score_lane(view, worlds, lane)


def _play_out_in_steps(view: View, move: int, worlds: Worlds, lane: int) -> None:
    state = worlds.state
    enter(view, worlds, lane)
    while step.apply(state, move):
        if state.decision == NO_DECISION:
            return
        move = answer(state, worlds.lineup.players[state.to_move], state.to_move, state.decision)
    raise HaltError


def _play_out_every_lane(view: View, move: int, worlds: Worlds) -> None:
    lanes, known, rules = worlds.lanes, worlds.known, view.rules
    passes = known.decision == PASS and rules.passes_in_lanes and not view.passed
    is_stepped = known.decision != PLAY and not passes
    for lane in range(WIDTH):
        if is_stepped:
            _step_to_tricks(view, move, worlds, lane)
        note_standing(lanes, lane, worlds.state.table if is_stepped else known.table)
    clear_table(lanes)
    for seat in range(rules.players):
        lanes.hands[seat] = pack_masks(worlds.cards[seat] if is_stepped else worlds.hands[seat])
        lanes.twice[seat] = pack_masks(
            worlds.cards_twice[seat] if is_stepped else worlds.twice[seat]
        )
        lanes.passed[seat] = view.passed if seat == view.seat else NO_CARD
    lanes.discarded[view.seat] = view.discarded
    if known.decision == PLAY:
        copy_tricks(lanes, known.table)
        play_out(lanes, move)
        return
    if passes:
        for seat in range(rules.players):
            lanes.passed[seat] = move if seat == view.seat else choose_pass(lanes, seat)
        hand_over_passes(lanes, in_every_lane(view.pass_offset))
    choose_opening_leaders(lanes)
    play_out(lanes, NO_CARD)


def _step_to_tricks(view: View, move: int, worlds: Worlds, lane: int) -> None:
    state = worlds.state
    enter(view, worlds, lane)
    if not step.apply_before_play(state, state.decision, move):
        raise HaltError
    play_until_tricks(state, worlds.lineup)
    for seat in range(view.rules.players):
        own = state.seats[seat]
        worlds.cards[seat][lane], worlds.cards_twice[seat][lane] = own.hand, own.twice


def _score_lane(view: View, worlds: Worlds, lane: int) -> None:
    state = worlds.state
    state.winners = 0
    clear(state.events)
    games.recall_standing(view, worlds.lanes, lane, state.table)
    take_outcome(worlds.lanes.outcomes, lane, state.table)
    step.score_hand(state)
