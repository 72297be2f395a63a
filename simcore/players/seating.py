"""Gives each strategy the function pointers through which the engine asks it."""

import collections
import ctypes
import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass

from simcore.engine.state import DECISIONS, Player
from simcore.native.loader import Addresses
from simcore.native.structs import Struct
from simcore.players import parameters, sources
from simcore.players.callbacks import Callbacks, Decider
from simcore.players.compiling import LaneForms, compile_lane_forms, compile_strategy
from simcore.players.outside import OutsideBot
from simcore.players.specs import Strategy, read_strategy
from simcore.rules.ruleset import RuleSet

STAND_IN = "heuristic"  # makes the decisions that a strategy leaves out
MOVE_TIMEOUT = 10.0


@dataclass(frozen=True)
class PlayerOptions:
    python: bool = False
    move_timeout: float = MOVE_TIMEOUT


class Bench:
    """The strategies of a study, compiled once for all its workers. None means plain Python."""

    def __init__(self, strategies: Iterable[Strategy], options: PlayerOptions) -> None:
        self.options = options
        self.compiled: dict[str, Addresses | None] = {}
        self.lane_forms: dict[str, LaneForms | None] = {}
        origins = [strategy.origin for strategy in strategies if strategy.origin]
        if any(left_out(origin) or sources.uses_stand_in(origin) for origin in origins):
            origins.append(stand_in().origin)
        for origin in dict.fromkeys(origins):
            is_forced = options.python and not sources.is_built_in(origin)
            self.compiled[origin] = None if is_forced else compile_strategy(origin)
            self.lane_forms[origin] = compile_lane_forms(origin) if self.compiled[origin] else None

    @property
    def has_plain_python(self) -> bool:
        return None in self.compiled.values()


@functools.cache
def stand_in() -> Strategy:
    return read_strategy(STAND_IN)


def left_out(origin: str) -> list[str]:
    return [name for name in DECISIONS if name not in sources.decisions(sources.load(origin))]


def python_decider(strategy: Strategy, decision: int) -> tuple[Decider, object]:
    """The plain function behind a decision, and its `view.params`."""
    if DECISIONS[decision] in left_out(strategy.origin):
        strategy = stand_in()
    module = sources.load(strategy.origin)
    names = list(strategy.values)
    values = [getattr(_params(strategy), name) for name in names]
    params = collections.namedtuple("params", names, rename=True)(*values)
    return sources.decisions(module)[DECISIONS[decision]], params


def _params(strategy: Strategy) -> Struct:
    declared = sources.declared_parameters(sources.load(strategy.origin))
    return parameters.layout(declared)(**strategy.values)


class Seating:
    """One worker's players. It owns their callbacks, parameters and processes."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.callbacks = Callbacks()
        self._params: list[Struct] = []
        self._players: dict[object, Player] = {}
        self._bots: dict[object, OutsideBot] = {}

    def player(self, strategy: Strategy, seat: int, rules: RuleSet) -> Player:
        rules_json = json.dumps(rules.values) if strategy.command else ""
        key = (strategy.name, seat, rules_json) if strategy.command else strategy.name
        if key not in self._players:
            player = self._players[key] = Player()
            for decision in range(len(DECISIONS)):
                if strategy.command:
                    decide = functools.partial(
                        self._bot(strategy, seat).decide, decision, rules_json
                    )
                    player.functions[decision] = self.callbacks.address_of(decide)
                else:
                    self._connect(player, strategy, decision)
            if forms := self._bench.lane_forms.get(strategy.origin):
                player.lane_play = forms.addresses.get("play", 0)
                player.lane_pass = forms.addresses.get("pass_cards", 0)
            if strategy.origin and sources.uses_stand_in(strategy.origin):
                self.player(stand_in(), seat, rules)
                player.stand_in_address = ctypes.addressof(self._players[STAND_IN])
        return Player.from_buffer_copy(self._players[key])

    def _bot(self, strategy: Strategy, seat: int) -> OutsideBot:
        fresh = OutsideBot(strategy.command, self._bench.options.move_timeout)
        return self._bots.setdefault((strategy.name, seat), fresh)

    def _connect(self, player: Player, strategy: Strategy, decision: int) -> None:
        if DECISIONS[decision] in left_out(strategy.origin):
            strategy = stand_in()
        addresses = self._bench.compiled[strategy.origin]
        if addresses is None:
            player.functions[decision] = self.callbacks.address_of(
                *python_decider(strategy, decision)
            )
        else:
            self._params.append(_params(strategy))
            player.functions[decision] = addresses[DECISIONS[decision]]
            player.params[decision] = ctypes.addressof(self._params[-1])

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()
