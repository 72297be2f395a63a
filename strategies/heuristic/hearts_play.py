"""Card play in Hearts. "The queen" is any heavy card, and "the jack" any bonus card.

Costs are in tenths of a heart.
"""

from strategies.heuristic.hearts_moons import has_moons, moon_advice
from strategies.heuristic.odds import (
    Offer,
    chance_lead_wins,
    chance_void,
    cheapest,
    height,
    is_master,
    masters,
    total,
    voids_among_next,
    weigh,
    within_reach,
)
from tricksim import (
    NO_CARD,
    Card,
    Cards,
    View,
    above,
    anywhere,
    below,
    count,
    first,
    highest,
    inline,
    last,
    narrow,
    only_if,
    points,
    points_on_table,
    prefer,
    quotient,
    unseen,
    where,
    winners,
    winning_seat,
)

_QUEEN = 130
_WORST = 300


def play_hearts(view: View) -> Card:
    out = unseen(view)
    card = moon_advice(view, out) if has_moons(view) else NO_CARD
    if view.leading:
        voids = voids_among_next(view, view.rules.players - 1)
        return prefer(card, cheapest(_lead, view, view.legal, out, voids)[0])
    can_follow = view.legal & view.suit_led != 0
    has_choice_of_points = view.legal & view.rules.heavy_cards != 0
    has_choice_of_points |= (can_follow == 0) & (view.legal & view.rules.point_cards != 0)
    spared = NO_CARD
    if anywhere(has_choice_of_points):
        spared = only_if(_should_spare(view), view.rules.point_cards)
    if anywhere(can_follow):
        card = prefer(card, _follow(view, out, spared) & view.suit_led)
    if anywhere(card == NO_CARD):
        card = prefer(card, _discard(view, out, spared))
    return card


def jacks(view: View) -> Cards:
    return only_if(view.params.sees_bonus, view.rules.bonus_cards)


@inline
def _danger_of_winning(view: View, suit: Cards, out: Cards, seats: int, voids: int) -> int:
    """What the next seats may throw on a trick of this suit."""
    unknown = chance_void(view.rules.players - 1 - voids, count(out & suit))
    each: int = 10 + view.params.queen_fear * (out & view.rules.heavy_cards & ~suit != 0)
    return (each * voids + weigh(each, unknown) * (seats - voids)) * (view.barred == 0)


@inline
def _lead(view: View, cards: Cards, out: Cards, suit: Cards, known_voids: Cards) -> Offer:
    rules, params, others = view.rules, view.params, view.rules.players - 1
    card, voids = first(narrow(cards, ~rules.heavy_cards & ~jacks(view))), count(known_voids & suit)
    queen = first(out & suit & rules.heavy_cards)
    catchers = rules.heavy_cards | above(queen)
    danger = _danger_of_winning(view, suit, out, others, voids)
    stake = params.lead_stake + danger + _QUEEN * (card & catchers != 0)
    stake += params.lead_hearts * (count(out & suit & rules.point_cards) > 1)
    cost = weigh(min(stake, _WORST), chance_lead_wins(others - voids, card, out))
    cost += params.lead_length * count(cards) - weigh(params.lead_keep_exit, height(card, out))
    # A suit that nobody else holds always wins, and wins whatever they care to throw.
    cost += 2 * _WORST * (out & suit == 0)
    # Hunt the queen, but never into one's own ace.
    is_guard = view.hand & suit & catchers != 0
    hunt = where(view.passed & queen != 0, params.lead_hunt_passed, params.lead_hunt) * (queen != 0)
    cost += where(is_guard, params.lead_keep_guards, -hunt)
    if jacks(view) & suit:
        cost += 10 * (view.hand & suit & jacks(view) != 0) + 80 * (card & jacks(view) != 0)
        prize = last(masters(cards & jacks(view), out, suit))
        card, cost = prefer(prize, card), where(prize != 0, danger - 80, cost)
    return card, cost


def _follow(view: View, out: Cards, spared: Cards) -> Card:
    rules, params, suit, taking = view.rules, view.params, view.suit_led, winners(view)
    behind, pot = rules.players - 1 - view.position, points_on_table(view)
    queen = only_if(behind > 0, first(out & suit & rules.heavy_cards))
    clean, legal, urgent = ~rules.heavy_cards & ~above(queen), view.legal, NO_CARD
    if jacks(view):
        prize = last(taking & jacks(view))
        keeps_prize = (pot + points(view, prize) < 0) & ((behind == 0) | is_master(prize, out))
        urgent = prefer(only_if(keeps_prize, prize), only_if(pot < 0, last(taking & clean)))
        legal = narrow(narrow(legal, ~jacks(view)), ~above(first(out & jacks(view))))
    if rules.team_size > 1:  # it would rather overtake a partner than give it the queen
        is_ours = rules.side_of[max(winning_seat(view), 0)] == view.side
        legal = narrow(legal, ~only_if(is_ours, rules.heavy_cards))
    ducks = legal & ~taking
    urgent = prefer(urgent, last(ducks & rules.heavy_cards & ~spared))

    # Shed a high card while that is safe, and worth more than the lead will cost.
    high, low_height = last(legal & clean & taking), height(first(legal), out)
    gain = weigh(params.shed, height(high, out)) + weigh(params.shed_unguarded, low_height)
    gain += params.shed_catcher * (high & above(first(out & rules.heavy_cards)) != 0)
    gain -= params.shed_lead_cost + params.shed_late * view.trick_number
    gain -= params.shed_with_queen * (view.hand & rules.heavy_cards != 0)
    voids = count(voids_among_next(view, behind) & suit)
    pays = (view.barred != 0) | (gain > _danger_of_winning(view, suit, out, behind, voids))
    shed = only_if(pays & (pot <= 0), high & ~rules.point_cards)

    cards = narrow(narrow(legal, ~rules.heavy_cards), clean)
    may_be_beaten = (behind > 0) & (low_height < params.hope)
    forced = where(may_be_beaten, first(cards), last(cards))
    return prefer(prefer(urgent, shed), prefer(last(narrow(ducks, ~rules.heavy_cards)), forced))


def _should_spare(view: View) -> bool:
    """Whether to keep points from the trick's winner: a partner, or late in the game a side
    whose loss would end it while another leads. The points are then saved for the leader."""
    rules, own = view.rules, total(view, view.side)
    brink, best, worst = within_reach(rules.target) - min(rules.moon_value, 1000) // 2, own, own
    for side in range(rules.sides):
        best, worst = min(best, total(view, side)), max(worst, total(view, side))
    can_wait = count(view.hand & below(first(view.hand & rules.heavy_cards))) >= 2
    can_wait |= view.hand & rules.heavy_cards == 0
    aims: bool = (worst >= brink) & (best < own) & can_wait & (view.params.aims > 0)
    if rules.team_size == 1 and not anywhere(aims):
        return aims
    side = rules.side_of[max(winning_seat(view), 0)]
    return (side == view.side) | (aims & (total(view, side) >= brink))


def _discard(view: View, out: Cards, spared: Cards) -> Card:
    legal = narrow(narrow(view.legal, ~jacks(view)), ~spared)
    legal = narrow(legal, ~(spared & view.rules.heavy_cards))
    return prefer(highest(legal & view.rules.heavy_cards), cheapest(_drop, view, legal, out, 0)[0])


@inline
def _drop(view: View, cards: Cards, out: Cards, suit: Cards, _: int) -> Offer:
    rules, params = view.rules, view.params
    card, held, queen = last(cards), view.hand & suit, first(out & suit & rules.heavy_cards)
    worry = height(card, out) + weigh(params.drop_unguarded, height(first(held), out))
    if_short = params.drop_short * (out & suit != 0) + params.drop_catcher * (
        card & above(queen) != 0
    )
    worry += quotient(if_short, count(held)) + params.drop_hearts * (card & rules.point_cards != 0)
    worry -= params.drop_keep_guards * (card & below(queen) != 0)
    worry -= params.drop_keep_own_guards * (held & rules.heavy_cards != 0)
    if jacks(view) & suit:
        worry -= 100 * (card & above(first(out & jacks(view))) != 0)
    return card, -worry
