"""A guide, and the habits in other reports, in sentences and tables."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports import names
from reports.advice import move_text
from reports.numbers import magnitude, rounded_pair, show
from reports.sheet import Sheet
from reports.tables import Tables
from simcore.formats import Json
from simcore.stats.intervals import lies_above
from simcore.stats.metrics import RATE
from simcore.text import capitalised, counted

PROGRAM = "guide.py"
_CHANGES_TITLE, _EXAMPLES_TITLE = "What to do differently", "The card at work"
_CHANGES_SHOWN, _VARIANTS_TOLD = 5, 3
_HABITS_BESIDE_CHANGES = 6  # more would not fit on the page


def shown_habits(guide: Json) -> list[Json]:
    """Return the picked habits whose worth held on fresh deals."""
    held = [each for each in guide["habits"] if each["picked"] and lies_above(each["worth"], 0)]
    return held[: _HABITS_BESIDE_CHANGES if guide.get("habit_changes") else None]


def findings(guide: Json) -> Iterator[str]:
    if "versus" in guide:
        usual, changes = names.rules_in_words(guide["versus"]), guide["habit_changes"]
        if changes:
            change = _change(changes[0])
            yield f"The largest change from {usual} is to do this more often: {change}."
        else:
            yield f"No habit clearly changes from {usual}."
    if guide["card"]:
        if lies_above(guide["cost"], 0):
            cost = f"loses {magnitude(guide['cost'])} points a hand to expert"
        else:
            cost = f"is about as good as expert, with a loss of {show(guide['cost'])} points a hand"
        yield f"A player who follows the card below, and otherwise plays as expert does, {cost}."
    if habits := shown_habits(guide):
        best = habits[0]
        yield (
            f"The habit that is worth most: {best['situation']}, {best['choice']}. Doing otherwise "
            f"costs {show(best['worth'])} points each time."
        )


def _change(change: Json) -> str:
    after, before = rounded_pair(change["after"]["value"], change["before"]["value"], RATE)
    habit = f"{change['situation']}, {change['choice']}"
    return f"{habit} ({after} of the time, up from {before})"


def changes_sheet(title: str, changes: Sequence[Json]) -> Sheet:
    rows = [
        [
            f"{capitalised(c['situation'])}, {c['choice']}",
            show(c["before"], RATE),
            show(c["after"], RATE),
        ]
        for c in changes[:_CHANGES_SHOWN]
    ]
    return Sheet(title, ["What to do more often", "Before", "Now"], rows)


def example_text(example: Json | None, better: str = "move", worse: str = "other") -> str:
    """`better` and `worse` name the fields of the two moves."""
    if not example:
        return ""
    moves = f"{move_text(example[better])}, not {move_text(example[worse])}"
    return f"{capitalised(example['cards'])}. {capitalised(example['ask'])} {moves}."


def sheets(guide: Json) -> Iterator[Sheet]:
    yield changes_sheet(_CHANGES_TITLE, guide.get("habit_changes", ()))
    if guide["card"]:
        rows = [[str(number), line] for number, line in enumerate(guide["card"], 1)]
        yield Sheet(guide["card_title"], ["Line", "Rule"], rows, 2, note=guide["card_note"])
        rows = [[capitalised(e["cards"]), move_text(e["move"])] for e in guide["card_examples"]]
        yield Sheet(_EXAMPLES_TITLE, ["Position", "The card says"], rows, 2)
    habits = shown_habits(guide)
    rows = [
        [
            each["words"],
            *(show(each[key], RATE) for key in ("frequency", "rate")),
            show(each["worth"]),
        ]
        for each in habits
    ]
    header = ["Habit", "In so many hands", "Expert does it", "Worth each time, in points"]
    yield Sheet("The habits that are worth most", header, rows)
    rows = [[each["words"], example_text(each["example"])] for each in habits if each["example"]]
    yield Sheet("The habits at work", ["Habit", "Example"], rows, 2, is_detail=True)


def page_parts(guide: Json) -> Json:
    """Return what the guide's own page needs beside the outline."""

    def figures(habit: Json) -> str:
        rate, frequency = (show(habit[key], RATE) for key in ("rate", "frequency"))
        return (
            f"It is worth {show(habit['worth'])} points each time. It comes up in {frequency} of "
            f"hands, and expert does it {rate} of the time."
        )

    habits = [(h["words"], figures(h), example_text(h["example"])) for h in shown_habits(guide)]
    titles = {"changes_title": _CHANGES_TITLE, "examples_title": _EXAMPLES_TITLE}
    return {"result": guide, "habits": habits, **titles}


def costly_habits_sheet(player: str, habits: Sequence[Json], is_detail: bool = False) -> Sheet:
    rows = [
        [each["words"], example_text(each["example"], "best", "move"), show(each["cost"])]
        for each in habits
    ]
    header = ["What expert does", "Example", "Cost, points a hand"]
    note = "These intervals allow for having picked the largest costs."
    return Sheet(f"The habits that cost {player} most", header, rows, 2, is_detail, note=note)


def costly_habit_sentence(player: str, habits: Sequence[Json]) -> Iterator[str]:
    for habit in (each for each in habits[:1] if lies_above(each["cost"], 0)):
        yield (
            f"The habit that would help {player} most: {habit['situation']}, {habit['choice']}. "
            f"Doing otherwise costs {show(habit['cost'])} points a hand."
        )


def flat_habit(habit: Json) -> Json:
    return habit | {"example": (habit.get("example") or {}).get("cards")}


def tables(guide: Json) -> Tables:
    yield "lines", [{"line": n, "rule": line} for n, line in enumerate(guide["card"], 1)]
    yield "habits", list(map(flat_habit, guide["habits"]))
    yield "habit_changes", guide.get("habit_changes", [])


def method(guide: Json) -> Iterator[str]:
    yield (
        f"All of this is measured on the learned player expert under these rules, in "
        f"{counted(guide['hands'], 'hand')} with seed {guide['seed']}. The habits were picked on "
        "other hands. A habit's worth is what it gains on the best move that breaks it, against "
        "the others' mean score, when expert plays on."
    )
    if guide["card"]:
        yield f"The card's cost is from a duel on fresh deals, and {PROGRAM} is the card as a bot."


def _changed_variants(comparison: Json) -> Iterator[tuple[str, list[Json]]]:
    """Yield each variant under which the players' habits were watched, as in "when …"."""
    for name, variant in zip(names.variant_names(comparison), comparison["variants"], strict=True):
        if "habit_changes" in variant:
            yield name.when, variant["habit_changes"]


def of_comparison(comparison: Json) -> Iterator[str]:
    for when, changes in itertools.islice(_changed_variants(comparison), _VARIANTS_TOLD):
        if changes:
            learned = f"the players learned to do this more often: {_change(changes[0])}"
            yield f"{capitalised(when)}, {learned}."
        else:
            yield f"{capitalised(when)}, none of the players' habits clearly changed."


def sheets_of_comparison(comparison: Json) -> Iterator[Sheet]:
    for when, changes in _changed_variants(comparison):
        yield replace(changes_sheet(f"How play changes {when}", changes), is_detail=True)


def tables_of_comparison(comparison: Json) -> Tables:
    for variant in comparison["variants"]:
        changes = variant.get("habit_changes", ())
        yield "habit_changes", [{"variant": variant["label"], **each} for each in changes]


def of_duel(duel: Json) -> Iterator[str]:
    return costly_habit_sentence(duel.get("weaker", ""), duel.get("habits", ()))


def sheets_of_duel(duel: Json) -> Iterator[Sheet]:
    yield costly_habits_sheet(duel.get("weaker", ""), duel.get("habits", ()))


def tables_of_duel(duel: Json) -> Tables:
    yield "habits", list(map(flat_habit, duel.get("habits", ())))
