"""The pass in Hearts."""

from strategies.heuristic.hearts_moons import HONOURS, MOON_WIN, has_moons, weak_spots
from strategies.heuristic.hearts_play import jacks
from strategies.heuristic.odds import Offer, all_masters, cheapest
from tricksim import (
    Cards,
    View,
    above,
    anywhere,
    below,
    count,
    first,
    inline,
    last,
    lowest,
    narrow,
    prefer,
    rank_of,
    where,
)


def pass_in_hearts(view: View) -> Cards:
    kept = view.legal
    for left in range(view.count, 0, -1):
        kept ^= cheapest(_give, view, kept, 0, left)[0]
    if has_moons(view) and anywhere(count(view.legal & HONOURS) >= 5):
        strongest = _keep_for_moon(view)
        spots = weak_spots(view, strongest, view.rules.deck & ~strongest)
        daring = view.params.moon_daring_pass
        daring += view.params.daring_for_the_game * (view.rules.moon == MOON_WIN)
        shoots = (count(view.legal & HONOURS) >= 5) & (spots <= daring)
        kept = where(shoots, strongest, kept)
    return view.legal ^ kept


def _keep_for_moon(view: View) -> Cards:
    """Low point cards go first, since each would give a point away; then the other low cards."""
    kept = view.legal
    winners = HONOURS | all_masters(kept, view.rules.deck & ~kept)
    for _ in range(view.count):
        kept ^= lowest(narrow(kept, view.rules.point_cards & ~winners))
    return kept


@inline
def _give(view: View, cards: Cards, _: Cards, suit: Cards, left: int) -> Offer:
    """The top of a suit, when `left` cards are still to go."""
    rules, params = view.rules, view.params
    queen, jack = first(rules.heavy_cards & suit), first(jacks(view) & suit)
    card = prefer(first(cards & rules.heavy_cards), last(narrow(cards, ~(jack | above(jack)))))
    if queen:  # the cards under her are guards, and stay
        worry = where(card & rules.heavy_cards != 0, params.pass_queen, params.pass_catcher)
        worry -= params.pass_per_guard * count(cards & below(queen)) + 3000 * (
            card & below(queen) != 0
        )
        if rules.narrows_passes:  # if she has to stay, so do all her guards
            worry -= 3000 * (queen & view.hand & ~view.legal != 0)
    else:
        worry = 10 * rank_of(card) + params.pass_unguarded * rank_of(first(cards))
        worry += params.pass_void * (count(cards) <= left) - params.pass_length * count(cards)
        worry += params.pass_hearts * (card & rules.point_cards != 0)
        worry -= 200 * (card & (jack | above(jack)) != 0)
    return card, -worry
