"""Scoring a hand of Hearts."""

from simcore.engine.cards import Cards, count
from simcore.engine.rulebook import MOON_CHOOSE, MOON_NONE, MOON_SUBTRACT, Rulebook
from simcore.engine.state import NOBODY, Game
from simcore.engine.view import Table
from simcore.native.primitives import inline, where


def points_in(rules: Rulebook, cards: Cards) -> int:
    """What one copy of each of these cards is worth, bonus cards included."""
    return _points_in_groups(rules, cards, rules.point_group_count)


def _points_in_groups(rules: Rulebook, cards: Cards, groups: int) -> int:
    points = 0
    for index in range(groups):
        group = rules.point_groups[index]
        points += group.value * count(cards & group.cards)
    return points


def points_taken(table: Table, side: int, among: Cards) -> int:
    """What a side's tricks are worth so far, counting only the cards `among`."""
    rules, points = table.rules, 0
    for member in range(rules.team_size):
        seat = side + member * rules.sides
        points += points_in(rules, table.taken[seat] & among)
        if table.taken_twice[seat]:
            points += points_in(rules, table.taken_twice[seat] & among)
    return points


def tricks_taken(table: Table, side: int) -> int:
    tricks = 0
    for member in range(table.rules.team_size):
        tricks += table.tricks[side + member * table.rules.sides]
    return tricks


def score_hearts(game: Game) -> None:
    """Fill `game.scores` and add them to the totals."""
    rules = game.table.rules
    if rules.sides == 4 and rules.point_group_count == 2 and not rules.deck_twice:
        _score(game, 4, True)  # the usual table gets a copy of its own, with its loops unrolled
    else:
        _score(game, rules.sides, False)


@inline
def _score(game: Game, sides: int, is_usual: bool) -> None:
    table, rules, scores = game.table, game.table.rules, game.scores
    shooter = NOBODY
    for side in range(sides):
        if is_usual:
            scores[side] = _points_in_groups(rules, table.taken[side] & rules.point_cards, 2)
        else:
            scores[side] = points_taken(table, side, rules.point_cards)
        shooter = where(scores[side] == rules.moon_value, side, shooter)
    is_moon = shooter != NOBODY and rules.moon != MOON_NONE
    if is_moon:
        _score_moon(game, shooter)
    if rules.bonus_cards or rules.no_tricks_bonus or rules.doubler:
        _score_extras(game, is_moon)
    for side in range(sides):
        table.totals[side] += scores[side]
        if rules.exact_reset != rules.target and table.totals[side] == rules.target:
            table.totals[side] = rules.exact_reset
            game.counters.resets += 1


def _score_moon(game: Game, shooter: int) -> None:
    table, rules = game.table, game.table.rules
    value = rules.moon_value
    game.counters.moons += 1
    for seat in range(shooter, rules.players, rules.sides):
        game.counters.entrants[game.players[seat].entrant].moons += 1
    if rules.sun and tricks_taken(table, shooter) == rules.hand_size:
        value *= 2
        game.counters.suns += 1
    subtracts = rules.moon == MOON_SUBTRACT or (
        rules.moon == MOON_CHOOSE and _adding_loses(table, shooter, value)
    )
    for side in range(rules.sides):
        game.scores[side] = 0 if subtracts else value
    game.scores[shooter] = -value if subtracts else 0


def _adding_loses(table: Table, shooter: int, value: int) -> bool:
    """Whether adding would bring a side to the target with the shooter not alone in the lead."""
    own = table.totals[shooter]
    ends, leads = own >= table.rules.target, True
    for side in range(table.rules.sides):
        if side != shooter:
            ends |= table.totals[side] + value >= table.rules.target
            leads &= own < table.totals[side] + value
    return ends and not leads


def _score_extras(game: Game, moon: bool) -> None:
    table, rules = game.table, game.table.rules
    for side in range(rules.sides):
        game.scores[side] += points_taken(table, side, rules.bonus_cards)
        if rules.no_tricks_bonus and not moon and tricks_taken(table, side) == 0:
            game.scores[side] -= rules.no_tricks_bonus
            game.counters.no_tricks_bonuses += 1
        for seat in range(side, rules.players, rules.sides):
            if table.taken[seat] & rules.doubler:
                game.counters.doublings += game.scores[side] != 0
                game.scores[side] *= 2
                break
