"""The report of a review of recorded games."""

from collections.abc import Iterator

from simcore.formats import Json
from simcore.results.judging import (
    ReviewedDecision,
    ReviewResult,
)
from simcore.stats.intervals import (
    lies_above,
)
from simcore.text import counted

from ..report import Report, TidyRows
from ..wording.names import move_text
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .moves import decision_row, hand_name, occasion, reason_for, verbs

_DECISIONS_SHOWN = 15


class ReviewReport(Report[ReviewResult]):
    def played(self) -> str:
        return (
            "Each decision is judged on what its seat could know, with the others taken to play "
            f"like {self.result['others']}; seed {self.result['seed']}."
        )

    def findings(self) -> Iterator[str]:
        yield from (_verdict(costliest, self.result) for costliest in _costly(self.result)[:1])
        yield review_summary(self.result)

    def tables(self) -> Iterator[TextTable]:
        result = self.result
        faults = _costly(result)
        rows = []
        for each in faults[:_DECISIONS_SHOWN]:
            moves = move_text(each["move"]), move_text(each["best"])
            rows.append(
                [occasion(each, result), *moves, reason_for(each, result), show(each["cost"])]
            )
        part = (
            f" ({len(rows)} of {len(faults)}; the JSON has all)" if len(rows) < len(faults) else ""
        )
        header = ["When", "Move", "Better", "Why", "Cost in points"]
        yield TextTable(f"The costliest decisions{part}", header, rows, 4)

    def rows(self) -> TidyRows:
        yield "decisions", list(map(decision_row, self.result["decisions"]))


def _costly(review: ReviewResult) -> list[ReviewedDecision]:
    """Return the decisions whose cost is clear."""
    return [each for each in review["decisions"] if lies_above(each["cost"], 0)]


def _verdict(decision: ReviewedDecision, review: ReviewResult) -> str:
    when = f"{hand_name(decision, review)}, seat {decision['seat']}"
    when = occasion(decision, review) if decision["ask"] == "play" else when
    return (
        f"In {when} {verbs(review, decision['ask'])[1]} {move_text(decision['move'])}, "
        f"where {move_text(decision['best'])} was better by {show(decision['cost'])} points. "
        f"{reason_for(decision, review)}"
    ).strip()


def review_summary(review: ReviewResult) -> str:
    faults, total = len(_costly(review)), counted(len(review["decisions"]), "decision")
    verdict = f"{faults} clearly cost something" if faults else "none clearly cost anything"
    return f"Of {total}, {verdict}."


def verdicts(review: ReviewResult) -> list[Json]:
    """Return the costly decisions with their sentences, for the card table."""
    return [{**each, "text": _verdict(each, review)} for each in _costly(review)]
