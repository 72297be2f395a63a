"""Oh Hell, in which the hand's size and the trumps change with every deal."""

from simcore.compiler.structs import Layouts
from simcore.engine.family import Family
from simcore.games.oh_hell import features, keys, notation, routine, statistics, steps
from simcore.games.oh_hell.guide import GUIDE
from simcore.games.oh_hell.score_check import OhHellScoreCheck
from simcore.tricks.hand.bidding import BiddingEvents
from simcore.tricks.statistics import BiddingHistograms, BiddingRivalCounters, TrickSeatCounters
from simcore.tricks.view import TrickSeat

_MODULES = steps, statistics, notation, features, routine
_LIBRARY = TrickSeat, BiddingEvents, TrickSeatCounters, BiddingRivalCounters, BiddingHistograms
LAYOUTS = Layouts(f"{__name__}:LAYOUTS", *_MODULES, *_LIBRARY, capacity=keys.MOST_PLAYERS)
_NOTATION, _STATISTICS = notation.OhHellNotation(), statistics.OhHellStatistics()
FAMILY = Family(
    name="oh_hell",
    title="Oh Hell",
    about="For two to ten players, each for themselves. The highest total wins.",
    layouts=LAYOUTS,
    keys=keys.OhHellKeys(),
    notation=_NOTATION,
    statistics=_STATISTICS,
    records=notation.OhHellRecords(),
    display=notation.OhHellDisplay(),
    score_check=OhHellScoreCheck,
    learner=features.LEARNER,
    observation=notation.OBSERVATION,
    positions=notation.OhHellPositions(_NOTATION, _STATISTICS),
    guide=GUIDE,
)
