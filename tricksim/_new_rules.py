"""The last trick costs extra. Try it: tricksim compare THIS_FILE.py --vary penalty=0,5,10"""

from typing import Any

import tricksim as ts

# Any keys that a TOML rule file takes.
RULES = {"base": "spardame"}

# Each is (default, low, high), and works like a key in --set and --vary. Reports say its words.
PARAMETERS = {"penalty": ts.Parameter(5, 0, 50, words="the last trick costs {}")}


def score(table: Any, side: int, points: int) -> int:
    """The side's score for the hand. `points` is what the keys give it."""
    if table.rules.side_of[table.last_winner] == side:
        return points + int(table.params.penalty)
    return points


# `table.taken` has the cards that each seat took. This would charge for the ten of diamonds:
#
#     for seat in range(table.rules.players):
#         if table.taken[seat] & ts.TENS & ts.DIAMONDS and table.rules.side_of[seat] == side:
#             points += 5
#
# Every function is optional. These are the others:
#
# def allow_cards(view, cards):  # those of the legal cards that may be played
#     return cards & ~ts.ACES if view.leading else cards
#
# def allow_pass(view, cards):  # those that may be passed
#     return cards & ~ts.SPADES
#
# def allow_bid(view, bid):  # whether a legal bid may be made
#     return bid != 1
#
# def redeal(view):  # whether this seat's hand is a misdeal
#     return view.hand & (ts.ACES | ts.KINGS | ts.QUEENS | ts.JACKS) == 0
#
# def is_over(table, over):  # whether the game ends; `over` is what the keys say
#     return over or table.hand_number == 7
#
# def has_lost(table, side):  # whether the side is out; table.earlier[0] is the hand before
#     return table.earlier[0].scores[side] >= 26 and table.tricks[side] >= 10
#
# def carry_bags(table, side, bags):  # in Spades, the bags that the side takes to the next hand
#     return 0 if bags < table.bags[side] else bags
