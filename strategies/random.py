"""Any legal card or pass, each as likely. Bids 1 to 4, and never blind."""

from tricksim import (
    NO_BID,
    NO_CARD,
    Card,
    Cards,
    View,
    nearest_bid,
    option,
    random_below,
    random_card,
    random_cards,
)

DRAW_ONE = option("deal", "draw_one")


def play(view: View) -> Card:
    return random_card(view, view.legal)


def pass_cards(view: View) -> Cards:
    return random_cards(view, view.legal, view.count)


def bid(view: View) -> int:
    """Uniform bids up to 13 would never finish a game."""
    return nearest_bid(view, 1 + random_below(view, 4))


def blind(view: View) -> int:
    return NO_BID


def draw(view: View) -> Card:
    if view.rules.deal == DRAW_ONE and random_below(view, 2):
        return NO_CARD
    return random_card(view, view.legal)


LANES = {"play": play, "pass_cards": pass_cards}
