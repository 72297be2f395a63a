"""A small network that learned the game by playing against itself."""

from simcore.compiler.primitives import part_of, record_at
from simcore.engine.routine import LEVELS, PLAYS_LIKE
from simcore.engine.state import Seat, Table
from simcore.learning.network import Network, choose_move, weigh_moves
from tricksim import Parameter, View

USES_NETWORK = True
REVISION = {"hearts": 2, "spades": 2, "oh_hell": 3, "rummy": 2}  # by game, as in `heuristic`
# New shipped networks do not change a player that has a file of weights and full strength.
REVISION_WITH_OWN_WEIGHTS = {"spades": 2, "oh_hell": 2}

PARAMETERS = {
    "adapt": Parameter(
        100_000,
        0,
        10**9,
        "hands of self-play; unless set, only if the rules need it",
        tunable=False,
    ),
    "seed": Parameter(0, 0, 10**9, "of that self-play", tunable=False),
    "strength": Parameter(1.0, 0.0, 1.0, "0 is novice, 0.5 casual and 1 expert"),
    "slips": Parameter(0.0, 0.0, 10.0, "noise in its choices: 1 costs about as much as casual"),
}
STYLES = {
    level: (f"Plays like {PLAYS_LIKE[level]}.", {"strength": LEVELS[level]})
    for level in ("casual", "novice")
}


def decide(view: View, decision: int) -> int:
    network, table = record_at(view.params.network, Network), part_of(view, Table)
    strength, slips = view.params.strength, view.params.slips
    return choose_move(network, table, part_of(view, Seat), decision, strength, slips)


def weigh(view: View) -> int:
    network = record_at(view.params.network, Network)
    return weigh_moves(network, part_of(view, Table), part_of(view, Seat))
