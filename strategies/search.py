"""Samples deals that fit all it knows, and plays every choice out on them.

The strategy `policy` plays every seat in the play-outs: `heuristic` unless you name another. The
budget is a count of deals, so a seed repeats.
"""

from simcore.search.choosing import rate_moves, search
from simcore.search.sampling import USUAL_INFERENCE
from tricksim import Parameter

WORDS = {"search": "searching players"}
USES_POLICY = True
REVISION_WITH_LEARNED_POLICY = {"hearts": 2, "spades": 2, "oh_hell": 2}  # as in `heuristic`

PARAMETERS = {
    "samples": Parameter(256, 1, 100_000, "deals to try, rounded up to 32s", tunable=False),
    "inference": Parameter(
        USUAL_INFERENCE, 0.0, 4.0, "how far it reads the others' cards from their play"
    ),
    "trust_bids": Parameter(1.0, 0.0, 3.0, "and from their bids"),
    "habit": Parameter(2.0, 0.0, 10.0, "how much it favours what its policy would do"),
    "greed": Parameter(0.6, 0.0, 2.0, "what a point is worth beside the chance to win"),
}

STYLES = {"master": ("search with expert as its policy.", {"policy": "expert"})}


decide, rate = search, rate_moves
