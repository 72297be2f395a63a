"""What a searching strategy's `rate(view)` is asked, and what it answers, as `view.ratings`."""

from simcore.compiler.structs import Array, Struct, struct


@struct
class Rating(Struct):
    """Sums over the deals that were tried."""

    move: int
    points: int  # of the seat's side
    edge: int  # over each other side


@struct
class Ratings(Struct):
    """`rate` tries every move on one batch of deals, and returns how many deals that was."""

    _writable = ("moves",)

    decision: int
    count: int
    moves: Array[Rating]
