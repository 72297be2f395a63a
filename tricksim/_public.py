"""Every public name. `tricksim` loads this module when one of them is first used."""

from simcore.cards.notation import cards_named as cards
from simcore.cards.notation import names_of as names
from simcore.cards.sets import (
    ACES,
    ALL_CARDS,
    CLUBS,
    DIAMONDS,
    HEARTS,
    HIGH_DEUCE,
    JACKS,
    JOKERS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    SUITS,
    TENS,
    TWOS,
    Card,
    Cards,
    above,
    below,
    count,
    each,
    first,
    highest,
    highest_cards,
    is_one_card,
    last,
    lowest,
    lowest_cards,
    narrow,
    only_if,
    prefer,
    rank_of,
    suit_of,
)
from simcore.cards.streams import random_below, random_card, random_cards
from simcore.compiler.primitives import anywhere, inline, quotient, where
from simcore.engine.family import option
from simcore.engine.lineup import DEFER
from simcore.engine.observing import OBSERVATION_VERSION
from simcore.engine.state import NEVER, NOBODY
from simcore.errors import IllegalRecordError, InputError, RuleError, StrategyError, TricksimError
from simcore.formats import VERSION as __version__
from simcore.tricks.codes import BLIND_NIL, BLIND_SIX, NIL, NO_BID
from simcore.tricks.hand.bidding import (
    contract_tricks,
    is_last_bidder,
    is_nil,
    may_bid,
    nearest_bid,
)
from simcore.tricks.kit import (
    is_last_to_play,
    is_void,
    partner,
    passed_to,
    points,
    points_on_table,
    seat_of_play,
    seat_to_left,
    suit_length,
    sure_tricks,
    unseen,
    winners,
    winning_card,
    winning_seat,
)
from simcore.tricks.observing import ACTIONS
from simcore.user_code.parameters import Parameter
from tricksim import results, rummy
from tricksim._advice import advise, review
from tricksim._app import app
from tricksim._catalog import replay, rules, strategies
from tricksim._compare import compare
from tricksim._environments import env, observation_fields, vector_env
from tricksim._game import Game
from tricksim._guide import guide
from tricksim._player import Player, player
from tricksim._playing import resume
from tricksim._rating import rate
from tricksim._result import Interrupted, Result, load, report
from tricksim._scores import scores
from tricksim._studies import duel, run, tournament, train, tune
from tricksim._table import play
from tricksim._view import Rules, View

__all__ = [
    "ACES",
    "ACTIONS",
    "ALL_CARDS",
    "BLIND_NIL",
    "BLIND_SIX",
    "CLUBS",
    "DEFER",
    "DIAMONDS",
    "HEARTS",
    "HIGH_DEUCE",
    "JACKS",
    "JOKERS",
    "KINGS",
    "NEVER",
    "NIL",
    "NOBODY",
    "NO_BID",
    "NO_CARD",
    "OBSERVATION_VERSION",
    "QUEENS",
    "SPADES",
    "SUITS",
    "TENS",
    "TWOS",
    "Card",
    "Cards",
    "Game",
    "IllegalRecordError",
    "InputError",
    "Interrupted",
    "Parameter",
    "Player",
    "Result",
    "RuleError",
    "Rules",
    "StrategyError",
    "TricksimError",
    "View",
    "__version__",
    "above",
    "advise",
    "anywhere",
    "app",
    "below",
    "cards",
    "compare",
    "contract_tricks",
    "count",
    "duel",
    "each",
    "env",
    "first",
    "guide",
    "highest",
    "highest_cards",
    "inline",
    "is_last_bidder",
    "is_last_to_play",
    "is_nil",
    "is_one_card",
    "is_void",
    "last",
    "load",
    "lowest",
    "lowest_cards",
    "may_bid",
    "names",
    "narrow",
    "nearest_bid",
    "observation_fields",
    "only_if",
    "option",
    "partner",
    "passed_to",
    "play",
    "player",
    "points",
    "points_on_table",
    "prefer",
    "quotient",
    "random_below",
    "random_card",
    "random_cards",
    "rank_of",
    "rate",
    "replay",
    "report",
    "results",
    "resume",
    "review",
    "rules",
    "rummy",
    "run",
    "scores",
    "seat_of_play",
    "seat_to_left",
    "strategies",
    "suit_length",
    "suit_of",
    "sure_tricks",
    "tournament",
    "train",
    "tune",
    "unseen",
    "vector_env",
    "where",
    "winners",
    "winning_card",
    "winning_seat",
]
