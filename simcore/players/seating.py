"""Gives each strategy the function pointers through which the engine asks it."""

import collections
import ctypes
import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.compiler.loader import load_built_in
from simcore.compiler.primitives import FAILED, Callback
from simcore.compiler.structs import Struct
from simcore.compiler.units import Unit
from simcore.engine.family import Family
from simcore.engine.lineup import Player
from simcore.engine.state import Seat, Table, View, copy_view
from simcore.errors import AnswerError, brief
from simcore.learning.weights import from_bytes
from simcore.players import delegation, sources
from simcore.players.choosing import Choose, choose_for_one
from simcore.players.compiling import CompiledStrategies, Needs, PlayerOptions, plays_out_in_lanes
from simcore.players.delegation import Delegation
from simcore.players.outside import OutsideBot
from simcore.players.specs import Strategy, check_can_play, fallback_of
from simcore.rules.ruleset import RuleSet
from simcore.search.sampling import play_out_unit
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters

Decider = Callable[[View], Any]


def python_decider(strategy: Strategy, family: Family, decision: int) -> tuple[Decider, object]:
    """Return the plain function behind one of a strategy's decisions, and its `view.params`."""
    module = loading.load(strategy.origin)
    names = list(strategy.values)
    values = [getattr(params_of(strategy), name) for name in names]
    params = collections.namedtuple("params", names, rename=True)(*values)
    if function := sources.decisions(strategy.origin, family.name).get(
        family.notation.functions[decision]
    ):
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
        self.compiled, self._asks_every_turn, self._batches = compiled, asks_every_turn, batches
        self.callbacks = Callbacks()
        self.choosers: list[Chooser] = []
        self._kept_alive: list[Struct] = []
        self._players: dict[object, Player] = {}
        self._bots: dict[object, OutsideBot] = {}

    def player(self, strategy: Strategy, seat: int, rules: RuleSet) -> Player:
        return self._player(strategy, _Place(seat, rules, self._asks_every_turn, self._batches))

    def _player(self, strategy: Strategy, place: _Place) -> Player:
        parts = [(part.name, part.origin, part.network) for part in strategy.parts]
        manner = place.rules["game"], place.is_asked_every_turn, place.waits
        key: Any = (*parts, strategy.stand_in_kinds, *manner)
        if any(part.command for part in strategy.parts):
            key += place.seat, json.dumps(place.rules.values)
        if key not in self._players:
            self._players[key] = self._new_player(strategy, place)
        return Player.from_buffer_copy(self._players[key])

    def _new_player(self, strategy: Strategy, place: _Place) -> Player:
        family = place.rules.family
        notation, code = family.notation, (strategy.origin, family.name)
        if strategy.stand_in:
            place = replace(place, is_asked_every_turn=False)
            alone = replace(strategy, stand_in=None, stand_in_kinds=())
            both = self._player(alone, place), self._player(strategy.stand_in, place)
            kinds = sum(1 << list(notation.kinds).index(kind) for kind in strategy.stand_in_kinds)
            return self._delegating(*both, kinds, family)
        player = Player()
        if strategy.command:
            bot = self._bot(strategy, place.seat)
            writer = notation.question_writer(place.rules.values, place.is_asked_every_turn)
            for decision in notation.functions:
                decide = functools.partial(bot.decide, notation, writer, decision)
                player.functions[decision] = self.callbacks.address_of(family, decide)
            return player
        player.weigh = (self.compiled.addresses[code] or {}).get("weigh", 0)
        for decision in notation.functions:
            self._connect(player, strategy, decision, place)
        if code in self.compiled.deferring:
            return self._delegating(player, self._fallback(strategy, place), 0, family)
        return player

    def _fallback(self, strategy: Strategy, place: _Place) -> Player:
        helping = replace(place, is_asked_every_turn=False, waits=False)
        return self._player(fallback_of(strategy), helping)

    def _delegating(self, first: Player, second: Player, kinds: int, family: Family) -> Player:
        player, both = Player(), Delegation(first, second, kinds)
        self._kept_alive.append(both)
        for decision, name in family.notation.functions.items():
            player.functions[decision] = delegation.addresses(family.name)[name]
            player.params[decision] = ctypes.addressof(both)
        return player

    def _bot(self, strategy: Strategy, seat: int) -> OutsideBot:
        fresh = OutsideBot(strategy.command, self.compiled.options.move_timeout)
        return self._bots.setdefault((strategy.command, seat), fresh)

    def _connect(self, player: Player, strategy: Strategy, decision: int, place: _Place) -> None:
        family, module = place.rules.family, loading.load(strategy.origin)
        name, code = family.notation.functions[decision], (strategy.origin, family.name)
        addresses = self.compiled.addresses[code]
        if name in sources.left_out(*code):
            fallback = self._fallback(strategy, place)
            function, params = fallback.functions[decision], fallback.params[decision]
        elif place.waits and name not in sources.decisions(*code):
            function = delegation.addresses(family.name)["wait_for_python"]
            params = self._chooser_number(strategy, module.choose, place)
        elif addresses is None:
            function = self.callbacks.address_of(
                family, *python_decider(strategy, family, decision)
            )
            params = 0
        else:
            function, params = addresses[name], self._params_address(strategy, place)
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
            family = place.rules.family
            if plays_out_in_lanes(strategy.policy, family.name):
                forms = self.compiled.lane_forms[strategy.policy.origin, family.name]
                for decision, name in family.notation.functions.items():
                    if forms and name in forms.addresses:
                        policy.lane_functions[decision] = forms.addresses[name]
            params.policy = ctypes.pointer(policy)
            params.play_out = load_built_in(play_out_unit(family.name), "the search")["play_out"]
        if strategy.network:
            self._kept_alive.append(from_bytes(strategy.network).network)
            params.network = ctypes.addressof(self._kept_alive[-1])
        self._kept_alive.append(params)
        return ctypes.addressof(params)

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()


def seat_at_one_table(
    strategies: Sequence[Strategy],
    rules: RuleSet,
    engines: Sequence[Unit] = (),
    options: PlayerOptions | None = None,
) -> SeatedPlayers:
    """Compile the strategies and the engines, for a caller that asks its players at any time."""
    check_can_play(strategies, rules.family)
    needs = Needs([rules["game"]], engines)
    return SeatedPlayers(CompiledStrategies(strategies, options or PlayerOptions(), needs), False)


class Callbacks:
    """Puts Python functions behind function pointers, and keeps the last exception they raised."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._alive: list[Any] = []

    def address_of(self, family: Family, decide: Decider, params: object = None) -> int:
        table_at, seat_at = family.layouts[Table].from_address, family.layouts[Seat].from_address
        layout = family.layouts[View]

        def answer(table_address: int, seat_address: int) -> int:
            try:
                seat = seat_at(seat_address)
                view = copy_view(layout, table_at(table_address), seat)
                view.params = params
                choice = _as_word(decide(view))
                # Of all that a strategy may write to its copy, only its memory lasts.
                seat.memory = view.memory
            except BaseException as error:  # ctypes would print it and carry on
                self.error = error
                return FAILED
            return choice

        self._alive.append(Callback(answer))
        return ctypes.cast(self._alive[-1], ctypes.c_void_p).value or 0


def _as_word(choice: Any) -> int:
    if isinstance(choice, bool) or not hasattr(choice, "__index__") or abs(int(choice)) >= 2**63:
        raise AnswerError(
            f"returned {brief(choice)} ({type(choice).__name__}), which is not a move"
        )
    return int(choice)
