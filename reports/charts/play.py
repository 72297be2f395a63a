"""Charts of what happened at the table."""

from functools import partial
from typing import Literal, cast

import numpy as np
from matplotlib.figure import Figure

from simcore.engine.family import family_of
from simcore.engine.keys import sides_of
from simcore.engine.statistics import BREAKDOWNS
from simcore.formats import Json
from simcore.results.play import Play
from simcore.stats.intervals import value_of
from simcore.stats.metrics import RATE, Breakdown, CrossTable

from ..report import Charts
from ..wording.names import statistics_of
from ..wording.numbers import show
from . import style

_RAREST_ROW = 0.001


def of_run(run: Play) -> Charts:
    yield "win_rates", partial(_win_rates, run)
    yield from of_scores(run)
    if not run["single_hands"]:
        yield "game_length", partial(_game_length, run)
    if run["breakdowns"]["halfway_lead"]:
        yield "halfway_lead", partial(_halfway_lead, run["breakdowns"]["halfway_lead"])
    statistics = statistics_of(run)
    for name, breakdown in statistics.breakdowns.items():
        if breakdown.axes and len(rows := run["breakdowns"].get(name, [])) > 1:
            yield name, partial(_panels, breakdown, rows)
    for name, table in statistics.cross_tables.items():
        yield name, partial(_cross_table, table, cast(Json, run["distributions"])[name])


def of_scores(run: Play) -> Charts:
    yield "hand_scores", partial(_scores, run, "hand_scores", "Score of a hand", "hands")
    if not run["single_hands"]:
        yield "final_scores", partial(_scores, run, "final_scores", "Final score", "games")


def _win_rates(run: Play) -> Figure:
    names = [entry["name"] for entry in run["strategies"]]
    rates = [entry["win_rate"] for entry in run["strategies"]]
    figure, (axes,) = style.canvas("Win rate, with its 95% interval", 1.3 + 0.45 * len(names))
    colours = list(style.colours_of(names).values())
    axes.barh(range(len(names)), [value_of(rate) for rate in rates], 0.6, color=colours, alpha=0.35)
    style.rows_with_intervals(axes, names, rates, colours, 1 / sides_of(run["rules"]))
    axes.secondary_yaxis("right").set_yticks(
        range(len(names)), [show(rate, RATE) for rate in rates]
    )
    axes.set_xlim(left=0)
    axes.set_xlabel(f"{'Hands' if run['single_hands'] else 'Games'} won (dashed: an even share)")
    style.as_percent(axes.xaxis)
    return figure


def _scores(
    run: Play, name: Literal["hand_scores", "final_scores"], title: str, unit: str
) -> Figure:
    figure, (axes,) = style.canvas(title, 3.0)
    found = run["distributions"][name]
    names = [each["name"] for each in found]
    seated = style.colours_of(entry["name"] for entry in run["strategies"])
    colours = [seated[name] for name in names]
    style.legend(figure, style.histograms([axes] * len(found), found, colours), names)
    better = "lower" if family_of(run["rules"]).keys.lowest_wins else "higher"
    axes.set(xlabel=f"Points ({better} is better)", ylabel=f"Share of {unit}")
    return figure


def _game_length(run: Play) -> Figure:
    figure, (axes,) = style.canvas("Length of a game", 2.8)
    style.histograms([axes], [run["distributions"]["game_length"]], [style.GREY])
    axes.set(xlabel="Hands", ylabel="Share of games")
    return figure


def _halfway_lead(rows: list[Json]) -> Figure:
    figure, (axes,) = style.canvas("The halfway leader's chance to win", 3.0)
    labels = [str(BREAKDOWNS["halfway_lead"].row_name(row)) for row in rows]
    style.points_with_intervals(
        axes, labels, [row["win_rate"] for row in rows], "#444444", linestyle="-"
    )
    axes.set(
        xlabel="Lead over the next side at halfway, in points", ylabel="Games won", ylim=(0, 1.03)
    )
    axes.tick_params(axis="x", labelsize=9 if max(map(len, labels)) < 9 else 6)
    style.as_percent(axes.yaxis)
    return figure


def _panels(breakdown: Breakdown, rows: list[Json]) -> Figure:
    """A panel for each of its two columns."""
    labels = [str(breakdown.row_name(row)) for row in rows]
    figure, panels = style.canvas(breakdown.title, 1.3 + 0.35 * len(rows), columns=2, sharey=True)
    for axes, (key, (_, unit)), label in zip(
        panels, breakdown.columns.items(), breakdown.axes or (), strict=True
    ):
        style.rows_with_intervals(
            axes, labels, [row[key] for row in rows], ["#444444"] * len(rows), None
        )
        axes.set_xlabel(label)
        if unit == RATE:
            style.as_percent(axes.xaxis)
        axes.locator_params(axis="x", nbins=3)
    return figure


def _cross_table(table: CrossTable, found: Json) -> Figure:
    """Each row's shares. Rare rows are left out."""
    names = list(dict.fromkeys(found[table.rows[0]]))
    counts = np.zeros((len(names), max(found[table.columns[0]]) + 1))
    counts[list(map(names.index, found[table.rows[0]])), found[table.columns[0]]] = found["counts"]
    (kept,) = (counts.sum(axis=1) >= _RAREST_ROW * counts.sum()).nonzero()
    shares = counts[kept] / counts[kept].sum(axis=1, keepdims=True)
    figure, (axes,) = style.canvas(table.title, 1.6 + 0.27 * len(kept))
    texts = [[f"{100 * share:.0f}" if share >= 0.005 else "" for share in row] for row in shares]
    bar = style.heat_map(figure, axes, shares, texts, "Share of the row", cmap="Blues", vmin=0)
    style.as_percent(bar.ax.yaxis)
    axes.set_xticks(style.centred(shares.shape[1]), map(str, range(shares.shape[1])), size=8)
    axes.set_yticks(style.centred(len(kept)), [str(names[row]).replace("_", " ") for row in kept])
    axes.set(xlabel=table.columns[2], ylabel=table.rows[2])
    return figure
