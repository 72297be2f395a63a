"""An outline as plain text."""

import io
import shutil
import sys
import textwrap
from typing import TextIO

from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from simcore.cards.symbols import with_codes
from simcore.text import printable

from ..outline import Outline
from ..wording.text_table import TextTable

_PIPED_WIDTH = 160
_PROSE_WIDTH = 100
_HEADING_WIDTH = 9
_UNBROKEN_MARGIN = "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}"
_RULED = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def is_terminal(stream: TextIO | None) -> bool:
    """A standard stream may be closed, or None as under pythonw."""
    return stream is not None and not getattr(stream, "closed", True) and stream.isatty()


def showable(text: str) -> str:
    """Return the text with plain codes for its cards, if standard output has no suit symbols."""
    has_suits = "♠".encode(getattr(sys.stdout, "encoding", None) or "utf-8", "ignore")
    return text if has_suits else with_codes(text)


def say(text: object = "", end: str = "\n") -> None:
    """Print text that may have colour codes, in the way that this terminal needs, or without."""
    console = Console(file=sys.stdout, soft_wrap=True, force_jupyter=False)
    console.print(Text.from_ansi(str(text)), end=end)


def _width() -> int:
    return shutil.get_terminal_size().columns if is_terminal(sys.stdout) else _PIPED_WIDTH


def _paragraphs(*texts: str) -> str:
    width = min(_width(), _PROSE_WIDTH)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    whole = (showable(printable(text)).replace(" ± ", _UNBROKEN_MARGIN) for text in texts)
    return "\n".join(map(wrapper.fill, whole)).replace(_UNBROKEN_MARGIN, " ± ")


def table_text(table: TextTable) -> str:
    grid = Table(box=_RULED, show_edge=False, pad_edge=False)
    for number, heading in enumerate(table.header):
        is_text = number < table.text_columns
        # A long heading is wrapped, so that it does not widen a column of short figures.
        width = max(_HEADING_WIDTH, *(len(row[number]) + 1 for row in table.rows))
        lines = textwrap.wrap(printable(heading), width, break_long_words=False)
        justify: JustifyMethod = "left" if is_text else "right"
        grid.add_column(Text("\n".join(lines)), justify=justify, overflow="fold")
    for number, row in enumerate(table.rows):
        marked = ("*" * ((number, place) in table.marked) + cell for place, cell in enumerate(row))
        grid.add_row(*(Text(showable(printable(cell))) for cell in marked))
    text = io.StringIO()
    Console(file=text, width=_width(), color_system=None, force_jupyter=False).print(grid)
    lines = [printable(table.title), *text.getvalue().splitlines(), _paragraphs(table.note)]
    return "\n".join(line.rstrip() for line in lines if line)


def as_text(outline: Outline) -> str:
    parts = [_paragraphs(outline.title, outline.played, *outline.caveats)]
    is_comparison = bool(outline.scorecards)
    parts += (
        map(_paragraphs, outline.findings) if is_comparison else [_paragraphs(*outline.findings)]
    )
    tables = [*outline.scorecards, *outline.tables]
    parts += [table_text(table) for table in tables if not table.is_detail]
    return "\n\n".join([*parts, "Intervals are 95%."])
