"""The tables that a comparison opens with."""

from collections.abc import Iterator

from simcore.engine.routine import PLAYS_LIKE
from simcore.results.comparing import CompareResult
from simcore.stats.intervals import UNKNOWN_ESTIMATE
from simcore.text import capitalised

from ..wording import names
from ..wording.numbers import NOT_PLAYED, show
from ..wording.numbers import column as as_column
from ..wording.text_table import TextTable
from . import qualities
from . import wants as want_findings
from .findings import level_changes, level_verdict
from .qualities import FELT


def scorecards(result: CompareResult) -> Iterator[TextTable]:
    labels = [each.label for each in names.variant_names(result)]
    if "ranking" in result:
        yield _ranking(result, labels)
    yield _scorecard(result, labels)
    if "levels" in result:
        yield _levels(result, labels)


def _scorecard(result: CompareResult, labels: list[str]) -> TextTable:
    variants, columns = result["variants"], qualities.columns(result)
    cells = []
    for column in columns:
        estimates = [
            column.estimate(v) if column.applies(v) else UNKNOWN_ESTIMATE for v in variants
        ]
        texts, margin = as_column(estimates, column.metric.unit)
        shown = zip(texts, estimates, strict=True)
        cells.append(
            [*(NOT_PLAYED if e is UNKNOWN_ESTIMATE else text for text, e in shown), margin]
        )
    rows = [list(row) for row in zip([*labels, "Margin of error"], *cells, strict=True)]
    felt = (each for each in qualities.changes(result) if each.verdict == FELT)
    marked = frozenset((each.variant, 1 + columns.index(each.column)) for each in felt)
    note = "A marked figure differs from the first row's clearly, and by enough to notice."
    title = f"Scorecard, among {names.table_of(variants[0]['run'])}"
    header = ["Rules", *(column.quality.heading for column in columns)]
    return TextTable(title, header, rows, marked=marked, note=note if marked else "")


def _levels(result: CompareResult, labels: list[str]) -> TextTable:
    levels = [level["name"] for level in result["levels"]]
    rows: list[list[str]] = []
    marked = set()
    for by_level in level_changes(result):
        first, *_ = by_level.values()
        marked |= {
            (len(rows), 3 + levels.index(n)) for n, c in by_level.items() if c.verdict == FELT
        }
        unit = first.column.metric.unit
        differences = (by_level[n].difference if n in by_level else None for n in levels)
        pairs = (show(each, unit, signed=True) if each else "" for each in differences)
        verdict = level_verdict(result, by_level)
        rows.append([labels[first.variant], first.column.quality.heading, verdict, *pairs])
    header = ["Rules", "Figure", "The change", *map(capitalised, levels)]
    note = "Each is the difference from the first variant. People would notice a marked one."
    note += "".join(f" The {level} level plays like {PLAYS_LIKE[level]}." for level in levels)
    return TextTable("At each level", header, rows, 3, marked=frozenset(marked), note=note)


def _ranking(result: CompareResult, labels: list[str]) -> TextTable:
    wants, ranking = result["wants"], result["ranking"]
    units = {each["figure"]: want_findings.column_of(result, each).metric.unit for each in wants}
    rows = []
    for rank, each in enumerate(ranking, 1):
        figures = (show(each["figures"][name], unit) for name, unit in units.items())
        flaw = " (looks broken)" if each.get("broken") else ""
        rows.append([f"{rank}. {labels[each['variant']]}{flaw}", *figures, f"{each['games']:,}"])
    header = ["Rules", *(want_findings.heading(result, each) for each in wants), "Games"]
    note = f"The goal: {want_findings.wish(result)}. Hopeless variants were dropped early."
    return TextTable("Ranking", header, rows, marked=frozenset({(0, 0)}), note=note)
