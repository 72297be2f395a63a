"""Gives each strategy the function pointers through which the engine asks it."""

import collections
import ctypes
import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass

from simcore.compiler.loader import Addresses
from simcore.compiler.structs import Struct
from simcore.players import parameters, sources
from simcore.players.callbacks import Callbacks, Decider
from simcore.players.compiling import LaneForms, compile_lane_forms, compile_strategy
from simcore.players.outside import OutsideBot
from simcore.players.protocol import QuestionWriter
from simcore.players.specs import Strategy, read_strategy
from simcore.rules.ruleset import RuleSet
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS

FALLBACK = "heuristic"  # makes the decisions that a strategy leaves out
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
        origins = [strategy.origin for strategy in strategies if strategy.origin]
        if any(left_out(origin) or sources.uses_policy(origin) for origin in origins):
            origins.append(fallback().origin)
        for origin in dict.fromkeys(origins):
            is_forced = options.python and not sources.is_built_in(origin)
            self.addresses[origin] = None if is_forced else compile_strategy(origin)
            self.lane_forms[origin] = compile_lane_forms(origin) if self.addresses[origin] else None

    @property
    def has_plain_python(self) -> bool:
        return None in self.addresses.values()


@functools.cache
def fallback() -> Strategy:
    return read_strategy(FALLBACK)


def left_out(origin: str) -> list[str]:
    return [name for name in FUNCTIONS if name not in sources.decisions(sources.load(origin))]


def python_decider(strategy: Strategy, decision: int) -> tuple[Decider, object]:
    """The plain function behind a decision, and its `view.params`."""
    if FUNCTIONS[decision] in left_out(strategy.origin):
        strategy = fallback()
    module = sources.load(strategy.origin)
    names = list(strategy.values)
    values = [getattr(_params(strategy), name) for name in names]
    params = collections.namedtuple("params", names, rename=True)(*values)
    return sources.decisions(module)[FUNCTIONS[decision]], params


def _params(strategy: Strategy) -> Struct:
    declared = sources.declared_parameters(sources.load(strategy.origin))
    return parameters.layout(declared)(**strategy.values)


class SeatedPlayers:
    """One worker's players. It owns their callbacks, parameters and processes."""

    def __init__(self, compiled: CompiledStrategies, asks_every_turn: bool = True) -> None:
        self._compiled, self._asks_every_turn = compiled, asks_every_turn
        self.callbacks = Callbacks()
        self._params: list[Struct] = []
        self._players: dict[object, Player] = {}
        self._bots: dict[object, OutsideBot] = {}

    def player(self, strategy: Strategy, seat: int, rules: RuleSet) -> Player:
        key = (strategy.name, seat, json.dumps(rules.values)) if strategy.command else strategy.name
        if key not in self._players:
            player = self._players[key] = Player()
            writer = QuestionWriter(rules, self._asks_every_turn)
            for decision in range(len(FUNCTIONS)):
                if strategy.command:
                    decide = functools.partial(self._bot(strategy, seat).decide, writer, decision)
                    player.functions[decision] = self.callbacks.address_of(decide)
                else:
                    self._connect(player, strategy, decision)
            if forms := self._compiled.lane_forms.get(strategy.origin):
                player.lane_play = forms.addresses.get("play", 0)
                player.lane_pass = forms.addresses.get("pass_cards", 0)
            if strategy.origin and sources.uses_policy(strategy.origin):
                self.player(fallback(), seat, rules)
                player.policy_address = ctypes.addressof(self._players[FALLBACK])
        return Player.from_buffer_copy(self._players[key])

    def _bot(self, strategy: Strategy, seat: int) -> OutsideBot:
        fresh = OutsideBot(strategy.command, self._compiled.options.move_timeout)
        return self._bots.setdefault((strategy.name, seat), fresh)

    def _connect(self, player: Player, strategy: Strategy, decision: int) -> None:
        if FUNCTIONS[decision] in left_out(strategy.origin):
            strategy = fallback()
        addresses = self._compiled.addresses[strategy.origin]
        if addresses is None:
            player.functions[decision] = self.callbacks.address_of(
                *python_decider(strategy, decision)
            )
        else:
            self._params.append(_params(strategy))
            player.functions[decision] = addresses[FUNCTIONS[decision]]
            player.params[decision] = ctypes.addressof(self._params[-1])

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()
