"""Plays a worker's games many at a time, so that a `choose` answers for all of them in one call."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED, clear, like
from simcore.compiler.structs import aligned, pointer_to, words_at
from simcore.engine import batches
from simcore.engine.batches import MOST_ACTIONS_IN_A_MOVE, Batch, BatchGame, Decided
from simcore.engine.counting import CountedGame
from simcore.engine.family import family_in
from simcore.engine.lineup import Player
from simcore.engine.observing import new_rows
from simcore.engine.state import NO_DECISION, NOBODY
from simcore.players.asking import describe_deed, raised
from simcore.players.choosing import IllegalActionError, checked_actions, observation_in
from simcore.players.seating import SeatedPlayers
from simcore.runs.experiment import Arm

_DECISIONS_AT_A_TIME = 2048
BATCH_ENGINE = "the engine for many tables"


@dataclass(frozen=True)
class Decisions:
    """Arrays with a row for each action. `entries` has the fields of `Decided`."""

    entries: Any
    observations: Any
    masks: Any


# Raises the error for a game that has halted, perhaps with what its strategy did.
Halt = Callable[[CountedGame, str], NoReturn]


class BatchRunner:
    """The job is set up for the arm before `play` is called."""

    def __init__(self, job: Any, log: Any, players: SeatedPlayers, size: int) -> None:
        self._job, self._log, self._players = job, log, players
        self._family = family_in(job)
        self._observation = observation_in(self._family)
        self._entry = callables(batches.unit(self._family.name), BATCH_ENGINE)["play_batch"]
        self._games: Any = aligned(like(job, BatchGame) * size)
        for seated in self._games:
            seated.game.counter_words = words_at(ctypes.addressof(seated.game.counters))
        self._choosers = np.zeros(size, np.int64)
        fallbacks = [each.fallback for each in players.choosers]
        self._batch: Any = like(job, Batch)(job=ctypes.pointer(job), games=self._games)
        self._batch.choosers = pointer_to(self._choosers)
        self._batch.fallbacks = (Player * len(fallbacks))(*fallbacks)

    def play(self, arm: Arm, logs_decisions: bool, halt: Halt) -> tuple[list[Any], list[Decisions]]:
        """Return the log of hands, game by game, if one is kept, and the log of decisions."""
        job, batch = self._job, self._batch
        self._set_up(arm, logs_decisions)
        hands, decisions = [], []
        while True:
            observations, masks = new_rows(batch.rows, batch.size)
            job.log_count = 0
            waiting = self._entry(ctypes.addressof(batch), None)
            if waiting == FAILED:
                halt(self._games[batch.current].game, "")
            if job.log_count:
                hands.append(self._log[: job.log_count].copy())
            is_done = not batch.playing and job.next_game == job.end_game
            if batch.decisions.count >= (1 if is_done else _DECISIONS_AT_A_TIME):
                decisions.append(self._take_decisions())
            if is_done:
                break
            actions = self._ask(observations[:waiting], masks[:waiting], halt)
            batch.actions = pointer_to(actions)
        logs = [np.concatenate(hands)] if hands else []
        return [log[np.argsort(log["game"], kind="stable")] for log in logs], decisions

    def _set_up(self, arm: Arm, logs_decisions: bool) -> None:
        job, batch, log = self._job, self._batch, self._batch.decisions
        batch.size = min(len(self._games), job.end_game - job.next_game)
        for seated in self._games[: batch.size]:
            seated.game.state = job.game.state
            seated.is_playing = False
            seated.chooser = NOBODY
            seated.game.state.decision = NO_DECISION
            clear(seated.game.counters)
        self._observation.set_up(batch.rows, arm.rules.book)
        if logs_decisions:
            self._observation.set_up(log.rows, arm.rules.book)
            log.size = _DECISIONS_AT_A_TIME + MOST_ACTIONS_IN_A_MOVE * (batch.size + 1)
            self._start_decisions()

    def _start_decisions(self) -> None:
        log = self._batch.decisions
        entries = (Decided * log.size)()
        log.entries, log.count = entries, 0
        self._decisions = np.frombuffer(entries, np.dtype(Decided)), *new_rows(log.rows, log.size)

    def _take_decisions(self) -> Decisions:
        taken = Decisions(*(array[: self._batch.decisions.count] for array in self._decisions))
        self._start_decisions()
        return taken

    def _ask(self, observations: Any, masks: Any, halt: Halt) -> Any:
        choosers, actions = self._choosers[: len(masks)], np.empty(len(masks), np.int64)
        numbers = np.bincount(choosers).nonzero()[0].tolist()
        for number in numbers:
            chooser = self._players.choosers[number]
            rows = slice(None) if len(numbers) == 1 else choosers == number
            try:
                actions[rows] = checked_actions(
                    chooser.choose, self._observation, observations[rows], masks[rows]
                )
            except (Exception, SystemExit) as error:
                asking = [
                    each for each in self._games[: self._batch.size] if each.chooser == number
                ]
                game = asking[error.row if isinstance(error, IllegalActionError) else 0].game
                deed = raised(error, chooser.strategy)
                halt(game, describe_deed(chooser.strategy, deed, game.state))
        return actions
