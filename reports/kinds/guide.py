"""The report of a guide, which has a page of its own."""

from collections.abc import Iterator

from simcore.engine.guides import HABIT_RATE
from simcore.formats import Json
from simcore.results.common import figure_of
from simcore.results.guides import CardSection, GuideResult, MeasuredHabit
from simcore.stats.intervals import lies_above, lies_below, negated, value_of
from simcore.stats.metrics import RATE
from simcore.studies.guides.guide import PROGRAM
from simcore.text import counted

from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.claims import Ranking, ranked
from ..wording.numbers import magnitude, show
from ..wording.text_table import TextTable
from .habits import change_text, changes_table, example_text, habit_row, shown_changes
from .moves import move_text, position_text

_CHANGES_TITLE, _EXAMPLES_TITLE = "What to do differently", "The card at work"
_HABITS_TITLE = "What an ordinary player gets wrong"
_HABITS_SHOWN, _HABITS_BESIDE_CHANGES = 5, 3  # more would not fit on the page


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
                change = change_text(shown_changes(changes).rows[0])
                yield f"The largest change from {usual} is to do this more often: {change}."
            else:
                yield f"No habit clearly changes from {usual}."
        if best := _shown_habits(guide).largest:
            claim = (
                "an ordinary player loses most by breaking"
                if "casual_loss" in best
                else "is worth most"
            )
            yield f"The habit that {claim}: {best['situation']}, {best['choice']}. {_gain(best)}"
        else:
            yield "No one habit of play would clearly help an ordinary player."
        if loss := guide["cost"]:
            cost = f"is about as good as expert, with an edge of {show(negated(loss), signed=True)}"
            if lies_above(loss, 0):
                cost = f"falls behind expert by {magnitude(loss)}"
            elif lies_below(loss, 0):
                cost = f"beats expert by {magnitude(loss)}"
            player = "A player who follows the card below, and otherwise plays as expert does,"
            yield f"{player} {cost} points a hand."

    def tables(self) -> Iterator[TextTable]:
        guide = self.result
        yield changes_table(_CHANGES_TITLE, guide.get("habit_changes", ()))
        for section in _sections(guide):
            title = ": ".join(filter(None, (guide["card_title"], section["title"].lower())))
            rows = [[str(number), line] for number, line in enumerate(section["lines"], 1)]
            note = guide["card_note"] if section == _sections(guide)[-1] else ""
            yield TextTable(title, ["Line", "Rule"], rows, 2, note=note)
        examples = guide.get("card_examples", ())
        rows = [[position_text(each, guide), move_text(each["move"])] for each in examples]
        yield TextTable(_EXAMPLES_TITLE, ["Position", "Answer"], rows, 2)
        habits = _shown_habits(guide)
        rows = [
            [
                f"{each['words']} {each.get('reason', '')}".strip(),
                show(each["rate"], RATE),
                show(habits.figure(each)),
            ]
            for each in habits.rows
        ]
        unit = "a hand" if all("casual_loss" in each for each in habits.rows) else "each time"
        yield TextTable(
            _HABITS_TITLE, ["Habit", "Expert does it", f"Cost of lapses, points {unit}"], rows
        )
        rows = [[each["words"], _example(each, guide)] for each in habits.rows if each["example"]]
        yield TextTable("The habits at work", ["Habit", "Example"], rows, 2, is_detail=True)

    def charts(self) -> Charts:
        from ..charts import bars

        habits = _shown_habits(self.result)
        gains = {each["words"]: habits.figure(each) for each in habits.rows}
        return bars.of_figures("habits", _HABITS_TITLE, gains, "Points lost by lapses")

    def rows(self) -> TidyRows:
        guide = self.result
        yield "lines", [{"line": n, "rule": line} for n, line in enumerate(guide["card"], 1)]
        yield "habits", list(map(habit_row, guide["habits"]))
        yield "habit_changes", [dict(each) for each in guide.get("habit_changes", ())]

    def method(self) -> Iterator[str]:
        guide = self.result
        yield (
            f"This is measured under these rules with seed {guide['seed']}, and the habits were "
            "picked on other hands. A lapse is a case in which the player casual breaks a habit "
            "that expert would keep."
        )
        if guide["card"]:
            yield (
                f"The card's cost is from a duel on fresh deals, and {PROGRAM} is the card as a "
                "bot."
            )


def _shown_habits(guide: GuideResult) -> Ranking[MeasuredHabit]:
    """Return the picked habits that `expert` keeps, and whose worth held on fresh deals.

    A habit is left out if it would do clear harm to a player who made no exceptions.
    """
    kept = (
        each
        for each in guide["habits"]
        if each["picked"] and value_of(each["rate"]) >= HABIT_RATE
        if not lies_below(figure_of(each, "gain_if_always_kept"), 0)
    )
    most = _HABITS_BESIDE_CHANGES if guide.get("habit_changes") else _HABITS_SHOWN
    return ranked(kept, lambda each: each.get("casual_loss", each["worth"])).only_clear(most)


def _gain(habit: MeasuredHabit) -> str:
    if "casual_loss" in habit:
        return f"Lapses cost {show(habit['casual_loss'])} points a hand."
    return f"It is worth {show(habit['worth'])} points each time."


def _figures(habit: MeasuredHabit) -> str:
    return f"Expert does it {show(habit['rate'], RATE)} of the time. {_gain(habit)}"


def _sections(guide: GuideResult) -> list[CardSection]:
    whole = [CardSection(title="", lines=guide["card"])] if guide["card"] else []
    return guide.get("card_sections", whole)


def page_parts(guide: GuideResult) -> Json:
    """Return what the guide's own page needs beside the outline."""
    habits = [
        (each["words"], f"{each.get('reason', '')} {_figures(each)}", _example(each, guide))
        for each in _shown_habits(guide).rows
    ]
    titles = {"changes": _CHANGES_TITLE, "examples": _EXAMPLES_TITLE, "habits": _HABITS_TITLE}
    return {"result": guide, "sections": _sections(guide), "habits": habits, "titles": titles}


def _example(habit: MeasuredHabit, guide: GuideResult) -> str:
    fork = habit["example"]
    return example_text(fork, fork["move"], fork["other"], guide) if fork else ""
