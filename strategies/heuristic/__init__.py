"""A good club player: counts cards and voids, and reads the rules from its view.

Its card play and its pass in Hearts also run in vector lanes, where `search` uses them to play
hands out. So they never branch on the cards: each piece of advice gives a card or NO_CARD, and
`prefer` takes the first that has one. `anywhere` only skips advice that nobody needs.
"""

from strategies.heuristic.hearts_passing import pass_in_hearts
from strategies.heuristic.hearts_play import play_hearts
from strategies.heuristic.parameters import PARAMETERS, STYLES
from strategies.heuristic.spades_bidding import bid, blind, draw, exchange
from strategies.heuristic.spades_play import play_spades
from tricksim import Card, Cards, View, anywhere, is_one_card

__all__ = ["LANES", "PARAMETERS", "STYLES", "bid", "blind", "draw", "pass_cards", "play"]

WORDS = {"heuristic": "club players", "shooter": "moon shooters"}
REVISION = 2  # raise it with any change of play, so that no saved study mixes two versions


def play(view: View) -> Card:
    if not anywhere(is_one_card(view.legal) == 0):
        return view.legal
    return play_spades(view) if view.rules.is_spades else play_hearts(view)


def pass_cards(view: View) -> Cards:
    return exchange(view) if view.rules.is_spades else pass_in_hearts(view)


LANES = {"play": play, "pass_cards": pass_in_hearts}
