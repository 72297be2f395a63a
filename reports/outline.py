"""A result as the text that the terminal, the page and Markdown all show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from simcore.migrations import upgraded_result
from simcore.results import AnyResult
from simcore.results.play import StartingHands
from simcore.text import capitalised

from .comparison.report import ComparisonReport
from .kinds import advice, duel, guide, improving, rating, review, run, scores, tournament
from .report import Report
from .wording import names, warnings
from .wording.numbers import NO_INTERVAL
from .wording.text_table import TextTable

_REPORTS: dict[str, type[Report[Any]]] = {
    "run": run.RunReport,
    "compare": ComparisonReport,
    "duel": duel.DuelReport,
    "tournament": tournament.TournamentReport,
    "tune": improving.TuningReport,
    "train": improving.TrainingReport,
    "advice": advice.AdviceReport,
    "review": review.ReviewReport,
    "rating": rating.RatingReport,
    "scores": scores.ScoresReport,
    "guide": guide.GuideReport,
}


def report_of(result: AnyResult, starting_hands: StartingHands | None = None) -> Report[AnyResult]:
    return _REPORTS[result["kind"]](upgraded_result(result), starting_hands)


@dataclass(frozen=True)
class Outline:
    """A page has the `scorecards` among its findings, and the `rules` after its method."""

    title: str
    played: str
    findings: list[str]
    headline_count: int  # of the findings, which a page shows above its first scorecard
    warnings: list[str]
    caveats: list[str]  # those of the warnings that printed text must carry too
    scorecards: list[TextTable]
    tables: list[TextTable]
    rules: TextTable
    method: list[str]
    command: str

    @property
    def before_charts(self) -> list[TextTable]:
        return [each for each in self.tables if each.is_prominent or not each.is_detail]

    @property
    def after_charts(self) -> list[TextTable]:
        return [each for each in self.tables if each not in self.before_charts]


def outline(result: AnyResult, starting_hands: StartingHands | None = None) -> Outline:
    report = report_of(result, starting_hands)
    is_played, heading = report.has_games(), report.heading
    caveats = list(warnings.caveats(heading)) if heading else []
    found = [*caveats, *report.flaws(), *warnings.capped_games(report.all_runs())]
    if not report.is_decided():
        found += warnings.wide_intervals(report.runs())
    return Outline(
        title=report.title(),
        played=report.played(),
        findings=list(report.findings()) if is_played else ["No game was finished."],
        headline_count=report.headline_count(),
        warnings=found,
        caveats=caveats,
        scorecards=_shown(report.scorecards() if is_played else ()),
        tables=_shown(report.tables() if is_played else ()),
        rules=_rules(report),
        method=list(_method(report)),
        command=heading["command"] if heading else "",
    )


def _shown(tables: Iterable[TextTable]) -> list[TextTable]:
    """Return the tables that have rows, each under a title of its own."""
    found, titles = [], Counter[str]()
    for table in (each for each in tables if each.rows):
        titles[table.title] += 1
        repeat = f" ({titles[table.title]})" if titles[table.title] > 1 else ""
        found.append(_without_repeated_remark(replace(table, title=table.title + repeat)))
    return found


def _without_repeated_remark(table: TextTable) -> TextTable:
    """Say once, under the table, that some of its figures have no interval."""
    rows = [[cell.removesuffix(NO_INTERVAL) for cell in row] for row in table.rows]
    remark = "A figure without an interval rests on too few cases to have one."
    note = " ".join(filter(None, (table.note, remark)))
    return table if rows == table.rows else replace(table, rows=rows, note=note)


def _rules(report: Report[AnyResult]) -> TextTable:
    rows = []
    for label, rules in report.rule_sets().items():
        changes = capitalised("; ".join(names.changes_in_words(rules)) or "none")
        rows.append([label, names.title_of(rules["base"]), changes])
    header = ["Variant", "Game", "Changes to its rules"]
    if len(rows) == 1:
        header, rows = header[1:], [rows[0][1:]]
    return TextTable("Rules", header, rows, text_columns=len(header))


def _method(report: Report[AnyResult]) -> Iterator[str]:
    yield "Each figure is followed by its 95% interval."
    if report.is_about_bots:
        yield (
            "Each sequence of deals is played once in every seating of the players. The intervals "
            "come from how much the results differ between these sequences."
        )
    yield from report.method()
    trainings = max((run.get("trainings", 0) for run in report.runs()), default=0)
    if trainings > 1:
        yield (
            f"The learned players took turns with {trainings} separately trained networks, and the "
            "intervals include how much those networks differ."
        )
    elif trainings:
        yield (
            "The learned players adapted to these rules only once, so the intervals leave out "
            "how much another training would differ."
        )
    if report.is_about_bots:
        yield "The figures hold for the strategies that played; people may play otherwise."
    yield f"Made with tricksim {report.result['version']}."
