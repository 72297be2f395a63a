"""Charts of what a rule changes."""

import itertools
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simcore.results.comparing import CompareResult, Variant
from simcore.results.play import Histogram, StrategyHistogram
from simcore.stats.metrics import RATE
from simcore.text import capitalised, whole_number

from ..comparison import qualities
from ..comparison import wants as want_findings
from ..comparison.findings import level_changes
from ..comparison.qualities import FELT, SLIGHT, Column
from ..report import Charts
from ..wording import names
from ..wording.numbers import show
from . import style

_PANELS = 4
_ROWS = 12
_OVERLAID = 3


def of_comparison(result: CompareResult) -> Charts:
    grid, leading = result["grid"], _leading_columns(result)
    labels = [each.label for each in names.variant_names(result)]
    if len(result.get("wants", ())) > 1:
        yield "trade_off", partial(_trade_off, result)
    if "levels" in result and level_changes(result):
        yield "levels", partial(_levels, result, labels)
    if leading:
        yield "effects", partial(_forest, result, leading, labels)
    yield "distributions", partial(_distributions, result["variants"], labels)
    everywhere = [each for each in leading if all(map(each.applies, result["variants"]))]
    numeric = [key for key, values in grid.items() if None not in map(whole_number, values)]
    if everywhere and len(grid) == 1 and numeric:
        yield "curve", partial(_curve, result, everywhere)
    if everywhere and len(grid) == 2:
        yield "heat_map", partial(_heat_map, result, everywhere[0])
    if "skill" in result["variants"][0]:
        yield "skill", partial(_skill, result["variants"][: _ROWS * 2], labels)


def _leading_columns(result: CompareResult) -> list[Column]:
    """The qualities that change most, of those that the first variant shares with another."""
    changes = [each for each in qualities.changes(result) if each.verdict != qualities.ONE_SIDED]
    changes.sort(key=lambda each: -each.size)
    return list(dict.fromkeys(each.column for each in changes))[:_PANELS]


def _forest(result: CompareResult, leading: list[Column], labels: list[str]) -> Figure:
    groups = [list(filter(column.is_about, result["effects"]))[:_ROWS] for column in leading]
    heights = [0.7 + 0.38 * len(group) for group in groups]
    title = "Differences from the first variant (grey: not clear)"
    ratios = [len(group) + 0.4 for group in groups]
    figure, panels = style.canvas(title, 0.5 + sum(heights), len(groups), height_ratios=ratios)
    for axes, column, group in zip(panels, leading, groups, strict=True):
        group.sort(key=lambda effect: effect["variant"])
        colours = [style.COLOURS[0] if effect["clear"] else style.GREY for effect in group]
        differences, unit = [effect["difference"] for effect in group], column.metric.unit
        style.rows_with_intervals(
            axes, [labels[e["variant"]] for e in group], differences, colours, 0
        )
        texts = [show(difference, unit, signed=True) for difference in differences]
        axes.secondary_yaxis("right").set_yticks(range(len(group)), texts, size=8)
        axes.set_title(column.quality.heading, loc="left")
        if unit == RATE:
            style.as_percent(axes.xaxis)
    return figure


def _levels(result: CompareResult, labels: list[str]) -> Figure:
    found = level_changes(result)
    shown = sorted(found, key=lambda own: -max(each.size for each in own.values()))[:_PANELS]
    figure, panels = style.canvas(
        "The same rule at each level", 0.5 + 1.45 * len(shown), len(shown)
    )
    first_panels: dict[Column, Axes] = {}
    for axes, by_level in zip(panels, shown, strict=True):
        changes, levels = list(by_level.values()), [f"{name} players" for name in by_level]
        if first_panels.setdefault(changes[0].column, axes) is not axes:
            axes.sharex(first_panels[changes[0].column])
        colours = [
            style.COLOURS[0] if each.verdict in (FELT, SLIGHT) else style.GREY for each in changes
        ]
        befores, afters = ([getattr(each, end) for each in changes] for end in ("before", "after"))
        style.rows_with_intervals(axes, levels, afters, colours, None)
        places, (values, lows, highs) = range(len(levels)), style.bounds(befores)
        axes.hlines(places, values, style.bounds(afters)[0], colors=colours, linestyles=":")
        axes.hlines(places, lows, highs, colors=style.GREY, linewidth=2)
        ring = axes.scatter(
            values, places, s=30, facecolors="white", edgecolors=style.GREY, zorder=2.5
        )
        texts = [" to ".join(each.values[::-1]) for each in changes]
        axes.secondary_yaxis("right").set_yticks(places, texts, size=8)
        first = changes[0]
        title = f"{labels[first.variant]}: {first.column.quality.heading.lower()}"
        axes.set_title(style.short(title, 60), loc="left")
        if first.column.metric.unit == RATE:
            style.as_percent(axes.xaxis)
    style.legend(figure, [ring], [labels[0]])
    return figure


def _distributions(variants: list[Variant], labels: list[str]) -> Figure:
    """A few variants are laid over each other, and more get a row each."""
    picks = np.unique(np.linspace(0, len(variants) - 1, _ROWS).round().astype(int))
    found = [variants[pick]["run"]["distributions"] for pick in picks]
    is_games = not variants[0]["run"]["single_hands"]
    kinds = {
        "Hands in a game" if is_games else "Winning margin": [
            each["game_length" if is_games else "winning_margin"] for each in found
        ],
        "Score of a hand, in points": [_pooled(each["hand_scores"]) for each in found],
    }
    title = "How games and hands turn out"
    if len(picks) <= _OVERLAID:
        figure, panels = style.canvas(title, 4.8, rows=2)
        for axes, (label, own), unit in zip(panels, kinds.items(), ("games", "hands"), strict=True):
            handles = style.histograms([axes] * len(own), own, style.COLOURS)
            axes.set(xlabel=label, ylabel=f"Share of {unit}")
        style.legend(figure, handles, labels)
        return figure
    figure, panels = style.canvas(
        title, 1 + 0.7 * len(picks), len(picks), 2, sharex="col", sharey="col"
    )
    for side, (label, own) in enumerate(kinds.items()):
        style.histograms(panels[side::2], own, [style.COLOURS[0]] * len(own))
        panels[side - 2].set_xlabel(label)
    for axes, pick in zip(panels[::2], picks, strict=True):
        axes.set_ylabel(
            style.short(labels[pick], 24, 3), rotation=0, ha="right", va="center", size=9
        )
    for axes in panels:
        axes.set_yticks([])
        axes.locator_params(axis="x", nbins=5)
    return figure


def _pooled(by_strategy: list[StrategyHistogram]) -> Histogram:
    bins = sorted(
        pair for each in by_strategy for pair in zip(each["values"], each["counts"], strict=True)
    )
    values, counts = zip(*bins, strict=True)
    return {"bin_width": by_strategy[0]["bin_width"], "values": [*values], "counts": [*counts]}


def _curve(result: CompareResult, columns: list[Column]) -> Figure:
    ((key, values),) = result["grid"].items()
    points = sorted(
        zip(map(whole_number, values), result["variants"], strict=True), key=lambda p: p[0] or 0
    )
    name = key.replace("_", " ")
    figure, panels = style.canvas(f"By {name}", 0.8 + 1.5 * len(columns), len(columns), sharex=True)
    for axes, column in zip(panels, columns, strict=True):
        estimates = [column.estimate(variant) for _, variant in points]
        style.points_with_intervals(
            axes, [number for number, _ in points], estimates, linestyle="-"
        )
        axes.set_title(column.quality.heading, loc="left")
        if column.metric.unit == RATE:
            style.as_percent(axes.yaxis)
    panels[-1].set_xlabel(capitalised(name))
    style.whole_ticks(panels[-1].xaxis)
    return figure


def _heat_map(result: CompareResult, column: Column) -> Figure:
    (row_key, rows), (column_key, columns) = result["grid"].items()
    estimates, unit = [column.estimate(each) for each in result["variants"]], column.metric.unit
    cells = np.array([each["value"] for each in estimates], float).reshape(len(rows), -1)
    shown = iter(show(each, unit).replace(" ", "\n", 1) for each in estimates)
    texts = [list(itertools.islice(shown, len(columns))) for _ in rows]
    figure, (axes,) = style.canvas(column.quality.heading, min(1.7 + 0.45 * len(rows), 14))
    bar = style.heat_map(figure, axes, cells, texts, "", cmap="cividis")
    if unit == RATE:
        style.as_percent(bar.ax.yaxis)
    labels = [style.short(column, 12) for column in columns]
    axes.set_xticks(style.centred(len(columns)), labels, rotation=90 * (len(columns) > 6))
    axes.set_yticks(style.centred(len(rows)), [style.short(row, 16) for row in rows])
    axes.set_xlabel(capitalised(column_key.replace("_", " ")))
    axes.set_ylabel(capitalised(row_key.replace("_", " ")))
    return figure


def _skill(variants: list[Variant], labels: list[str]) -> Figure:
    a, b = names.player(variants[0]["skill"]["a"]), names.player(variants[0]["skill"]["b"])
    figure, (axes,) = style.canvas(
        f"Skill against luck: {a} against {b}", 1.4 + 0.38 * len(variants)
    )
    shares = [variant["skill"]["win_share"] for variant in variants]
    style.rows_with_intervals(
        axes, labels[: len(shares)], shares, [style.COLOURS[0]] * len(shares), None
    )
    axes.set_xlabel("The first one's share of the wins")
    style.as_percent(axes.xaxis)
    return figure


def _trade_off(result: CompareResult) -> Figure:
    """Of the first two figures that are wanted."""
    wants, ranking = result["wants"][:2], result["ranking"]
    figure, (axes,) = style.canvas("The trade-off, with each variant numbered by its rank", 4)
    for rank, each in enumerate(ranking, 1):
        (x, left, right), (y, low, high) = (
            style.bounds([each["figures"][w["figure"]]]) for w in wants
        )
        colour = (
            style.COLOURS[1] if rank == 1 else style.GREY if each["dropped"] else style.COLOURS[0]
        )
        y_margins, x_margins = np.stack([y - low, high - y]), np.stack([x - left, right - x])
        axes.errorbar(x, y, y_margins, x_margins, "o", color=colour)
        if rank <= _ROWS:
            axes.annotate(str(rank), (x[0], y[0]), (6, 4), textcoords="offset points", color=colour)
    for want, axis in zip(wants, (axes.xaxis, axes.yaxis), strict=True):
        is_number = "tolerance" in want
        label = want_findings.heading(result, want)
        axis.set_label_text(f"{label} (shaded: the goal)" if is_number else label)
        if is_number:
            start, end = (float(want["goal"]) + sign * want["tolerance"] for sign in (-1, 1))
            band = axes.axvspan if axis is axes.xaxis else axes.axhspan
            band(start, end, color=style.COLOURS[2], alpha=0.12, linewidth=0)
        if want_findings.column_of(result, want).metric.unit == RATE:
            style.as_percent(axis)
    return figure
