"""Charts of what a rule changes."""

import itertools
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from reports.charts.style import (
    COLOURS,
    GREY,
    Listing,
    as_percent,
    canvas,
    centred,
    heat_map,
    histograms,
    legend,
    points_with_intervals,
    rows_with_intervals,
    short,
)
from reports.findings import effect_label
from reports.numbers import show
from simcore.formats import Json
from simcore.stats.metrics import RATE
from simcore.studies.compare import METRICS
from simcore.text import whole_number

_PANELS = 4
_ROWS = 12
_OVERLAID = 6


def of_comparison(result: Json) -> Listing:
    grid, leading = result["grid"], _leading_effects(result)
    if result.get("across_levels"):
        yield "levels", partial(_levels, result)
    if leading:
        yield "effects", partial(_forest, result, leading)
    yield "distributions", partial(_distributions, result["variants"])
    everywhere = [
        e for e in leading if all(_estimate(variant, e) for variant in result["variants"])
    ]
    numeric = [key for key, values in grid.items() if None not in map(whole_number, values)]
    if everywhere and len(grid) == 1 and numeric:
        yield "curve", partial(_curve, result, everywhere)
    if everywhere and len(grid) == 2:
        yield "heat_map", partial(_heat_map, result, everywhere[0])
    if "skill" in result["variants"][0]:
        yield "skill", partial(_skill, result["variants"][: _ROWS * 2])


def _key(effect: Json) -> tuple[str, ...]:
    return effect["scope"], effect["strategy"], effect["metric"]


def _unit(effect: Json) -> str:
    return METRICS[effect["scope"]][effect["metric"]].unit


def _leading_effects(result: Json) -> list[Json]:
    """One effect for each of the figures that change most."""
    return list({_key(effect): effect for effect in result["effects"]}.values())[:_PANELS]


def _estimate(variant: Json, effect: Json) -> Json | None:
    """The variant's own level of the figure that an effect is about."""
    entries = {entry["name"]: entry for entry in variant["run"]["strategies"]}
    places = {
        "table": variant["run"]["metrics"],
        "strategy": entries.get(effect["strategy"]),
        "skill": variant.get("skill"),
    }
    found: Json | None = places[effect["scope"]].get(effect["metric"])
    return found


def _forest(result: Json, leading: list[Json]) -> Figure:
    labels = [variant["label"] for variant in result["variants"]]
    groups = [[e for e in result["effects"] if _key(e) == _key(first)][:_ROWS] for first in leading]
    heights = [0.7 + 0.34 * len(group) for group in groups]
    title = f"Differences from {labels[0]} (grey: not clear)"
    figure, panels = canvas(
        title, 0.5 + sum(heights), len(groups), height_ratios=[len(g) + 0.4 for g in groups]
    )
    for axes, group in zip(panels, groups, strict=True):
        group.sort(key=lambda effect: effect["variant"])
        colours = [COLOURS[0] if effect["clear"] else GREY for effect in group]
        differences, unit = [effect["difference"] for effect in group], _unit(group[0])
        rows_with_intervals(axes, [labels[e["variant"]] for e in group], differences, colours, 0)
        texts = [show(difference, unit, signed=True) for difference in differences]
        axes.secondary_yaxis("right").set_yticks(range(len(group)), texts, size=8)
        axes.set_title(short(effect_label(group[0]), 52), loc="left")
        if unit == RATE:
            as_percent(axes.xaxis)
    return figure


def _levels(result: Json) -> Figure:
    shown, labels = (
        result["across_levels"][:_PANELS],
        [each["label"] for each in result["variants"]],
    )
    title = f"Differences from {labels[0]} at each level (grey: not clear)"
    figure, panels = canvas(title, 0.5 + 1.45 * len(shown), len(shown))
    for axes, finding in zip(panels, shown, strict=True):
        metric, differences = METRICS[finding["scope"]][finding["metric"]], finding["differences"]
        colours = [COLOURS[0] if name in finding["clear"] else GREY for name in differences]
        rows_with_intervals(axes, list(differences), list(differences.values()), colours, 0)
        texts = [show(difference, metric.unit, signed=True) for difference in differences.values()]
        axes.secondary_yaxis("right").set_yticks(range(len(texts)), texts, size=8)
        axes.set_title(
            short(f"{labels[finding['variant']]}: {metric.label.lower()}", 60), loc="left"
        )
        if metric.unit == RATE:
            as_percent(axes.xaxis)
    return figure


def _distributions(variants: list[Json]) -> Figure:
    picks = np.unique(np.linspace(0, len(variants) - 1, _OVERLAID).round().astype(int))
    chosen = [variants[pick] for pick in picks]
    found = [variant["run"]["distributions"] for variant in chosen]
    is_games = not chosen[0]["run"]["single_hands"]
    figure, panels = canvas("Distributions under each variant", 4.8, rows=2)
    scores = [_pooled(each["hand_scores"]) for each in found]
    handles = histograms(panels[0], scores, COLOURS)
    panels[0].set(xlabel="Score of a hand, in points", ylabel="Share of hands")
    histograms(
        panels[1],
        [each["game_length" if is_games else "winning_margin"] for each in found],
        COLOURS,
    )
    panels[1].set(
        xlabel="Hands in a game" if is_games else "Winning margin", ylabel="Share of games"
    )
    legend(figure, handles, [variant["label"] for variant in chosen])
    return figure


def _pooled(by_strategy: list[Json]) -> Json:
    bins = sorted(
        pair for each in by_strategy for pair in zip(each["values"], each["counts"], strict=True)
    )
    values, counts = zip(*bins, strict=True)
    return {"bin_width": by_strategy[0]["bin_width"], "values": values, "counts": counts}


def _curve(result: Json, effects: list[Json]) -> Figure:
    ((key, values),) = result["grid"].items()
    points = sorted(
        zip(map(whole_number, values), result["variants"], strict=True), key=lambda p: p[0] or 0
    )
    figure, panels = canvas(
        f"As {key} changes", 0.8 + 1.5 * len(effects), len(effects), sharex=True
    )
    for axes, effect in zip(panels, effects, strict=True):
        estimates = [_estimate(variant, effect) or {} for _, variant in points]
        points_with_intervals(axes, [number for number, _ in points], estimates, linestyle="-")
        axes.set_title(short(effect_label(effect), 70), loc="left")
        if _unit(effect) == RATE:
            as_percent(axes.yaxis)
    panels[-1].set_xlabel(key)
    return figure


def _heat_map(result: Json, effect: Json) -> Figure:
    (row_key, rows), (column_key, columns) = result["grid"].items()
    estimates = [_estimate(variant, effect) or {} for variant in result["variants"]]
    cells = np.array([each["value"] for each in estimates], float).reshape(len(rows), -1)
    shown = iter(show(each, _unit(effect)).replace(" ", "\n", 1) for each in estimates)
    texts = [list(itertools.islice(shown, len(columns))) for _ in rows]
    figure, (axes,) = canvas(effect_label(effect), min(1.7 + 0.45 * len(rows), 14))
    bar = heat_map(figure, axes, cells, texts, "", cmap="cividis")
    if _unit(effect) == RATE:
        as_percent(bar.ax.yaxis)
    axes.set_xticks(
        centred(len(columns)), [short(c, 12) for c in columns], rotation=90 * (len(columns) > 6)
    )
    axes.set_yticks(centred(len(rows)), [short(row, 16) for row in rows])
    axes.set(xlabel=column_key, ylabel=row_key)
    return figure


def _skill(variants: list[Json]) -> Figure:
    title = "Skill against luck: {a} against {b}".format_map(variants[0]["skill"])
    figure, (axes,) = canvas(title, 1.4 + 0.36 * len(variants))
    shares = [variant["skill"]["win_share"] for variant in variants]
    rows_with_intervals(
        axes, [each["label"] for each in variants], shares, [COLOURS[0]] * len(shares), None
    )
    axes.set_xlabel("The first one's share of the wins")
    as_percent(axes.xaxis)
    return figure
