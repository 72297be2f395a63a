"""A rummy player that takes every pile and lays all that it can, as soon as it can.

Try it: tricksim duel examples/eager_rummy.py heuristic --rules queen-of-spades
"""

import tricksim as ts
from tricksim import rummy

PARAMETERS = {"keeps_wilds": ts.Parameter(6, 0, 20, "it lays wild cards only with so few cards")}


def move(view: rummy.View) -> int:
    """Return one small move. The engine asks again until the move is a discard."""
    if not view.has_drawn:
        return rummy.best_take(view) or rummy.DRAW
    uses_wilds = view.hand_sizes[view.seat] <= view.params.keeps_wilds
    singles = ts.NO_CARD
    for rank in range(3, 15):
        cards = view.hand & rummy.cards_of_rank(rank)
        held = rummy.copies(view, cards)
        is_natural = held >= 3 or view.set_ranks[view.seat] & cards != 0
        if (is_natural or uses_wilds) and rummy.best_lay(view, rank):
            return rummy.best_lay(view, rank)
        if held == 1:
            singles |= cards
    if uses_wilds and rummy.best_wild_add(view):
        return rummy.best_wild_add(view)
    choices = singles or ts.narrow(view.hand, ~rummy.WILD)
    return rummy.discard(rummy.cheapest(view, choices))
