"""The games behind an environment: learners act from Python, and the other seats by themselves."""

import ctypes
import secrets
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED
from simcore.compiler.structs import aligned, pointer_to
from simcore.engine import batches
from simcore.engine.batches import Episode, Episodes
from simcore.engine.course import raise_kept
from simcore.engine.lineup import take_seat
from simcore.engine.observing import new_rows
from simcore.engine.state import NOBODY, State, view_of
from simcore.errors import InputError, StrategyError, TricksimError, brief
from simcore.formats import VERSION, engine_hash
from simcore.players.asking import describe_failure
from simcore.players.choosing import observation_in, whole_numbers
from simcore.players.seating import seat_at_one_table
from simcore.players.specs import Strategy
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.runs.batch_runner import BATCH_ENGINE


def _seed(game: Episode, seed: int) -> None:
    game.deal_key, game.choice_key = derive_seed(seed, "deals"), derive_seed(seed, "choices")
    game.next_block = 0


class EpisodeRunner:
    """`lineup` has None at each learner's seat."""

    def __init__(
        self, rules: RuleSet, size: int, lineup: Sequence[Strategy | None], rewards_wins: bool
    ) -> None:
        self.rules, self._lineup, self._linked = rules, lineup, link(rules)
        self.observation, engine = observation_in(rules.family), batches.unit(rules["game"])
        self._seated = seat_at_one_table([*filter(None, lineup)], rules, [engine])
        self._entries, self._is_ready = callables(engine, BATCH_ENGINE), False
        layouts = rules.family.layouts
        self._games: Any = aligned(layouts[Episode] * size)
        self._work: Any = layouts[Episodes](games=self._games, size=size, rewards_wins=rewards_wins)
        self.observation.set_up(self._work.rows, rules.book)
        for seat, strategy in enumerate(lineup):
            self._work.is_learner[seat] = strategy is None
            if strategy:
                self._work.lineup.players[seat] = self._seated.player(strategy, seat, rules)
        for game in self._games:
            game.state.table.rules = self._linked.book
            _seed(game, secrets.randbits(63))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy seats its own players, and goes on with the same games."""
        arguments = self.rules, len(self._games), self._lineup, self._work.rewards_wins
        saved = VERSION + engine_hash(), bytes(self._games), self._is_ready
        return EpisodeRunner, arguments, saved

    def __setstate__(self, saved: tuple[str, bytes, bool]) -> None:
        version, games, is_ready = saved
        if version != VERSION + engine_hash():
            raise InputError("this environment was pickled by another tricksim; make it anew")
        ctypes.memmove(self._games, games, len(games))
        self._is_ready = is_ready
        for game in self._games:  # the addresses in the copy are those of the original
            game.state.table.rules = self._linked.book
            for seat, player in enumerate(self._work.lineup.players):
                take_seat(game.state.seats[seat], player)

    def state(self, number: int = 0) -> State:
        self._check_ready()
        state: State = self._games[number].state
        return state

    def reset(
        self, seeds: Sequence[int | None], is_chosen: Sequence[bool] | Any
    ) -> tuple[Any, Any]:
        """Start the next episode in the chosen games. Returns seat 0's observations and masks.

        A game that is given a seed gets the deals of a run with that seed, block by block.
        """
        if not all(is_chosen):
            self._check_ready()
        work, size = self._work, len(self._games)
        rewards, is_over = np.zeros((size, len(self._lineup))), np.zeros(size, bool)
        work.rewards, work.is_over = pointer_to(rewards), pointer_to(is_over)
        self._is_ready = True
        for number in np.flatnonzero(is_chosen).tolist():
            if (seed := seeds[number]) is not None:
                _seed(self._games[number], seed)
            work.current = number
            if self._entries["restart_episode"](ctypes.addressof(work), None) == FAILED:
                self._fail()
        return self.observe(0)

    def step(self, given: Any) -> tuple[Any, Any, Any, Any]:
        """Return seat 0's observations and masks, all seats' rewards, and which games are over."""
        self._check_ready()
        work, size = self._work, len(self._games)
        actions = whole_numbers(given, size)
        if actions is None:
            raise InputError(
                f"give a whole number for each game's action, {size} in all; not {brief(given)}"
            )
        observations, masks = new_rows(work.rows, size)
        rewards, is_over = np.zeros((size, len(self._lineup))), np.zeros(size, bool)
        work.actions, work.rewards, work.is_over = map(pointer_to, (actions, rewards, is_over))
        work.observer = 0
        refused = self._entries["step_episodes"](ctypes.addressof(work), None)
        if refused == FAILED:
            self._fail()
        if refused != NOBODY:
            state, game = self.state(refused), f"game {refused}: " if size > 1 else ""
            position = self.rules.family.notation.describe_position(view_of(state), state.decision)
            raise InputError(
                f"{game}{self.observation.action_text(actions[refused])} is not legal; choose one "
                f"that the mask allows. Nothing has changed.\n  Position: {position}"
            )
        return observations, masks, rewards, is_over

    def observe(self, seat: int) -> tuple[Any, Any]:
        self._check_ready()
        self._work.observer, arrays = seat, new_rows(self._work.rows, len(self._games))
        self._entries["observe_episodes"](ctypes.addressof(self._work), None)
        return arrays

    def _check_ready(self) -> None:
        if not self._is_ready:
            raise InputError("the environment has no game; call reset() first")

    def _fail(self) -> NoReturn:
        state, lineup = self.state(self._work.current), self._work.lineup
        strategy, self._is_ready = self._lineup[state.to_move], False
        raise_kept()
        if not (strategy and lineup.has_refused):
            raise TricksimError("the engine failed; this is a fault in tricksim")
        if isinstance(self._seated.callbacks.error, KeyboardInterrupt):
            raise self._seated.callbacks.error
        raise StrategyError(describe_failure(strategy, lineup.refused_move, state, self._seated))

    def close(self) -> None:
        self._seated.close()
