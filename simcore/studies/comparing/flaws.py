"""The signs in a run's figures that its rules are broken. Each must hold for a whole interval."""

import itertools

from simcore.engine.family import family_of
from simcore.engine.keys import sides_of
from simcore.engine.statistics import FELT_SHARE
from simcore.formats import Json
from simcore.results.play import Play
from simcore.stats.intervals import FEW_BLOCKS

_LARGE_EDGE = 0.05  # over an even share of the games


def is_broken(run: Play) -> bool:
    if run["blocks"] < FEW_BLOCKS:
        return False
    own_flaws = family_of(run["rules"]).statistics.flaws(run)
    return bool(any(own_flaws) or wasted_lead(run) or lucky_seat(run))


def wasted_lead(run: Play) -> tuple[Json, Json] | None:
    """Return the rows of a smaller lead at halfway and of a larger one that wins less often."""

    def drop(pair: tuple[Json, Json]) -> float:
        return float(pair[0]["win_rate"]["low"] - pair[1]["win_rate"]["high"])

    rows = [row for row in run["breakdowns"]["halfway_lead"] if row["cases"] >= FEW_BLOCKS]
    worst = max(itertools.combinations(rows, 2), key=drop, default=None)
    return worst if worst and drop(worst) > FELT_SHARE else None


def lucky_seat(run: Play) -> Json | None:
    """Return the row of a seat, counted from the first dealer, that wins far too often."""
    best: Json = max(run["breakdowns"]["position"], key=lambda row: row["win_rate"]["low"])
    is_lucky = best["win_rate"]["low"] > 1 / sides_of(run["rules"]) + _LARGE_EDGE
    return best if is_lucky and not run["single_hands"] else None
