"""Spades and its relatives, Call Break among them."""

from simcore.compiler.structs import Layouts
from simcore.engine.family import Family
from simcore.engine.state import USUAL_SEATS
from simcore.games.spades import features, keys, notation, routine, search, state, statistics, steps
from simcore.games.spades.display import SpadesDisplay
from simcore.games.spades.guide import GUIDE
from simcore.games.spades.score_check import SpadesScoreCheck
from simcore.tricks.lanes.games import TrickLaneEngine
from simcore.tricks.observing import OBSERVATION
from simcore.tricks.statistics import BiddingHistograms, BiddingRivalCounters, TrickSeatCounters
from simcore.tricks.view import TrickSeat

_MODULES = state, steps, statistics, notation, features, routine, search
_LIBRARY = TrickSeat, TrickSeatCounters, BiddingRivalCounters, BiddingHistograms
LAYOUTS = Layouts(f"{__name__}:LAYOUTS", *_MODULES, *_LIBRARY, capacity=USUAL_SEATS)
_NOTATION, _STATISTICS = notation.SpadesNotation(), statistics.SpadesStatistics()
FAMILY = Family(
    name="spades",
    title="Spades",
    about="For two to six players. The highest total wins.",
    layouts=LAYOUTS,
    keys=keys.SpadesKeys(),
    notation=_NOTATION,
    statistics=_STATISTICS,
    records=notation.SpadesRecords(),
    display=SpadesDisplay(),
    score_check=SpadesScoreCheck,
    learner=features.LEARNER,
    observation=OBSERVATION,
    positions=notation.SpadesPositions(_NOTATION, _STATISTICS),
    guide=GUIDE,
    lanes=TrickLaneEngine(passes_in_lanes=False),
)
