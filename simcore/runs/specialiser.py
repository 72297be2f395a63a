"""Gives the arms of a long run engines of their own, with their rules and players as constants."""

import functools
import threading
from dataclasses import dataclass, replace
from typing import Any

from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.primitives import Callback
from simcore.compiler.specialising import FixedUnit, Specialisation
from simcore.compiler.structs import Struct
from simcore.engine import kernel
from simcore.engine.family import LaneEngine
from simcore.engine.lineup import Player
from simcore.engine.notation import Notation
from simcore.errors import TricksimError
from simcore.keys import python_functions
from simcore.notices import notice
from simcore.players import sources
from simcore.players.compiling import CompiledStrategies
from simcore.players.seating import params_of
from simcore.players.specs import Strategy
from simcore.runs.experiment import ALWAYS, AUTO, NEVER, Arm, Experiment

# Compiling takes a few seconds of one core, and saves a tenth to a third of what is left.
_WORTHWHILE_SECONDS = 20.0
_SAMPLE_SECONDS = 0.3  # of play, before its speed is believed
_ENGINE = "engine"


@dataclass(frozen=True)
class Specialised:
    """One arm's engine. It plays in lanes if the arm has `lane_players`."""

    addresses: Addresses

    @property
    def entry(self) -> Any:
        return Callback(self.addresses[_ENGINE])

    def connect(self, player: Player, notation: Notation) -> None:
        for decision, name in notation.functions.items():
            general = player.functions[decision]
            player.functions[decision] = self.addresses.get(f"{player.strategy}.{name}", general)


@dataclass(frozen=True)
class LanePlayers:
    """An arm's strategies in lanes: their lane forms, and the fields that those forms read."""

    lanes: LaneEngine
    forms: list[Addresses]
    read: set[str]
    read_by_users: set[str] | None  # None if every strategy is built in

    @functools.cached_property
    def plan(self) -> Struct:
        return self.lanes.plan(self.forms, self.read, self.read_by_users)


def users_of(arm: Arm) -> list[Strategy]:
    """Return the strategies whose lane forms our own tests do not hold to their scalar forms."""
    return [each for each in arm.strategies if not sources.is_built_in(each.origin)]


def _lane_players(arm: Arm, compiled: CompiledStrategies) -> LanePlayers | None:
    """Return None if a strategy's lane form did not compile."""
    found = {
        each.name: compiled.lane_forms[each.origin, arm.rules["game"]] for each in arm.strategies
    }
    forms, lanes = {name: form for name, form in found.items() if form}, arm.rules.family.lanes
    if len(forms) < len(found) or not lanes:
        return None
    read, by_users = (
        {name for each in strategies for name in forms[each.name].fields_read}
        for strategies in (arm.strategies, users_of(arm))
    )
    addresses = [form.addresses for form in forms.values()]
    return LanePlayers(lanes, addresses, read, by_users if users_of(arm) else None)


class Specialiser:
    """All workers of a process share it. It compiles for one arm at a time, in the background."""

    def __init__(self, experiment: Experiment, compiled: CompiledStrategies) -> None:
        self._experiment, self._compiled = experiment, compiled
        self.lane_players = [
            _lane_players(arm, compiled) if experiment.may_use_lanes(arm) else None
            for arm in experiment.arms
        ]
        self._kernels = list(map(self._specialisation, experiment.arms, self.lane_players))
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
                "--specialise has no effect with a rule in Python, a player that searches or is "
                "not compiled, or --decisions-table."
            )
        missing = [each for each in self._kernels if each and not each.addresses]
        if missing:
            notice("Compiling an engine for these rules and players.")
        for each in missing:
            each.compile()

    def _can_gain(self, arm: Arm) -> bool:
        """Python and search take all the time themselves, as writing logs nearly does."""
        experiment, addresses = self._experiment, self._compiled.addresses
        parts = [part for each in arm.entrants for part in each.parts]
        is_slow = any(
            part.policy or addresses.get((part.origin, arm.rules["game"])) is None for part in parts
        )
        logs = experiment.keeps_logs if experiment.specialise == AUTO else experiment.decision_rows
        return not (is_slow or logs or python_functions(arm.rules.values))

    def _specialisation(self, arm: Arm, in_lanes: LanePlayers | None) -> Specialisation | None:
        if self._experiment.specialise == NEVER or not self._can_gain(arm):
            return None
        asked = set(arm.functions_asked) - set(arm.functions_in_lanes if in_lanes else ())
        units = self._scalar_units(arm, asked)
        if in_lanes:
            return _in_lanes(arm, in_lanes, units)
        engine = kernel.unit(arm.rules["game"])
        load_built_in(engine, "the engine")
        main = FixedUnit(engine, {"play_games": _ENGINE}, {"rules": bytes(arm.rules.book)})
        return Specialisation([main, *units], [])

    def _scalar_units(self, arm: Arm, asked: set[str]) -> list[FixedUnit]:
        """Return units for those of the decisions that the engine asks a strategy itself for."""
        units = []
        for index, each in enumerate(arm.strategies):
            code = each.origin, arm.rules["game"]
            names = sorted(asked & (self._compiled.addresses[code] or {}).keys())
            if names and not (each.stand_in or code in self._compiled.deferring):
                entries = {name: f"{index}.{name}" for name in names}
                units.append(FixedUnit(sources.unit(*code), entries, _settings(arm, each)))
        return units


def _in_lanes(arm: Arm, players: LanePlayers, scalar_units: list[FixedUnit]) -> Specialisation:
    """In the fixed plan, an inlined function has its number from 1 in place of an address."""
    game, units, numbers = arm.rules["game"], list(scalar_units), []
    inlined: list[str] = []
    for index, each in enumerate(arm.strategies):
        entries = {name: f"{index}.lanes.{name}" for name in arm.functions_in_lanes}
        numbers.append({name: n for n, name in enumerate(entries, len(inlined) + 1)})
        inlined += entries.values()
        units.append(FixedUnit(sources.lane_unit(each.origin, game), entries, _settings(arm, each)))
    engine = players.lanes.unit(game)
    load_built_in(engine, "the engine for vector lanes")
    settings = {"rules": bytes(arm.rules.book), "plan": bytes(replace(players, forms=numbers).plan)}
    main = FixedUnit(engine, dict.fromkeys(engine.entries, _ENGINE), settings)
    return Specialisation([main, *units], inlined)


def _settings(arm: Arm, strategy: Strategy) -> dict[str, bytes]:
    """A learned player's parameters hold its network's address, which differs from run to run."""
    params = {} if sources.uses_network(strategy.origin) else {"params": bytes(params_of(strategy))}
    return {"rules": bytes(arm.rules.book)} | params
