"""The kit for strategies that play the rummy. A rank is 2 to 14, as `rank_of` gives it."""

from simcore.games.rummy.kit import (
    best_lay,
    best_take,
    best_wild_add,
    chance_of_pair,
    cheapest,
    dearest,
    is_legal,
    points,
    random_move,
    unseen_copies,
    wilds_short,
)
from simcore.games.rummy.moves import DRAW, NO_MOVE, add, discard, lay, take
from simcore.games.rummy.notation import move_text
from simcore.games.rummy.reading import copies
from simcore.games.rummy.state import WILD, cards_of_rank
from simcore.games.rummy.state import RummyView as View

__all__ = [
    "DRAW",
    "NO_MOVE",
    "WILD",
    "View",
    "add",
    "best_lay",
    "best_take",
    "best_wild_add",
    "cards_of_rank",
    "chance_of_pair",
    "cheapest",
    "copies",
    "dearest",
    "discard",
    "is_legal",
    "lay",
    "move_text",
    "points",
    "random_move",
    "take",
    "unseen_copies",
    "wilds_short",
]
