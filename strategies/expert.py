"""A small network that learned the game by playing against itself."""

from simcore.compiler.primitives import part_of, record_at
from simcore.games.features import slip_temperature
from simcore.games.layouts import Seat, Table
from simcore.learning.network import Network
from simcore.learning.policy import choose, weigh_moves
from simcore.tricks.state import BID, BLIND, DRAW, PASS, PLAY
from tricksim import Card, Cards, Parameter, View

USES_NETWORK = True

PARAMETERS = {
    "adapt": Parameter(
        300_000, 0, 10**9, "hands of self-play under rules that are new to it", tunable=False
    ),
    "seed": Parameter(0, 0, 10**9, "of that self-play", tunable=False),
    "slips": Parameter(0.0, 0.0, 10.0, "how often it makes a worse move: 1 is casual, 2 novice"),
}

STYLES = {
    "casual": ("expert that slips now and then, and so is level with heuristic.", {"slips": 1.0}),
    "novice": (
        "expert that slips often, halfway in points from heuristic to random.",
        {"slips": 2.0},
    ),
}


def _choose(view: View, decision: int) -> int:
    table, own = part_of(view, Table), part_of(view, Seat)
    temperature = slip_temperature(table.rules, view.params.slips)
    return choose(record_at(view.params.network, Network), table, own, decision, temperature)


def weigh(view: View) -> int:
    network = record_at(view.params.network, Network)
    return weigh_moves(network, part_of(view, Table), part_of(view, Seat))


def play(view: View) -> Card:
    return _choose(view, PLAY)


def pass_cards(view: View) -> Cards:
    return _choose(view, PASS)


def bid(view: View) -> int:
    return _choose(view, BID)


def blind(view: View) -> int:
    return _choose(view, BLIND)


def draw(view: View) -> Card:
    return _choose(view, DRAW)
