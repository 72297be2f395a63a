"""Gives each strategy the function pointers through which the engine asks it."""

import collections
import ctypes
import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from simcore.compiler.loader import Addresses
from simcore.compiler.structs import Struct
from simcore.errors import InputError
from simcore.learning.weights import from_bytes
from simcore.players import sources
from simcore.players.callbacks import Callbacks, Decider
from simcore.players.compiling import (
    LaneForms,
    compile_lane_forms,
    compile_strategy,
    prepare_built_ins,
)
from simcore.players.outside import OutsideBot
from simcore.players.protocol import QuestionWriter
from simcore.players.specs import FALLBACK, Strategy, read_strategy
from simcore.rules.ruleset import RuleSet
from simcore.scripts import loading
from simcore.scripts.parameters import declared_parameters
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS

MOVE_TIMEOUT = 10.0


@dataclass(frozen=True)
class PlayerOptions:
    python: bool = False
    move_timeout: float = MOVE_TIMEOUT


class CompiledStrategies:
    """The strategies of a study, compiled once for all its workers. None means plain Python."""

    def __init__(self, strategies: Iterable[Strategy], options: PlayerOptions) -> None:
        self.options = options
        self.addresses: dict[str, Addresses | None] = {}
        self.lane_forms: dict[str, LaneForms | None] = {}
        parts = [part for strategy in strategies for part in strategy.parts]
        origins = [part.origin for part in parts if part.origin]
        if any(map(left_out, origins)):
            origins.append(fallback().origin)
        prepare_built_ins(origins)
        for origin in dict.fromkeys(origins):
            is_forced = options.python and not sources.is_built_in(origin)
            self.addresses[origin] = None if is_forced else compile_strategy(origin)
            self.lane_forms[origin] = compile_lane_forms(origin) if self.addresses[origin] else None
        for policy in (part.policy for part in parts if part.policy):
            if self.addresses[policy.origin] is None:
                raise InputError(
                    f"the policy {policy.name} runs as plain Python, but must be compiled"
                )

    @property
    def has_plain_python(self) -> bool:
        return None in self.addresses.values()


@functools.cache
def fallback() -> Strategy:
    return read_strategy(FALLBACK)


def left_out(origin: str) -> list[str]:
    return [name for name in FUNCTIONS if name not in sources.decisions(loading.load(origin))]


def python_decider(strategy: Strategy, decision: int) -> tuple[Decider, object]:
    """The plain function behind a decision, and its `view.params`."""
    if FUNCTIONS[decision] in left_out(strategy.origin):
        strategy = fallback()
    module = loading.load(strategy.origin)
    names = list(strategy.values)
    values = [getattr(_params(strategy), name) for name in names]
    params = collections.namedtuple("params", names, rename=True)(*values)
    return sources.decisions(module)[FUNCTIONS[decision]], params


def _params(strategy: Strategy) -> Any:
    """A parameter that has been added since the strategy was stored has its default."""
    module = loading.load(strategy.origin)
    defaults = {name: each.default for name, each in declared_parameters(module).items()}
    return sources.params_layout(module)(**defaults | dict(strategy.values))


class SeatedPlayers:
    """One worker's players. It owns their callbacks, parameters and processes."""

    def __init__(self, compiled: CompiledStrategies, asks_every_turn: bool = True) -> None:
        self._compiled, self._asks_every_turn = compiled, asks_every_turn
        self.callbacks = Callbacks()
        self._kept_alive: list[Struct] = []
        self._players: dict[object, Player] = {}
        self._bots: dict[object, OutsideBot] = {}

    def player(self, strategy: Strategy, seat: int, rules: RuleSet) -> Player:
        key = (
            (strategy.name, seat, json.dumps(rules.values))
            if strategy.command
            else (strategy.name, *(part.network for part in strategy.parts))
        )
        if key not in self._players:
            player = self._players[key] = Player()
            writer = QuestionWriter(rules, self._asks_every_turn)
            for decision in range(len(FUNCTIONS)):
                if strategy.command:
                    decide = functools.partial(self._bot(strategy, seat).decide, writer, decision)
                    player.functions[decision] = self.callbacks.address_of(decide)
                else:
                    self._connect(player, strategy, decision, rules)
            if forms := self._compiled.lane_forms.get(strategy.origin):
                player.lane_play = forms.addresses.get("play", 0)
                player.lane_pass = forms.addresses.get("pass_cards", 0)
            player.weigh = (self._compiled.addresses.get(strategy.origin) or {}).get("weigh", 0)
        return Player.from_buffer_copy(self._players[key])

    def _bot(self, strategy: Strategy, seat: int) -> OutsideBot:
        fresh = OutsideBot(strategy.command, self._compiled.options.move_timeout)
        return self._bots.setdefault((strategy.name, seat), fresh)

    def _connect(self, player: Player, strategy: Strategy, decision: int, rules: RuleSet) -> None:
        if FUNCTIONS[decision] in left_out(strategy.origin):
            strategy = fallback()
        addresses = self._compiled.addresses[strategy.origin]
        if addresses is None:
            player.functions[decision] = self.callbacks.address_of(
                *python_decider(strategy, decision)
            )
        else:
            params = _params(strategy)
            if strategy.policy:
                policy = self.player(strategy.policy, 0, rules)
                if strategy.policy.origin != fallback().origin:
                    policy.lane_play = policy.lane_pass = 0  # only its lane forms are known to fit
                params.policy = ctypes.pointer(policy)
            if strategy.network:
                self._kept_alive.append(from_bytes(strategy.network).network)
                params.network = ctypes.addressof(self._kept_alive[-1])
            self._kept_alive.append(params)
            player.functions[decision] = addresses[FUNCTIONS[decision]]
            player.params[decision] = ctypes.addressof(params)

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()
