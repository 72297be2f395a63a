"""Always the lowest legal card. Passes its highest cards, and bids 2."""

from tricksim import NO_BID, Card, Cards, View, highest_cards, lowest, nearest_bid

WORDS = {"low": "players who always play low"}


def play(view: View) -> Card:
    return lowest(view.legal)


def pass_cards(view: View) -> Cards:
    return highest_cards(view.legal, view.count)


def bid(view: View) -> int:
    return nearest_bid(view, 2)


def blind(view: View) -> int:
    return NO_BID


def draw(view: View) -> Card:
    return lowest(view.legal)


LANES = {"play": play, "pass_cards": pass_cards}
