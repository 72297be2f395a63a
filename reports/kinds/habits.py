"""Habits and errors of bidding in words, for guides and for the other reports that tell of them."""

from collections.abc import Sequence

from simcore.formats import Json
from simcore.results.common import Answer, RulesDescription
from simcore.results.guides import Fork, HabitChange, MeasuredHabit
from simcore.results.judging import BiddingError, CostlyHabit, RatedFork
from simcore.stats.intervals import lies_above, lies_below, value_of
from simcore.stats.metrics import RATE
from simcore.text import capitalised, listed

from ..wording.claims import Ranking, ranked
from ..wording.numbers import magnitude, rounded_pair, show
from ..wording.text_table import TextTable
from .moves import move_text, order_to_make, position_text

_CHANGES_SHOWN = 5


def shown_changes(changes: Sequence[HabitChange]) -> Ranking[HabitChange]:
    """The result lists the most important changes first, and those need not be the largest."""
    return ranked(changes[:_CHANGES_SHOWN], lambda change: change["rise"])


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
        for c in shown_changes(changes).rows
    ]
    return TextTable(title, ["What to do more often", "Before", "Now"], rows)


def example_text(
    example: Fork | RatedFork, better: Answer, worse: Answer, result: RulesDescription
) -> str:
    order = order_to_make(better, example["ask"], result)
    return f"{position_text(example, result)} {order}, not {move_text(worse)}."


def _clear_habits(habits: Sequence[CostlyHabit]) -> Ranking[CostlyHabit]:
    return ranked(habits, lambda habit: habit["cost"]).only_clear()


def costly_habits_table(
    player: str, habits: Sequence[CostlyHabit], result: RulesDescription, is_detail: bool = False
) -> TextTable:
    rows = [
        [each["words"], example_text(fork, fork["best"], fork["move"], result), show(each["cost"])]
        for each in _clear_habits(habits).rows
        for fork in [each["example"]]
    ]
    header = ["What expert does", "Example", "Gain, points a hand"]
    note = "These intervals allow for having picked the largest gains."
    title = f"The habits that would help {player} most"
    return TextTable(title, header, rows, 2, is_detail, note=note)


def costly_habit_sentence(player: str, habits: Sequence[CostlyHabit]) -> str:
    if not (habit := _clear_habits(habits).largest):
        return f"No one habit would clearly help {player}."
    return (
        f"The habit that would help {player} most: {habit['situation']}, {habit['choice']}. "
        f"That would gain {show(habit['cost'])} points a hand."
    )


def _leaning(error: BiddingError) -> str:
    is_high, is_low = lies_above(error["excess"], 0), lies_below(error["excess"], 0)
    return "too high" if is_high else "too low" if is_low else ""


def bidding_table(
    player: str, errors: Sequence[BiddingError], is_detail: bool = False
) -> TextTable:
    rows = [
        [
            capitalised(n["when"]),
            f"{n['bids']:,}",
            show(n["excess"], signed=True),
            _leaning(n) or "no",
        ]
        for n in errors
    ]
    header = ["When", "Bids", "Tricks over expert's bid", "Clearly off"]
    note = "A nil counts as no trick. The intervals allow for the number of rows."
    return TextTable(f"How {player} bids", header, rows, is_detail=is_detail, note=note)


def bidding_sentence(subject: str, errors: Sequence[BiddingError]) -> str:
    """`errors` has all bids first, and then each group of them."""
    parts = []
    for leaning in ("too high", "too low"):
        own = [each["when"] for each in errors[1:] if _leaning(each) == leaning]
        if _leaning(errors[0]) == leaning:
            whole = f"{leaning} on the whole, by {magnitude(errors[0]['excess'])} tricks"
            is_uneven = 0 < len(own) < len(errors) - 1
            parts.append(f"{whole}, and clearly so {listed(own)}" if is_uneven else whole)
        elif own:
            parts.append(f"{leaning} {listed(own)}")
    if not parts:
        return f"Compared with expert, {subject} bids neither clearly too high nor too low."
    return f"Compared with expert, {subject} bids {', but '.join(parts)}."


def habit_row(habit: CostlyHabit | MeasuredHabit) -> Json:
    return {**habit, "example": habit["example"]["cards"] if habit["example"] else None}
