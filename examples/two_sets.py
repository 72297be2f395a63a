"""Two sets in a row lose the game, and a side's bags go back to zero after the penalty."""

import tricksim as ts

RULES = {"base": "spades-plain"}


def has_lost(table, side):
    last = table.earlier[0]  # it is all zeros in the first hand
    was_set = last.contract_tricks[side] < last.contracts[side]
    return was_set and ts.contract_tricks(table, side) < table.contracts[side]


def carry_bags(table, side, bags):
    has_paid = bags < table.bags[side]  # the keys carry over only what is above the limit
    return 0 if has_paid else bags
