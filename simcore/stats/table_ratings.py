"""Each player's edge over the others, from results at tables whose players may change.

A player's result is taken to be that player's skill plus luck, and only differences within a table
count. The skills are fitted by least squares. A player may also have good and bad periods, such as
evenings, which the intervals allow for.
"""

import itertools
import math
from collections.abc import Sequence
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
    degrees_of_freedom: float
    luck: float | None  # the chance that equal players would differ as much
    grouping: int  # the place of the periods that were allowed for, among those that were offered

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


def rate_tables(
    players: int,
    seated: Sequence[Sequence[int]],
    results: Sequence[Sequence[float]],
    groupings: Sequence[Sequence[int]] = (),
) -> TableRatings:
    """Rate the players. `seated[i]` lists the players at table i, and `results[i]` their results.

    Each of the `groupings` numbers the period of every table, such as its date. The first in which
    players can be compared across periods is used. Without one, the tables are independent.
    """
    sizes = np.array([len(each) for each in seated], int)
    who = np.fromiter(itertools.chain.from_iterable(seated), int)
    tables = np.repeat(np.arange(len(sizes)), sizes)
    outcomes = np.fromiter(itertools.chain.from_iterable(results), float)
    centred = outcomes - (np.bincount(tables, outcomes, len(sizes)) / sizes)[tables]
    information = _information(who, players, tables, sizes).toarray()
    group_count, groups = scipy.sparse.csgraph.connected_components(information != 0)
    inverse = np.linalg.pinv(information, 1e-10, hermitian=True)
    skills, fitted = inverse @ np.bincount(who, centred, players), players - group_count
    expected = skills[who] - (np.bincount(tables, skills[who], len(sizes)) / sizes)[tables]
    residuals, freedom = centred - expected, float(len(who) - len(sizes) - fitted)
    variance = float(residuals @ residuals) / freedom if freedom > 0 else 0.0
    if variance < 1e-9:
        return TableRatings(skills, 0 * inverse, groups, freedom, None, len(groupings))
    covariance, grouping = variance * inverse, len(groupings)
    for place, periods in enumerate(groupings):
        spells, of_entry = np.unique(np.array(periods)[tables] * players + who, return_inverse=True)
        own = _information(of_entry, len(spells), tables, sizes)
        sums = np.bincount(of_entry, residuals)
        if found := _with_periods(own, spells % players, sums, inverse, variance, freedom):
            (covariance, freedom), grouping = found, place
            break
    spread = float(skills @ np.linalg.pinv(covariance, 1e-10, hermitian=True) @ skills)
    luck = float(scipy.special.fdtrc(fitted, freedom, max(spread, 0) / fitted))
    return TableRatings(skills, covariance, groups, freedom, luck, grouping)


def _information(who: Any, count: int, tables: Any, sizes: Any) -> Any:
    """Return the normal matrix of least squares, where only differences within a table count."""
    shape = len(sizes), count
    seats = scipy.sparse.csr_array((np.ones(len(who)), (tables, who)), shape)
    shares = scipy.sparse.csr_array((1 / sizes[tables], (tables, who)), shape)
    return scipy.sparse.diags_array(np.bincount(who, minlength=count) * 1.0) - seats.T @ shares


def _with_periods(
    information: Any, owners: Any, sums: Any, inverse: Any, variance: float, freedom: float
) -> tuple[Any, float] | None:
    """Return the covariance of the skills, and its degrees of freedom, if form varies by period.

    A spell is one player's results in one period. `information`, `owners` and the `sums` of the
    residuals go by spell. The variance of form is found by the method of moments, and the degrees
    of freedom are Satterthwaite's. Return None if the periods tell nothing about form.
    """
    spells = np.arange(len(owners))
    by_player = scipy.sparse.csr_array(
        (spells * 0.0 + 1, (spells, owners)), (len(spells), len(inverse))
    )
    mixed = information @ by_player
    gain = inverse @ (mixed.T @ mixed).toarray()
    # These are the traces of the residuals' matrix between spells, and of its square.
    first = information.trace() - np.trace(gain)
    third = (inverse * (mixed.T @ information @ mixed).toarray()).sum()
    second = (information * information).sum() - 2 * third + (gain * gain.T).sum()
    if first < 1e-6 * information.trace():
        return None
    determinant = freedom * second - first**2
    if determinant < 1e-6 * freedom * second:  # each period is one table
        return variance * inverse, freedom
    form = max(freedom * (float(sums @ sums) - first * variance) / determinant, 0.0)
    luck = max(variance - form * first / freedom, 0.0)
    return luck * inverse + form * gain @ inverse, float(first**2 / second)
