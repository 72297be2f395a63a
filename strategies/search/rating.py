"""Rates given moves for advice, without choosing among them."""

from simcore.compiler.primitives import copy, local, record_at
from simcore.games import step
from simcore.games.features import standing
from simcore.games.layouts import Table
from simcore.players.ratings import FINE
from simcore.tricks.lineup import Player, take_seat
from strategies.search.choices import Choices
from strategies.search.games import list_choices
from strategies.search.playouts import play_out_deal
from strategies.search.values import edge, win_chance
from strategies.search.worlds import Worlds, imagine, set_up
from tricksim import View


def rate_moves(view: View) -> int:
    """Fill in `view.ratings`. Returns whether any deal fits."""
    worlds, ratings, choices = local(Worlds), view.ratings, local(Choices)
    set_up(view, ratings.decision, worlds)
    own = worlds.lineup.players[view.seat]
    if ratings.own_policy:
        copy(own, record_at(ratings.own_policy, Player))
        take_seat(worlds.known.seats[view.seat], own)
        take_seat(worlds.state.seats[view.seat], own)
        worlds.lanes.plan.players[0].play = 0
    list_choices(view, worlds.state, own, choices)
    if not imagine(view, worlds):
        return 0
    state, before = worlds.state, _lead(worlds.known.table, view.side)
    for index in range(ratings.count):
        rating = ratings.moves[index]
        for place in range(choices.count):
            rating.is_favoured |= choices.moves[place] == rating.move
        for lane in range(ratings.deals):
            play_out_deal(view, rating.move, worlds, lane)
            gain = (
                edge(state, view.side) if state.winners else _lead(state.table, view.side) - before
            )
            rating.points += state.scores[view.side]
            rating.edge += edge(state, view.side)
            rating.lead += int(FINE * gain)
            step.note_chances(state, view.seat, rating.chances)
            rating.wins += int(FINE * win_chance(state, own, view.side))
    return 1


def _lead(table: Table, side: int) -> float:
    lead = 0.0
    for other in range(table.rules.sides):
        lead += standing(table, side) - standing(table, other)
    return lead
