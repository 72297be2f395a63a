"""Asks a strategy's `choose` for the actions of many observations, and checks them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simcore.cards.sets import NO_CARD
from simcore.compiler.primitives import like, part_of
from simcore.engine.family import Family, family_in
from simcore.engine.lineup import DEFER
from simcore.engine.observing import Observation, Observations, new_rows
from simcore.engine.state import Seat, Table, View
from simcore.errors import AnswerError, brief

Choose = Callable[[Any, Any], Any]


class IllegalActionError(AnswerError):
    def __init__(self, row: int, action_text: str) -> None:
        super().__init__(f"chose {action_text}, which its mask does not allow")
        self.row = row


def whole_numbers(given: Any, size: int) -> Any:
    """Return a list, an array or a tensor as a flat array, if it has so many whole numbers."""
    try:
        numbers = np.asarray(given)
    except (TypeError, ValueError, RuntimeError):
        return None
    is_right = numbers.dtype.kind in "iu" and numbers.shape in ((size,), (size, 1))
    return np.ascontiguousarray(numbers.reshape(size), np.int64) if is_right else None


def checked_actions(choose: Choose, observation: Observation, observations: Any, masks: Any) -> Any:
    """Return the actions that `choose` gives. Each is legal, or DEFER."""
    given = choose(observations, masks.copy())
    actions = whole_numbers(given, len(masks))
    if actions is None:
        raise AnswerError(
            f"returned {brief(given)} for {len(masks)} observations; choose must return a whole "
            "number for each, in a list, an array or a tensor on the CPU"
        )
    known = actions.clip(0, len(observation.actions) - 1)
    is_legal = (masks[np.arange(len(masks)), known] != 0) & (known == actions) | (actions == DEFER)
    if not is_legal.all():
        row = int(is_legal.argmin())
        raise IllegalActionError(row, observation.action_text(int(actions[row])))
    return actions


def observation_in(family: Family) -> Observation:
    return family.needs(family.observation, "an observation for machine learners")


def observation_of(view: View, decision: int, picked: int = NO_CARD) -> tuple[Any, Any]:
    """Return an observation and a mask, each in an array of one row."""
    rows = _rows_for(view)
    arrays = new_rows(rows, 1)
    rows.observe(0, part_of(view, Table), part_of(view, Seat), decision, picked)
    return arrays


def _rows_for(view: Any) -> Observations:
    rows = like(view, Observations)()
    observation_in(family_in(view)).set_up(rows, view.rules)
    return rows


def choose_for_one(choose: Choose, decision: int, view: View) -> int:
    """Return the move for a single table, where there is no batch to join."""
    rows, observation, move = _rows_for(view), observation_in(family_in(view)), NO_CARD
    while True:
        (action,) = checked_actions(
            choose, observation, *observation_of(view, decision, move)
        ).tolist()
        if action == DEFER:
            return DEFER
        move |= rows.move_of(decision, action)
        if not rows.wants_more(part_of(view, Table), part_of(view, Seat), decision, move):
            return move
