"""Habits in words, for guides and for the other reports that tell of them."""

from collections.abc import Iterator, Sequence

from simcore.formats import Json
from simcore.results.common import Answer
from simcore.results.guides import Fork, HabitChange, MeasuredHabit
from simcore.results.judging import CostlyHabit, RatedFork
from simcore.stats.intervals import (
    lies_above,
    value_of,
)
from simcore.stats.metrics import RATE
from simcore.text import capitalised

from ..wording.names import move_text
from ..wording.numbers import rounded_pair, show
from ..wording.text_table import TextTable

_CHANGES_SHOWN = 5


def change_text(change: HabitChange) -> str:
    after, before = rounded_pair(value_of(change["after"]), value_of(change["before"]), RATE)
    habit = f"{change['situation']}, {change['choice']}"
    return f"{habit} ({after} of the time, up from {before})"


def changes_table(title: str, changes: Sequence[HabitChange]) -> TextTable:
    rows = [
        [
            f"{capitalised(c['situation'])}, {c['choice']}",
            show(c["before"], RATE),
            show(c["after"], RATE),
        ]
        for c in changes[:_CHANGES_SHOWN]
    ]
    return TextTable(title, ["What to do more often", "Before", "Now"], rows)


def example_text(example: Fork | RatedFork, better: Answer, worse: Answer) -> str:
    moves = f"{move_text(better)}, not {move_text(worse)}"
    return f"{capitalised(example['cards'])}. {capitalised(example['ask'])} {moves}."


def costly_habits_table(
    player: str, habits: Sequence[CostlyHabit], is_detail: bool = False
) -> TextTable:
    rows = [
        [each["words"], example_text(fork, fork["best"], fork["move"]), show(each["cost"])]
        for each in habits
        for fork in [each["example"]]
    ]
    header = ["What expert does", "Example", "Cost, points a hand"]
    note = "These intervals allow for having picked the largest costs."
    return TextTable(f"The habits that cost {player} most", header, rows, 2, is_detail, note=note)


def costly_habit_sentence(player: str, habits: Sequence[CostlyHabit]) -> Iterator[str]:
    for habit in (each for each in habits[:1] if lies_above(each["cost"], 0)):
        yield (
            f"The habit that would help {player} most: {habit['situation']}, {habit['choice']}. "
            f"Doing otherwise costs {show(habit['cost'])} points a hand."
        )


def habit_row(habit: CostlyHabit | MeasuredHabit) -> Json:
    return {**habit, "example": habit["example"]["cards"] if habit["example"] else None}
