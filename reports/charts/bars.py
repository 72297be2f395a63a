"""A plain chart of a few named figures, for reports that need no chart of their own."""

from functools import partial

from matplotlib.figure import Figure

from simcore.results.common import Estimates
from simcore.stats.metrics import RATE

from ..report import Charts
from ..wording.numbers import show
from . import style


def of_figures(name: str, title: str, figures: Estimates, label: str, unit: str = "") -> Charts:
    if figures:
        yield name, partial(_bars, title, figures, label, unit)


def _bars(title: str, figures: Estimates, label: str, unit: str) -> Figure:
    figure, (axes,) = style.canvas(title, 1.2 + 0.5 * len(figures))
    estimates, colours = list(figures.values()), [style.COLOURS[0]] * len(figures)
    axes.barh(range(len(figures)), style.bounds(estimates)[0], 0.6, color=colours, alpha=0.3)
    style.rows_with_intervals(axes, list(figures), estimates, colours, 0)
    axes.set_yticks(range(len(figures)), [style.short(name, 42, 3) for name in figures], size=9)
    axes.use_sticky_edges = False
    texts = [show(each, unit) for each in estimates]
    axes.secondary_yaxis("right").set_yticks(range(len(figures)), texts)
    axes.set_xlabel(label)
    if unit == RATE:
        style.as_percent(axes.xaxis)
    return figure
