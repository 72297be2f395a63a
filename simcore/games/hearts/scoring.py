"""Scoring a hand of Hearts."""

from simcore.cards.sets import Cards
from simcore.compiler.primitives import inline, out_of_line, where
from simcore.engine.course import ask_for_scores
from simcore.engine.state import NOBODY, SCORE
from simcore.games.hearts.state import (
    MOON_CHOOSE,
    MOON_NONE,
    MOON_SUBTRACT,
    MOON_WIN,
    HeartsState,
    HeartsTable,
)
from simcore.tricks.view import points_in, tricks_taken


def points_taken(table: HeartsTable, side: int, among: Cards) -> int:
    """Return what a side's tricks are worth so far, counting only the cards `among`."""
    rules, points = table.rules, 0
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        points += points_in(rules, table.taken[seat] & among)
        if rules.deck_twice:
            points += points_in(rules, table.taken_twice[seat] & among)
    return points


def score_hand(state: HeartsState) -> None:
    """Fill `state.scores` and add them to the totals."""
    rules = state.table.rules
    if rules.sides == 4 and not rules.deck_twice:
        _score(state, 4, True)  # the usual table gets a copy of its own, with its loops unrolled
    else:
        _score(state, rules.sides, False)


@inline
def _score(state: HeartsState, sides: int, is_usual: bool) -> None:
    table, rules, scores = state.table, state.table.rules, state.scores
    shooter = NOBODY
    for side in range(sides):
        scores[side] = _points_of_side(table, side, rules.point_cards, is_usual)
        shooter = where(scores[side] == rules.moon_value, side, shooter)
    is_moon = shooter != NOBODY and rules.moon != MOON_NONE
    if is_moon and not _has_what_a_moon_needs(table, shooter):
        is_moon = False
        state.events.spoiled_moons += 1
    if is_moon:
        _score_moon(state, shooter)
    for side in range(sides if rules.bonus_cards else 0):
        scores[side] += _points_of_side(table, side, rules.bonus_cards, is_usual)
    if rules.no_tricks_bonus or rules.doubler:
        _score_extras(state, is_moon)
    if rules.has_hook[SCORE]:
        ask_for_scores(state)
    for side in range(sides):
        table.totals[side] += scores[side]
    if rules.reset_count:
        _reset_totals(state)


@out_of_line
def _reset_totals(state: HeartsState) -> None:
    table, rules = state.table, state.table.rules
    for side in range(rules.sides):
        for index in range(rules.reset_count if state.scores[side] else 0):
            if table.totals[side] == rules.resets[index].total:
                table.totals[side] = rules.resets[index].falls_to
                state.events.resets += 1
                break


def _has_what_a_moon_needs(table: HeartsTable, shooter: int) -> bool:
    for seat in range(table.rules.players):
        if table.rules.side_of[seat] != shooter and table.taken[seat] & table.rules.moon_needs:
            return False
    return True


@inline
def _points_of_side(table: HeartsTable, side: int, among: Cards, is_usual: bool) -> int:
    if is_usual:
        return points_in(table.rules, table.taken[side] & among)
    return points_taken(table, side, among)


def _score_moon(state: HeartsState, shooter: int) -> None:
    table, rules = state.table, state.table.rules
    value = rules.moon_points
    state.events.moons += 1
    state.shooter = shooter
    if rules.moon == MOON_WIN:
        state.contenders = 1 << shooter
    if rules.sun and tricks_taken(table, shooter) == rules.hand_size:
        value *= 2
        state.events.suns += 1
    subtracts = rules.moon == MOON_SUBTRACT or (
        rules.moon == MOON_CHOOSE and _adding_loses(table, shooter, value)
    )
    for side in range(rules.sides):
        state.scores[side] = 0 if subtracts else value
    state.scores[shooter] = -value if subtracts else 0


def _adding_loses(table: HeartsTable, shooter: int, value: int) -> bool:
    """Whether adding would bring a side to the target with the shooter not alone in the lead."""
    own = table.totals[shooter]
    ends, leads = own >= table.rules.target, True
    for side in range(table.rules.sides):
        if side != shooter:
            ends |= table.totals[side] + value >= table.rules.target
            leads &= own < table.totals[side] + value
    return ends and not leads


def _score_extras(state: HeartsState, moon: bool) -> None:
    table, rules = state.table, state.table.rules
    for side in range(rules.sides):
        if rules.no_tricks_bonus and not moon and tricks_taken(table, side) == 0:
            state.scores[side] -= rules.no_tricks_bonus
            state.events.no_tricks_bonuses += 1
        for seat in range(side, rules.players, rules.sides):
            if table.taken[seat] & rules.doubler:
                state.events.doublings += state.scores[side] != 0
                state.scores[side] *= 2
                break
