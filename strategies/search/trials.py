"""The race between choices: all meet the same deals, and those that fall behind drop out."""

from simcore.engine.cards import is_one_card
from simcore.engine.rulebook import NEVER
from simcore.engine.state import BID, DRAW, PLAY, ask
from simcore.engine.view import NIL, View
from simcore.native.lanes import WIDTH
from simcore.native.primitives import copy, local
from simcore.players.probing import EDGE, MOVE, POINTS, PROBING, TRIED
from strategies.search.choices import Choices, list_choices
from strategies.search.knowledge import gather
from strategies.search.values import edge, hand_scale, spread_to_come, win_chance
from strategies.search.worlds import Worlds, imagine, score_lane, seat_stand_ins, try_move

_FINALISTS = 3
_DRAW_CAUTION = 8


def choose(view: View, decision: int) -> int:
    if decision == PLAY and is_one_card(view.legal) and not view.memory[PROBING]:
        return view.legal
    worlds, choices = local(Worlds), local(Choices)
    seat_stand_ins(view, worlds)
    gather(view, worlds.game.table, decision, worlds.facts)
    if view.memory[PROBING]:
        choices.count, choices.moves[0] = 1, view.memory[MOVE]
    else:
        habit, usual_bid = _habits(view, decision, worlds)
        list_choices(view, decision, habit, usual_bid, choices)
        if choices.count == 1:
            return habit
        choices.values[0] = view.params.habit * hand_scale(view.rules)
        # A draw's worth drowns in the luck of the draws to come, so it takes more to convince.
        choices.values[0] *= _DRAW_CAUTION if decision == DRAW else 1
    entered = choices.count
    rounds = (view.params.samples + WIDTH - 1) // WIDTH
    rounds *= 2 if decision == BID and not view.memory[PROBING] else 1
    for done in range(1, rounds + 1):
        if not imagine(view, decision, worlds):
            break
        for index in range(choices.count):
            try_move(view, decision, choices.moves[index], worlds)
            choices.values[index] += _worth(view, worlds)
        _sort(choices)
        choices.count = min(
            choices.count, max(entered * (rounds + 2) // (rounds + 2 + 6 * done), _FINALISTS)
        )
    return choices.moves[0]


def _habits(view: View, decision: int, worlds: Worlds) -> tuple[int, int]:
    """What the stand-in would do in this seat, and the number it would bid were nil barred."""
    game, own = worlds.game, worlds.game.seats[view.seat]
    copy(own, view)
    own.params_address = view.stand_in.params[PLAY]
    habit = number = ask(game, view.seat, decision)
    if decision == BID and habit == NIL:
        own.may_nil = False
        number = ask(game, view.seat, BID)
    own.count = 0
    return habit, number


def _worth(view: View, worlds: Worlds) -> float:
    """Summed over the lanes: the chance to win the game, scaled to about a point for a point."""
    game, worth = worlds.game, 0.0
    for_the_game = view.rules.target != NEVER
    scale = 5 * spread_to_come(view) if for_the_game else 0.0
    for lane in range(WIDTH):
        score_lane(view, worlds, lane)
        lead = edge(game, view.side)
        points = lead / (view.rules.sides - 1)
        worth += (
            scale * win_chance(game, view.side) + view.params.greed * points
            if for_the_game
            else points
        )
        if view.memory[PROBING]:
            view.memory[TRIED] += 1
            view.memory[POINTS] += game.scores[view.side]
            view.memory[EDGE] += lead
    return worth


def _sort(choices: Choices) -> None:
    """Best first."""
    moves, values = choices.moves, choices.values
    for start in range(1, choices.count):
        for index in range(start, 0, -1):
            if values[index] > values[index - 1]:
                moves[index], moves[index - 1] = moves[index - 1], moves[index]
                values[index], values[index - 1] = values[index - 1], values[index]
