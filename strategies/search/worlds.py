"""A batch of imagined deals, and the state that the seat knows."""

from typing import Annotated

from simcore.cards.sets import Holding
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import copy
from simcore.compiler.structs import Array, Struct, struct
from simcore.games.layouts import Lanes, State
from simcore.tricks.lanes import (
    ByLane,
    BySeatAndLane,
)
from simcore.tricks.lineup import Lineup, take_seat
from simcore.tricks.state import BLIND, PLAY
from strategies.search import games
from strategies.search.deals import Deal, hand_of, start_deal, stir
from strategies.search.knowledge import Knowledge, gather
from strategies.search.past import recall
from tricksim import View, random_below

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
    unheld: Annotated[Array[Holding], WIDTH]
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
    known.given[view.seat].cards, known.passable[view.seat] = view.passed, view.legal
    for seat in range(view.rules.players):
        known.seats[seat].seat, known.seats[seat].side = seat, view.rules.side_of[seat]
        known.face_up[seat] = view.shown[seat]
        copy(worlds.lineup.players[seat], view.params.policy[0])
        take_seat(known.seats[seat], worlds.lineup.players[seat])
    copy(worlds.state, known)
    if worlds.lineup.players[0].weigh:
        recall(view, worlds.state, worlds.facts.past)
        copy(worlds.state, known)
    copy(lanes.table.rules, known.table.rules)
    player = lanes.plan.players[0]
    player.play = view.params.policy[0].lane_play if view.rules.plays_in_lanes else 0
    player.pass_cards = view.params.policy[0].lane_pass
    player.params_address = view.params.policy[0].params[PLAY]
    lanes.plan.player_count, lanes.plan.reads_seat_fields = 1, True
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
        worlds.unheld[lane].cards, worlds.unheld[lane].twice = hand_of(
            facts, deal, view.rules.players
        )
        if worlds.known.decision != BLIND:
            worlds.hands[view.seat][lane], worlds.twice[view.seat][lane] = view.hand, view.twice
    return True


def enter(view: View, worlds: Worlds, lane: int) -> None:
    """Set `worlds.state` to this lane's deal, with the seat to move."""
    state = worlds.state
    copy(state, worlds.known)
    state.shuffle.state = state.choices.state = state.choice_key = worlds.seeds[lane]
    for seat in range(view.rules.players):
        own, dealt = state.seats[seat], state.dealt[seat]
        dealt.cards, dealt.twice = worlds.hands[seat][lane], worlds.twice[seat][lane]
        if state.decision != BLIND:
            own.hand, own.twice = dealt.cards, dealt.twice
    games.imagine_the_rest(view, state, worlds.unheld[lane])
