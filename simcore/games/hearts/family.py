"""Hearts as the rest of tricksim sees it."""

from pathlib import Path

from simcore.games.family import Family
from simcore.games.hearts import chances, counting, features, figures, keys, notation
from simcore.games.hearts.layout import HeartsEntrantCounters, HeartsEvents

FAMILY = Family(
    name="hearts",
    about="For three to six players. The lowest total wins.",
    presets=Path(__file__).with_name("presets"),
    lowest_wins=True,
    own_keys=keys,
    counting=counting,
    figures=figures,
    chances=chances,
    notation=notation,
    features=features.SPACE,
    recipe=features.RECIPE,
    events=HeartsEvents,
    entrant_counters=HeartsEntrantCounters,
)
