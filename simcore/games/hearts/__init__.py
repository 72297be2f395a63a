"""Hearts and its relatives, Spar Dame among them."""

from simcore.compiler.structs import Layouts
from simcore.engine.family import Family
from simcore.engine.state import USUAL_SEATS
from simcore.games.hearts import features, keys, notation, routine, search, state, statistics, steps
from simcore.games.hearts.display import HeartsDisplay
from simcore.games.hearts.guide import GUIDE
from simcore.games.hearts.score_check import HeartsScoreCheck
from simcore.tricks.lanes.games import TrickLaneEngine
from simcore.tricks.observing import OBSERVATION, TrickObservations
from simcore.tricks.statistics import TrickSeatCounters
from simcore.tricks.view import TrickSeat

_LIBRARY = TrickSeat, TrickSeatCounters, TrickObservations
LAYOUTS = Layouts(
    f"{__name__}:LAYOUTS",
    state,
    steps,
    statistics,
    features,
    routine,
    search,
    *_LIBRARY,
    capacity=USUAL_SEATS,
)
_NOTATION, _STATISTICS = notation.HeartsNotation(), statistics.HeartsStatistics()
FAMILY = Family(
    name="hearts",
    title="Hearts",
    about="For three to six players. The lowest total wins.",
    layouts=LAYOUTS,
    keys=keys.HeartsKeys(),
    notation=_NOTATION,
    statistics=_STATISTICS,
    records=notation.HeartsRecords(),
    display=HeartsDisplay(),
    score_check=HeartsScoreCheck,
    learner=features.LEARNER,
    observation=OBSERVATION,
    positions=notation.HeartsPositions(_NOTATION, _STATISTICS),
    guide=GUIDE,
    lanes=TrickLaneEngine(passes_in_lanes=True, kitty_size=0),
)
