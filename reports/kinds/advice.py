"""The report of advice on one position."""

from collections.abc import Iterator

from simcore.cards.symbols import shown_card, with_symbols
from simcore.results.judging import Advice, AdviceResult, Choice
from simcore.stats.intervals import (
    Estimate,
    lies_above,
    value_of,
)
from simcore.stats.metrics import RATE
from simcore.text import counted

from ..report import Charts, Report, TidyRows
from ..wording.names import statistics_of
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .moves import (
    Outlook,
    move_text,
    order_to_make,
    plain_move,
    quoted_move,
    reason_by_chance,
    reason_by_scores,
)
from .play import chance_cells, chance_headings, with_chances

_CLOSE_MOVES_NAMED, _CHANCES_SHOWN, _CHOICES_SHOWN = 3, 5, 15


class AdviceReport(Report[AdviceResult]):
    is_about_bots = False

    def played(self) -> str:
        result = self.result
        deals = counted(result["choices"][0]["samples"], "deal")
        by = result.get("others", "heuristic")
        return f"Seat {result['seat']}; {deals} played out by {by}; seed {result['seed']}."

    def findings(self) -> Iterator[str]:
        if understood := self.result.get("understood"):
            yield f"As understood: {with_symbols(understood)}"
        yield from advice_findings(self.result)

    def headline_count(self) -> int:
        return 1 + ("understood" in self.result)

    def tables(self) -> Iterator[TextTable]:
        result, for_the_game = self.result, _is_for_the_game(self.result)
        shown, total = _considered(result)[:_CHOICES_SHOWN], len(result["choices"])
        header = ["Choice", "Own points", "Edge", "Behind the best"]
        if for_the_game:
            header.insert(1, "Wins the game")
        rows = [
            [
                move_text(each["move"]),
                *([show(each["win_chance"], RATE)] if for_the_game else []),
                show(each["points"]),
                show(each["edge"], signed=True),
                show(_behind(each, result), RATE if for_the_game else ""),
            ]
            for each in shown
        ]
        part = f" ({len(rows)} of {total:,}; the JSON has all)" if len(rows) < total else ""
        yield TextTable(f"Choices, best first{part}", header, rows)
        headings = chance_headings(result, [each.get("chances", {}) for each in shown])
        rows = [
            [move_text(each["move"]), *chance_cells(each.get("chances", {}), headings)]
            for each in shown[:_CHANCES_SHOWN]
        ]
        yield TextTable("Chances", ["Choice", *headings.values()], rows if headings else [])

    def rows(self) -> TidyRows:
        for each in self.result["choices"]:
            yield "choices", [with_chances(each) | {"move": plain_move(each["move"])}]

    def charts(self) -> Charts:
        from ..charts import bars

        result, shown = self.result, _considered(self.result)[:_CHANCES_SHOWN]
        behind = {move_text(each["move"]): _behind(each, result) for each in shown}
        if _is_for_the_game(result):
            return bars.of_figures(
                "choices", "The best choices", behind, "Chance to win, behind the best", RATE
            )
        return bars.of_figures("choices", "The best choices", behind, "Points behind the best")


def _is_for_the_game(advice: Advice) -> bool:
    return advice.get("ranked_by") == "win_chance"


def _behind(choice: Choice, advice: Advice) -> Estimate:
    """Return how far a choice is behind the best, by the figure that they are ranked by."""
    return choice["win_chance_behind"] if _is_for_the_game(advice) else choice["behind"]


def _considered(advice: Advice) -> list[Choice]:
    """Return the choices that somebody might make."""
    return [each for each in advice["choices"] if each.get("considered", True)]


def advice_findings(result: Advice) -> Iterator[str]:
    best, *others = _considered(result)
    finalists = (each for each in others if each["samples"] == best["samples"])
    close = [
        move_text(each["move"]) for each in finalists if not lies_above(_behind(each, result), 0)
    ]
    doubt = f" As good, as far as these deals show: {', '.join(close[:_CLOSE_MOVES_NAMED])}."
    gain = f"a score of {show(best['points'])} this hand and the best edge over the others"
    if _is_for_the_game(result):
        gain = f"the best chance to win the game, {show(best['win_chance'], RATE)}"
    order = order_to_make(best["move"], result["ask"], result)
    yield f"{order}, for {gain}.{doubt if close else ''}"
    yield from _reason_for_advice(result)
    for name, (least, warning) in statistics_of(result).gambles.items():
        chance = best.get("chances", {}).get(name)
        if chance and value_of(chance) >= least:
            yield warning.format(show(chance, RATE))
    if other := result.get("depends_on_others"):
        yield (
            f"This rests on the others playing like {result['others']}. If they play like "
            f"{other['others']}, {quoted_move(other['move'], result)} is better."
        )
    if untold := result.get("worth_telling"):
        place, option = ("gone", "--gone") if untold["is_gone"] else ("still held", "--unseen")
        yield (
            f"If {shown_card(untold['card'])} is {place}, {move_text(untold['move'])} is better. "
            f"If you know, say so with {option} {untold['card']}."
        )
    if "player" in result:
        order = order_to_make(result["move"], result["ask"], result)
        yield f"{result['player']} would {order[0].lower()}{order[1:]}."


def _reason_for_advice(advice: Advice) -> Iterator[str]:
    """Set the best move beside the first that is clearly worse for a reason."""
    first, *others = _considered(advice)
    best, worse = _outlook(first), [n for n in others if lies_above(_behind(n, advice), 0)]
    reasons = (reason_by_chance(advice, best, _outlook(n)) for n in worse[:_CLOSE_MOVES_NAMED])
    if text := next(filter(None, reasons), ""):
        yield text
    elif worse and lies_above(worse[0]["behind"], 0):
        yield reason_by_scores(advice, best, _outlook(worse[0]))
    elif worse:
        loss = show(_behind(worse[0], advice), RATE)
        yield f"With {quoted_move(worse[0]['move'], advice)} that chance is {loss} lower."


def _outlook(choice: Choice) -> Outlook:
    scores = {"points": choice["points"], "edge": choice["edge"]}
    return Outlook(choice["move"], choice.get("chances", {}), scores)
