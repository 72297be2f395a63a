"""Pages that need no network: the report, and the card table."""

import base64
import functools
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import jinja2

from reports.outline import Outline
from simcore.formats import Json
from simcore.records.replaying import Replayed

if TYPE_CHECKING:
    from reports.charts import Rendered


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("reports")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def document(outline: Outline, charts: "Mapping[str, Rendered]") -> str:
    images = [(chart.title, base64.b64encode(chart.svg).decode()) for chart in charts.values()]
    return _templates().get_template("report.html").render(outline=outline, images=images)


def fragment(outline: Outline) -> str:
    """For a notebook, which brings its own style."""
    return _templates().get_template("notebook.html").render(outline=outline)


def card_table(games: Sequence[Replayed], verdicts: Sequence[Json]) -> str:
    template = _templates().get_template("card_table.html")
    shown = [{"record": game.record, "course": list(map(asdict, game.course))} for game in games]
    return template.render(games=shown, verdicts=verdicts)
