"""The options that every study takes, checked and put in one form."""

import math
import os
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from simcore import limits
from simcore.errors import InputError, brief, unknown
from simcore.formats import Json
from simcore.players import sources
from simcore.players.seating import MOVE_TIMEOUT, PlayerOptions
from simcore.players.specs import Strategy, read_strategy
from simcore.rules.ruleset import RuleSet, RulesSource, read_rules
from simcore.rules.syntax import parse_setting
from simcore.studies.study import Request
from simcore.text import parse_count, whole_number

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
Specs: TypeAlias = Path | Sequence[Path]
Settings: TypeAlias = Mapping[str, Any] | Sequence[str]

_SINGLE_HANDS = (("max_hands", 1), ("target", "none"))


class MachineOptions(TypedDict, total=False):
    """Where the games are played. None of these changes a result."""

    threads: Count | None
    cluster: str | None
    scalar: bool


class Options(MachineOptions, total=False):
    """Each is the command-line option of the same name."""

    set: Settings | None
    games: Count | None
    hands: Count | None
    seed: int | str | None
    out: Path | None
    force: bool
    record: Path | None
    hands_table: Path | None
    python: bool
    move_timeout: float | None


def check_names(options: Mapping[str, object], kind: type[MachineOptions]) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise unknown("option", name, kind.__annotations__)


def with_settings(source: RulesSource, settings: Settings | None) -> RuleSet:
    """Not yet checked, since a variation may follow."""
    if isinstance(settings, Mapping):
        return read_rules(source).changed(settings.items())
    texts = [settings] if isinstance(settings, str) else settings or ()
    return read_rules(source).changed(map(parse_setting, texts))


def read_strategies(specs: Specs) -> tuple[Strategy, ...]:
    sources.forget_files()
    listed = list(specs) if isinstance(specs, list | tuple) else [specs]
    if not listed:
        raise InputError("name at least one strategy, such as heuristic")
    return tuple(map(read_strategy, listed))  # type: ignore[arg-type]


def read_seed(seed: int | str | None) -> int:
    number = secrets.randbelow(10**9) if seed is None else whole_number(seed)
    if number is None or not 0 <= number <= limits.SEED:
        raise InputError(f"--seed must be a whole number from 0 to 2**64 - 1, not {brief(seed)}")
    return number


def read_fraction(value: float | str, name: str) -> float:
    """A part of one, also written as a percentage."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not 0 < number < 0.5:
        raise InputError(
            f"{name} must lie between 0 and 0.5, such as 0.01 or 1%; not {brief(value)}"
        )
    return number


def make_request(
    kind: str,
    variants: Sequence[RuleSet],
    strategies: tuple[Strategy, ...],
    words: Sequence[object],
    options: Options,
    settings: Json,
) -> Request:
    check_names(options, Options)
    games, hands = options.get("games"), options.get("hands")
    if games is not None and hands is not None:
        raise InputError("--games and --hands both set the length; give one of them")
    length = games if hands is None else hands
    if length is not None:
        length = parse_count(length, "--games" if hands is None else "--hands", limits.GAMES)
    timeout = options.get("move_timeout")
    if timeout is not None and not timeout > 0:
        raise InputError(f"--move-timeout must be a number of seconds above 0, not {timeout}")
    players = PlayerOptions(options.get("python", False), timeout or MOVE_TIMEOUT)
    return Request(
        kind,
        tuple(_playable(rules, hands is not None, len(variants) > 1) for rules in variants),
        strategies,
        tuple(map(str, words)),
        read_seed(options.get("seed")),
        length,
        hands is not None,
        players,
        settings,
    )


def _playable(rules: RuleSet, single_hands: bool, is_variant: bool) -> RuleSet:
    try:
        return rules.changed(_SINGLE_HANDS * single_hands).checked()
    except InputError as error:
        raise InputError(f"{rules.name}: {error}" if is_variant else str(error)) from None
