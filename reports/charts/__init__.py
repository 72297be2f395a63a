"""Every chart that a result has, by name, the main one first."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import matplotlib
from matplotlib.figure import Figure

from simcore.machine import shared
from simcore.results import AnyResult
from simcore.results.play import StartingHands

from ..outline import outline, report_of
from . import answer
from .style import STYLE, make_narrow

_DOTS_PER_INCH = 130


@dataclass(frozen=True)
class Rendered:
    title: str
    png: bytes
    svg: bytes
    narrow_svg: bytes  # for a phone


def charts(
    result: AnyResult, starting_hands: StartingHands | None = None
) -> dict[str, Callable[[], Figure]]:
    """Return a function that draws each of the result's charts."""
    report = report_of(result, starting_hands)
    found = report.charts() if report.has_games() else ()
    return {name: partial(_styled, draw) for name, draw in found}


def answer_picture(result: AnyResult, starting_hands: StartingHands | None = None) -> Figure:
    """Return the first findings and the main chart as one picture."""
    main = next(iter(reported(result, starting_hands).values()), None)
    with _our_style():
        return answer.picture(outline(result, starting_hands), main, _DOTS_PER_INCH)


def as_png(figure: Figure) -> bytes:
    png = io.BytesIO()
    with _our_style():
        figure.savefig(png, format="png", dpi=_DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
    return png.getvalue()


def reported(
    result: AnyResult, starting_hands: StartingHands | None = None
) -> dict[str, Callable[[], Figure]]:
    """Return those of the charts that a report shows."""
    idle = set(report_of(result).idle_charts())
    return {name: draw for name, draw in charts(result, starting_hands).items() if name not in idle}


@shared
@contextlib.contextmanager
def _our_style() -> Iterator[None]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _styled(draw: Callable[[], Figure]) -> Figure:
    with _our_style():
        return draw()


def render(draw: Callable[[], Figure]) -> Rendered:
    png = as_png(figure := draw())
    with _our_style():
        figure.set_layout_engine("none")  # it is laid out already
        svg = _as_svg(figure)
        make_narrow(figure)
        return Rendered(str(figure.get_label()), png, svg, _as_svg(figure))


def _as_svg(figure: Figure) -> bytes:
    svg, metadata = io.BytesIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(svg, format="svg", metadata=metadata)
    return svg.getvalue()
