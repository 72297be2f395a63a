"""Imagined deals, and the rest of the hand played out on them."""

from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import copy, in_every_lane, pack_masks
from simcore.compiler.structs import Struct, struct
from simcore.games import step
from simcore.games.lanes import clear_table, note_standing, passes_in_lanes
from simcore.games.layouts import Lanes, State
from simcore.games.playing import play_until_tricks
from simcore.tricks.lanes import (
    ByLane,
    BySeatAndLane,
    choose_opening_leaders,
    choose_pass,
    copy_tricks,
    hand_over_passes,
    play_out,
    take_outcome,
)
from simcore.tricks.lineup import HaltError, Lineup, take_seat
from simcore.tricks.state import BLIND, PASS, PLAY
from strategies.search import games
from strategies.search.deals import Deal, hand_of, start_deal, stir
from strategies.search.knowledge import Knowledge, gather
from tricksim import NO_CARD, View, random_below

_SETTLING_STEPS, _STEPS_BETWEEN = 10, 1  # for each holder


@struct
class Worlds(Struct):
    """A deal for each lane."""

    lanes: Lanes
    facts: Knowledge
    deal: Deal
    seeds: ByLane
    hands: BySeatAndLane  # as imagined
    twice: BySeatAndLane
    cards: BySeatAndLane  # at the first trick
    cards_twice: BySeatAndLane
    lineup: Lineup
    known: State  # with no cards but the seat's own
    state: State


def set_up(view: View, decision: int, worlds: Worlds) -> None:
    known, lanes = worlds.known, worlds.lanes
    copy(known.table, view)
    copy(known.seats[view.seat], view)
    known.to_move, known.decision = view.seat, decision
    known.given[view.seat].cards = view.passed
    for seat in range(view.rules.players):
        known.seats[seat].seat, known.seats[seat].side = seat, view.rules.side_of[seat]
        known.face_up[seat] = view.shown[seat]
        copy(worlds.lineup.players[seat], view.policy)
        take_seat(known.seats[seat], worlds.lineup.players[seat])
    copy(worlds.state, known)
    copy(lanes.table.rules, known.table.rules)
    player = lanes.players[0]
    player.play, player.pass_cards = view.policy.lane_play, view.policy.lane_pass
    player.params_address = view.policy.params[PLAY]
    lanes.player_count, lanes.reads_seat_fields = 1, True
    gather(view, known.table, decision, worlds.facts)


def imagine(view: View, worlds: Worlds) -> bool:
    """A new deal for every lane. False if none fits the facts."""
    facts, deal = worlds.facts, worlds.deal
    if not start_deal(view, facts, deal):
        return False
    stir(view, facts, deal, _SETTLING_STEPS * facts.holders)
    for lane in range(WIDTH):
        worlds.seeds[lane] = random_below(view, 1 << 31) << 32 | random_below(view, 1 << 31)
        stir(view, facts, deal, _STEPS_BETWEEN * facts.holders)
        for seat in range(view.rules.players):
            worlds.hands[seat][lane], worlds.twice[seat][lane] = hand_of(facts, deal, seat)
        if worlds.known.decision != BLIND:
            worlds.hands[view.seat][lane], worlds.twice[view.seat][lane] = view.hand, view.twice
    return True


def try_move(view: View, move: int, worlds: Worlds) -> None:
    """Play the hand to its end in every lane."""
    lanes, known, rules = worlds.lanes, worlds.known, view.rules
    passes = known.decision == PASS and passes_in_lanes(rules) and not view.passed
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
    copy(state, worlds.known)
    state.shuffle.state = state.choices.state = worlds.seeds[lane]
    for seat in range(view.rules.players):
        own, dealt = state.seats[seat], state.dealt[seat]
        dealt.cards, dealt.twice = worlds.hands[seat][lane], worlds.twice[seat][lane]
        if state.decision != BLIND:
            own.hand, own.twice = dealt.cards, dealt.twice
    games.imagine_the_rest(view, state)
    if not step.apply_before_play(state, state.decision, move):
        raise HaltError
    play_until_tricks(state, worlds.lineup)
    for seat in range(view.rules.players):
        own = state.seats[seat]
        worlds.cards[seat][lane], worlds.cards_twice[seat][lane] = own.hand, own.twice


def score_lane(view: View, worlds: Worlds, lane: int) -> None:
    """Leaves the lane's scores, totals and winners in `worlds.state`."""
    state = worlds.state
    state.winners = 0
    games.recall_standing(view, worlds.lanes, lane, state.table)
    take_outcome(worlds.lanes.outcomes, lane, state.table)
    step.score_hand(state)
