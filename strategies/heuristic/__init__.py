"""A bot with fixed rules of play: it counts cards and voids, and reads the rules from its view.

Each game has its decisions and its parameters in the module of its name. Card play also runs in
vector lanes, where `search` uses it to play hands out. So it never branches on the cards: each
piece of advice gives a card or NO_CARD, and `prefer` takes the first that has one. `anywhere` only
skips advice that nobody needs.
"""

import importlib
import pkgutil

WORDS = {"shooter": "moon shooters"}

_MODULES = {
    each.name: importlib.import_module(f"{__name__}.{each.name}")
    for each in pkgutil.iter_modules(__path__)
}
BY_GAME = {name: module for name, module in _MODULES.items() if hasattr(module, "PARAMETERS")}
PARAMETERS = {name: each for own in BY_GAME.values() for name, each in own.PARAMETERS.items()}
# Raise a game's REVISION with any change of its play, so that no saved study mixes two versions.
REVISION = {name: module.REVISION for name, module in BY_GAME.items()}


# fmt: off
STYLES = {
    "cautious": (
        "heuristic that never shoots or stops a moon, bids low, and shuns nils.",
        {"moon_daring": -1, "moon_daring_pass": -1, "moon_commitment": 0, "alarm": 150,
         "alarm_queen": 0, "boldness": -0.3, "nil_margin": 5, "blind_trailing": 1000},
    ),
    "shooter": (
        "heuristic that goes for the moon on any fair hand.",
        {"moon_daring": 45, "moon_daring_pass": 60, "moon_commitment": 20, "moon_honours": 30},
    ),
    "bold": (
        "heuristic that bids high, bids nil on thin hands, and bids blind whenever it pays.",
        {"boldness": 1.3, "nil_margin": -2, "blind_trailing": -1000},
    ),
}
# fmt: on
