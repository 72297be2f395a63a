"""Gives each strategy the function pointers through which the engine asks it."""

import collections
import ctypes
import functools
import json
from dataclasses import dataclass, replace
from typing import Any

from simcore.compiler.structs import Struct
from simcore.learning.weights import from_bytes
from simcore.players import sources
from simcore.players.callbacks import Callbacks, Decider
from simcore.players.choosing import Choose, choose_for_one
from simcore.players.compiling import CompiledStrategies, delegation_entries
from simcore.players.delegation import KINDS, Delegation
from simcore.players.outside import OutsideBot
from simcore.players.protocol import QuestionWriter
from simcore.players.specs import Strategy, default_fallback, fallback_of
from simcore.rules.ruleset import RuleSet
from simcore.scripts import loading
from simcore.scripts.parameters import declared_parameters
from simcore.tricks.lineup import Player
from simcore.tricks.state import FUNCTIONS


def python_decider(strategy: Strategy, decision: int) -> tuple[Decider, object]:
    """The plain function behind a decision that it makes itself, and its `view.params`."""
    module = loading.load(strategy.origin)
    names = list(strategy.values)
    values = [getattr(params_of(strategy), name) for name in names]
    params = collections.namedtuple("params", names, rename=True)(*values)
    if function := sources.decisions(module).get(FUNCTIONS[decision]):
        return function, params
    return functools.partial(choose_for_one, module.choose, decision), params


def params_of(strategy: Strategy) -> Any:
    """A parameter that has been added since the strategy was stored has its default."""
    module = loading.load(strategy.origin)
    defaults = {name: each.default for name, each in declared_parameters(module).items()}
    return sources.params_layout(module)(**defaults | dict(strategy.values))


@dataclass(frozen=True)
class Chooser:
    """A strategy whose `choose` the games of a batch wait for."""

    strategy: Strategy
    choose: Choose
    fallback: Player


@dataclass(frozen=True)
class _Place:
    """Where a strategy sits. One that only helps another is asked at odd times, table by table."""

    seat: int
    rules: RuleSet
    is_asked_every_turn: bool
    waits: bool


class SeatedPlayers:
    """One worker's players. It owns their callbacks, parameters and processes.

    With `batches`, a `choose` makes its game wait, and is listed in `choosers`.
    """

    def __init__(
        self, compiled: CompiledStrategies, asks_every_turn: bool = True, batches: bool = False
    ) -> None:
        self._compiled, self._asks_every_turn, self._batches = compiled, asks_every_turn, batches
        self.callbacks = Callbacks()
        self.choosers: list[Chooser] = []
        self._kept_alive: list[Struct] = []
        self._players: dict[object, Player] = {}
        self._bots: dict[object, OutsideBot] = {}

    def player(self, strategy: Strategy, seat: int, rules: RuleSet) -> Player:
        return self._player(strategy, _Place(seat, rules, self._asks_every_turn, self._batches))

    def _player(self, strategy: Strategy, place: _Place) -> Player:
        parts = [(part.name, part.origin, part.network) for part in strategy.parts]
        key: Any = (
            *parts,
            strategy.stand_in_kinds,
            place.rules["game"],
            place.is_asked_every_turn,
            place.waits,
        )
        if any(part.command for part in strategy.parts):
            key += place.seat, json.dumps(place.rules.values)
        if key not in self._players:
            self._players[key] = self._new_player(strategy, place)
        return Player.from_buffer_copy(self._players[key])

    def _new_player(self, strategy: Strategy, place: _Place) -> Player:
        if strategy.stand_in:
            place = replace(place, is_asked_every_turn=False)
            alone = replace(strategy, stand_in=None, stand_in_kinds=())
            both = self._player(alone, place), self._player(strategy.stand_in, place)
            kinds = sum(1 << list(KINDS).index(kind) for kind in strategy.stand_in_kinds)
            return self._delegating(*both, kinds)
        player = Player()
        if strategy.command:
            bot = self._bot(strategy, place.seat)
            writer = QuestionWriter(place.rules, place.is_asked_every_turn)
            for decision in range(len(FUNCTIONS)):
                decide = functools.partial(bot.decide, writer, decision)
                player.functions[decision] = self.callbacks.address_of(decide)
            return player
        player.weigh = (self._compiled.addresses[strategy.origin] or {}).get("weigh", 0)
        for decision in range(len(FUNCTIONS)):
            self._connect(player, strategy, decision, place)
        if strategy.origin in self._compiled.deferring:
            return self._delegating(player, self._fallback(strategy, place), 0)
        return player

    def _fallback(self, strategy: Strategy, place: _Place) -> Player:
        helping = replace(place, is_asked_every_turn=False, waits=False)
        return self._player(fallback_of(strategy), helping)

    def _delegating(self, first: Player, second: Player, kinds: int) -> Player:
        player, both = Player(), Delegation(first, second, kinds)
        self._kept_alive.append(both)
        for decision, name in enumerate(FUNCTIONS):
            player.functions[decision] = delegation_entries()[name]
            player.params[decision] = ctypes.addressof(both)
        return player

    def _bot(self, strategy: Strategy, seat: int) -> OutsideBot:
        fresh = OutsideBot(strategy.command, self._compiled.options.move_timeout)
        return self._bots.setdefault((strategy.command, seat), fresh)

    def _connect(self, player: Player, strategy: Strategy, decision: int, place: _Place) -> None:
        module, addresses = loading.load(strategy.origin), self._compiled.addresses[strategy.origin]
        if FUNCTIONS[decision] in sources.left_out(strategy.origin):
            fallback = self._fallback(strategy, place)
            function, params = fallback.functions[decision], fallback.params[decision]
        elif place.waits and FUNCTIONS[decision] not in sources.decisions(module):
            function = delegation_entries()["wait_for_python"]
            params = self._chooser_number(strategy, module.choose, place)
        elif addresses is None:
            function, params = self.callbacks.address_of(*python_decider(strategy, decision)), 0
        else:
            function, params = addresses[FUNCTIONS[decision]], self._params_address(strategy, place)
        player.functions[decision], player.params[decision] = function, params

    def _chooser_number(self, strategy: Strategy, choose: Choose, place: _Place) -> int:
        fallback = self._fallback(strategy, place)
        known = [(each.choose, bytes(each.fallback)) for each in self.choosers]
        if (choose, bytes(fallback)) in known:
            return known.index((choose, bytes(fallback)))
        self.choosers.append(Chooser(strategy, choose, fallback))
        return len(known)

    def _params_address(self, strategy: Strategy, place: _Place) -> int:
        params = params_of(strategy)
        if strategy.policy:
            policy = self._player(strategy.policy, replace(place, waits=False))
            if strategy.policy.origin == default_fallback().origin:  # only its are known to fit
                forms = self._compiled.lane_forms[strategy.policy.origin, place.rules["game"]]
                assert forms
                policy.lane_play, policy.lane_pass = (
                    forms.addresses["play"],
                    forms.addresses["pass_cards"],
                )
            params.policy = ctypes.pointer(policy)
        if strategy.network:
            self._kept_alive.append(from_bytes(strategy.network).network)
            params.network = ctypes.addressof(self._kept_alive[-1])
        self._kept_alive.append(params)
        return ctypes.addressof(params)

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()
