"""Bradley-Terry ratings on the Elo scale, with a mean of zero."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from simcore.stats.figures import Figure, group_size, variance
from simcore.stats.intervals import Estimate, multiplier
from simcore.stats.tally import Tally

ELO_SCALE = 400 / math.log(10)
_STEPS = 200


@dataclass(frozen=True)
class Pairing:
    a: int
    b: int
    share: Figure  # of a
    games: int


def finite_share(share: float, games: int) -> float:
    """Half a win is kept for the loser, so that a rating stays finite."""
    least = 0.5 / (games + 1)
    return min(max(share, least), 1 - least)


def fit_ratings(players: int, pairings: list[Pairing], tally: Tally) -> list[Estimate]:
    """Maximum likelihood by Newton's method. The pairings are independent and equally long."""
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
    # A share that never varied is given the variance of one trial a block.
    spreads = [
        variance(pairing.share, tally) or share * (1 - share) / tally.blocks
        for pairing, share in zip(pairings, shares, strict=True)
    ]
    reaches = ELO_SCALE * multiplier(size) * np.sqrt(sensitivity**2 @ spreads)
    return [
        {"value": value, "low": value - reach, "high": value + reach}
        for value, reach in zip(values, np.round(reaches, 6).tolist(), strict=True)
    ]
