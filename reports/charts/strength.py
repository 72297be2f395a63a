"""Charts of duels, tournaments and tuning."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, StrMethodFormatter

from simcore.results.common import Estimates
from simcore.results.strength import DuelResult, Measure, TournamentResult, TrainResult, TuneResult
from simcore.stats.intervals import value_of
from simcore.stats.metrics import RATE
from simcore.studies.strength.match import SKILL_METRICS

from ..report import Charts
from ..wording.numbers import show
from . import style

_LEVELS: dict[Measure, float] = {"win_share": 0.5, "advantage": 0.0}


def of_duel(duel: DuelResult) -> Charts:
    if "explanation" in duel:
        yield "explanation", partial(_explanation, duel)
    yield "convergence", partial(_convergence, duel)


def of_tournament(result: TournamentResult, ladder: Estimates, unit: str) -> Charts:
    yield "ladder", partial(_ladder, ladder, unit)
    yield "pairs", partial(_pairs, result)


def of_tuning(result: TuneResult) -> Charts:
    if result["generations"]:
        yield "progress", partial(_progress, result)


def of_training(result: TrainResult) -> Charts:
    if result["curve"]:
        yield "learning", partial(_learning, result)


def _explanation(duel: DuelResult) -> Figure:
    parts = duel["explanation"] | {"whole edge": duel["advantage"]}
    title = f"Where {style.short(duel['a'], 40, 1)} gains on {style.short(duel['b'], 40, 1)}"
    figure, (axes,) = style.canvas(title, 1.3 + 0.36 * len(parts))
    colours = [
        style.COLOURS[value_of(parts[kind]) < 0] if kind in duel["clear_kinds"] else style.GREY
        for kind in duel["explanation"]
    ] + [style.COLOURS[6]]
    estimates = list(parts.values())
    axes.barh(range(len(parts)), style.bounds(estimates)[0], 0.6, color=colours, alpha=0.3)
    style.rows_with_intervals(axes, list(parts), estimates, colours, 0)
    axes.use_sticky_edges = False
    texts = [show(part, signed=True) for part in estimates]
    axes.secondary_yaxis("right").set_yticks(range(len(parts)), texts)
    axes.set_xlabel("Points a hand, where more is better (grey: not clear)")
    return figure


def _learning(result: TrainResult) -> Figure:
    figure, panels = style.canvas(
        f"Learning, measured against {style.short(result['against'], 40, 1)}", 4.4, 2, sharex=True
    )
    hands = [point["hands"] for point in result["curve"]]
    for axes, (measure, level) in zip(panels, _LEVELS.items(), strict=True):
        style.points_with_intervals(
            axes, hands, [point[measure] for point in result["curve"]], linestyle="-"
        )
        axes.axhline(level, color=style.GREY, linestyle="--", linewidth=1)
        axes.set_ylabel(SKILL_METRICS[measure].label)
    style.as_percent(panels[0].yaxis)
    panels[1].xaxis.set_major_formatter(EngFormatter(sep=""))
    panels[1].set_xlabel("Hands trained")
    return figure


def _convergence(duel: DuelResult) -> Figure:
    measure: Measure = "advantage" if duel["single_hands"] else "win_share"
    figure, (axes,) = style.canvas(
        f"{style.short(duel['a'], 50, 1)} against {style.short(duel['b'], 50, 1)}"
    )
    games, colour = [look["games"] for look in duel["looks"]], style.COLOURS[0]
    values, lows, highs = style.bounds([look[measure] for look in duel["looks"]])
    band = axes.fill_between(games, lows, highs, color=colour, alpha=0.2, linewidth=0)
    axes.plot(games, values, color=colour, marker=".")
    end = style.points_with_intervals(axes, [duel["games"]], [duel[measure]], style.INK)
    axes.axhline(_LEVELS[measure], color=style.GREY, linestyle="--", linewidth=1)
    axes.set(xscale="log", xlabel="Hands played" if duel["single_hands"] else "Games played")
    axes.set(xlim=(min([*games, duel["games"] / 2]) / 1.3, duel["games"] * 1.3))
    is_short = duel["games"] < 100 * min([*games, duel["games"]])
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(f"The first one's {SKILL_METRICS[measure].label.lower()}")
    if SKILL_METRICS[measure].unit == RATE:
        style.as_percent(axes.yaxis)
    style.legend(figure, [band, end], ["bounds that hold at every look", "the result"])
    return figure


def _ladder(ladder: Estimates, unit: str) -> Figure:
    names, ratings = list(ladder), list(ladder.values())
    figure, (axes,) = style.canvas("Ratings, with their 95% intervals", 1.2 + 0.38 * len(names))
    style.rows_with_intervals(axes, names, ratings, list(style.colours_of(names).values()), 0)
    axes.set_xlabel(f"{unit} (dashed: the field's mean)")
    return figure


def _pairs(result: TournamentResult) -> Figure:
    names = [entry["name"] for entry in result["ratings"]]
    measure: Measure = "advantage" if result["single_hands"] else "win_share"
    level, cells = _LEVELS[measure], np.full((len(names), len(names)), np.nan)
    for pair in result["pairs"]:
        a, b, value = names.index(pair["a"]), names.index(pair["b"]), value_of(pair[measure])
        cells[a, b], cells[b, a] = value, 2 * level - value
    if result["single_hands"]:
        title, reach = "Each row's edge on each column, in points a hand", np.nanmax(cells) or 1
        texts = [[f"{edge:+.1f}" for edge in row] for row in cells]
    else:
        title, reach = "Each row's share of the wins against each column, in percent", 0.5
        texts = [[f"{100 * share:.0f}" for share in row] for row in cells]
    figure, (axes,) = style.canvas(title, 1.8 + 0.36 * len(names))
    scale = {"cmap": "RdBu", "vmin": level - reach, "vmax": level + reach}
    bar = style.heat_map(figure, axes, cells, texts, SKILL_METRICS[measure].label, **scale)
    if not result["single_hands"]:
        style.as_percent(bar.ax.yaxis)
    ranks = range(1, len(names) + 1)
    labels = [f"{style.short(name)} {rank}" for rank, name in zip(ranks, names, strict=True)]
    axes.set_yticks(style.centred(len(names)), labels, size=9)
    axes.set_xticks(style.centred(len(names)), map(str, ranks), size=9 if len(names) < 16 else 6)
    axes.set_xlabel("Opponent, by rank")
    return figure


def _progress(result: TuneResult) -> Figure:
    steps, metric = result["generations"], SKILL_METRICS[result["measure"]]
    figure, (axes,) = style.canvas(f"Tuning against {style.short(result['against'], 50, 1)}")
    tried = np.array(
        [(step["generation"], score) for step in steps for score in step["candidates"]]
    )
    handles = {
        "candidates": axes.scatter(
            tried[:, 0] + 0.2, tried[:, 1], s=12, color=style.GREY, alpha=0.5, linewidths=0
        ),
        "mean candidate": style.points_with_intervals(
            axes, [s["generation"] for s in steps], [s["score"] for s in steps], linestyle="-"
        ),
    }
    if result["confirmation"]:
        fresh = [result["confirmation"][result["measure"]]]
        handles["fresh deals"] = style.points_with_intervals(
            axes, [len(steps) + 1], fresh, style.COLOURS[1], marker="D"
        )
    axes.axhline(_LEVELS[result["measure"]], color=style.GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Generation", ylabel=metric.label)
    style.whole_ticks(axes.xaxis)
    if metric.unit == RATE:
        style.as_percent(axes.yaxis)
    style.legend(figure, list(handles.values()), list(handles))
    return figure
