"""A result as the text that the terminal, the page and Markdown all show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reports import names
from reports.kinds import Report, report_of
from reports.numbers import NO_INTERVAL
from reports.parts import has_games, runs_of
from reports.sheet import Sheet
from reports.warnings import caveats, warnings
from simcore.formats import Json
from simcore.text import capitalised


@dataclass(frozen=True)
class Outline:
    """A page has the `scorecards` among its findings, and the `rules` after its method."""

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

    @property
    def before_charts(self) -> list[Sheet]:
        return [each for each in self.sheets if each.is_prominent or not each.is_detail]

    @property
    def after_charts(self) -> list[Sheet]:
        return [each for each in self.sheets if each not in self.before_charts]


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
        found.append(_without_repeated_remark(replace(sheet, title=sheet.title + repeat)))
    return found


def _without_repeated_remark(sheet: Sheet) -> Sheet:
    """Say once, under the sheet, that some of its figures have no interval."""
    rows = [[cell.removesuffix(NO_INTERVAL) for cell in row] for row in sheet.rows]
    remark = "A figure without an interval rests on too few cases to have one."
    note = " ".join(filter(None, (sheet.note, remark)))
    return sheet if rows == sheet.rows else replace(sheet, rows=rows, note=note)


def _rules(result: Json) -> Sheet:
    runs = [variant["run"] for variant in result.get("variants", ())]
    labels = [[each.label] for each in names.variant_names(result)] if runs else [[]]
    rows = []
    for label, run in zip(labels, runs or [result], strict=True):
        changes = capitalised("; ".join(names.changes_in_words(run)) or "none")
        rows.append([*label, names.title_of(run["base"]), changes])
    header = [*["Variant"] * bool(runs), "Game", "Changes to its rules"]
    return Sheet("Rules", header, rows, text_columns=len(header))


def _method(result: Json, report: Report) -> Iterator[str]:
    yield "Each figure is followed by its 95% interval."
    if report.is_about_bots:
        yield (
            "Each sequence of deals is played once in every seating of the players. The intervals "
            "come from how much the results differ between these sequences."
        )
    yield from report.method()
    parts = (*runs_of(result), *result.get("pairs", ()))
    trainings = max((run.get("trainings", 0) for run in parts), default=0)
    if trainings > 1:
        yield (
            f"The learned players were trained for these rules {trainings} separate times, and the "
            "intervals include how much those trainings differ."
        )
    elif trainings:
        yield (
            "The learned players were trained for these rules only once, so the intervals leave "
            "out how much another training would differ."
        )
    if report.is_about_bots:
        yield "The figures hold for the strategies that played; people may play otherwise."
    yield f"Made with tricksim {result['version']}."
