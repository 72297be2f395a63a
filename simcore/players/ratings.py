"""What a searching strategy's `rate(view)` is asked, and what it answers, as `view.ratings`."""

from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.counters import Chances

FINE = 1_000_000  # fractions are counted in such parts


@struct
class Rating(Struct):
    """Sums over the deals that were tried."""

    move: int
    is_favoured: int  # whether the seat's own policy finds it worth a thought
    points: int  # of the seat's side
    edge: int  # over each other side
    lead: int  # the same in fine parts, less what the bags that were taken are likely to cost
    wins: int  # of the game, in fine parts
    chances: Chances


@struct
class Ratings(Struct):
    """`rate` tries every move on one batch of deals, and returns whether any deal fits."""

    _writable = ("moves",)

    decision: int
    deals: int  # a lane's worth at most
    own_policy: int  # the address of a `Player` for the seat itself; 0 if it plays as the others
    count: int
    moves: Array[Rating]
