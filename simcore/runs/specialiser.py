"""Gives the arms of a long run engines of their own, with their rules and players as constants."""

import threading
from dataclasses import dataclass
from typing import Any

from simcore.compiler.loader import Addresses
from simcore.compiler.primitives import Callback
from simcore.compiler.specialising import FixedUnit, Specialisation
from simcore.errors import TricksimError
from simcore.games import kernel, lane_kernel
from simcore.keys import python_functions
from simcore.notices import notice
from simcore.players import sources
from simcore.players.compiling import CompiledStrategies, engine, lane_engine
from simcore.players.seating import params_of
from simcore.players.specs import Strategy
from simcore.runs.experiment import ALWAYS, AUTO, NEVER, Arm, Experiment
from simcore.runs.lane_runner import lane_plan
from simcore.tricks.lanes import LanePlan, LanePlayer
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS, PLAY

# Compiling takes a few seconds of one core, and saves a tenth to a third of what is left.
_WORTHWHILE_SECONDS = 20.0
_SAMPLE_SECONDS = 0.3  # of play, before its speed is believed
_ENGINE = "engine"


@dataclass(frozen=True)
class Specialised:
    """One arm's engine. It plays in lanes if the arm has a `lane_plan`."""

    addresses: Addresses

    @property
    def entry(self) -> Any:
        return Callback(self.addresses[_ENGINE])

    def connect(self, player: Player) -> None:
        for decision, name in enumerate(FUNCTIONS):
            general = player.functions[decision]
            player.functions[decision] = self.addresses.get(f"{player.strategy}.{name}", general)


class Specialiser:
    """All workers of a process share it. It compiles for one arm at a time, in the background."""

    def __init__(self, experiment: Experiment, compiled: CompiledStrategies) -> None:
        self._experiment, self._compiled = experiment, compiled
        self.lane_plans = [
            lane_plan(arm, compiled) if experiment.may_use_lanes(arm) else None
            for arm in experiment.arms
        ]
        self._kernels = list(map(self._specialisation, experiment.arms, self.lane_plans))
        self._played = [(0, 0.0)] * len(experiment.arms)  # blocks, and their seconds
        self._compiling = threading.Lock()
        self._error: TricksimError | None = None
        if experiment.specialise == ALWAYS:
            self._compile_all()

    def ready(self, number: int) -> Specialised | None:
        if self._error:
            raise self._error
        found = self._kernels[number]
        return Specialised(found.addresses) if found and found.addresses else None

    def note(self, number: int, end: int, blocks: int, seconds: float) -> None:
        """A worker has played so many blocks of an arm, up to `end`.

        A run with no known end is taken to go on for as long as it has.
        """
        blocks, seconds = blocks + self._played[number][0], seconds + self._played[number][1]
        self._played[number] = blocks, seconds
        planned, wanted = self._experiment.planned_blocks, self._kernels[number]
        left = seconds / blocks * (planned - end) if planned else seconds
        is_worthwhile = seconds > _SAMPLE_SECONDS and left > _WORTHWHILE_SECONDS
        is_due = self._experiment.specialise == AUTO and wanted and not wanted.addresses
        if is_due and is_worthwhile and self._compiling.acquire(blocking=False):
            threading.Thread(target=self._compile, args=(wanted,), daemon=True).start()

    def close(self) -> None:
        for each in filter(None, self._kernels):
            each.cancel()

    def _compile(self, wanted: Specialisation) -> None:
        try:
            wanted.compile()
        except TricksimError as error:
            self._error = error
        finally:
            self._compiling.release()

    def _compile_all(self) -> None:
        if not all(self._kernels):
            notice(
                "--specialise has no effect with rules or players that run as Python, or search."
            )
        missing = [each for each in self._kernels if each and not each.addresses]
        if missing:
            notice("Compiling an engine for these rules and players.")
        for each in missing:
            each.compile()

    def _specialisation(self, arm: Arm, plan: LanePlan | None) -> Specialisation | None:
        experiment, book = self._experiment, arm.rules.book
        strategies = list({each.name: each for each in arm.entrants}.values())
        parts = [part for each in strategies for part in each.parts]
        is_slow = any(p.policy or self._compiled.addresses.get(p.origin) is None for p in parts)
        has_addresses = bool(python_functions(arm.rules.values))
        # Writing logs takes longer than playing.
        is_idle = (
            experiment.keeps_logs if experiment.specialise == AUTO else experiment.decision_rows
        )
        if experiment.specialise == NEVER or is_idle or is_slow or has_addresses:
            return None
        rules = {"rules": bytes(book)}
        units = [
            FixedUnit(sources.unit(each.origin), entries, rules | _fixed_params(each))
            for index, each in enumerate(strategies)
            if (entries := self._scalar_entries(index, each, arm, plan is not None))
        ]
        if plan is None:
            engine()
            return Specialisation(
                [FixedUnit(kernel.unit(), {"play_games": _ENGINE}, rules), *units], []
            )
        game, fixed = arm.rules["game"], LanePlan.from_buffer_copy(plan)
        inlined: list[str] = []
        for index, each in enumerate(strategies):
            names = ["play", "pass_cards"] if book.pass_cards else ["play"]
            entries = {name: f"{index}.lanes.{name}" for name in names}
            fixed.players[index] = LanePlayer(len(inlined) + 1, len(inlined) + len(entries))
            inlined += entries.values()
            units.append(
                FixedUnit(
                    sources.lane_unit(each.origin, game), entries, rules | _fixed_params(each)
                )
            )
        lane_engine(game)
        settings = rules | {"plan": bytes(fixed)}
        main = FixedUnit(lane_kernel.unit(game), {"play_games_in_lanes": _ENGINE}, settings)
        return Specialisation([main, *units], inlined)

    def _scalar_entries(
        self, index: int, strategy: Strategy, arm: Arm, in_lanes: bool
    ) -> dict[str, str]:
        """Of the decisions that the engine asks the strategy itself for."""
        book = arm.rules.book
        if strategy.stand_in or strategy.origin in self._compiled.deferring:
            return {}
        asked = arm.rules.family.notation.decisions_asked(book)
        if in_lanes:
            asked = set() if book.passes_in_lanes else asked - {PLAY}
        own = self._compiled.addresses[strategy.origin] or {}
        return {
            name: f"{index}.{name}"
            for n, name in enumerate(FUNCTIONS)
            if n in asked and name in own
        }


def _fixed_params(strategy: Strategy) -> dict[str, bytes]:
    """A learned player's hold the address of its network, which differs from run to run."""
    return {} if sources.uses_network(strategy.origin) else {"params": bytes(params_of(strategy))}
