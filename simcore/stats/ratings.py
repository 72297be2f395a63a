"""Ratings from the duels of a tournament, with a mean of zero: in Elo, and in points a hand."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from simcore.stats.figures import Figure, group_size, variance
from simcore.stats.intervals import Estimate, around, half_width, multiplier, with_unseen
from simcore.stats.tally import Tally

ELO_SCALE = 400 / math.log(10)
_STEPS = 200


@dataclass(frozen=True)
class Pairing:
    a: int
    b: int
    share: Figure  # of a
    games: int
    edge: Estimate  # of a, in points a hand
    jump: float  # of the share, as `intervals` explains


def finite_share(share: float, games: int) -> float:
    """Half a win is kept for the loser, so that a rating stays finite."""
    least = 0.5 / (games + 1)
    return min(max(share, least), 1 - least)


def fit_edges(players: int, pairings: list[Pairing]) -> list[Estimate]:
    """Return each player's points a hand above the mean of the field, by least squares."""

    def of_player(player: int) -> Estimate:
        own = [each for each in pairings if player in (each.a, each.b)]
        if any(each.edge["value"] is None for each in own):
            return {"value": None, "low": None, "high": None}
        value = sum((each.edge["value"] or 0) * (1 if each.a == player else -1) for each in own)
        reach = math.hypot(*(half_width(each.edge) for each in own))
        if math.isinf(reach):
            return {"value": value / players, "low": None, "high": None}
        return around(value / players, reach / players)

    return [of_player(player) for player in range(players)]


def fit_ratings(players: int, pairings: list[Pairing], tally: Tally) -> list[Estimate]:
    """Return Bradley-Terry ratings on the Elo scale, fitted by Newton's method.

    The pairings are independent and equally long.
    """
    if not tally.blocks:
        return [{"value": None, "low": None, "high": None} for _ in range(players)]
    design = np.zeros((len(pairings), players))
    for row, pairing in enumerate(pairings):
        design[row, [pairing.a, pairing.b]] = 1, -1
    shares = np.array([finite_share(float(each.share.value or 0), each.games) for each in pairings])
    strengths = np.zeros(players)
    for _ in range(_STEPS):
        expected = scipy.special.expit(design @ strengths)
        curvature = design.T @ (design * (expected * (1 - expected))[:, None])
        # The constant pins the mean. Each row says how the shares move one strength.
        sensitivity = np.linalg.solve(curvature + 1 / players, design.T)
        step = sensitivity @ (shares - expected)
        strengths += step / max(np.abs(step).max(), 1)
    values = np.round(ELO_SCALE * strengths, 6).tolist()
    size = min(tally.blocks, *(group_size(pairing.share, tally) for pairing in pairings))
    if size < 2:
        return [{"value": value, "low": None, "high": None} for value in values]
    spreads = [with_unseen(variance(each.share, tally), each.jump) for each in pairings]
    reaches = ELO_SCALE * multiplier(size) * np.sqrt(sensitivity**2 @ spreads)
    return [
        {"value": value, "low": value - reach, "high": value + reach}
        for value, reach in zip(values, np.round(reaches, 6).tolist(), strict=True)
    ]
