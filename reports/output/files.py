"""The files that a report consists of: its page, its tables and its charts."""

import contextlib
import functools
from pathlib import Path
from typing import cast

from simcore.engine.family import families
from simcore.errors import InputError
from simcore.results import AnyResult
from simcore.results.guides import GuideResult
from simcore.results.play import StartingHands
from simcore.studies.guides.guide import PROGRAM
from simcore.studies.saving.folder import RESULT, STARTING_HANDS
from simcore.studies.saving.results import read_result

from ..outline import outline
from ..wording.paths import without_full_paths

ANSWER = "answer.png"
_TABLES = (
    "strategies metrics counts distributions card suit_length differences skill summary alone "
    "looks ratings pairs parameters generations choices curve levels seats decisions "
    "explanation ranking players by_kind costliest changed scale problems lines habits "
    "bidders bidding sheet_games "
    "habit_changes each"
)
_CHARTS = (
    "win_rates hand_scores final_scores game_length card_worth suit_length effects distributions "
    "curve heat_map skill convergence ladder pairs progress learning levels explanation trade_off "
    "players by_kind choices costliest habits"
)
# Text that every such file of ours has.
_MARKS = {
    ".html": b"Made with tricksim",
    ".md": b"Made with tricksim",
    ".png": b"Software\0Matplotlib",
    ".svg": b'<g id="figure_1">',
}


@functools.cache
def report_names() -> set[str]:
    """Return the name of every file that a report may have, in any game."""
    tables, charts = _TABLES.split(), _CHARTS.split()
    for each in (family.statistics for family in families()):
        own = [*each.breakdowns, *each.starting_hand_breakdowns, *each.cross_tables]
        tables += [*own, *(f"{name}_by_strategy" for name in each.breakdowns)]
        charts += own
    drawings = (f"{name}.{kind}" for name in charts for kind in ("png", "svg"))
    pages = "report.html", "report.md", ANSWER, PROGRAM
    return {*pages, *(f"{name}.csv" for name in tables), *drawings}


def _table_files(result: AnyResult, starting_hands: StartingHands | None) -> dict[str, bytes]:
    from .frames import as_csv, frames

    tables = frames(result, starting_hands).items()
    return {f"{name}.csv": as_csv(frame).encode(errors="replace") for name, frame in tables}


def report_files(
    result: AnyResult, starting_hands: StartingHands | None, kind: str
) -> dict[str, bytes]:
    """Return the files by their names. The `kind` of the page is "html" or "md"."""
    from .. import charts
    from . import pages

    files, result = _table_files(result, starting_hands), without_full_paths(result)
    told = outline(result, starting_hands)
    files[ANSWER] = charts.as_png(charts.answer_picture(result, starting_hands))
    reported = charts.reported(result, starting_hands)
    drawn = {name: charts.render(draw) for name, draw in reported.items()}
    for name, chart in drawn.items():
        files |= {f"{name}.png": chart.png, f"{name}.svg": chart.svg}
    if kind == "md":
        text = pages.markdown_report(told, drawn)
    else:
        text = pages.html_report(told, drawn, files[ANSWER])
    if result["kind"] == "guide":
        guide = cast(GuideResult, result)
        text = text if kind == "md" else pages.guide_page(told, guide)
        if guide["card"]:
            files[PROGRAM] = guide["program"].encode()
    return files | {f"report.{kind}": text.encode(errors="replace")}


def recognised_files(folder: Path) -> dict[str, bytes]:
    """Return the contents by which a folder's files are known to belong to its result.

    This serves a folder that does not list its files, such as a copy without the hidden ones.
    """
    from ..charts import charts

    try:
        saved = read_result(folder)
    except InputError:
        return {}
    found = _table_files(*saved)
    drawings = [f"{name}.{kind}" for name in charts(*saved) for kind in ("png", "svg")]
    for name in (RESULT, STARTING_HANDS, "report.html", "report.md", ANSWER, *drawings):
        with contextlib.suppress(OSError):
            content = (folder / name).read_bytes()
            if _MARKS.get(Path(name).suffix, b"") in content:
                found[name] = content
    return found
