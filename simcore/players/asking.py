"""Asks a strategy for one move in a state that Python holds, and explains any failure."""

import ctypes
import weakref
from typing import Any, TypeAlias

from simcore.cards.notation import names_in
from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED
from simcore.engine import kernel
from simcore.engine.course import raise_kept
from simcore.engine.encoding import Weighing
from simcore.engine.family import family_in
from simcore.engine.kernel import GOES_ON, Asking
from simcore.engine.lineup import DEFER
from simcore.engine.state import MEMORY_SIZE, Rules, State, copy_of, view_of
from simcore.errors import AnswerError, InputError, StrategyError
from simcore.players import sources
from simcore.players.compiling import PlayerOptions
from simcore.players.networks import Adapter
from simcore.players.seating import SeatedPlayers, python_decider, seat_at_one_table
from simcore.players.specs import Strategy, fallback_of
from simcore.results.common import Answer
from simcore.rules.ruleset import RuleSet
from simcore.search.sampling import weigh
from simcore.user_code.loading import describe_exception


def describe_failure(strategy: Strategy, move: int, state: State, players: SeatedPlayers) -> str:
    """`move` is its answer to the state's question, or FAILED if it raised."""
    view, decision = view_of(state), state.decision
    if move == FAILED and strategy.policy:
        deed = (
            "failed in a play-out, where its policy raised or made an illegal move; "
            f"seat {strategy.policy.name} itself to see why"
        )
    elif move == FAILED:
        error, players.callbacks.error = players.callbacks.error, None
        deed = raised(error or _raise_again(strategy, decision, view), strategy)
    else:
        deed = f"answered {_answer_text(move, decision, state.table.rules)}, which is not legal"
    return describe_deed(strategy, deed, state)


def describe_deed(strategy: Strategy, deed: str, state: State) -> str:
    helped = f" (or its fallback, {strategy.fallback.name})" if strategy.fallback else ""
    position = family_in(state).notation.describe_position(view_of(state), state.decision)
    return f"the strategy {strategy.name}{helped} {deed}\n  Position: {position}"


def _raise_again(strategy: Strategy, decision: int, view: Any) -> BaseException | None:
    """Compiled code loses its exception; the same function as plain Python shows it."""
    if sources.is_built_in(strategy.origin):
        return None
    family = family_in(view)
    if family.notation.functions[decision] not in sources.left_out(strategy.origin, family.name):
        decide, view.params = python_decider(strategy, family, decision)
        try:
            if decide(view) != DEFER:
                return None
        except Exception as error:
            return error
    return _raise_again(fallback_of(strategy), decision, view)


def raised(error: BaseException | None, strategy: Strategy) -> str:
    if error is None:
        return "raised an exception in compiled code (add --python to see it)"
    if isinstance(error, AnswerError):
        return str(error)
    return f"raised {describe_exception(error, strategy.origin)}"


def _answer_text(answer: int, decision: int, book: Rules) -> str:
    names = names_in(book)
    try:
        name = family_in(book).notation.decisions[decision].name(answer, names)
    except InputError:
        name = names.listed(answer) if answer > 0 else str(answer)
    if isinstance(name, list):
        return " ".join(name) or "no card"
    return str(name)


SeatMemory: TypeAlias = bytes  # of a seat's `view.memory`

EMPTY_MEMORY = bytes(8 * MEMORY_SIZE)


class AskedStrategy:
    """One strategy, ready to answer for any seat."""

    def __init__(
        self, strategy: Strategy, rules: RuleSet, options: PlayerOptions | None = None
    ) -> None:
        strategy = Adapter().equip(strategy, rules)
        self._strategy, self._names = strategy, names_in(rules.book)
        self._asking, self._decisions = (
            rules.family.layouts[Asking],
            rules.family.notation.decisions,
        )
        engine = kernel.unit(rules["game"])
        self._seated = seat_at_one_table([strategy], rules, [engine], options)
        weakref.finalize(self, self._seated.close)
        self._players = [self._seated.player(strategy, n, rules) for n in range(rules.book.players)]
        self._ask = callables(engine, "the engine")["ask_player"]
        self._play_out = callables(engine, "the engine")["play_out"]

    def answer(self, state: State, memory: SeatMemory) -> tuple[Answer, SeatMemory]:
        """Return the strategy's answer with this memory, and the memory that it leaves."""
        asking = self._question(state, memory)
        answer = self._decisions[state.decision].name(self._next_move(asking), self._names)
        while isinstance(answer, list) and len(answer) < state.seats[state.to_move].count:
            answer += self._names.listed(self._next_move(asking))  # a pass may come in parts
        return answer, bytes(asking.memory)

    def move(self, state: State, memory: SeatMemory = EMPTY_MEMORY) -> tuple[int, SeatMemory]:
        """Return the strategy's next move as the engine takes it, and the memory that it leaves."""
        asking = self._question(state, memory)
        return self._next_move(asking), bytes(asking.memory)

    def hand_after(self, state: State, move: int) -> State:
        """Return the end of the hand, if this move is made and the strategy then has every seat."""
        asking = self._question(state, EMPTY_MEMORY)
        asking.move = move
        if self._play_out(ctypes.addressof(asking), None) == FAILED:
            raise_kept()
            raise StrategyError(f"{self._strategy.name} failed in a play-out")
        ending: State = asking.state
        return ending

    def gaps(self, state: State) -> dict[int, float]:
        """Return how far a learned strategy finds each move behind its best, as a log of odds."""
        own, weighing = copy_of(state.seats[state.to_move]), Weighing()
        weigh(self._players[state.to_move], state.table, own, state.decision, weighing)
        return {weighing.moves[n]: weighing.scores.of[n] for n in range(weighing.count)}

    def close(self) -> None:
        """End the strategy's processes, if it is an outside bot."""
        self._seated.close()

    def _question(self, state: State, memory: SeatMemory) -> Any:
        asking: Any = self._asking()
        asking.player, asking.state = self._players[state.to_move], state
        if memory is not EMPTY_MEMORY:
            ctypes.memmove(asking.memory, memory, len(memory))
        return asking

    def _next_move(self, asking: Asking) -> int:
        if self._ask(ctypes.addressof(asking), None) != GOES_ON:
            raise_kept()
            raise StrategyError(
                describe_failure(self._strategy, asking.move, asking.state, self._seated)
            )
        return asking.move
