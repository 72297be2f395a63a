"""Ducks under the winning card when it can. Try it: tricksim duel THIS_FILE.py random"""

import tricksim as ts

# Each is (default, low, high). Set one with -p THIS_FILE.py:risk=0.3, or let `tricksim tune` do it.
PARAMETERS = {"risk": ts.Parameter(0.1, 0.0, 1.0, "how often to lead any card at all")}


def play(view: ts.View) -> ts.Card:
    """Return one card of view.legal. Sets of cards combine with &, | and ~."""
    if view.leading:
        if ts.random_below(view, 100) < 100 * view.params.risk:
            return ts.random_card(view, view.legal)
        return ts.lowest(view.legal)
    winners = ts.winners(view)
    losers = view.legal & ~winners
    if view.rules.is_spades:  # tricks are wanted: win cheaply, or else save the high cards
        return ts.lowest(winners or losers)
    return ts.highest(losers) if losers else ts.lowest(winners)


# Every decision is optional. FALLBACK makes those that are left out, or that return ts.DEFER.
#
# FALLBACK = "expert"  # "heuristic" unless you set it
#
# def pass_cards(view):  # view.count cards of view.legal
#     return ts.highest_cards(view.legal, view.count)
#
# def bid(view):  # view.min_bid to view.max_bid, or ts.NIL if view.may_nil
#     return ts.nearest_bid(view, ts.count(view.hand & (ts.ACES | ts.KINGS)) + 1)
