"""The part of the strategies' kit that comes from the games."""

from simcore.compiler.structs import fields
from simcore.errors import unknown
from simcore.games.catalog import KEYS
from simcore.games.hearts.kit import points, points_on_table
from simcore.games.layouts import Rulebook
from simcore.games.spades.bidding import is_last_bidder, is_nil, may_bid, nearest_bid
from simcore.games.spades.layout import BLIND_NIL, BLIND_SIX, NIL, NO_BID
from simcore.games.spades.scoring import contract_tricks
from simcore.keys import Choice

__all__ = [
    "BLIND_NIL",
    "BLIND_SIX",
    "NIL",
    "NO_BID",
    "contract_tricks",
    "is_last_bidder",
    "is_nil",
    "may_bid",
    "nearest_bid",
    "option",
    "points",
    "points_on_table",
]


def option(key: str, value: str) -> int:
    """The number under which `view.rules` has this value of a key, as in option("moon", "add")."""
    choices = {
        name: each.kind
        for keys in KEYS.values()
        for name, each in keys.items()
        if isinstance(each.kind, Choice) and name in fields(Rulebook)
    }
    if key not in choices:
        raise unknown("key with options", key, choices)
    return choices[key].options.index(choices[key].read(value))
