"""The race between choices: all meet the same deals, and those that fall behind drop out."""

import math

from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import local
from simcore.tricks.state import BID, DRAW, PLAY
from strategies.search.choices import Choices
from strategies.search.games import hand_scale, list_choices
from strategies.search.playouts import play_out_deal
from strategies.search.values import edge, spread_to_come, win_chance
from strategies.search.worlds import Worlds, imagine, set_up
from tricksim import NEVER, View, is_one_card

_FINALISTS = 3
_DRAW_CAUTION = 8
_REACH = 0.2 * WIDTH  # how much a choice usually gains or loses in a round, in a hand's scores


def choose(view: View, decision: int) -> int:
    if decision == PLAY and is_one_card(view.legal):
        return view.legal
    worlds, choices = local(Worlds), local(Choices)
    set_up(view, decision, worlds)
    list_choices(view, worlds.state, worlds.lineup.players[view.seat], choices)
    # The policy's own move starts ahead. A draw's worth is hard to see in the luck of the draws
    # to come, so there it takes more to overrule the policy.
    caution = (
        view.params.habit * hand_scale(view.rules) * (_DRAW_CAUTION if decision == DRAW else 1)
    )
    for index in range(choices.count):
        choices.values[index] *= caution
    entered = choices.count
    rounds = (view.params.samples + WIDTH - 1) // WIDTH * (2 if decision == BID else 1)
    for done in range(1, rounds + 1):
        if choices.count == 1 or not imagine(view, worlds):
            break
        for index in range(choices.count):
            choices.values[index] += _worth(view, choices.moves[index], worlds)
        _sort(choices)
        choices.count = min(
            choices.count, max(entered * (rounds + 2) // (rounds + 2 + 6 * done), _FINALISTS)
        )
        if not worlds.lanes.plan.players[0].play:  # play-outs in steps are worth saving
            _drop_hopeless(choices, _REACH * hand_scale(view.rules) * math.sqrt(rounds - done))
    return choices.moves[0]


def _drop_hopeless(choices: Choices, reach: float) -> None:
    while choices.values[choices.count - 1] < choices.values[0] - reach:
        choices.count -= 1


def _worth(view: View, move: int, worlds: Worlds) -> float:
    """Summed over the lanes: the chance to win the game, scaled to about a point for a point."""
    state, worth = worlds.state, 0.0
    for_the_game = view.rules.target != NEVER
    scale = 5 * spread_to_come(view) if for_the_game else 0.0
    for lane in range(WIDTH):
        play_out_deal(view, move, worlds, lane)
        points = edge(state, view.side) / (view.rules.sides - 1)
        if for_the_game:
            worth += (
                scale * win_chance(state, worlds.lineup.players[0], view.side)
                + view.params.greed * points
            )
        else:
            worth += points
    return worth


def _sort(choices: Choices) -> None:
    """Best first."""
    moves, values = choices.moves, choices.values
    for start in range(1, choices.count):
        for index in range(start, 0, -1):
            if values[index] > values[index - 1]:
                moves[index], moves[index - 1] = moves[index - 1], moves[index]
                values[index], values[index - 1] = values[index - 1], values[index]
