"""Lays what it can, and keeps its pairs. Try it: tricksim duel THIS_FILE.py random --rules mille"""

import tricksim as ts
from tricksim import rummy

# Each is (default, low, high). Set one with -p THIS_FILE.py:pile=5, or let `tricksim tune` do it.
PARAMETERS = {"pile": ts.Parameter(3, 1, 20, "the fewest cards in a pile that it takes")}


def move(view: rummy.View) -> int:
    """Return one small move. The engine asks again until the move is a discard."""
    if not view.has_drawn:
        take = rummy.best_take(view)  # 0 if the pile cannot be taken
        return take if take and view.pile_size >= view.params.pile else rummy.DRAW
    unpaired = ts.NO_CARD
    for rank in range(3, 15):  # from the three to the ace; twos are wild
        if rummy.best_lay(view, rank):
            return rummy.best_lay(view, rank)
        cards = view.hand & rummy.cards_of_rank(rank)
        if rummy.copies(view, cards) == 1:
            unpaired |= cards
    return rummy.best_wild_add(view) or rummy.discard(rummy.cheapest(view, unpaired or view.hand))
