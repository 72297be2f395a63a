"""A learned player at another strength, with the same network."""

from dataclasses import replace

from simcore.engine.routine import LEVELS
from simcore.players.specs import Strategy


def is_weakened(learned: Strategy) -> bool:
    return learned.values["strength"] < 1 or learned.values["slips"] > 0


def at_level(learned: Strategy, level: str) -> Strategy:
    return replace(at_strength(learned, LEVELS[level]), name=f"{learned.name} as {level}")


def at_strength(learned: Strategy, strength: float) -> Strategy:
    values = {**learned.values, "strength": strength, "slips": 0.0}
    return replace(learned, name=f"{learned.name} at strength {strength:g}", values=values)
