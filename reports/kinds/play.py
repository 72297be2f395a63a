"""The tables and rows of what was played under one rule set, in any report that has such a part."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from simcore.formats import Json
from simcore.results.common import Estimates, RulesDescription, figure_of
from simcore.results.play import Play, StartingHands, StrategyFigures
from simcore.stats.metrics import RATE, Breakdown, Metric, Rows
from simcore.text import listed

from ..report import TidyRows
from ..wording import names
from ..wording.names import statistics_of
from ..wording.numbers import NOT_PLAYED, show
from ..wording.text_table import TextTable


def _that_matter(
    metrics: Mapping[str, Metric], rules: Json, known: Mapping[str, object]
) -> dict[str, Metric]:
    """Return the metrics that these rules can move, and that the result has."""
    return {name: each for name, each in metrics.items() if name in known and each.matters(rules)}


def strategies_table(title: str, entries: list[StrategyFigures], run: Play) -> TextTable:
    metrics = _that_matter(statistics_of(run).strategy_metrics, run["rules"], run["strategies"][0])
    if len(run["strategies"]) == 1:  # a lone strategy wins an even share by construction
        del metrics["win_rate"]
    rows = []
    for entry in entries:
        figures = (show(figure_of(entry, name), metric.unit) for name, metric in metrics.items())
        rows.append([names.player(entry["name"]), *figures])
    return TextTable(title, ["Strategy", *(metric.label for metric in metrics.values())], rows)


def _cell(run: Play, name: str, metric: Metric) -> str:
    if name not in statistics_of(run).table_metrics:  # it is a figure of another game
        return NOT_PLAYED
    estimate = figure_of(run["metrics"], name)
    is_off = not (estimate["value"] or metric.matters(run["rules"]))
    return NOT_PLAYED if is_off else show(estimate, metric.unit)


def metrics_table(runs: Sequence[Play], labels: list[str], is_detail: bool = False) -> TextTable:
    metrics: dict[str, Metric] = {}
    for run in runs:
        metrics |= _that_matter(statistics_of(run).table_metrics, run["rules"], run["metrics"])
    rows = [[m.label, *(_cell(run, name, m) for run in runs)] for name, m in metrics.items()]
    return TextTable("At the table", ["Figure", *labels], rows, is_detail=is_detail)


def _tables_of(breakdown: Breakdown) -> list[Breakdown]:
    columns = zip(breakdown.tables_apart, breakdown.columns.items(), strict=False)
    apart = [replace(breakdown, title=title, columns=dict([own])) for title, own in columns]
    return apart or [breakdown]


def breakdown_tables(run: Play, found: Mapping[str, Rows], owner: str = "") -> Iterator[TextTable]:
    """Yield the breakdowns of the whole table, or of one of its strategies."""
    statistics, whose = statistics_of(run), f": {owner}" if owner else ""
    declared = statistics.breakdowns | {**statistics.starting_hand_breakdowns}
    for name, breakdown in ((n, part) for n, own in declared.items() for part in _tables_of(own)):
        if rows := found.get(name):
            header = [breakdown.heading, *(heading for heading, _ in breakdown.columns.values())]
            cells = [
                [str(breakdown.row_name(row))]
                + [show(row[key], unit) for key, (_, unit) in breakdown.columns.items()]
                for row in rows
            ]
            if "cases" in rows[0]:
                header.insert(1, "Times")
                for line, row in zip(cells, rows, strict=True):
                    line.insert(1, f"{row['cases']:,}")
            table = TextTable(breakdown.title + whose, header, cells, is_detail=True)
            is_prominent = name in statistics.own_breakdowns and not owner
            yield replace(table, note=breakdown.note, is_prominent=is_prominent)


def chance_headings(result: RulesDescription, entries: Sequence[Estimates]) -> dict[str, str]:
    """Return the headings of the chances that any of the entries has."""
    headings = statistics_of(result).chances.items()
    return {name: text for name, text in headings if any(name in each for each in entries)}


def chance_cells(chances: Estimates, headings: Mapping[str, str]) -> list[str]:
    return [show(chances[name], RATE) if name in chances else "" for name in headings]


def seats_table(run: Play, title: str) -> TextTable:
    seats = run.get("seats", [])
    headings, figures = (
        chance_headings(run, [each["chances"] for each in seats]),
        statistics_of(run).seat_figures,
    )
    rows = []
    for each in seats:
        means = (show(figure_of(each, name)) for name in ("points_per_hand", *figures))
        rows.append([str(each["seat"]), *means, *chance_cells(each["chances"], headings)])
    header = ["Seat", "Its side's points", *(heading for heading, _ in figures.values())]
    return TextTable(title, [*header, *headings.values()], rows)


def with_chances(row: Mapping[str, Any]) -> Json:
    """Return the row with each chance as a column of its own."""
    return {key: value for key, value in row.items() if key != "chances"} | dict(
        row.get("chances", {})
    )


def play_rows(run: Play, starting_hands: StartingHands | None = None) -> TidyRows:
    for each in run.get("seats", ()):
        yield "seats", [with_chances(each) | {"given": " ".join(each["given"])}]
    for entry in run["strategies"]:
        yield "strategies", [{key: each for key, each in entry.items() if key != "breakdowns"}]
        for name, rows in entry.get("breakdowns", {}).items():
            yield f"{name}_by_strategy", [{"strategy": entry["name"], **row} for row in rows]
    yield "metrics", [{"metric": name, **each} for name, each in run["metrics"].items()]
    yield "counts", [{"event": name, "count": count} for name, count in run["counts"].items()]
    yield from (run["breakdowns"] | (starting_hands or {})).items()
    for name, found in cast(Json, run["distributions"]).items():
        if table := statistics_of(run).cross_tables.get(name):
            cases = zip(found[table.rows[0]], found[table.columns[0]], found["counts"], strict=True)
            yield name, [{table.rows[1]: a, table.columns[1]: b, "count": n} for a, b, n in cases]
            continue
        for histogram in found if isinstance(found, list) else [found]:
            width, strategy = histogram["bin_width"], histogram.get("name")
            start = {"distribution": name, "strategy": strategy, "bin_width": width}
            bins = zip(histogram["values"], histogram["counts"], strict=True)
            yield "distributions", [start | {"value": value, "count": n} for value, n in bins]


def close_finishes(runs: Sequence[Play]) -> Iterator[str]:
    """Say what it means that a game ends close."""
    margins = {margin for run in runs if (margin := run.get("close_margin")) is not None}
    if margins and not runs[0]["single_hands"]:
        points = listed([str(margin) for margin in sorted(margins)], "or")
        yield f"A game ends close if it is won by at most {points} points."
