"""Empties its shortest suit, then throws its worst cards. numba compiles it."""

import tricksim as ts

PARAMETERS = {"short": ts.Parameter(2, 0, 6, "a suit of this many cards or fewer is led out")}


def shortest_suit(cards):
    best = cards
    for suit in ts.SUITS:
        if 0 < ts.count(cards & suit) < ts.count(best):
            best = cards & suit
    return best


def play(view):
    worst = view.legal & view.rules.heavy_cards
    if view.leading:
        short = shortest_suit(view.legal & ~ts.SPADES)
        return ts.lowest(short if 0 < ts.count(short) <= view.params.short else view.legal)
    losers = view.legal & ~ts.winners(view)
    if losers:
        return ts.highest(ts.narrow(losers, worst))
    cards = ts.narrow(view.legal, ~worst)
    return ts.highest(cards) if ts.is_last_to_play(view) else ts.lowest(cards)
