"""Always the highest legal card. Passes its lowest cards, and bids 3."""

from tricksim import NO_BID, Card, Cards, View, highest, lowest_cards, nearest_bid

WORDS = {"high": "players who always play high"}


def play(view: View) -> Card:
    return highest(view.legal)


def pass_cards(view: View) -> Cards:
    return lowest_cards(view.legal, view.count)


def bid(view: View) -> int:
    return nearest_bid(view, 3)


def blind(view: View) -> int:
    return NO_BID


def draw(view: View) -> Card:
    return highest(view.legal)


LANES = {"play": play, "pass_cards": pass_cards}
