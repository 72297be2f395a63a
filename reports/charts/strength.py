"""Charts of duels, tournaments and tuning."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, StrMethodFormatter

from reports.charts.style import (
    COLOURS,
    GREY,
    INK,
    Listing,
    as_percent,
    bounds,
    canvas,
    centred,
    colours_of,
    heat_map,
    legend,
    points_with_intervals,
    rows_with_intervals,
    short,
    whole_ticks,
)
from reports.numbers import show
from simcore.formats import Json
from simcore.stats.metrics import RATE
from simcore.studies.duel import SKILL_METRICS

_LEVELS = {"win_share": 0.5, "advantage": 0.0}


def of_duel(duel: Json) -> Listing:
    if "explanation" in duel:
        yield "explanation", partial(_explanation, duel)
    yield "convergence", partial(_convergence, duel)


def of_tournament(result: Json) -> Listing:
    yield "ladder", partial(_ladder, result)
    yield "pairs", partial(_pairs, result)


def of_tuning(result: Json) -> Listing:
    if result["generations"]:
        yield "progress", partial(_progress, result)


def of_training(result: Json) -> Listing:
    if result["curve"]:
        yield "learning", partial(_learning, result)


def _explanation(duel: Json) -> Figure:
    parts = duel["explanation"] | {"whole edge": duel["advantage"]}
    title = f"Where {short(duel['a'], 40, 1)} gains on {short(duel['b'], 40, 1)}"
    figure, (axes,) = canvas(title, 1.3 + 0.36 * len(parts))
    colours = [
        COLOURS[parts[kind]["value"] < 0] if kind in duel["clear_kinds"] else GREY
        for kind in duel["explanation"]
    ] + [COLOURS[6]]
    estimates = list(parts.values())
    axes.barh(range(len(parts)), bounds(estimates)[0], 0.6, color=colours, alpha=0.3)
    rows_with_intervals(axes, list(parts), estimates, colours, 0)
    axes.use_sticky_edges = False
    texts = [show(part, signed=True) for part in estimates]
    axes.secondary_yaxis("right").set_yticks(range(len(parts)), texts)
    axes.set_xlabel("Points a hand, where more is better (grey: not clear)")
    return figure


def _learning(result: Json) -> Figure:
    figure, panels = canvas(
        f"Learning, measured against {short(result['against'], 40, 1)}", 4.4, 2, sharex=True
    )
    hands = [point["hands"] for point in result["curve"]]
    for axes, (measure, level) in zip(panels, _LEVELS.items(), strict=True):
        points_with_intervals(
            axes, hands, [point[measure] for point in result["curve"]], linestyle="-"
        )
        axes.axhline(level, color=GREY, linestyle="--", linewidth=1)
        axes.set_ylabel(SKILL_METRICS[measure].label)
    as_percent(panels[0].yaxis)
    panels[1].xaxis.set_major_formatter(EngFormatter(sep=""))
    panels[1].set_xlabel("Hands trained")
    return figure


def _convergence(duel: Json) -> Figure:
    measure = "advantage" if duel["single_hands"] else "win_share"
    figure, (axes,) = canvas(f"{short(duel['a'], 50, 1)} against {short(duel['b'], 50, 1)}")
    games, colour = [look["games"] for look in duel["looks"]], colours_of(duel)[duel["a"]]
    values, lows, highs = bounds([look[measure] for look in duel["looks"]])
    band = axes.fill_between(games, lows, highs, color=colour, alpha=0.2, linewidth=0)
    axes.plot(games, values, color=colour, marker=".")
    end = points_with_intervals(axes, [duel["games"]], [duel[measure]], INK)
    axes.axhline(_LEVELS[measure], color=GREY, linestyle="--", linewidth=1)
    axes.set(xscale="log", xlabel="Hands played" if duel["single_hands"] else "Games played")
    axes.set(xlim=(min([*games, duel["games"] / 2]) / 1.3, duel["games"] * 1.3))
    is_short = duel["games"] < 100 * min([*games, duel["games"]])
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(f"The first one's {SKILL_METRICS[measure].label.lower()}")
    if SKILL_METRICS[measure].unit == RATE:
        as_percent(axes.yaxis)
    legend(figure, [band, end], ["bounds that hold at every look", "the result"])
    return figure


def _ladder(result: Json) -> Figure:
    names, ratings = ([entry[key] for entry in result["ratings"]] for key in ("name", "elo"))
    figure, (axes,) = canvas("Ratings, with their 95% intervals", 1.2 + 0.38 * len(names))
    rows_with_intervals(axes, names, ratings, [colours_of(result)[name] for name in names], 0)
    axes.set_xlabel("Elo (dashed: the field's mean)")
    return figure


def _pairs(result: Json) -> Figure:
    names = [entry["name"] for entry in result["ratings"]]
    shares = np.full((len(names), len(names)), np.nan)
    for pair in result["pairs"]:
        a, b = names.index(pair["a"]), names.index(pair["b"])
        shares[a, b], shares[b, a] = pair["win_share"]["value"], 1 - pair["win_share"]["value"]
    figure, (axes,) = canvas(
        "Each row's share of the wins against each column, in percent", 1.8 + 0.36 * len(names)
    )
    texts = [[f"{100 * share:.0f}" for share in row] for row in shares]
    as_percent(
        heat_map(figure, axes, shares, texts, "Share of wins", cmap="RdBu", vmin=0, vmax=1).ax.yaxis
    )
    ranks = range(1, len(names) + 1)
    axes.set_yticks(
        centred(len(names)),
        [f"{short(name)}  {rank}" for rank, name in zip(ranks, names, strict=True)],
        size=9,
    )
    axes.set_xticks(centred(len(names)), map(str, ranks), size=9 if len(names) < 16 else 6)
    axes.set_xlabel("Opponent, by rank")
    return figure


def _progress(result: Json) -> Figure:
    steps, metric = result["generations"], SKILL_METRICS[result["measure"]]
    figure, (axes,) = canvas(f"Tuning against {short(result['against'], 50, 1)}")
    tried = np.array(
        [(step["generation"], score) for step in steps for score in step["candidates"]]
    )
    handles = {
        "candidates": axes.scatter(
            tried[:, 0] + 0.2, tried[:, 1], s=12, color=GREY, alpha=0.5, linewidths=0
        ),
        "search centre": points_with_intervals(
            axes, [s["generation"] for s in steps], [s["score"] for s in steps], linestyle="-"
        ),
    }
    if result["confirmation"]:
        fresh = [result["confirmation"][result["measure"]]]
        handles["fresh deals"] = points_with_intervals(
            axes, [len(steps) + 1], fresh, COLOURS[1], marker="D"
        )
    axes.axhline(_LEVELS[result["measure"]], color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="Generation", ylabel=metric.label)
    whole_ticks(axes.xaxis)
    if metric.unit == RATE:
        as_percent(axes.yaxis)
    legend(figure, list(handles.values()), list(handles))
    return figure
