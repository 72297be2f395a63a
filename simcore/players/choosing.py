"""Asks a strategy's `choose` for the actions of many observations, and checks them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simcore.cards.sets import NO_CARD
from simcore.compiler.primitives import part_of
from simcore.errors import brief
from simcore.games import observing
from simcore.games.layouts import Seat, Table, View
from simcore.players.callbacks import AnswerError
from simcore.tricks.lineup import DEFER
from simcore.tricks.observing import Observations

Choose = Callable[[Any, Any], Any]


class IllegalActionError(AnswerError):
    def __init__(self, row: int, action: int) -> None:
        super().__init__(f"chose {action_text(action)}, which its mask does not allow")
        self.row = row


def action_text(action: int) -> str:
    is_known = 0 <= action < observing.ACTION_COUNT
    return f"action {action} ({observing.ACTIONS[action] if is_known else 'there is none such'})"


def whole_numbers(given: Any, size: int) -> Any:
    """A list, an array or a tensor as a flat array. None unless it is so many whole numbers."""
    try:
        numbers = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        return None
    is_right = numbers.dtype.kind in "iu" and numbers.shape in ((size,), (size, 1))
    return np.ascontiguousarray(numbers.reshape(size), np.int64) if is_right else None


def checked_actions(choose: Choose, observations: Any, masks: Any) -> Any:
    """Each is legal, or DEFER."""
    given = choose(observations, masks.copy())
    actions = whole_numbers(given, len(masks))
    if actions is None:
        raise AnswerError(
            f"returned {brief(given)} for {len(masks)} observations; choose must return a whole "
            "number for each, in a list, an array or a tensor on the CPU"
        )
    known = actions.clip(0, observing.ACTION_COUNT - 1)
    is_legal = (masks[np.arange(len(masks)), known] != 0) & (known == actions) | (actions == DEFER)
    if not is_legal.all():
        row = int(is_legal.argmin())
        raise IllegalActionError(row, int(actions[row]))
    return actions


def observation_of(view: View, decision: int, picked: int = NO_CARD) -> tuple[Any, Any]:
    """An observation and a mask, each in an array of one row."""
    rows = Observations()
    observing.set_up_rows(rows, view.rules)
    arrays = observing.new_rows(rows, 1)
    observing.observe(rows, 0, part_of(view, Table), part_of(view, Seat), decision, picked)
    return arrays


def choose_for_one(choose: Choose, decision: int, view: View) -> int:
    """The move for a single table, where there is no batch to join."""
    table, own, move = part_of(view, Table), part_of(view, Seat), NO_CARD
    while True:
        (action,) = checked_actions(choose, *observation_of(view, decision, move)).tolist()
        if action == DEFER:
            return DEFER
        move |= observing.move_of_action(observing.card_order(view.rules), decision, action)
        if not observing.wants_more_cards(table, own, decision, move):
            return move
