"""Rough chances in whole percent, and choosing among the suits. Every number fits 16 bits."""

from collections.abc import Callable

import tricksim as ts

# A suit's candidate among some cards, and what playing it costs.
Offer = tuple[ts.Card, int]

_NO_OFFER = 30_000
TOTAL_LIMIT = 10_000  # lanes know totals only so far


def percent(part: int, whole: int) -> int:
    return ts.quotient(100 * part, whole)


def weigh(weight: int, chance: int) -> int:
    return ts.quotient(weight * chance, 100)


def chance_void(holders: int, cards: int) -> int:
    """That one of the holders has none of these cards."""
    return percent(holders, holders + cards * cards)


def chance_lead_wins(holders: int, card: ts.Card, out: ts.Cards) -> int:
    """That a lead takes the trick although everyone ducks who can."""
    lower, higher = ts.count(out & ts.below(card)), min(ts.count(out & ts.above(card)), 4)
    return ts.where(higher == 0, 100, percent(lower * lower, lower * lower + holders * higher))


def height(card: ts.Card, out: ts.Cards) -> int:
    """The part of its suit's unseen cards that a card beats."""
    return percent(ts.count(out & ts.below(card)), ts.count(out & ts.suit_of(card)))


def height_in(suit: ts.Cards, card: ts.Card, out: ts.Cards) -> int:
    """Return the `height` of a card of this suit. The suit's cards then share one division."""
    unseen = ts.count(out & suit)
    step = ts.quotient(100 * 256 + unseen - 1, unseen)  # rounded up, which is exact for 16 cards
    return ts.count(out & ts.below(card)) * step >> 8


def masters(cards: ts.Cards, out: ts.Cards, suit: ts.Cards) -> ts.Cards:
    """The cards of a suit that no unseen card beats."""
    best_out = ts.last(out & suit)
    return cards & suit & ~(ts.below(best_out) | best_out)


def all_masters(cards: ts.Cards, out: ts.Cards) -> ts.Cards:
    minors = masters(cards, out, ts.CLUBS) | masters(cards, out, ts.DIAMONDS)
    return minors | masters(cards, out, ts.SPADES) | masters(cards, out, ts.HEARTS)


def is_master(card: ts.Card, out: ts.Cards) -> bool:
    return out & ts.above(card) == 0


def voids_among_next(view: ts.View, seats: int) -> ts.Cards:
    """For each suit, as many of its cards as there are known voids among the next seats."""
    tallies = 0
    for steps in range(1, seats + 1):
        tallies |= view.voids[ts.seat_to_left(view, steps)] & ts.TWOS << steps
    return tallies


def total(view: ts.View, side: int) -> int:
    return min(max(view.totals[side], -TOTAL_LIMIT), TOTAL_LIMIT)


def within_reach(limit: int) -> int:
    """A rule's number, which may be NEVER, cut to what can be compared with a `total`."""
    return min(limit, 2 * TOTAL_LIMIT)


@ts.inline
def cheapest(
    offer: Callable[..., Offer], view: ts.View, cards: ts.Cards, out: ts.Cards, extra: int
) -> Offer:
    """The best of `offer(view, cards, out, suit, extra)` over the suits that have a card."""
    clubs = offer(view, cards & ts.CLUBS, out, ts.CLUBS, extra)
    diamonds = offer(view, cards & ts.DIAMONDS, out, ts.DIAMONDS, extra)
    spades = offer(view, cards & ts.SPADES, out, ts.SPADES, extra)
    hearts = offer(view, cards & ts.HEARTS, out, ts.HEARTS, extra)
    return _better(_better(clubs, diamonds), _better(spades, hearts))


def _better(one: Offer, other: Offer) -> Offer:
    cost = ts.where(one[0] == 0, _NO_OFFER, one[1])
    other_cost = ts.where(other[0] == 0, _NO_OFFER, other[1])
    return ts.where(other_cost < cost, other[0], one[0]), min(cost, other_cost)
