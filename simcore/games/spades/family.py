"""Spades as the rest of tricksim sees it."""

from pathlib import Path

from simcore.games.family import Family
from simcore.games.spades import chances, counting, features, figures, keys, notation
from simcore.games.spades.layout import SpadesEntrantCounters, SpadesEvents

FAMILY = Family(
    name="spades",
    about="For two to six players. The highest total wins.",
    presets=Path(__file__).with_name("presets"),
    lowest_wins=False,
    own_keys=keys,
    counting=counting,
    figures=figures,
    chances=chances,
    notation=notation,
    features=features.SPACE,
    recipe=features.RECIPE,
    events=SpadesEvents,
    entrant_counters=SpadesEntrantCounters,
)
