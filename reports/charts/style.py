"""The one look of all charts, and the shapes that they share."""

import itertools
import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from simcore.formats import Json
from simcore.results.play import Histogram
from simcore.stats.intervals import Estimate
from simcore.text import printable

INK, GREY = "#222222", "#8a8a8a"
# Okabe and Ito's colours, then some of Paul Tol's; both sets are safe for colour-blind readers.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#332288", "#882255", "#999933", "#44AA99", "#661100", "#777777"),
)
LINES = ("-", "--", "-.", ":")
STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "tricksim",
    "text.parse_math": False,
    "text.usetex": False,
}
_WIDTH, _NARROW_WIDTH = 6.8, 3.9  # in inches
_NARROW_FONT = 9  # in points, which are 11 pixels on a screen of 360
_LONGEST_TICK = 15  # characters in one line, on a phone
_MOST_BINS = 60


def colours_of(names: Iterable[str]) -> dict[str, str]:
    """Return a colour for each of these strategies, by its name."""
    return dict(zip(dict.fromkeys(names), itertools.cycle(COLOURS)))


def short(name: object, width: int = 28, lines: int = 2) -> str:
    """Wrapped, and if need be cut in the middle, since long names often differ at the end."""
    text, room = printable(str(name)), width * lines
    if len(text) > room:
        text = f"{text[: room // 2 - 1]}…{text[-room // 2 + 1 :]}"
    wrapped = textwrap.wrap(text, width)
    if len(wrapped) > lines:
        wrapped = [text[start : start + width] for start in range(0, len(text), width)]
    return "\n".join(wrapped)


def canvas(
    title: str, height: float = 3.4, rows: int = 1, columns: int = 1, **more: Any
) -> tuple[Figure, list[Axes]]:
    figure = Figure((_WIDTH, height), layout="constrained")
    figure.set_label(title)
    figure.suptitle(
        short(title, 66), x=0.012, ha="left", fontsize=11.5, fontweight="bold", color=INK
    )
    return figure, list(figure.subplots(rows, columns, squeeze=False, **more).flat)


def make_narrow(figure: Figure) -> None:
    """Lay a finished chart out again for a phone, with its long texts in shorter lines."""
    figure.set_size_inches(_NARROW_WIDTH, 1.15 * figure.get_figheight() + 0.3)
    figure.set_layout_engine("constrained")
    _wrap(figure.texts[0], 38)  # the title
    columns = max(axes.get_gridspec().ncols for axes in figure.axes if axes.get_gridspec())  # type: ignore[union-attr]
    for axes in figure.axes:
        axes.set_title(short(_one_line(axes.get_title("left")), 30 // columns, 4), loc="left")
        _wrap(axes.xaxis.label, 32 if columns == 1 else 12)
        for axis in (axes.yaxis, *(each.yaxis for each in axes.child_axes)):
            names = [_one_line(each.get_text()) for each in axis.get_ticklabels()]
            if any(len(name) > _LONGEST_TICK for name in names):
                wrapped = [short(name, _LONGEST_TICK, 4) for name in names]
                axis.set_ticks(axis.get_ticklocs(), wrapped, size=_NARROW_FONT)
        if isinstance(axes.xaxis.get_major_locator(), MaxNLocator):
            axes.locator_params(axis="x", nbins=4 // columns)
        elif sum(len(each.get_text()) for each in axes.get_xticklabels()) > 32 // columns:
            axes.tick_params(axis="x", labelrotation=90)
        axes.tick_params(labelsize=_NARROW_FONT)
    for old in list(figure.legends):
        old.remove()
        labels = [_one_line(text.get_text()) for text in old.texts]
        legend(figure, old.legend_handles, labels, 2 if max(map(len, labels)) < 15 else 1)


def _one_line(text: str) -> str:
    return text.replace("\n", " ")


def _wrap(text: Text, width: int) -> None:
    text.set_text(short(_one_line(text.get_text()), width, 4))


def bounds(estimates: Sequence[Estimate]) -> Any:
    """Values, lows and highs as three arrays, with NaN for what is unknown."""
    return np.array(
        [[each[part] for each in estimates] for part in ("value", "low", "high")], float
    ).reshape(3, -1)


def as_percent(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda share, _: f"{round(100 * share, 9) + 0.0:g}%".replace("-", "\N{MINUS SIGN}")
    )


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def rows_with_intervals(
    axes: Axes,
    labels: Sequence[str],
    estimates: Sequence[Estimate],
    colours: Sequence[str],
    level: float | None,
) -> None:
    """A dot and its interval for each label, from the top down."""
    values, lows, highs = bounds(estimates)
    places = np.arange(len(labels))
    axes.hlines(places, lows, highs, colors=colours, linewidth=2)
    axes.scatter(values, places, c=colours, s=30, zorder=3)
    axes.set_yticks(places, [short(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    if level is not None:
        axes.axvline(level, color=GREY, linewidth=1, linestyle="--")


def points_with_intervals(
    axes: Axes,
    places: Sequence[Any],
    estimates: Sequence[Estimate],
    colour: str = COLOURS[0],
    **more: Any,
) -> Any:
    values, lows, highs = bounds(estimates)
    options: Json = {"marker": "o", "markersize": 4, "linestyle": "none"} | more
    margins = np.stack([values - lows, highs - values])
    return axes.errorbar(places, values, margins, color=colour, **options)


def legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str], columns: int = 0) -> None:
    """Put a legend below the chart, which grows to make room."""
    columns = columns or (2 if max(map(len, labels)) > 14 else 4)
    texts = [short(label, 38) for label in labels]
    lines = math.ceil(len(texts) / columns) * max(text.count("\n") + 1 for text in texts)
    figure.set_figheight(figure.get_figheight() + 0.19 * lines)
    figure.legend(handles, texts, loc="outside lower center", ncols=columns)


def histograms(
    panels: Sequence[Axes], found: Sequence[Histogram], colours: Sequence[str]
) -> list[Any]:
    """Shares over common bins, each in its panel. The rarest ends are left out."""
    reaches = []
    for each in found:
        below = np.cumsum(each["counts"]) / sum(each["counts"])
        reaches += np.take(each["values"], np.searchsorted(below, [0.0005, 0.9995])).tolist()
    step, low, high = max(each["bin_width"] for each in found), min(reaches), max(reaches)
    steps = (size * 10**power for power in itertools.count() for size in (1, 2, 5))
    width = step * next(size for size in steps if (high - low) / (size * step) <= _MOST_BINS)
    edges = np.arange(low // width * width, high + width + 1, width) - 0.5
    handles = []
    for number, (axes, each, colour) in enumerate(zip(panels, found, colours, strict=False)):
        shares = np.histogram(each["values"], edges, weights=each["counts"])[0]
        shares, line = shares / sum(each["counts"]), LINES[panels[:number].count(axes) % len(LINES)]
        axes.stairs(shares, edges, color=colour, fill=True, alpha=0.3 / panels.count(axes))
        handles.append(axes.stairs(shares, edges, color=colour, linewidth=1.5, linestyle=line))
        whole_ticks(axes.xaxis)
        as_percent(axes.yaxis)
    return handles


def heat_map(
    figure: Figure, axes: Axes, cells: Any, texts: Sequence[Sequence[str]], label: str, **scale: Any
) -> Any:
    """Cells with their figures written in, where those fit."""
    mesh = axes.pcolormesh(cells, edgecolors="white", linewidth=0.5, **scale)
    axes.invert_yaxis()
    axes.grid(False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    longest = max(len(line) for row in texts for text in row for line in text.split("\n"))
    size = min(9.0, 420 / (cells.shape[1] * max(longest, 2)))
    for (row, column), value in np.ndenumerate(cells):
        if size >= 5.5 and texts[row][column] and not np.isnan(value):
            is_dark = np.dot(mesh.to_rgba(value)[:3], (0.3, 0.59, 0.11)) < 0.5
            colour = "white" if is_dark else INK
            look: Json = {"ha": "center", "va": "center", "size": size, "color": colour}
            axes.text(column + 0.5, row + 0.5, texts[row][column], in_layout=False, **look)
    return figure.colorbar(mesh, label=label, aspect=30)


def centred(count: int) -> Any:
    return np.arange(count) + 0.5
