"""Any legal move, each as likely. Bids 1 to 4, and never blind."""

import tricksim as ts

DRAW_ONE = ts.option("deal", "draw_one")


def play(view: ts.View) -> ts.Card:
    return ts.random_card(view, view.legal)


def pass_cards(view: ts.View) -> ts.Cards:
    return ts.random_cards(view, view.legal, view.count)


def bid(view: ts.View) -> int:
    """Uniform bids up to 13 would never finish a game."""
    return ts.nearest_bid(view, 1 + ts.random_below(view, 4))


def blind(view: ts.View) -> int:
    return ts.NO_BID


def draw(view: ts.View) -> ts.Card:
    if view.rules.deal == DRAW_ONE and ts.random_below(view, 2):
        return ts.NO_CARD
    return ts.random_card(view, view.legal)


def move(view: ts.rummy.View) -> int:
    return ts.rummy.random_move(view)


LANES = {"play": play, "pass_cards": pass_cards}
