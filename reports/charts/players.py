"""Charts of real players: those of a rating, and those of a score sheet."""

import math
from functools import partial

from matplotlib.figure import Figure

from simcore.results.judging import RatedPlayer, ScaleStep
from simcore.results.scores import ScoresResult
from simcore.stats.intervals import value_of
from simcore.stats.metrics import RATE

from ..report import Charts
from ..wording.names import statistics_of
from . import style

_MOST_PLAYERS, _MOST_PANELS = 30, 4


def of_rating(ranked: list[RatedPlayer], scale: list[ScaleStep]) -> Charts:
    yield "players", partial(_among_levels, ranked[:_MOST_PLAYERS], scale)
    yield "by_kind", partial(_by_kind, ranked[:_MOST_PANELS])


def _among_levels(players: list[RatedPlayer], scale: list[ScaleStep]) -> Figure:
    figure, (axes,) = style.canvas("The players beside the levels", 1.6 + 0.38 * len(players))
    names, edges = [each["name"] for each in players], [each["edge"] for each in players]
    style.rows_with_intervals(axes, names, edges, [style.COLOURS[0]] * len(players), None)
    levels = {step["level"]: value_of(step["edge"]) for step in scale if step["level"]}
    for edge in levels.values():
        axes.axvline(edge, color=style.GREY, linewidth=1, linestyle="--")
    axes.secondary_xaxis("top").set_xticks(list(levels.values()), list(levels), size=9)
    axes.set_xlabel("Points a hand against expert, with the 95% interval")
    return figure


def _by_kind(players: list[RatedPlayer]) -> Figure:
    height = 0.9 + sum(0.45 + 0.24 * len(each["by_kind"]) for each in players)
    figure, panels = style.canvas("Where the points go", height, len(players), sharex=True)
    for axes, player, colour in zip(panels, players, style.COLOURS, strict=False):
        kinds, edges = list(player["by_kind"]), list(player["by_kind"].values())
        axes.barh(range(len(kinds)), style.bounds(edges)[0], 0.6, color=colour, alpha=0.3)
        style.rows_with_intervals(axes, kinds, edges, [colour] * len(kinds), 0)
        axes.use_sticky_edges = False
        axes.set_title(style.short(player["name"], 60, 1), loc="left")
    panels[-1].set_xlabel("Points a hand against expert")
    return figure


def of_score_sheet(result: ScoresResult) -> Charts:
    if any(each["edge"]["value"] is not None for each in result["players"]):
        yield "players", partial(_edges, result)
    if result["metrics"]:
        yield "levels", partial(_beside_levels, result)


def _edges(result: ScoresResult) -> Figure:
    players = result["players"][:_MOST_PLAYERS]
    part = f"The first {len(players)}" if len(players) < len(result["players"]) else "The"
    title = f"{part} players, with their 95% intervals"
    figure, (axes,) = style.canvas(title, 1.3 + 0.34 * len(players))
    names, edges = [each["name"] for each in players], [each["edge"] for each in players]
    colours = [style.COLOURS[0] if each["clear"] else style.GREY for each in players]
    style.rows_with_intervals(axes, names, edges, colours, 0)
    axes.set_xlabel(f"Points a {result['edge_per']} better than the others (blue: clearly ahead)")
    return figure


def _beside_levels(result: ScoresResult) -> Figure:
    metrics = statistics_of(result).table_metrics
    shown = sorted(result["metrics"], key=lambda name: not metrics[name].quality)[:_MOST_PANELS]
    columns = min(len(shown), 2)
    rows = math.ceil(len(shown) / columns)
    title = "Your table beside the simulated levels"
    figure, panels = style.canvas(title, 0.5 + 1.6 * rows, rows, columns, sharey=True)
    labels = ["your sheet", *(level["name"] for level in result["levels"])]
    colours = [style.COLOURS[1], *[style.COLOURS[0]] * len(result["levels"])]
    for axes, name in zip(panels, shown, strict=False):
        figures = [result["metrics"][name], *(each["metrics"][name] for each in result["levels"])]
        style.rows_with_intervals(axes, labels, figures, colours, None)
        axes.set_title(style.short(metrics[name].label, 34), loc="left")
        if metrics[name].unit == RATE:
            style.as_percent(axes.xaxis)
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    return figure
