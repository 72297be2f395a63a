"""Reports as files that need no network: the HTML page, its Markdown twin, and the card table."""

import base64
import functools
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import jinja2

from reports.guides import page_parts
from reports.outline import Outline
from reports.sheet import Sheet
from simcore.engine.family import family_named
from simcore.engine.state import DEFAULT_GAME
from simcore.errors import InputError
from simcore.formats import Json
from simcore.records.replaying import Replayed
from simcore.text import printable

if TYPE_CHECKING:
    from reports.charts import Rendered


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("reports")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def html_report(outline: Outline, charts: "Mapping[str, Rendered]") -> str:
    images = [(chart.title, base64.b64encode(chart.svg).decode()) for chart in charts.values()]
    return _templates().get_template("report.html").render(outline=outline, images=images)


def guide_page(outline: Outline, guide: Json) -> str:
    return _templates().get_template("guide.html").render(outline=outline, **page_parts(guide))


def fragment(outline: Outline) -> str:
    """For a notebook, which brings its own style."""
    return _templates().get_template("notebook.html").render(outline=outline)


def card_table(games: Mapping[int, Replayed], verdicts: Sequence[Json]) -> str:
    template = _templates().get_template("card_table.html")
    displays = [game.family.display for game in games.values()]
    displays = displays or [family_named(DEFAULT_GAME).display]
    if len({each.script for each in displays}) > 1:
        raise InputError("these games need different card tables; give each game its own file")
    shown = []
    for number, game in games.items():
        remarks = list(map(game.family.display.remark, game.record["hands"]))
        shown.append(
            {"number": number, "record": game.record, "course": game.course, "remarks": remarks}
        )
    script, step_names = displays[0].script.read_text("utf-8"), displays[0].step_names
    return template.render(games=shown, verdicts=verdicts, script=script, step_names=step_names)


def _escaped(text: str) -> str:
    one_line = printable(text).replace("\n", " ").replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"([\\`*\[\]>|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", one_line)


def _table(sheet: Sheet) -> str:
    rule = ["---" if n < sheet.text_columns else "---:" for n in range(len(sheet.header))]
    cells = [list(map(_escaped, line)) for line in sheet.rows]
    for row, place in sheet.marked:
        cells[row][place] = f"**{cells[row][place]}**"
    lines = (f"| {' | '.join(row)} |" for row in (map(_escaped, sheet.header), rule, *cells))
    return "\n\n".join(
        filter(None, (f"## {_escaped(sheet.title)}", "\n".join(lines), _escaped(sheet.note)))
    )


def markdown_report(outline: Outline, charts: "Mapping[str, Rendered]") -> str:
    parts = [f"# {_escaped(outline.title)}", *map(_escaped, [*outline.findings, outline.played])]
    parts += [f"> **Warning:** {_escaped(warning)}" for warning in outline.warnings]
    parts += map(_table, outline.scorecards)
    parts += [f"![{_escaped(chart.title)}]({name}.png)" for name, chart in charts.items()]
    parts += map(_table, outline.sheets)
    command = printable(outline.command).replace("\n", "\n    ")
    parts += ["## Method", _escaped(" ".join(outline.method)), _table(outline.rules)]
    parts += ["To repeat it:", f"    {command}"] if command else []
    return "\n\n".join(parts) + "\n"
