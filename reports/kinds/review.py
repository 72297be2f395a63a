"""The report of a review of recorded games."""

from collections.abc import Iterator

from simcore.engine.family import family_of
from simcore.formats import Json
from simcore.results.judging import ReviewedDecision, ReviewResult
from simcore.text import counted, listed

from ..report import Charts, Report, TidyRows
from ..wording.claims import Ranking, ranked
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .moves import (
    decision_row,
    hand_name,
    move_text,
    occasion,
    quoted_move,
    reason_for,
    seat_name,
    verbs,
)

_DECISIONS_SHOWN, _DECISIONS_DRAWN = 15, 6


class ReviewReport(Report[ReviewResult]):
    is_about_bots = False

    def played(self) -> str:
        return (
            "Each decision is judged on what its seat could know, with the others taken to play "
            f"like {self.result['others']}; seed {self.result['seed']}."
        )

    def findings(self) -> Iterator[str]:
        if costliest := _costly(self.result).largest:
            yield _verdict(costliest, self.result)
        yield review_summary(self.result)

    def tables(self) -> Iterator[TextTable]:
        result, faults = self.result, _costly(self.result).rows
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

    def charts(self) -> Charts:
        from ..charts import bars

        faults = _costly(self.result).rows[:_DECISIONS_DRAWN]
        costs = {f"{occasion(n, self.result)}: {move_text(n['move'])}": n["cost"] for n in faults}
        return bars.of_figures("costliest", "The costliest decisions", costs, "Cost in points")


def _costly(review: ReviewResult) -> Ranking[ReviewedDecision]:
    return ranked(review["decisions"], lambda each: each["cost"]).only_clear()


def _verdict(decision: ReviewedDecision, review: ReviewResult) -> str:
    when, ask = hand_name(decision, review), decision["ask"]
    if ask in ("play", "move"):
        when += f", {family_of(review['rules']).positions.occasion(decision, review['rules'])}"
    who = seat_name(decision["seat"], decision.get("seat_names"))
    move, best = (quoted_move(each, review) for each in (decision["move"], decision["best"]))
    return (
        f"In {when}, {who} {verbs(review, ask)[1]} {move}, where {best} was better by "
        f"{show(decision['cost'])} points. {reason_for(decision, review)}"
    )


def review_summary(review: ReviewResult) -> str:
    """Say which seats and hands were judged, and how many of their decisions cost something."""
    decisions, faults = review["decisions"], len(_costly(review).rows)
    verdict = f"{faults} clearly cost something" if faults else "none clearly cost anything"
    seats = review.get("seats") or sorted({each["seat"] for each in decisions})
    hands = review.get("hands") or sorted({each["hand"] for each in decisions})
    games, names = review.get("games", [1]), review.get("seat_names")
    scope = ""
    if seats and hands:
        is_everyone = len(seats) == review["rules"]["players"]
        who = "every seat" if is_everyone else listed([seat_name(each, names) for each in seats])
        where = f"hand {hands[0]}" if len(hands) == 1 else f"hands {hands[0]} to {hands[-1]}"
        which = f"game {games[0]}" if len(games) == 1 else counted(len(games), "game")
        scope = f"This review judges {who} in {where} of {which}. "
    return f"{scope}Of {counted(len(decisions), 'decision')}, {verdict}."


def verdicts(review: ReviewResult) -> list[Json]:
    """Return the costly decisions with their sentences, for the card table."""
    return [{**each, "text": _verdict(each, review)} for each in _costly(review).rows]
