"""Every chart that a result has, by name, the main one first."""

import contextlib
import io
import pkgutil
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from reports.charts.style import STYLE, make_narrow
from reports.kinds import report_of
from reports.parts import has_games
from simcore.machine import shared

_DOTS_PER_INCH = 130


@dataclass(frozen=True)
class Rendered:
    title: str
    png: bytes
    svg: bytes
    narrow_svg: bytes  # for a phone


def charts(result: dict[str, Any]) -> dict[str, Callable[[], Figure]]:
    """Return a function that draws each of the result's charts."""
    names = report_of(result).charts if has_games(result) else ()
    listers = (pkgutil.resolve_name(f"{__name__}.{name}") for name in names)
    return {name: partial(_styled, draw) for lister in listers for name, draw in lister(result)}


def reported(result: dict[str, Any]) -> dict[str, Callable[[], Figure]]:
    """Return the charts that a report shows.

    A report has no chart of win rates if one strategy has every seat, and no chart of the length
    of a game if all games have the same length.
    """
    lengths = result.get("distributions", {}).get("game_length", {}).get("values", ())
    is_idle = {
        "win_rates": len(result.get("strategies", ())) == 1,
        "game_length": len(lengths) == 1,
    }
    return {name: draw for name, draw in charts(result).items() if not is_idle.get(name)}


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
    figure, png = draw(), io.BytesIO()
    with _our_style():
        figure.savefig(png, format="png", dpi=_DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        figure.set_layout_engine("none")  # it is laid out already
        svg = _as_svg(figure)
        make_narrow(figure)
        return Rendered(str(figure.get_label()), png.getvalue(), svg, _as_svg(figure))


def _as_svg(figure: Figure) -> bytes:
    svg, metadata = io.BytesIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(svg, format="svg", metadata=metadata)
    return svg.getvalue()
