"""Every family of games, and what is looked up across them."""

from typing import Any

from simcore.games.family import Family
from simcore.games.hearts import family as hearts
from simcore.games.layouts import Rulebook
from simcore.games.spades import family as spades
from simcore.games.spades.decisions import BIDDING_A_NUMBER, BIDDING_UNSEEN, DRAWING_A_CARD
from simcore.keys import Choice, Key, Values
from simcore.tricks.decisions import PASSING, PLAYING_A_CARD
from simcore.tricks.keys import COMMON_KEYS
from simcore.tricks.lower import finish_lowering, lower_common
from simcore.tricks.rulebook import NEVER

FAMILIES = {family.name: family for family in (hearts.FAMILY, spades.FAMILY)}
DEFAULT_PRESET = "spardame"

_GAME = Key(
    "game",
    Choice(*FAMILIES),
    "hearts",
    "The family of games. Spar Dame belongs to hearts.",
    "the game is {}",
)
SHARED_KEYS = {"game": _GAME} | COMMON_KEYS
KEYS = {name: SHARED_KEYS | dict(family.own_keys.KEYS) for name, family in FAMILIES.items()}

# In the order of `tricks.state.FUNCTIONS`.
DECISIONS = (PLAYING_A_CARD, PASSING, BIDDING_A_NUMBER, BIDDING_UNSEEN, DRAWING_A_CARD)

TABLE_METRICS = {
    name: metric for family in FAMILIES.values() for name, metric in family.table_metrics.items()
}
STRATEGY_METRICS = {
    name: metric for family in FAMILIES.values() for name, metric in family.strategy_metrics.items()
}


def family_of(rules: Values) -> Family:
    return FAMILIES[rules["game"]]


def with_every_key(stored: Values) -> dict[str, Any]:
    """A key that has been added since a rule set was stored is off."""
    return {name: key.default for name, key in KEYS[stored["game"]].items()} | dict(stored)


def lower(rules: Values) -> Rulebook:
    """A checked rule set as the masks and integers that the engine reads."""
    family = family_of(rules)
    book = Rulebook(sign=-1 if family.lowest_wins else 1, bag_limit=NEVER)
    deck = family.own_keys.deck_of(rules)
    lower_common(rules, KEYS[family.name], deck, book)
    family.own_keys.lower(rules, deck, book)
    finish_lowering(book)
    return book
