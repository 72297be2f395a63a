"""The compiled code of the engine and the strategies. Only what a command needs is compiled."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from simcore.compiler import loader
from simcore.compiler.cache import CompileFailure
from simcore.compiler.loader import Addresses, load_built_in
from simcore.compiler.units import Unit
from simcore.engine.family import family_named
from simcore.engine.lineup import DEFER
from simcore.errors import InputError
from simcore.notices import notice
from simcore.players import sources
from simcore.players.specs import Strategy, default_fallback, fallback_of
from simcore.search.sampling import play_out_unit
from simcore.user_code.loading import compile_if_possible, is_held, load

MOVE_TIMEOUT = 10.0


@dataclass(frozen=True)
class LaneForms:
    addresses: Addresses
    fields_read: set[str]  # of the view


def compile_lane_forms(origin: str, game: str) -> LaneForms | None:
    unit, name = sources.lane_unit(origin, game), Path(origin).name
    if not unit.entries:
        return None
    result = load_built_in(unit, name) if sources.is_built_in(origin) else loader.load(unit, name)
    if isinstance(result, CompileFailure):
        notice(f"{name} runs without lanes, since line {result.line} has no lane form.")
        return None
    return LaneForms(result, set(loader.object_file(unit).fields_read))


def compile_strategy(origin: str, game: str) -> Addresses | None:
    """Return the addresses of its functions, or None if it has to run as plain Python."""
    if is_held(origin) or sources.chooser(load(origin)):
        return None
    unit, name = sources.unit(origin, game), Path(origin).name
    if sources.is_built_in(origin):
        return load_built_in(unit, name)
    return compile_if_possible(unit, name) if unit.entries else {}


@dataclass(frozen=True)
class PlayerOptions:
    python: bool = False
    move_timeout: float = MOVE_TIMEOUT


@dataclass(frozen=True)
class Needs:
    """What will be used, beside the strategies' own scalar code, so that all compiles at once."""

    games: Collection[str]
    engines: Sequence[Unit] = ()
    games_in_lanes: Collection[str] = ()
    asks_in_lanes_only: bool = False  # then not even that scalar code is needed


Code: TypeAlias = tuple[str, str]  # a strategy's origin, and the game that it is compiled for


class CompiledStrategies:
    """The strategies of a study, compiled once for all its workers. None means plain Python."""

    def __init__(
        self, strategies: Iterable[Strategy], options: PlayerOptions, needs: Needs
    ) -> None:
        self.options = options
        self.addresses: dict[Code, Addresses | None] = {}
        self.lane_forms: dict[Code, LaneForms | None] = {}
        self.deferring: set[Code] = set()  # those that may answer DEFER
        parts = [part for strategy in strategies for part in strategy.parts if part.origin]
        seated = list(itertools.product(parts, sorted(needs.games)))
        helpers = [(fallback_of(p), game) for p, game in seated if sources.left_out(p.origin, game)]
        codes = list(dict.fromkeys((p.origin, game) for p, game in seated + helpers if p.origin))
        policies = [(each, game) for p, game in seated if p.policy for each in p.policy.parts]
        in_lanes = [(part.origin, game) for part, game in seated if game in needs.games_in_lanes]
        in_lanes += [
            (each.origin, game) for each, game in policies if plays_out_in_lanes(each, game)
        ]
        _prepare(needs, [] if needs.asks_in_lanes_only else codes, in_lanes)
        for code in codes:
            self._compile(code, needs.asks_in_lanes_only)
        for part, game in seated:
            if (part.origin, game) in self.deferring and not part.fallback:
                self._compile((default_fallback().origin, game), False)
        for code in dict.fromkeys(in_lanes):
            self.lane_forms[code] = None if code in self.deferring else compile_lane_forms(*code)
        for policy, game in policies:
            if self.addresses[policy.origin, game] is None:
                raise InputError(
                    f"the policy {policy.name} runs as plain Python, but must be compiled"
                )

    def _compile(self, code: Code, is_unused: bool) -> None:
        is_users = not sources.is_built_in(code[0])
        if is_unused:
            found: Addresses | None = dict.fromkeys(sources.unit(*code).entries, 0)
        else:
            found = None if self.options.python and is_users else compile_strategy(*code)
        if found is None or (is_users and sources.unit(*code).uses_constant(DEFER)):
            self.deferring.add(code)
        self.addresses[code] = found

    @property
    def has_plain_python(self) -> bool:
        return None in self.addresses.values()


def plays_out_in_lanes(policy: Strategy, game: str) -> bool:
    """Only the default policy's lane forms are known to fit the positions of a search."""
    return policy.origin == default_fallback().origin and family_named(game).lanes is not None


def _prepare(needs: Needs, codes: Sequence[Code], in_lanes: Sequence[Code]) -> None:
    """Compile our own units in a few processes. Those that share much code share a process."""
    own = [code for code in codes if sources.is_built_in(code[0])]
    strategies = [sources.unit(*code) for code in own]
    play_outs = [play_out_unit(game) for origin, game in own if sources.uses_policy(origin)]
    forms = (sources.lane_unit(*c) for c in dict.fromkeys(in_lanes) if sources.is_built_in(c[0]))
    engines = {game: family_named(game).lanes for game in needs.games_in_lanes}
    lanes = [[engine.unit(game)] for game, engine in engines.items() if engine]
    loader.prepare(
        [
            [*needs.engines, *play_outs],
            *lanes,
            strategies,
            [unit for unit in forms if unit.entries],
        ],
        "Compiling what this command needs. That is done once.",
    )
