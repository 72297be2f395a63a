"""Queen of Spades and Mille: a rummy with two decks, in which twos and jokers are wild."""

from simcore.compiler.structs import Layouts
from simcore.engine.family import Family
from simcore.engine.state import USUAL_SEATS
from simcore.games.rummy import (
    display,
    features,
    keys,
    positions,
    questions,
    records,
    routine,
    score_check,
    search,
    state,
    statistics,
    steps,
)

LAYOUTS = Layouts(
    f"{__name__}:LAYOUTS", state, steps, statistics, features, routine, search, capacity=USUAL_SEATS
)
_NOTATION = questions.RummyQuestions()
FAMILY = Family(
    name="rummy",
    title="Rummy",
    about="For two to four players, each for themselves. The highest total wins.",
    layouts=LAYOUTS,
    keys=keys.RummyKeys(),
    notation=_NOTATION,
    statistics=statistics.RummyStatistics(),
    records=records.RummyRecords(),
    display=display.RummyDisplay(),
    learner=features.LEARNER,
    positions=positions.RummyPositions(_NOTATION),
    score_check=score_check.RummyScoreCheck,
)
