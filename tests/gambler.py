"""Chooses anything legal, the bids that sensible players shun included."""

import tricksim as ts


def play(view):
    # Mostly high for some seats and low for others, so that moons and nils come off.
    if ts.random_below(view, 4) == 0:
        return ts.random_card(view, view.legal)
    return ts.highest(view.legal) if view.seat == view.dealer else ts.lowest(view.legal)


def pass_cards(view):
    if view.rules.deck_twice:  # one at a time, so that both copies of a card can go
        return ts.highest(view.legal)
    return ts.random_cards(view, view.legal, view.count)


def bid(view):
    if view.may_nil and ts.random_below(view, 4) == 0:
        return ts.NIL
    return ts.nearest_bid(view, ts.random_below(view, 7))


def blind(view):
    whim = ts.random_below(view, 6)
    if whim == 0 and view.may_blind_nil:
        return ts.BLIND_NIL
    return ts.BLIND_SIX if whim == 1 and view.may_blind_six else ts.NO_BID
