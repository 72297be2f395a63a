"""A small network that learned the game by playing against itself."""

from simcore.compiler.primitives import part_of, record_at
from simcore.engine.state import Seat, Table
from simcore.learning.network import Network, choose_move, weigh_moves
from tricksim import Parameter, View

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


def decide(view: View, decision: int) -> int:
    network, table = record_at(view.params.network, Network), part_of(view, Table)
    return choose_move(network, table, part_of(view, Seat), decision, view.params.slips)


def weigh(view: View) -> int:
    network = record_at(view.params.network, Network)
    return weigh_moves(network, part_of(view, Table), part_of(view, Seat))
