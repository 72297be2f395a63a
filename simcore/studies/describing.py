"""Describes what an arm played, in the form that results have."""

from collections.abc import Iterable
from typing import Any, cast

from simcore.engine.statistics import close_margin
from simcore.results.common import Estimates
from simcore.results.play import (
    Distributions,
    Histogram,
    Play,
    Run,
    SeatFigures,
    StrategyFigures,
    StrategyHistogram,
)
from simcore.runs.experiment import ArmCounts, histogram_shifts
from simcore.stats import intervals
from simcore.stats.figures import Figure, total
from simcore.stats.intervals import Estimate, half_width
from simcore.stats.metrics import Rows


def table_figures(counts: ArmCounts) -> dict[str, Figure]:
    metrics = counts.arm.statistics.table_metrics
    return {name: metric.formula(counts) for name, metric in metrics.items()}


def table_estimates(counts: ArmCounts) -> Estimates:
    metrics, figures = counts.arm.statistics.table_metrics, table_figures(counts)
    return {name: metrics[name].estimate(each, counts.tally) for name, each in figures.items()}


def strategy_figures(counts: ArmCounts, *entrants: int) -> dict[str, Figure]:
    """Return the figures of these entrants taken together."""

    def own(counter: str) -> Figure:
        summed = total(counts[f"entrants.{entrant}.{counter}"] for entrant in entrants)
        return summed / counts.rules.whole_win if counter == "wins" else summed

    metrics = counts.arm.statistics.strategy_metrics
    return {name: metric.formula(own) for name, metric in metrics.items()}


def score_deviation(counts: ArmCounts) -> float:
    """Return the standard deviation of a side's score in a hand."""
    metric = counts.arm.statistics.table_metrics["hand_score_spread"]
    return float(metric.formula(counts).value or 0)


def points_jump(counts: ArmCounts) -> float:
    """Return how far a large difference on one deal moves a figure in points a hand."""
    deals = counts.count("hands") / len(counts.arm.seatings)
    return intervals.jump_of(score_deviation(counts), deals)


def _jumps(counts: ArmCounts) -> dict[str, float]:
    """Return the jump of each figure in which duplicate play cancels what strategies share."""
    if len(counts.arm.strategies) == 1 or not counts.tally.blocks:
        return {}
    points = points_jump(counts)
    return {
        "win_rate": 1 / counts.arm.rules.sides / counts.tally.blocks,
        "points_per_hand": points,
        "final_score": points * counts.count("hands") / counts.count("games"),
    }


def describe_strategy(counts: ArmCounts, *entrants: int) -> StrategyFigures:
    """Return the estimates for these entrants of one strategy, taken together."""
    figures = strategy_figures(counts, *entrants).items()
    metrics = counts.arm.statistics.strategy_metrics
    jumps = _jumps(counts)
    found = {
        name: metrics[name].estimate(each, counts.tally, jumps.get(name, 0.0))
        for name, each in figures
    }
    if len(counts.arm.entrants) == 1 and counts.tally.blocks:
        found["win_rate"] = intervals.exactly(1 / counts.arm.rules.sides)
    return cast(StrategyFigures, {"name": counts.arm.entrants[entrants[0]].name, **found})


def describe_breakdowns(counts: ArmCounts) -> dict[str, Rows]:
    return {name: each.rows(counts) for name, each in counts.arm.statistics.breakdowns.items()}


def describe_play(counts: ArmCounts, strategies: list[StrategyFigures]) -> Play:
    """Return what was played and what happened at the table, beside the strategies' figures."""
    rules, statistics = counts.arm.rules, counts.arm.statistics
    play: Play = {
        "strategies": strategies,
        **rules.description(),
        "single_hands": counts.arm.single_hands,
        "trainings": counts.arm.trainings,
        "blocks": counts.tally.blocks,
        "games": counts.count("games"),
        "hands": counts.count("hands"),
        "capped": counts.count("capped"),
        "close_margin": close_margin(counts),
        "counts": {
            name: None if counts[counter].value is None else counts.count(counter)
            for name, counter in statistics.reported_counts(rules.book).items()
        },
        "metrics": table_estimates(counts),
        "breakdowns": describe_breakdowns(counts),
        "distributions": _distributions(counts),
    }
    if counts.arm.gifts:
        play["seats"] = _seats(counts)
    if counts.arm.trainings > 1:
        play["margin_of_games"] = _margin_of_games(counts)
    return play


def _margin_of_games(counts: ArmCounts) -> float:
    """Return the widest margin that a win rate would have without the luck of training."""
    entrants = counts.arm.entrants
    seats_of = ([n for n, own in enumerate(entrants) if own == each] for each in entrants)
    rates = (strategy_figures(counts, *own)["win_rate"] for own in seats_of)
    return max(intervals.margin_of_games(rate, counts.tally) or 0 for rate in rates)


def _seats(counts: ArmCounts) -> list[SeatFigures]:
    def per_hand(seat: int, name: str) -> Figure:
        return counts[f"seats.{seat}.{name}"] / counts["hands"]

    def chances(path: str) -> dict[str, Estimate]:
        return {
            name: intervals.rate(counts[f"{path}.{place}.hits"] / seen, counts.tally)
            for place, name in enumerate(counts.arm.statistics.chances)
            if (seen := counts[f"{path}.{place}.seen"]).value
        }

    def of_seat(seat: int, cards: Iterable[str]) -> SeatFigures:
        names = counts.arm.statistics.seat_figures
        own: Any = {name: intervals.mean(per_hand(seat, name), counts.tally) for name in names}
        return {
            "seat": seat,
            "given": list(cards),
            "points_per_hand": intervals.mean(per_hand(seat, "points"), counts.tally),
            **own,
            "win_rate": intervals.rate(
                per_hand(seat, "wins") / counts.rules.whole_win, counts.tally
            ),
            "chances": chances(f"seats.{seat}.chances"),
        }

    return [of_seat(seat, cards) for seat, cards in enumerate(counts.arm.gifts)]


def describe_lineup(counts: ArmCounts) -> list[StrategyFigures]:
    seats = counts.arm.seatings[0]
    return [
        {"name": entrant.name, "seats": seats.count(n), **describe_strategy(counts, n)}
        for n, entrant in enumerate(counts.arm.entrants)
    ]


def _distributions(counts: ArmCounts) -> Distributions:
    shifts = histogram_shifts(counts.arm.rules)

    def histogram(name: str, part: str = "") -> Histogram:
        """Each value is the low end of its bin."""
        bins, shift = counts.histogram(name + part), shifts.get(name, 0)
        values = [place << shift for place in bins]
        return {"bin_width": 1 << shift, "values": values, "counts": list(bins.values())}

    def by_strategy(name: str) -> list[StrategyHistogram]:
        strategies = enumerate(counts.arm.strategy_names)
        return [{"name": each, **histogram(name, f".{n}")} for n, each in strategies]

    pair_tables: Any = {}
    for name, table in counts.arm.statistics.cross_tables.items():
        bins = counts.histogram(name)
        pairs = list(map(table.split, bins))
        rows, columns = [row for row, _ in pairs], [column for _, column in pairs]
        pair_tables[name] = {table.rows[0]: rows, table.columns[0]: columns}
        pair_tables[name]["counts"] = list(bins.values())
    return {
        "hand_scores": by_strategy("hand_scores"),
        "final_scores": by_strategy("final_scores"),
        "game_length": histogram("game_length"),
        "winning_margin": histogram("winning_margin"),
        **pair_tables,
    }


def is_precise(arms: Iterable[ArmCounts], precision: float | None) -> bool:
    """Whether every win rate is known to within the precision, if one was asked for."""
    if precision is None:
        return False
    rates = (entry["win_rate"] for counts in arms for entry in describe_lineup(counts))
    return all(half_width(rate) <= precision for rate in rates)


def describe_run(counts: ArmCounts, seating: str) -> Run:
    lineup = [counts.arm.entrants[entrant].name for entrant in counts.arm.seatings[0]]
    return {"players": lineup, "seating": seating, **describe_play(counts, describe_lineup(counts))}
