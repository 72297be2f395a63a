"""Playing moves out on sampled deals: to choose one by a race, or to rate them all for advice."""

import math
from typing import Any

from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import copy, count_bits, like, local, record_at, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.counting import Chances
from simcore.engine.course import pass_the_deal
from simcore.engine.encoding import WINNING, Weighing, exponential
from simcore.engine.lineup import Player, take_seat
from simcore.engine.state import NEVER, State, Table, edge, standing_edge
from simcore.search.sampling import Choices, Sampler, list_choices, set_up, try_move, weigh

_FINALISTS = 3
_REACH = 0.2 * WIDTH  # how much a choice usually gains or loses in a round, in a hand's scores


def search(view: Any, decision: int) -> int:
    only = scratch(like(view, Sampler)).only_move(view, decision)
    if only:
        return only
    sampler, choices = local(like(view, Sampler)), local(Choices)
    set_up(sampler, view, decision)
    list_choices(sampler, view, choices)
    (more_deals, more_caution), scale = sampler.effort(decision), sampler.hand_scale(view.rules)
    for index in range(choices.count):  # the policy's own move starts ahead
        choices.values[index] *= view.params.habit * scale * more_caution
    entered, rounds = choices.count, (view.params.samples + WIDTH - 1) // WIDTH * more_deals
    for done in range(1, rounds + 1):
        if choices.count == 1 or not sampler.sample_deals(view):
            break
        for index in range(choices.count):
            choices.values[index] += _worth(sampler, view, choices.moves[index])
        _sort(choices)
        choices.count = min(
            choices.count, max(entered * (rounds + 2) // (rounds + 2 + 6 * done), _FINALISTS)
        )
        if not sampler.in_lanes:  # play-outs in steps are worth saving
            _drop_hopeless(choices, _REACH * scale * math.sqrt(rounds - done))
    return choices.moves[0]


def _worth(sampler: Sampler, view: Any, move: int) -> float:
    """Return the chance to win the game, summed over the deals and scaled to about points."""
    worth, for_the_game = 0.0, view.rules.target != NEVER
    scale = 5 * _spread_to_come(sampler, view) if for_the_game else 0.0
    for deal in range(WIDTH):
        try_move(sampler, view, move, deal)
        points = edge(view.rules, sampler.state.scores, view.side)
        if for_the_game:
            worth += scale * win_chance(sampler, view.side, 0) + view.params.greed * points
        else:
            worth += points
    return worth


def _drop_hopeless(choices: Choices, reach: float) -> None:
    while choices.values[choices.count - 1] < choices.values[0] - reach:
        choices.count -= 1


def _sort(choices: Choices) -> None:
    """Sort the choices, the best first."""
    moves, values = choices.moves, choices.values
    for start in range(1, choices.count):
        for index in range(start, 0, -1):
            if values[index] > values[index - 1]:
                moves[index], moves[index - 1] = moves[index - 1], moves[index]
                values[index], values[index - 1] = values[index - 1], values[index]


def decay(x: float) -> float:
    """Return nearly exp(-x) for x >= 0, the same to the last bit on every computer."""
    part = 1 / (1 + x / 8)
    part *= part
    part *= part
    return part * part


def _spread_to_come(sampler: Sampler, table: Table) -> float:
    """Return how much the totals may still move against each other."""
    rules, highest, scale = table.rules, table.totals[0], sampler.hand_scale(table.rules)
    for side in range(1, rules.sides):
        highest = max(highest, table.totals[side])
    hands = min(max(rules.target - highest, 0) / scale, rules.max_hands - table.hand_number)
    return 0.75 * scale * math.sqrt(hands + 0.3)


def win_chance(sampler: Sampler, side: int, judge: int) -> float:
    """Return a side's chance to win the game after the last play-out, which this uses up.

    If the player at the seat `judge` is a learned one, its network gives the chance.
    """
    state, table, policy = sampler.state, sampler.state.table, sampler.lineup.players[judge]
    if state.winners:
        return (state.winners >> side & 1) / count_bits(state.winners)
    if policy.weigh:
        return _learned_chance(state, policy, side)
    spread, best, weights = _spread_to_come(sampler, table), table.standing(0), 0.0
    for other in range(1, table.rules.sides):
        best = max(best, table.standing(other))
    for other in range(table.rules.sides):
        weights += decay((best - table.standing(other)) / spread)
    return decay((best - table.standing(side)) / spread) / weights


def _learned_chance(state: State, policy: Player, side: int) -> float:
    weighing, total = scratch(Weighing), 0.0
    pass_the_deal(state.table)
    weigh(policy, state.table, state.seats[0], WINNING, weighing)
    for other in range(weighing.count):
        total += exponential(-weighing.scores.of[other])
    return exponential(-weighing.scores.of[side]) / total


FINE = 1_000_000  # fractions are counted in such parts


@struct
class Rating(Struct):
    """Sums over the deals that were tried."""

    move: int
    is_favoured: int  # whether the seat's own policy finds it worth a thought
    points: int  # of the seat's side
    edge: int  # times the number of other sides, which makes it a whole number
    lead: int  # the same in fine parts, less any debts that the hand has brought
    wins: int  # of the game, in fine parts
    chances: Chances


@struct
class Ratings(Struct):
    """What a searching strategy's `rate(view)` is asked and answers, as `view.ratings`."""

    _writable = ("moves", "hands")

    decision: int
    deals: int  # a lane's worth at most
    own_policy: int  # the address of a `Player` for the seat itself; 0 if it plays as the others
    count: int
    moves: Array[Rating]
    hands: Array[int]  # with no moves to try, it gets the sampled cards by deal and then by seat


def rate_moves(view: Any) -> int:
    """Try every move of `view.ratings` on one batch of deals. Returns whether any deal fits."""
    sampler, ratings, choices = local(like(view, Sampler)), view.ratings, local(Choices)
    sampler.is_for_advice = True
    set_up(sampler, view, ratings.decision)
    state, own = sampler.state, sampler.lineup.players[view.seat]
    if ratings.own_policy:
        copy(own, record_at(ratings.own_policy, Player))
        take_seat(sampler.known.seats[view.seat], own)
        take_seat(state.seats[view.seat], own)
        sampler.in_lanes = False
    list_choices(sampler, view, choices)
    if not sampler.sample_deals(view):
        return 0
    for deal in range(0 if ratings.count else ratings.deals):
        sampler.enter(deal)
        for seat in range(view.rules.players):
            ratings.hands[deal * view.rules.players + seat] = state.seats[seat].hand
    rivals, before = view.rules.sides - 1, standing_edge(sampler.known.table, view.side)
    for index in range(ratings.count):
        rating = ratings.moves[index]
        for place in range(choices.count):
            rating.is_favoured |= choices.moves[place] == rating.move
        for deal in range(ratings.deals):
            try_move(sampler, view, rating.move, deal)
            points = edge(view.rules, state.scores, view.side)
            gain = points if state.winners else standing_edge(state.table, view.side) - before
            rating.points += state.scores[view.side]
            rating.edge += round(rivals * points)
            rating.lead += round(FINE * rivals * gain)
            state.note_chances(view.seat, rating.chances)
            rating.wins += int(FINE * win_chance(sampler, view.side, view.seat))
    return 1
