"""An outline as Markdown, beside its charts' files."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from reports.outline import Outline
from reports.sheet import Sheet
from simcore.text import printable

if TYPE_CHECKING:
    from reports.charts import Rendered


def _escaped(text: str) -> str:
    one_line = printable(text).replace("\n", " ").replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"([\\`*\[\]>|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", one_line)


def _table(sheet: Sheet) -> str:
    rule = ["---" if n < sheet.text_columns else "---:" for n in range(len(sheet.header))]
    cells = [
        [
            f"**{_escaped(cell)}**" if (row, place) in sheet.marked else _escaped(cell)
            for place, cell in enumerate(line)
        ]
        for row, line in enumerate(sheet.rows)
    ]
    lines = (f"| {' | '.join(row)} |" for row in (map(_escaped, sheet.header), rule, *cells))
    return "\n\n".join(
        filter(None, (f"## {_escaped(sheet.title)}", "\n".join(lines), _escaped(sheet.note)))
    )


def document(outline: Outline, charts: "Mapping[str, Rendered]") -> str:
    parts = [f"# {_escaped(outline.title)}", *map(_escaped, [*outline.findings, outline.played])]
    parts += [f"> **Warning:** {_escaped(warning)}" for warning in outline.warnings]
    parts += map(_table, outline.scorecards)
    parts += [f"![{_escaped(chart.title)}]({name}.png)" for name, chart in charts.items()]
    parts += map(_table, outline.sheets)
    command = printable(outline.command).replace("\n", "\n    ")
    parts += ["## Method", _escaped(" ".join(outline.method)), _table(outline.rules)]
    parts += ["To repeat it:", f"    {command}"] if command else []
    return "\n\n".join(parts) + "\n"
