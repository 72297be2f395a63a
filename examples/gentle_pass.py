"""A table with children: the high spades are not passed, and spades are not led early."""

import tricksim as ts

RULES = {"title": "Hearts with children", "base": "hearts", "target": 50}
PARAMETERS = {"truce": ts.Parameter(3, 0, 12, words="no spade is led for {} tricks")}

HIGH_SPADES = ts.cards("QS KS AS")


def allow_pass(view, cards):
    return cards & ~HIGH_SPADES


def allow_cards(view, cards):
    if view.leading and view.trick_number < view.params.truce:
        return cards & ~ts.SPADES
    return cards
