"""Each player's edge over the others, from results at tables whose players may change.

A player's result is taken to be that player's skill plus luck, and only differences within a table
count. The skills are fitted by least squares.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from simcore.stats.intervals import Estimate, around, multiplier, widening

_POWER = 0.8  # the chance that the games which are asked for settle a lead


@dataclass(frozen=True)
class TableRatings:
    """`skills` add up to zero in each group of players who have met, directly or through others."""

    skills: Any
    covariance: Any
    groups: Any  # the group of each player
    degrees_of_freedom: int
    luck: float | None  # the chance that equal players would differ as much

    def edge(self, player: int) -> Estimate:
        """Return the player's skill against the mean of the others in the group."""
        size = int((self.groups == self.groups[player]).sum())
        if size == 1:
            return {"value": None, "low": None, "high": None}
        value, error = self.skills[player], math.sqrt(abs(self.covariance[player, player]))
        value, error = (round(float(each) * size / (size - 1), 9) + 0.0 for each in (value, error))
        if self.luck is None:
            return {"value": value, "low": None, "high": None}
        return around(value, self._errors_for(1) * error)

    def standard_score(self, player: int) -> float:
        """Return how many standard errors the player lies above the others."""
        variance = self.covariance[player, player]
        return float(self.skills[player] / math.sqrt(variance)) if variance > 0 else 0.0

    def is_clear(self, player: int) -> bool:
        """Whether the player is above the others, even if picked for looking the best."""
        return self.luck is not None and self.standard_score(player) > self._errors_to_be_clear

    def is_ahead(self, player: int, other: int) -> bool:
        """Whether the interval of the difference between two players lies above zero."""
        both = self.covariance[np.ix_([player, other], [player, other])]
        error = math.sqrt(max(both[0, 0] + both[1, 1] - 2 * both[0, 1], 0))
        have_met = self.groups[player] == self.groups[other]
        return bool(
            have_met and self.skills[player] - self.skills[other] > self._errors_for(1) * error
        )

    def growth_to_be_clear(self, player: int) -> float | None:
        """Return how many times as many results would make a lead of the present size clear."""
        score = self.standard_score(player)
        if self.luck is None or score < 1e-6:
            return None
        wanted = self._errors_to_be_clear + float(scipy.special.ndtri(_POWER))
        return 1.0 if self.is_clear(player) else (wanted / score) ** 2

    @property
    def _errors_to_be_clear(self) -> float:
        return self._errors_for(len(self.skills))

    def _errors_for(self, picks: int) -> float:
        size = self.degrees_of_freedom + 1
        return multiplier(size) * widening(size, picks)


def rate_tables(players: int, seated: Any, results: Any) -> TableRatings:
    """Each row of `seated` has the players of one table, and that of `results` how they did."""
    tables, sides = seated.shape
    centred = results - results.mean(axis=1, keepdims=True)
    sums = np.bincount(seated.ravel(), centred.ravel(), players)
    pairs = (seated[:, :, None] * players + seated[:, None, :]).ravel()
    meetings = np.bincount(pairs, minlength=players**2).reshape(players, players)
    group_count, groups = scipy.sparse.csgraph.connected_components(meetings)
    inverse = np.linalg.pinv(np.diag(meetings.diagonal()) - meetings / sides, 1e-10, hermitian=True)
    skills, fitted = inverse @ sums, players - group_count
    explained, freedom = float(skills @ sums), tables * (sides - 1) - fitted
    variance = (float((centred**2).sum()) - explained) / freedom if freedom > 0 else 0.0
    if variance < 1e-9:
        return TableRatings(skills, 0 * inverse, groups, freedom, None)
    luck = float(scipy.special.fdtrc(fitted, freedom, max(explained, 0) / fitted / variance))
    return TableRatings(skills, variance * inverse, groups, freedom, luck)
