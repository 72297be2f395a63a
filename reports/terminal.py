"""An outline as plain text."""

import io
import shutil
import sys
import textwrap
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from reports.outline import Outline
from reports.sheets import Sheet
from simcore.text import printable

_PIPED_WIDTH = 160
_PROSE_WIDTH = 100
_RULED = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def is_terminal(stream: TextIO | None) -> bool:
    """A standard stream may be closed, or None as under pythonw."""
    return stream is not None and not getattr(stream, "closed", True) and stream.isatty()


def _width() -> int:
    return shutil.get_terminal_size().columns if is_terminal(sys.stdout) else _PIPED_WIDTH


def sheet_text(sheet: Sheet) -> str:
    table = Table(box=_RULED, show_edge=False, pad_edge=False)
    for number, heading in enumerate(sheet.header):
        is_text = number < sheet.text_columns
        table.add_column(
            Text(printable(heading)), justify="left" if is_text else "right", overflow="fold"
        )
    for row in sheet.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    text = io.StringIO()
    Console(file=text, width=_width(), color_system=None, force_jupyter=False).print(table)
    lines = [printable(sheet.title), *text.getvalue().splitlines()]
    return "\n".join(line.rstrip() for line in lines if line)


def as_text(outline: Outline) -> str:
    def paragraphs(*texts: str) -> str:
        wrapper = textwrap.TextWrapper(
            min(_width(), _PROSE_WIDTH), break_long_words=False, break_on_hyphens=False
        )
        return "\n".join(wrapper.fill(printable(text)) for text in texts)

    parts = [
        paragraphs(outline.title, outline.played, *outline.caveats),
        paragraphs(*outline.findings),
    ]
    parts += [sheet_text(sheet) for sheet in outline.sheets if not sheet.is_detail]
    return "\n\n".join([*parts, "Intervals are 95%."])
