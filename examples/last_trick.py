"""Whoever takes the last trick pays for it."""

import tricksim as ts

RULES = {"base": "spardame"}
PARAMETERS = {"penalty": ts.Parameter(10, 0, 50, words="the last trick costs {}")}


def score(table, side, points):
    return points + table.params.penalty * (table.rules.side_of[table.last_winner] == side)
