"""Shooting the moon, and stopping one."""

from strategies.heuristic.odds import all_masters, masters
from tricksim import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    Card,
    Cards,
    View,
    above,
    anywhere,
    count,
    first,
    highest,
    inline,
    is_last_to_play,
    last,
    lowest,
    narrow,
    only_if,
    option,
    prefer,
    quotient,
    where,
    winners,
    winning_seat,
)

HONOURS = ACES | KINGS | QUEENS | JACKS
MOON_NONE, MOON_WIN = option("moon", "none"), option("moon", "win")


def has_moons(view: View) -> bool:
    return view.rules.moon != MOON_NONE and view.rules.point_cards != 0


def moon_advice(view: View, out: Cards) -> Card:
    """A card if this side is going for the moon or another must be stopped."""
    rules, params = view.rules, view.params
    lowest_taker, highest_taker = rules.sides, -1
    for seat in range(rules.players):
        has_points = view.taken[seat] & (rules.point_cards | rules.moon_needs) != 0
        lowest_taker = min(lowest_taker, where(has_points, rules.side_of[seat], rules.sides))
        highest_taker = max(highest_taker, where(has_points, rules.side_of[seat], -1))
    has_all, card = lowest_taker == highest_taker, NO_CARD
    queen_is_taken = view.played & rules.heavy_cards != 0

    is_strong = 100 * count(view.hand & HONOURS) >= params.moon_honours * count(view.hand)
    may_shoot = (has_all & (highest_taker == view.side)) | ((highest_taker < 0) & is_strong)
    if anywhere(may_shoot):
        daring = params.moon_daring + params.moon_commitment * queen_is_taken
        daring += params.daring_for_the_game * (rules.moon == MOON_WIN)
        shoots = may_shoot & (weak_spots(view, view.hand, out) <= daring)
        if anywhere(shoots):
            card = only_if(shoots, _play_for_moon(view, out))

    alarm = params.alarm - params.alarm_queen * queen_is_taken
    if rules.moon == MOON_WIN:
        alarm -= params.alarm_for_the_game
    is_alarming = 100 * count(view.played & rules.point_cards) >= alarm * count(rules.point_cards)
    must_stop = has_all & (highest_taker != view.side) & is_alarming
    if anywhere(must_stop):
        card |= only_if(must_stop, _play_against_moon(view, highest_taker, out))
    return card


def weak_spots(view: View, hand: Cards, out: Cards) -> int:
    """In tenths, the tricks that this hand must give up; those with points count for more."""
    minors = _weakness(view, hand, out, CLUBS) + _weakness(view, hand, out, DIAMONDS)
    return minors + _weakness(view, hand, out, SPADES) + _weakness(view, hand, out, HEARTS)


@inline
def _weakness(view: View, hand: Cards, out: Cards, suit: Cards) -> int:
    tops, rivals = count(masters(hand, out, suit)), count(out & suit)
    rounds_to_clear = quotient(2 * rivals + view.rules.players, view.rules.players)
    stoppers = count(out & above(first(hand & suit)))
    rounds = min(count(hand & suit), rounds_to_clear)
    losers = max(min(rounds - tops, stoppers), 0)
    has_points = count(suit & view.rules.point_cards & (hand | out)) > 1
    return losers * where(has_points, view.params.moon_heart_weight, 10)


def _play_for_moon(view: View, out: Cards) -> Card:
    legal, point_cards = view.legal, view.rules.point_cards
    if view.leading:
        # Lose what must be lost while tricks are still clean, then run the winners.
        tops = all_masters(legal, out)
        is_early = (view.played & point_cards == 0) & (view.trick_number <= view.params.moon_duck)
        losers = only_if(is_early, legal & ~(tops | point_cards | HONOURS))
        return prefer(lowest(losers), highest(narrow(narrow(legal, tops), ~point_cards)))
    taking = only_if((view.trick | view.played) & point_cards != 0, winners(view))
    winner = first(taking) if is_last_to_play(view) else last(taking)
    return prefer(winner, lowest(narrow(legal, ~point_cards)))


def _play_against_moon(view: View, shooter: int, out: Cards) -> Card:
    """Take one heart, or give one to a third side, and until then keep the high cards."""
    rules = view.rules
    legal = narrow(view.legal, ~rules.heavy_cards)
    if view.leading:
        return lowest(narrow(legal, all_masters(legal & rules.point_cards, out)))
    winning_side = rules.side_of[max(winning_seat(view), 0)]
    shooter_has_it = winning_side == shooter
    taking = winners(view) & legal
    stops = ((view.trick | taking) & rules.point_cards != 0) & (view.trick & rules.heavy_cards == 0)
    stops |= shooter_has_it & (view.trick & rules.heavy_cards != 0) & (out & rules.point_cards == 0)
    stopper = (
        only_if(stops & shooter_has_it, first(taking))
        if is_last_to_play(view)
        else only_if(stops, last(taking))
    )
    points = where(winning_side == view.side, legal, view.legal) & rules.point_cards
    gift = only_if((shooter_has_it == 0) & (legal & view.suit_led == 0), points)
    return prefer(stopper, prefer(highest(gift), lowest(narrow(legal, ~rules.point_cards))))
