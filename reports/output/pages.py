"""Reports as files that need no network: the HTML page, its Markdown twin, and the card table."""

import base64
import functools
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import jinja2
import markupsafe

from simcore.cards.symbols import SHOWN_CARDS, with_symbols
from simcore.engine.family import family_named
from simcore.engine.state import DEFAULT_GAME
from simcore.errors import InputError
from simcore.formats import Json
from simcore.records.replaying import Replayed
from simcore.results.guides import GuideResult
from simcore.results.judging import ReviewResult
from simcore.rules.ruleset import preset_title
from simcore.text import listed, printable

from ..kinds.guide import page_parts
from ..kinds.review import review_summary, verdicts
from ..outline import Outline
from ..wording import names
from ..wording.paths import without_full_paths
from ..wording.text_table import TextTable

if TYPE_CHECKING:
    from ..charts import Rendered


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("tricksim._reports")
    found = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    found.filters["whole_figures"] = _with_whole_figures
    found.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return found


def _with_whole_figures(text: str) -> markupsafe.Markup:
    """Return the text as HTML in which no line breaks within a figure or a suit's cards."""

    def cards(found: re.Match[str]) -> str:
        red = '; color: #b3260b" class="suit' if {"♥", "♦"} & {*found[0]} else ""
        return f'<span style="white-space: nowrap{red}">{found[0]}</span>'

    whole = r'<span style="white-space: nowrap">\g<0></span>'
    escaped = re.sub(r"\S+ ± \S+", whole, str(markupsafe.escape(text)))
    return markupsafe.Markup(SHOWN_CARDS.sub(cards, escaped))


def html_report(outline: Outline, charts: "Mapping[str, Rendered]", picture: bytes = b"") -> str:
    template = _templates().get_template("report.html")
    return template.render(outline=outline, charts=charts.values(), picture=picture)


def guide_page(outline: Outline, guide: GuideResult) -> str:
    return _templates().get_template("guide.html").render(outline=outline, **page_parts(guide))


def fragment(outline: Outline) -> str:
    """For a notebook, which brings its own style."""
    return _templates().get_template("notebook.html").render(outline=outline)


def card_table(games: Mapping[int, Replayed], review: ReviewResult | None) -> str:
    template = _templates().get_template("card_table.html")
    displays = [game.family.display for game in games.values()]
    displays = displays or [family_named(DEFAULT_GAME).display]
    if len({each.script for each in displays}) > 1:
        raise InputError("these games need different card tables; give each game its own file")
    return template.render(
        games=without_full_paths([_on_the_table(*each) for each in games.items()]),
        verdicts=verdicts(review) if review else [],
        summary=review_summary(review) if review else "",
        script=displays[0].script.read_text("utf-8"),
        step_names=displays[0].step_names,
    )


def _on_the_table(number: int, game: Replayed) -> Json:
    rules = game.rules
    changes = names.changes_in_words(rules.description())
    but = f", but {listed(changes)}" if changes else ""
    return {
        "number": number,
        "record": game.record,
        "names": game.names_of_seats,
        "course": game.course,
        "scoring": game.scoring(),
        "remarks": [with_symbols(game.family.display.remark(n)) for n in game.record["hands"]],
        "rules": f"The rules are those of {preset_title(rules.base)}{but}.",
    }


def _escaped(text: str) -> str:
    one_line = printable(text).replace("\n", " ").replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"([\\`*\[\]>|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", one_line)


def _table(table: TextTable) -> str:
    rule = ["---" if n < table.text_columns else "---:" for n in range(len(table.header))]
    cells = [list(map(_escaped, line)) for line in table.rows]
    for row, place in table.marked:
        cells[row][place] = f"**{cells[row][place]}**"
    lines = (f"| {' | '.join(row)} |" for row in (map(_escaped, table.header), rule, *cells))
    return "\n\n".join(
        filter(None, (f"## {_escaped(table.title)}", "\n".join(lines), _escaped(table.note)))
    )


def markdown_report(outline: Outline, charts: "Mapping[str, Rendered]") -> str:
    parts = [f"# {_escaped(outline.title)}", *map(_escaped, [*outline.findings, outline.played])]
    parts += [f"> **Warning:** {_escaped(warning)}" for warning in outline.warnings]
    parts += map(_table, outline.scorecards + outline.before_charts)
    parts += [f"![{_escaped(chart.title)}]({name}.png)" for name, chart in charts.items()]
    parts += map(_table, outline.after_charts)
    command = printable(outline.command).replace("\n", "\n    ")
    parts += ["## Method", _escaped(" ".join(outline.method)), _table(outline.rules)]
    parts += ["To repeat it:", f"    {command}"] if command else []
    return "\n\n".join(parts) + "\n"
