"""Rough chances in whole percent, and choosing among the suits. Every number fits 16 bits."""

from collections.abc import Callable

from tricksim import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES,
    TWOS,
    Card,
    Cards,
    View,
    above,
    below,
    count,
    inline,
    last,
    quotient,
    seat_to_left,
    suit_of,
    where,
)

# A suit's candidate among some cards, and what playing it costs.
Offer = tuple[Card, int]

_NO_OFFER = 30_000
TOTAL_LIMIT = 10_000  # lanes know totals only so far


def percent(part: int, whole: int) -> int:
    return quotient(100 * part, whole)


def weigh(weight: int, chance: int) -> int:
    return quotient(weight * chance, 100)


def chance_void(holders: int, cards: int) -> int:
    """That one of the holders has none of these cards."""
    return percent(holders, holders + cards * cards)


def chance_lead_wins(holders: int, card: Card, out: Cards) -> int:
    """That a lead takes the trick although everyone ducks who can."""
    lower, higher = count(out & below(card)), min(count(out & above(card)), 4)
    return where(higher == 0, 100, percent(lower * lower, lower * lower + holders * higher))


def height(card: Card, out: Cards) -> int:
    """The part of its suit's unseen cards that a card beats."""
    return percent(count(out & below(card)), count(out & suit_of(card)))


def masters(cards: Cards, out: Cards, suit: Cards) -> Cards:
    """The cards of a suit that no unseen card beats."""
    best_out = last(out & suit)
    return cards & suit & ~(below(best_out) | best_out)


def all_masters(cards: Cards, out: Cards) -> Cards:
    minors = masters(cards, out, CLUBS) | masters(cards, out, DIAMONDS)
    return minors | masters(cards, out, SPADES) | masters(cards, out, HEARTS)


def is_master(card: Card, out: Cards) -> bool:
    return out & above(card) == 0


def voids_among_next(view: View, seats: int) -> Cards:
    """For each suit, as many of its cards as there are known voids among the next seats."""
    tallies = 0
    for steps in range(1, seats + 1):
        tallies |= view.voids[seat_to_left(view, steps)] & TWOS << steps
    return tallies


def total(view: View, side: int) -> int:
    return min(max(view.totals[side], -TOTAL_LIMIT), TOTAL_LIMIT)


def within_reach(limit: int) -> int:
    """A rule's number, which may be NEVER, cut to what can be compared with a `total`."""
    return min(limit, 2 * TOTAL_LIMIT)


@inline
def cheapest(
    offer: Callable[..., Offer], view: View, cards: Cards, out: Cards, extra: int
) -> Offer:
    """The best of `offer(view, cards, out, suit, extra)` over the suits that have a card."""
    clubs = offer(view, cards & CLUBS, out, CLUBS, extra)
    diamonds = offer(view, cards & DIAMONDS, out, DIAMONDS, extra)
    spades = offer(view, cards & SPADES, out, SPADES, extra)
    hearts = offer(view, cards & HEARTS, out, HEARTS, extra)
    return _better(_better(clubs, diamonds), _better(spades, hearts))


def _better(one: Offer, other: Offer) -> Offer:
    cost, other_cost = (
        where(one[0] == 0, _NO_OFFER, one[1]),
        where(other[0] == 0, _NO_OFFER, other[1]),
    )
    return where(other_cost < cost, other[0], one[0]), min(cost, other_cost)
