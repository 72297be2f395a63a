"""Going round the table."""

from simcore.compiler.primitives import where


def seat_after(seat: int, steps: int, players: int) -> int:
    """The seat this many places to the left, for at most one round."""
    ahead = seat + steps
    return ahead & 3 if players == 4 else where(ahead >= players, ahead - players, ahead)
