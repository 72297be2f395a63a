"""heuristic, but it wins the fourth or fifth trick with the queen of spades if it plays last."""

import tricksim as ts

QUEEN = ts.cards("QS")


def play(view: ts.View) -> ts.Card:
    can_take_her = ts.is_last_to_play(view) and ts.winners(view) & QUEEN
    return QUEEN if can_take_her and view.trick_number in (3, 4) else ts.DEFER
