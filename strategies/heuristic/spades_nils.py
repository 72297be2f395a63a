"""Spades with a nil in play: making one, covering a partner's and attacking a rival's."""

from strategies.heuristic.odds import Offer, chance_lead_wins, cheapest, height, is_master, weigh
from tricksim import (
    SPADES,
    Card,
    Cards,
    View,
    anywhere,
    count,
    first,
    highest,
    inline,
    is_last_to_play,
    last,
    narrow,
    only_if,
    prefer,
    quotient,
    where,
    winners,
    winning_card,
    winning_seat,
)


def avoid_tricks(view: View, out: Cards) -> Card:
    if view.leading:
        return cheapest(_lead_to_lose, view, view.legal, out, 0)[0]
    ducks, low = view.legal & ~winners(view), first(view.legal)
    card = last(ducks)
    discards = (ducks != 0) & (ducks & view.suit_led == 0)
    if anywhere(discards):
        card = where(discards, cheapest(_drop_risk, view, ducks, out, 0)[0], card)
    if is_last_to_play(view):
        return prefer(card, last(view.legal))
    return prefer(card, where(is_master(low, out), last(view.legal), low))


@inline
def _lead_to_lose(view: View, cards: Cards, out: Cards, suit: Cards, _: int) -> Offer:
    card = first(cards)
    return card, 5 * chance_lead_wins(view.rules.players - 1, card, out) + height(card, out)


@inline
def _drop_risk(view: View, cards: Cards, out: Cards, suit: Cards, _: int) -> Offer:
    params, held = view.params, view.hand & suit
    risk = weigh(params.risk_unguarded, height(first(held), out)) + height(last(cards), out)
    risk += quotient(params.risk_short, count(held)) * (out & suit != 0)
    return last(cards), -risk - params.risk_trump * (suit == SPADES)


def _has_played(view: View, seat: int) -> bool:
    steps = seat - view.leader
    return where(steps < 0, steps + view.rules.players, steps) < view.position


def cover(view: View, friend: int, out: Cards) -> Card:
    """Play high before a partner's nil, and over it when it is winning."""
    lacks = view.voids[friend]
    if view.leading:
        return cheapest(_lead_to_cover, view, view.legal, out, lacks)[0]
    taking, best = winners(view), winning_card(view)
    rescue = only_if(winning_seat(view) == friend, first(taking))
    is_exposed = (height(best, out) < view.params.cover_enough) & (
        best & view.suit_led & ~lacks != 0
    )
    shield = only_if(is_exposed, prefer(last(taking & view.suit_led), first(taking)))
    return where(_has_played(view, friend), rescue, shield)


@inline
def _lead_to_cover(view: View, cards: Cards, out: Cards, suit: Cards, lacks: Cards) -> Offer:
    top, is_void = last(cards), lacks & suit != 0
    safety = height(top, out) + view.params.cover_length * count(cards)
    safety += view.params.cover_trumps * (suit == SPADES)
    card = where(is_void & (is_master(top, out) == 0), first(cards), top)
    return card, -where(is_void, view.params.cover_void, safety)


def attack(view: View, rival: int, out: Cards) -> Card:
    """Stay under a rival's nil, and lead low in the suits that it must follow."""
    follows = ~view.voids[rival]
    if view.leading:
        card, cost = cheapest(_lead_low, view, view.legal & follows, out, 0)
        return only_if(cost < view.params.attack_lead, card)
    duck, best = highest(narrow(view.legal & ~winners(view), ~SPADES)), winning_card(view)
    is_low = (best & view.suit_led & follows != 0) & (height(best, out) < view.params.attack_under)
    ahead = only_if(is_low, prefer(duck, first(view.legal)))
    return where(_has_played(view, rival), only_if(winning_seat(view) == rival, duck), ahead)


@inline
def _lead_low(view: View, cards: Cards, out: Cards, suit: Cards, _: int) -> Offer:
    return only_if(out & suit != 0, first(cards)), height(first(cards), out)
