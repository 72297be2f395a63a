"""A guide, and the habits and positions that other results tell of too."""

from typing import Any, NotRequired, TypedDict

from simcore.results.common import Answer, Heading, RulesDescription
from simcore.stats.intervals import Estimate


class Habit(TypedDict):
    words: str
    situation: str
    choice: str
    other_choice: str
    kind: str


class Example(TypedDict):
    """A position with a move. `position` is in the form that `advise` reads."""

    cards: str
    position: dict[str, Any]
    taken: NotRequired[dict[str, list[int]]]  # by seat, such as its tricks
    move: Answer


class Position(Example):
    seat: int
    ask: str
    cards_played: int


class Fork(Position):
    other: Answer


class MeasuredHabit(Habit):
    frequency: Estimate
    rate: Estimate
    worth: Estimate
    example: Fork | None
    picked: bool
    reason: NotRequired[str]
    casual_loss: NotRequired[Estimate]  # this and the next field are in points a hand
    gain_if_always_kept: NotRequired[Estimate]


class HabitChange(Habit):
    """How often the habit is followed under two rule sets."""

    before: Estimate
    after: Estimate
    rise: Estimate
    frequency: Estimate


class CardRow(TypedDict):
    """What each card of some suits counts, as it is printed."""

    suits: str
    counts: dict[str, str]


class CardSection(TypedDict):
    """A part of a card. If it has a `table`, its `lines` say the same in words."""

    title: str
    lines: list[str]
    table: NotRequired[list[CardRow]]


class Card(TypedDict):
    """`card` is empty where nobody bids or passes, and the optional fields are then missing."""

    card: list[str]
    card_title: NotRequired[str]
    card_sections: NotRequired[list[CardSection]]
    card_note: NotRequired[str]
    card_examples: NotRequired[list[Example]]
    program: NotRequired[str]  # the text of guide.py
    cost: Estimate | None


class GuideResult(Heading, RulesDescription, Card):
    hands: int
    habits: list[MeasuredHabit]
    versus: NotRequired[RulesDescription]
    habit_changes: NotRequired[list[HabitChange]]
