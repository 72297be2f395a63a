"""Python functions behind the engine's function pointers."""

import ctypes
from collections.abc import Callable
from typing import Any

from simcore.compiler.primitives import FAILED, Callback
from simcore.errors import brief
from simcore.games.layouts import Seat, Table, View, copy_view

Decider = Callable[[View], Any]


class AnswerError(Exception):
    """A player's answer cannot be used. The text continues the sentence "The strategy …"."""


class Callbacks:
    """Keeps the callbacks of one worker alive, and the exception that the last of them raised."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._alive: list[Any] = []

    def address_of(self, decide: Decider, params: object = None) -> int:
        def answer(table_address: int, seat_address: int) -> int:
            try:
                view = copy_view(Table.from_address(table_address), Seat.from_address(seat_address))
                view.params = params
                choice = _as_word(decide(view))
                # Of all that a strategy may write to its copy, only its memory lasts.
                Seat.from_address(seat_address).memory = view.memory
            except BaseException as error:  # ctypes would print it and carry on
                self.error = error
                return FAILED
            return choice

        self._alive.append(Callback(answer))
        return ctypes.cast(self._alive[-1], ctypes.c_void_p).value or 0


def _as_word(choice: Any) -> int:
    if isinstance(choice, bool) or not hasattr(choice, "__index__") or abs(int(choice)) >= 2**63:
        raise AnswerError(
            f"returned {brief(choice)} ({type(choice).__name__}), which is not a card or a bid"
        )
    return int(choice)
