"""Keys written again in Python: the preset, the key's value, the function's name, and its code."""

TWINS = {
    "queen_at_once": ("hearts", True, "allow_cards", """
QUEEN = ts.cards("QS")
def allow_cards(view, cards):
    return ts.narrow(cards, QUEEN & ~ts.winners(view))
"""),
    "no_pass": ("hearts", ["QS", "AS"], "allow_pass", """
KEPT = ts.cards("QS AS")
def allow_pass(view, cards):
    return cards & ~KEPT
"""),
    "uneven_bids": ("spades-plain", True, "allow_bid", """
def allow_bid(view, bid):
    waiting = tricks = 0
    for seat in range(view.rules.players):
        waiting += view.bids[seat] == ts.NO_BID
        tricks += max(view.bids[seat], 0)
    return bid < ts.NIL or waiting > 1 or tricks + max(bid, 0) != view.rules.hand_size
"""),
    "misdeal": ("spades-plain", "no_spades", "redeal", """
def redeal(view):
    return view.hand & ts.SPADES == 0
"""),
    "no_tricks_bonus": ("hearts", 5, "score", """
def score(table, side, points):
    for seat in range(table.rules.players):
        if table.taken[seat] & table.rules.point_cards == table.rules.point_cards:
            return points
    return points - 5 * (table.tricks[side] == 0)
"""),
    "floor": ("spades-plain", -100, "is_over", """
def is_over(table, over):
    return over or min(table.totals[0], table.totals[1]) <= -100
"""),
}  # fmt: skip
