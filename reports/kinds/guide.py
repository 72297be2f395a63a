"""The report of a guide, which has a page of its own."""

from collections.abc import Iterator

from simcore.formats import Json
from simcore.results.guides import GuideResult, MeasuredHabit
from simcore.stats.intervals import lies_above
from simcore.stats.metrics import RATE
from simcore.studies.guides.guide import PROGRAM
from simcore.text import capitalised, counted

from ..report import Report, TidyRows
from ..wording import names
from ..wording.names import move_text
from ..wording.numbers import magnitude, show
from ..wording.text_table import TextTable
from .habits import change_text, changes_table, example_text, habit_row

_CHANGES_TITLE, _EXAMPLES_TITLE = "What to do differently", "The card at work"
_HABITS_BESIDE_CHANGES = 6  # more would not fit on the page


class GuideReport(Report[GuideResult]):
    is_about_bots = False

    def title(self) -> str:
        return f"How to play {names.rules_in_words(self.result)}"

    def played(self) -> str:
        return self._timed(f"Measured on {counted(self.result['hands'], 'hand')} of expert players")

    def findings(self) -> Iterator[str]:
        guide = self.result
        if "versus" in guide:
            usual, changes = names.rules_in_words(guide["versus"]), guide["habit_changes"]
            if changes:
                change = change_text(changes[0])
                yield f"The largest change from {usual} is to do this more often: {change}."
            else:
                yield f"No habit clearly changes from {usual}."
        if loss := guide["cost"]:
            if lies_above(loss, 0):
                cost = f"loses {magnitude(loss)} points a hand to expert"
            else:
                cost = f"is about as good as expert, with a loss of {show(loss)} points a hand"
            player = "A player who follows the card below, and otherwise plays as expert does,"
            yield f"{player} {cost}."
        if habits := _shown_habits(guide):
            best = habits[0]
            yield (
                f"The habit that is worth most: {best['situation']}, {best['choice']}. Doing "
                f"otherwise costs {show(best['worth'])} points each time."
            )

    def tables(self) -> Iterator[TextTable]:
        guide = self.result
        yield changes_table(_CHANGES_TITLE, guide.get("habit_changes", ()))
        if guide["card"]:
            rows = [[str(number), line] for number, line in enumerate(guide["card"], 1)]
            yield TextTable(guide["card_title"], ["Line", "Rule"], rows, 2, note=guide["card_note"])
            rows = [[capitalised(e["cards"]), move_text(e["move"])] for e in guide["card_examples"]]
            yield TextTable(_EXAMPLES_TITLE, ["Position", "The card says"], rows, 2)
        habits = _shown_habits(guide)
        rows = [
            [
                each["words"],
                show(each["frequency"], RATE),
                show(each["rate"], RATE),
                show(each["worth"]),
            ]
            for each in habits
        ]
        header = ["Habit", "In so many hands", "Expert does it", "Worth each time, in points"]
        yield TextTable("The habits that are worth most", header, rows)
        rows = [[each["words"], _example(each)] for each in habits if each["example"]]
        yield TextTable("The habits at work", ["Habit", "Example"], rows, 2, is_detail=True)

    def rows(self) -> TidyRows:
        guide = self.result
        yield "lines", [{"line": n, "rule": line} for n, line in enumerate(guide["card"], 1)]
        yield "habits", list(map(habit_row, guide["habits"]))
        yield "habit_changes", [dict(each) for each in guide.get("habit_changes", ())]

    def method(self) -> Iterator[str]:
        guide = self.result
        yield (
            "All of this is measured on the learned player expert under these rules, in "
            f"{counted(guide['hands'], 'hand')} with seed {guide['seed']}. The habits were picked "
            "on other hands. A habit's worth is what it gains on the best move that breaks it, "
            "against the others' mean score, when expert plays on."
        )
        if guide["card"]:
            yield (
                f"The card's cost is from a duel on fresh deals, and {PROGRAM} is the card as a "
                "bot."
            )


def _shown_habits(guide: GuideResult) -> list[MeasuredHabit]:
    """Return the picked habits whose worth held on fresh deals."""
    held = [each for each in guide["habits"] if each["picked"] and lies_above(each["worth"], 0)]
    return held[: _HABITS_BESIDE_CHANGES if guide.get("habit_changes") else None]


def page_parts(guide: GuideResult) -> Json:
    """Return what the guide's own page needs beside the outline."""

    def figures(habit: MeasuredHabit) -> str:
        rate, frequency = show(habit["rate"], RATE), show(habit["frequency"], RATE)
        return (
            f"It is worth {show(habit['worth'])} points each time. It comes up in {frequency} of "
            f"hands, and expert does it {rate} of the time."
        )

    habits = [(h["words"], figures(h), _example(h)) for h in _shown_habits(guide)]
    titles = {"changes_title": _CHANGES_TITLE, "examples_title": _EXAMPLES_TITLE}
    return {"result": guide, "habits": habits, **titles}


def _example(habit: MeasuredHabit) -> str:
    fork = habit["example"]
    return example_text(fork, fork["move"], fork["other"]) if fork else ""
