"""One arm's tally as the figures of a result."""

from simcore.formats import Json
from simcore.games.catalog import STRATEGY_METRICS, TABLE_METRICS
from simcore.runs.columns import histogram_shifts
from simcore.runs.experiment import ArmCounts
from simcore.stats import intervals
from simcore.stats.figures import Figure, total
from simcore.stats.intervals import Estimate
from simcore.tricks.counters import WHOLE_WIN


def table_figures(counts: ArmCounts) -> dict[str, Figure]:
    metrics = counts.arm.rules.family.table_metrics
    return {name: metric.formula(counts) for name, metric in metrics.items()}


def strategy_figures(counts: ArmCounts, *entrants: int) -> dict[str, Figure]:
    """Of these entrants taken together."""

    def own(counter: str) -> Figure:
        return total(counts[f"entrants.{entrant}.{counter}"] for entrant in entrants)

    metrics = counts.arm.rules.family.strategy_metrics
    return {name: metric.formula(own) for name, metric in metrics.items()}


def strategy_estimates(counts: ArmCounts, *entrants: int) -> dict[str, Estimate]:
    figures = strategy_figures(counts, *entrants).items()
    found = {name: STRATEGY_METRICS[name].estimate(each, counts.tally) for name, each in figures}
    if len(counts.arm.entrants) == 1 and counts.tally.blocks:
        found["win_rate"] = intervals.exactly(1 / counts.arm.rules.sides)
    return found


def describe_breakdowns(counts: ArmCounts) -> Json:
    return {name: each.rows(counts) for name, each in counts.arm.rules.family.breakdowns.items()}


def describe_play(counts: ArmCounts) -> Json:
    """What was played and what happened at the table, whoever sat there."""
    rules, family = counts.arm.rules, counts.arm.rules.family
    figures = table_figures(counts).items()
    return {
        "base": rules.base,
        "changes": rules.differences(),
        "rules": rules.values,
        **rules.wording(),
        "single_hands": counts.arm.single_hands,
        "trainings": counts.arm.trainings,
        "blocks": counts.tally.blocks,
        "games": counts.count("games"),
        "hands": counts.count("hands"),
        "capped": counts.count("capped"),
        "counts": {
            name: None if counts[counter].value is None else counts.count(counter)
            for name, counter in family.reported_counts.items()
        },
        "metrics": {
            name: TABLE_METRICS[name].estimate(each, counts.tally) for name, each in figures
        },
        "breakdowns": describe_breakdowns(counts),
        "distributions": _distributions(counts),
        **({"seats": _seats(counts)} if counts.arm.gifts else {}),
        **({"margin_of_games": _margin_of_games(counts)} if counts.arm.trainings > 1 else {}),
    }


def _margin_of_games(counts: ArmCounts) -> float:
    """Return the widest margin that a win rate would have without the luck of training."""
    entrants = counts.arm.entrants
    seats_of = ([n for n, own in enumerate(entrants) if own == each] for each in entrants)
    rates = (strategy_figures(counts, *own)["win_rate"] for own in seats_of)
    return max(intervals.margin_of_games(rate, counts.tally) or 0 for rate in rates)


def _seats(counts: ArmCounts) -> list[Json]:
    def per_hand(seat: int, name: str) -> Figure:
        return counts[f"seats.{seat}.{name}"] / counts["hands"]

    def chances(path: str) -> dict[str, Estimate]:
        return {
            name: intervals.rate(counts[f"{path}.{place}.hits"] / seen, counts.tally)
            for place, name in enumerate(counts.arm.rules.family.chances.CHANCES)
            if (seen := counts[f"{path}.{place}.seen"]).value
        }

    return [
        {
            "seat": seat,
            "given": list(cards),
            "points_per_hand": intervals.mean(per_hand(seat, "points"), counts.tally),
            "tricks": intervals.mean(per_hand(seat, "tricks"), counts.tally),
            "win_rate": intervals.rate(per_hand(seat, "wins") / WHOLE_WIN, counts.tally),
            "chances": chances(f"seats.{seat}.chances"),
        }
        for seat, cards in enumerate(counts.arm.gifts)
    ]


def describe_lineup(counts: ArmCounts) -> list[Json]:
    arm = counts.arm
    return [
        {"name": strategy.name, "seats": arm.seatings[0].count(n), **strategy_estimates(counts, n)}
        for n, strategy in enumerate(arm.entrants)
    ]


def _distributions(counts: ArmCounts) -> Json:
    shifts = histogram_shifts(counts.arm.rules)

    def histogram(name: str, part: str = "") -> Json:
        """Each value is the low end of its bin."""
        bins, shift = counts.histogram(name + part), shifts.get(name, 0)
        values = [place << shift for place in bins]
        return {"bin_width": 1 << shift, "values": values, "counts": list(bins.values())}

    found: Json = {
        name: [
            {"name": strategy, **histogram(name, f".{number}")}
            for number, strategy in enumerate(counts.arm.strategy_names)
        ]
        for name in ("hand_scores", "final_scores")
    }
    found |= {name: histogram(name) for name in ("game_length", "winning_margin")}
    for name, table in counts.arm.rules.family.figures.CROSS_TABLES.items():
        bins = counts.histogram(name)
        pairs = list(map(table.split, bins))
        found[name] = {
            table.rows[0]: [row for row, _ in pairs],
            table.columns[0]: [column for _, column in pairs],
            "counts": list(bins.values()),
        }
    return found
