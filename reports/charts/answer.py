"""One picture with a report's answer in it, to paste into a chat."""

import io
import textwrap
from collections.abc import Callable

from matplotlib.figure import Figure
from matplotlib.image import imread

from simcore.text import printable

from ..outline import Outline
from . import style

_WIDTH, _MARGIN = 6.8, 0.2  # in inches
_MOST_LINES = 9


def picture(outline: Outline, chart: Callable[[], Figure] | None, dots_per_inch: int) -> Figure:
    """The title and the first findings stand above the main chart, and what was played below."""
    answer = " ".join([*outline.caveats[:1], *outline.findings[: outline.headline_count]])
    above = [_lines(outline.title, 54, 14, "bold"), _lines(answer, 70, 12, "normal")]
    below = _lines(f"{outline.played} Intervals are 95%. Made with tricksim.", 105, 8, "normal")
    drawn, drawn_height = None, 0.0
    if chart:
        chart().savefig(png := io.BytesIO(), format="png", dpi=dots_per_inch)
        drawn = imread(io.BytesIO(png.getvalue()))
        drawn_height = _WIDTH * drawn.shape[0] / drawn.shape[1]
    height = sum(each[-1] for each in (*above, below)) + drawn_height + _MARGIN
    figure = Figure((_WIDTH, height))
    figure.set_label(outline.title)
    top = height - _MARGIN
    for place, (text, size, weight, room) in enumerate((*above, below)):
        if place == len(above) and drawn is not None:
            top -= drawn_height
            axes = figure.add_axes((0, top / height, 1, drawn_height / height))
            axes.imshow(drawn, aspect="auto")
            axes.set_axis_off()
        colour = style.INK if place < len(above) else style.GREY
        look = {"size": size, "weight": weight, "color": colour, "va": "top", "linespacing": 1.3}
        figure.text(_MARGIN / _WIDTH, top / height, text, look)
        top -= room
    return figure


def _lines(text: str, width: int, size: int, weight: str) -> tuple[str, int, str, float]:
    """Return the wrapped text with its type, and the inches that it takes."""
    whole = printable(text).replace(" ± ", "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}")
    lines = textwrap.wrap(whole, width, max_lines=_MOST_LINES, placeholder=" …")
    return "\n".join(lines), size, weight, len(lines) * size * 1.4 / 72 + 0.12
