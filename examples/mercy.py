"""Spades with a mercy rule: a large lead ends the game, and only those behind may bid nil."""

import tricksim as ts

RULES = {"title": "Spades with mercy", "base": "spades-plain"}
PARAMETERS = {"lead": ts.Parameter(300, 50, 1000, words="a lead of {} ends the game")}


def allow_bid(view, bid):
    return not ts.is_nil(bid) or view.totals[view.side] <= view.totals[1 - view.side]


def is_over(table, over):
    return over or abs(table.totals[0] - table.totals[1]) >= table.params.lead
