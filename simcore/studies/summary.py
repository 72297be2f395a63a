"""One arm's tally as the figures of a result."""

from typing import Any

from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL
from simcore.rules.schema import SPADES
from simcore.studies import breakdowns, intervals
from simcore.studies.distributions import distributions
from simcore.studies.figures import Counts, Figure
from simcore.studies.intervals import Estimate
from simcore.studies.metrics import (
    RATE,
    STRATEGY_METRICS,
    TABLE_METRICS,
    Metric,
    bid_column,
    strategy_figures,
    table_figures,
)

_HEARTS_COUNTS = {
    name: name for name in ("moons", "suns", "resets", "no_tricks_bonuses", "doublings")
}
_SPADES_COUNTS = {
    **{name: name for name in ("contracts", "sets", "bags", "bag_penalties", "floors")},
    "ten_for_200": "big_contracts",
    **{
        f"{name}_{word}": bid_column(bid, part)
        for name, bid in (("nils", NIL), ("blind_nils", BLIND_NIL), ("blind_sixes", BLIND_SIX))
        for word, part in (("bid", "seen"), ("made", "hits"))
    },
}


def estimate(metric: Metric, figure: Figure, counts: Counts) -> Estimate:
    interval = intervals.rate if metric.unit == RATE else intervals.mean
    return interval(figure, counts.tally)


def strategy_estimates(counts: Counts, *entrants: int) -> dict[str, Estimate]:
    figures = strategy_figures(counts, *entrants)
    found = {name: estimate(STRATEGY_METRICS[name], figures[name], counts) for name in figures}
    if len(counts.arm.entrants) == 1 and counts.tally.blocks:
        found["win_rate"] = intervals.exactly(1 / counts.arm.rules.sides)
    return found


def describe_play(counts: Counts) -> dict[str, Any]:
    """What was played and what happened at the table, whoever sat there."""
    rules = counts.arm.rules
    events = _SPADES_COUNTS if rules["game"] == SPADES else _HEARTS_COUNTS
    events = events | {name: name for name in ("held_over", "ties", "capped")}
    figures = table_figures(counts)
    return {
        "base": rules.base,
        "changes": rules.differences(),
        "rules": rules.values,
        "single_hands": counts.arm.single_hands,
        "blocks": counts.tally.blocks,
        "games": counts.count("games"),
        "hands": counts.count("hands"),
        "capped": counts.count("capped"),
        "counts": {name: counts.count(column) for name, column in events.items()},
        "metrics": {name: estimate(TABLE_METRICS[name], figures[name], counts) for name in figures},
        "breakdowns": breakdowns.of_play(counts),
        "distributions": distributions(counts),
    }


def describe_lineup(counts: Counts) -> list[dict[str, Any]]:
    arm = counts.arm
    return [
        {"name": strategy.name, "seats": arm.seatings[0].count(n), **strategy_estimates(counts, n)}
        for n, strategy in enumerate(arm.entrants)
    ]
