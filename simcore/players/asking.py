"""Asks a strategy for its move in a state that Python holds, and leaves that state as it is."""

import ctypes
import weakref
from typing import Any, TypeAlias

from simcore.cards.notation import names_in
from simcore.errors import StrategyError
from simcore.games import kernel
from simcore.games.catalog import DECISIONS
from simcore.games.kernel import GOES_ON, Asking
from simcore.games.layouts import State
from simcore.players.compiling import CompiledStrategies, Needs, PlayerOptions, engine
from simcore.players.failures import describe_failure
from simcore.players.networks import Adapter
from simcore.players.seating import SeatedPlayers
from simcore.players.specs import Strategy
from simcore.rules.faults import raise_kept
from simcore.rules.ruleset import RuleSet
from simcore.tricks.decisions import Answer
from simcore.tricks.view import MEMORY_SIZE

SeatMemory: TypeAlias = bytes  # of a seat's `view.memory`

EMPTY_MEMORY = bytes(8 * MEMORY_SIZE)


class AskedStrategy:
    """One strategy, ready to answer for any seat."""

    def __init__(self, strategy: Strategy, rules: RuleSet) -> None:
        strategy = Adapter().equip(strategy, rules)
        self._strategy, self._rules = strategy, rules
        compiled = CompiledStrategies(
            [strategy], PlayerOptions(), Needs([kernel.unit()], [rules["game"]])
        )
        self._seated = SeatedPlayers(compiled, asks_every_turn=False)
        weakref.finalize(self, self._seated.close)
        self._players = [self._seated.player(strategy, n, rules) for n in range(rules.book.players)]
        self._ask = engine()["ask_player"]

    def answer(self, state: State, memory: SeatMemory) -> tuple[Answer, SeatMemory]:
        """Its answer with this memory, and the memory that it leaves."""
        asking: Any = Asking(self._players[state.to_move], state)
        if memory is not EMPTY_MEMORY:
            ctypes.memmove(asking.memory, memory, len(memory))
        names = names_in(self._rules.book)
        answer = DECISIONS[state.decision].name(self._next_move(asking), names)
        while isinstance(answer, list) and len(answer) < state.seats[state.to_move].count:
            answer += names.listed(self._next_move(asking))  # two decks allow a pass in parts
        return answer, bytes(asking.memory)

    def _next_move(self, asking: Asking) -> int:
        if self._ask(ctypes.addressof(asking), None) != GOES_ON:
            raise_kept()
            family, seated = self._rules.family, self._seated
            raise StrategyError(
                describe_failure(self._strategy, asking.move, asking.state, family, seated)
            )
        return asking.move
