"""Queen of Spades and Mille: a rummy with two decks, in which twos and jokers are wild."""

from simcore.compiler.structs import Layouts
from simcore.engine.family import Family
from simcore.engine.state import USUAL_SEATS
from simcore.games.rummy import (
    display,
    features,
    keys,
    questions,
    records,
    routine,
    score_check,
    state,
    statistics,
    steps,
)

LAYOUTS = Layouts(
    f"{__name__}:LAYOUTS", state, steps, statistics, features, routine, capacity=USUAL_SEATS
)
FAMILY = Family(
    name="rummy",
    title="Rummy",
    about="For two to four players, each for themselves. The highest total wins.",
    layouts=LAYOUTS,
    keys=keys.RummyKeys(),
    notation=questions.RummyQuestions(),
    statistics=statistics.RummyStatistics(),
    records=records.RummyRecords(),
    display=display.RummyDisplay(),
    learner=features.LEARNER,
    score_check=score_check.RummyScoreCheck,
)
