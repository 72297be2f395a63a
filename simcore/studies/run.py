"""What happens when these strategies play under these rules? Other studies describe arms so too."""

from collections.abc import Iterable
from dataclasses import replace

from simcore.engine.counting import WHOLE_WIN
from simcore.engine.statistics import close_margin
from simcore.formats import Json
from simcore.runs.experiment import ArmCounts, histogram_shifts, lineup_arm
from simcore.stats import intervals
from simcore.stats.figures import Figure, total
from simcore.stats.intervals import Estimate, half_width
from simcore.studies.study import Progress, Request, Study


def table_figures(counts: ArmCounts) -> dict[str, Figure]:
    metrics = counts.arm.statistics.table_metrics
    return {name: metric.formula(counts) for name, metric in metrics.items()}


def strategy_figures(counts: ArmCounts, *entrants: int) -> dict[str, Figure]:
    """Return the figures of these entrants taken together."""

    def own(counter: str) -> Figure:
        return total(counts[f"entrants.{entrant}.{counter}"] for entrant in entrants)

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


def strategy_estimates(counts: ArmCounts, *entrants: int) -> dict[str, Estimate]:
    figures = strategy_figures(counts, *entrants).items()
    metrics = counts.arm.statistics.strategy_metrics
    jumps = _jumps(counts)
    found = {
        name: metrics[name].estimate(each, counts.tally, jumps.get(name, 0.0))
        for name, each in figures
    }
    if len(counts.arm.entrants) == 1 and counts.tally.blocks:
        found["win_rate"] = intervals.exactly(1 / counts.arm.rules.sides)
    return found


def describe_breakdowns(counts: ArmCounts) -> Json:
    return {name: each.rows(counts) for name, each in counts.arm.statistics.breakdowns.items()}


def describe_play(counts: ArmCounts) -> Json:
    """Return what was played and what happened at the table, whoever sat there."""
    rules, statistics = counts.arm.rules, counts.arm.statistics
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
        "close_margin": close_margin(counts),
        "counts": {
            name: None if counts[counter].value is None else counts.count(counter)
            for name, counter in statistics.reported_counts(rules.book).items()
        },
        "metrics": {
            name: statistics.table_metrics[name].estimate(each, counts.tally)
            for name, each in figures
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
            for place, name in enumerate(counts.arm.statistics.chances)
            if (seen := counts[f"{path}.{place}.seen"]).value
        }

    return [
        {
            "seat": seat,
            "given": list(cards),
            "points_per_hand": intervals.mean(per_hand(seat, "points"), counts.tally),
            **{
                name: intervals.mean(per_hand(seat, name), counts.tally)
                for name in counts.arm.statistics.seat_figures
            },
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

    found: Json = {}
    for name in ("hand_scores", "final_scores"):
        strategies = enumerate(counts.arm.strategy_names)
        found[name] = [{"name": each, **histogram(name, f".{n}")} for n, each in strategies]
    found |= {name: histogram(name) for name in ("game_length", "winning_margin")}
    for name, table in counts.arm.statistics.cross_tables.items():
        bins = counts.histogram(name)
        pairs = list(map(table.split, bins))
        rows, columns = [row for row, _ in pairs], [column for _, column in pairs]
        found[name] = {table.rows[0]: rows, table.columns[0]: columns, "counts": [*bins.values()]}
    return found


def is_precise(arms: Iterable[ArmCounts], precision: float | None) -> bool:
    """Whether every win rate is known to within the precision, if one was asked for."""
    if precision is None:
        return False
    rates = (entry["win_rate"] for counts in arms for entry in describe_lineup(counts))
    return all(half_width(rate) <= precision for rate in rates)


def describe_run(counts: ArmCounts, seating: str) -> Json:
    lineup = [counts.arm.entrants[entrant].name for entrant in counts.arm.seatings[0]]
    seated = {"players": lineup, "seating": seating, "strategies": describe_lineup(counts)}
    return seated | describe_play(counts)


class Run(Study):
    def __init__(self, request: Request) -> None:
        settings = request.settings
        is_measured = bool(request.variants[0].family.statistics.starting_hand_outcome)
        lineup, seating, seed = request.strategies, settings["seating"], request.seed
        counting = request.single_hands, settings["starting_hands"] and is_measured
        arm = lineup_arm(request.variants[0], lineup, seating, seed, *counting)
        super().__init__(request, [replace(arm, first_game=tuple(settings["first_game"]))], [])

    def look(self, progress: Progress) -> bool:
        return is_precise([self.counts(progress.tally)], self.request.settings["precision"])

    def result(self, progress: Progress) -> Json:
        run = describe_run(self.counts(progress.tally), self.request.settings["seating"])
        return self.heading(progress) | run

    def starting_hands(self, progress: Progress) -> Json | None:
        counts = self.counts(progress.tally)
        return counts.arm.statistics.starting_hands(counts) if counts.arm.starting_hands else None
