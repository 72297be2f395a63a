"""Samples deals that fit all it knows, and plays every choice out on them.

The strategy `policy` plays every seat in the play-outs: `heuristic` unless you name another. The
budget is a count of deals, so a seed repeats.
"""

from simcore.scripts.parameters import Parameter
from simcore.tricks.state import BID, BLIND, DRAW, PASS, PLAY
from strategies.search.rating import rate_moves
from strategies.search.trials import choose
from tricksim import Card, Cards, View

WORDS = {"search": "searching players"}
USES_POLICY = True

PARAMETERS = {
    "samples": Parameter(256, 1, 100_000, "deals to try, rounded up to 32s", tunable=False),
    "inference": Parameter(2.0, 0.0, 4.0, "how far it reads the others' cards from their play"),
    "trust_bids": Parameter(1.0, 0.0, 3.0, "and from their bids", game="spades"),
    "habit": Parameter(2.0, 0.0, 10.0, "how much it favours what its policy would do"),
    "greed": Parameter(0.6, 0.0, 2.0, "what a point is worth beside the chance to win"),
}

STYLES = {"master": ("search with expert as its policy.", {"policy": "expert"})}


def play(view: View) -> Card:
    return choose(view, PLAY)


def pass_cards(view: View) -> Cards:
    return choose(view, PASS)


def bid(view: View) -> int:
    return choose(view, BID)


def blind(view: View) -> int:
    return choose(view, BLIND)


def draw(view: View) -> Card:
    return choose(view, DRAW)


def rate(view: View) -> int:
    return rate_moves(view)
