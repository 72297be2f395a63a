"""A game that Python moves one decision at a time, by the engine's compiled step."""

import copy
import ctypes
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, Self

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED, like
from simcore.engine import kernel
from simcore.engine.course import pass_the_deal, raise_kept, set_keys, start_game
from simcore.engine.family import Family, family_in, family_named
from simcore.engine.kernel import GOES_ON, HAND_OVER, ILLEGAL, Stepping
from simcore.engine.notation import Decision
from simcore.engine.state import NO_DECISION, HandLog, Rules, State, copy_of, view_of
from simcore.errors import IllegalRecordError, TricksimError
from simcore.formats import Json


def logged_hands(log: Any) -> list[Json]:
    """Return each hand of a numpy array of `HandLog`s, as plain numbers and lists by name."""
    columns = {name: log[name].tolist() for name in log.dtype.names}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@functools.cache
def log_type(game: str) -> Any:
    """Return the numpy type of a game's `HandLog`."""
    return np.dtype(family_named(game).layouts[HandLog])


def apply_while_legal(state: State, moves: Sequence[int]) -> list[int]:
    """Make these moves by the compiled step, up to the first that is illegal.

    Return the seat that made each.
    """
    stepping, seats = like(state, Stepping)(), []
    stepping.state = state
    moved, address = stepping.state, ctypes.addressof(stepping)
    apply_move = callables(kernel.unit(family_in(state).name), "the engine")["apply_move"]
    for stepping.move in moves:
        seat = moved.to_move
        if (outcome := apply_move(address, None)) == FAILED:
            raise_kept()
        if outcome != GOES_ON:
            break
        seats.append(seat)
    ctypes.memmove(ctypes.addressof(state), ctypes.addressof(moved), ctypes.sizeof(state))
    return seats


class Stepper:
    """It deals the `given_hands`, and after them as this block of a run with this seed does.

    The rulebook must be linked, if its rules have a file in Python.
    """

    def __init__(self, family: Family, book: Rules, seed: int = 0, block: int = 0) -> None:
        self.family, self.book = family, book
        self.given_hands: list[Any] = []
        self.moves_recorded: dict[int, int] = {}  # by hand, where a record stops before its end
        self._logs: tuple[bytes, ...] = ()
        self._entries = callables(kernel.unit(family.name), "the engine")
        self._apply_move = self._entries["apply_move"]
        self._hold(family.layouts[Stepping]())
        self.state.table.rules = book
        set_keys(self.state, derive_seed(seed, "deals"), derive_seed(seed, "choices"), block, 0)
        start_game(self.state)

    def _hold(self, stepping: Stepping) -> None:
        self._stepping, self._address = stepping, ctypes.addressof(stepping)
        self.state: Any = stepping.state

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.given_hands, twin.moves_recorded = list(self.given_hands), dict(self.moves_recorded)
        twin._hold(copy_of(self._stepping))
        return twin

    @property
    def hands_over(self) -> int:
        return len(self._logs)

    def start_hand(self) -> None:
        """Start the first hand, or the one after a hand that is over."""
        if self._logs:
            pass_the_deal(self.state.table)
        given = self.given_hands.pop(0) if self.given_hands else None
        self.family.records.set_up_hand(given, self.state)
        outcome = self._entries["open_given_hand" if given else "deal_hand"](self._address, None)
        if outcome == FAILED:
            self._fail()
        if outcome == ILLEGAL:
            raise IllegalRecordError("the deal is a misdeal under these rules")

    def _fail(self) -> NoReturn:
        raise_kept()
        raise TricksimError("the engine failed; this is a fault in tricksim")

    def apply(self, move: int) -> bool:
        """Return whether the move was legal. After a hand, the state waits for `start_hand`."""
        self._stepping.move = move
        outcome = self._apply_move(self._address, None)
        if outcome == HAND_OVER:
            self._logs += (bytes(self._stepping.log),)
        elif outcome == FAILED:
            self._fail()
        return bool(outcome != ILLEGAL)

    def apply_answer(self, moves: list[int]) -> str | None:
        """Make all the moves of one answer, or none of them.

        Returns what is wrong with the answer, as a text that continues "The seat …".
        """
        state = self.state
        decision: Decision = self.family.notation.decisions[self.state.decision]
        if len(moves) == 1:
            return None if self.apply(moves[0]) else decision.refusal(view_of(state), moves[0])
        before, logs, question = copy_of(state), self._logs, (state.to_move, state.decision)
        for move in moves:
            is_asked = (state.to_move, state.decision) == question
            if not (is_asked and self.apply(move)):
                refusal = decision.refusal(view_of(state), move) if is_asked else None
                self._stepping.state, self._logs = before, logs
                return refusal or decision.excess(view_of(before))
        return None

    def decisions(self, choose: Callable[[State], int]) -> Iterator[tuple[State, int]]:
        """Play the game to its end. Yield the state before each move, and the chosen move."""
        state = self.state
        while not state.winners:
            self.start_hand()
            while state.decision != NO_DECISION:
                move = choose(state)
                yield state, move
                self.apply(move)

    def finished_hands(self) -> list[Json]:
        hands = logged_hands(np.frombuffer(b"".join(self._logs), log_type(self.family.name)))
        for number, moves in self.moves_recorded.items():
            hands[number]["moves_recorded"] = moves
        return hands
