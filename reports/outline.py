"""A result as the text that the terminal, the page and Markdown all show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reports import names
from reports.kinds import Report, report_of
from reports.parts import has_games, runs_of
from reports.sheet import Sheet
from reports.warnings import caveats, warnings
from simcore.formats import Json


@dataclass(frozen=True)
class Outline:
    """`scorecards` come before the charts, `sheets` after them, and `rules` with the method."""

    title: str
    played: str
    findings: list[str]
    headline_count: int  # of the findings, which a page shows above its first scorecard
    warnings: list[str]
    caveats: list[str]  # those of the warnings that printed text must carry too
    scorecards: list[Sheet]
    sheets: list[Sheet]
    rules: Sheet
    method: list[str]
    command: str


def outline(result: Json) -> Outline:
    is_played, report = has_games(result), report_of(result)
    return Outline(
        title=report.title(),
        played=report.played(),
        findings=list(report.findings(result)) if is_played else ["No game was finished."],
        headline_count=report.headline_count(),
        warnings=warnings(result, report.flaws()),
        caveats=list(caveats(result)),
        scorecards=_shown(report.scorecards() if is_played else ()),
        sheets=_shown(report.sheets(result) if is_played else ()),
        rules=_rules(result),
        method=list(_method(result, report)),
        command=result.get("command", ""),
    )


def _shown(all_sheets: Iterable[Sheet]) -> list[Sheet]:
    """Return the sheets that have rows, each under a title of its own."""
    found, titles = [], Counter[str]()
    for sheet in (each for each in all_sheets if each.rows):
        titles[sheet.title] += 1
        repeat = f" ({titles[sheet.title]})" * (titles[sheet.title] > 1)
        found.append(replace(sheet, title=sheet.title + repeat))
    return found


def _changes(run: Json) -> list[str]:
    return [f"{key}={run['changes'][key]}" for key in names.changed_keys(run)]


def _rules(result: Json) -> Sheet:
    labelled = [(variant["label"], variant["run"]) for variant in result.get("variants", ())]
    rows = [
        [*[label] * bool(labelled), run["base"], ", ".join(_changes(run)) or "nothing"]
        for label, run in labelled or [("", result)]
    ]
    header = [*["Variant"] * bool(labelled), "Preset", "Differs from it in"]
    return Sheet("Rules", header, rows, text_columns=len(header))


def _method(result: Json, report: Report) -> Iterator[str]:
    yield "Each figure is followed by its 95% interval."
    if report.is_about_bots:
        yield (
            "A block is one sequence of deals, played once in each seating, and the intervals come "
            "from the variance between blocks."
        )
    yield from report.method()
    parts = (*runs_of(result), *result.get("pairs", ()))
    trainings = max((run.get("trainings", 0) for run in parts), default=0)
    if trainings > 1:
        yield (
            f"The learned players adapted {trainings} times over, and the intervals include the "
            "luck of that training."
        )
    elif trainings:
        yield (
            "The learned players adapted once. The intervals leave out the luck of that training, "
            "which --trainings measures."
        )
    if report.is_about_bots:
        yield "The figures hold for the strategies that played; people may play otherwise."
    yield f"Made with tricksim {result['version']}."
