"""The options that every study takes, checked and put in one form."""

import itertools
import os
import pathlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypedDict, TypeVar

from simcore import limits
from simcore.errors import InputError, brief, unknown
from simcore.keys import PYTHON
from simcore.notices import notice
from simcore.players import objects
from simcore.players.compiling import MOVE_TIMEOUT, PlayerOptions
from simcore.players.networks import adapting_players, usable_trainings
from simcore.players.specs import Strategy, read_strategy, split_spec
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, RulesSource, notice_idle_keys, read_rules
from simcore.rules.syntax import parse_setting, toml_value
from simcore.runs.commands import flagged, gift_words, rule_words
from simcore.runs.gifts import Gifts, read_gifts
from simcore.studies.request import Request, Settings
from simcore.studies.run import LineupSettings
from simcore.text import as_name, parse_count, whole_number
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
Spec: TypeAlias = Any  # a name, a path, or a function, an object or a module
Specs: TypeAlias = Spec | Sequence[Spec]
Changes: TypeAlias = Mapping[str, Any] | Sequence[str]  # of rule keys, as `--set` gives them
Item = TypeVar("Item")


class MachineOptions(TypedDict, total=False):
    """Where the games are played. None of these changes a result."""

    threads: Count | None
    cluster: str | None
    scalar: bool
    specialise: str


class TrainingOptions(MachineOptions, total=False):
    """Each is the command-line option of the same name."""

    set: Changes | None
    hands: Count | None
    seed: int | str | None
    force: bool


class Options(TrainingOptions, total=False):
    games: Count | None
    out: Path | None
    record: Path | None
    hands_table: Path | None
    decisions_table: Path | None
    python: bool
    move_timeout: float | None
    trainings: Count | None
    give: Gifts | None


def check_names(options: Mapping[str, object], kind: type[MachineOptions]) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise unknown("option", name, kind.__annotations__)


def with_settings(source: RulesSource, settings: Changes | None) -> RuleSet:
    """Return a rule set with changes. It is not yet checked, since a variation may follow."""
    return read_rules(source).changed(read_settings(settings))


def rule_sets(
    sources: RulesSource | Sequence[RulesSource], changes: Changes | None
) -> tuple[list[RuleSet], list[str]]:
    """Return one or more rule sets with the same changes, and the words that name them."""
    named: list[Any] = list(sources) if isinstance(sources, list | tuple) else [sources]
    found = [with_settings(source, changes) for source in named]
    if len(found) == 1:
        return found, rule_words(found[0])
    if isinstance(changes, Mapping):
        changes = [f"{key}={as_typed(value)}" for key, value in changes.items()]
    names = ["FILE.toml" if isinstance(source, Mapping) else os.fspath(source) for source in named]
    return found, names + flagged("--set", [changes] if isinstance(changes, str) else changes or ())


def as_typed(value: Any) -> str:
    """Return the value of a rule key as one would type it after `--set` or `--vary`."""
    is_toml = isinstance(value, list | tuple | dict | bool) or "," in str(value)
    return toml_value(value) if is_toml else str(value)


def named_rules(source: RulesSource | None) -> RuleSet | None:
    return None if source is None else read_rules(source).checked()


def files_of(*parts: RuleSet | Strategy | None) -> list[pathlib.Path]:
    """Return the user's files that these rule sets and strategies come from."""
    return [path for part in parts if part for path in part.files]


def read_settings(settings: Changes | None) -> list[tuple[str, Any]]:
    if isinstance(settings, Mapping):
        return list(settings.items())
    texts = [settings] if isinstance(settings, str) else settings or ()
    return list(map(parse_setting, texts))


def listed_specs(specs: Specs) -> list[Spec]:
    return list(specs) if isinstance(specs, list | tuple) else [specs]


def read_strategies(specs: Specs, beside: Sequence[Strategy] = ()) -> tuple[Strategy, ...]:
    """Read strategies. An object is numbered if another has its name, since results go by name."""
    loading.forget_files()
    listed = listed_specs(specs)
    if not listed:
        raise InputError("name at least one strategy, such as heuristic")
    found = [read_strategy(spec) for spec in listed]
    taken = {each.name for each in (*beside, *(each for each in found if not each.held))}
    for place, strategy in enumerate(found):
        earlier = next(n for n, spec in enumerate(listed) if objects.is_same(spec, listed[place]))
        if strategy.held and earlier < place:
            found[place] = found[earlier]
        elif strategy.held:
            numbered = (f"{strategy.name}_{number}" for number in itertools.count(2))
            name = next(n for n in itertools.chain([strategy.name], numbered) if n not in taken)
            found[place] = replace(strategy, name=name)
            taken.add(name)
    return tuple(found)


def seat_others(others: Sequence[Item], players: int, own: int) -> list[Item | None]:
    """Return who sits at each seat, repeating the others from the left. One's own has None."""
    if (players - 1) % len(others):
        raise InputError(
            f"{len(others)} strategies cannot fill the other {players - 1} seats evenly"
        )
    return [
        None if n == own else others[((n - own) % players - 1) % len(others)]
        for n in range(players)
    ]


def read_seed(seed: int | str | None) -> int:
    number = secrets.randbelow(10**9) if seed is None else whole_number(seed)
    if number is None or not 0 <= number <= limits.SEED:
        raise InputError(f"--seed must be a whole number from 0 to 2**64 - 1, not {brief(seed)}")
    return number


def read_length(games: Count | None, hands: Count | None) -> int | None:
    if games is not None and hands is not None:
        raise InputError("--games and --hands both set the length; give one of them")
    if hands is not None:
        return parse_count(hands, "--hands", limits.GAMES)
    return None if games is None else parse_count(games, "--games", limits.GAMES)


def read_player_options(
    python: bool, timeout: float | None, strategies: Sequence[Strategy]
) -> PlayerOptions:
    if timeout is not None and not timeout > 0:
        raise InputError(f"--move-timeout must be a number of seconds above 0, not {timeout}")
    if timeout is not None and not any(strategy.command for strategy in strategies):
        notice("--move-timeout has no effect, since it is only for exec: bots.")
    return PlayerOptions(python, timeout or MOVE_TIMEOUT)


def make_request(
    settings: Settings,
    variants: Sequence[RuleSet],
    strategies: tuple[Strategy, ...],
    words: Sequence[object],
    options: Options,
    trainings: int = 1,
) -> Request[Settings]:
    """Check the common options against the rules and the players, and join them all.

    `words` name the rules and the players in a command. `trainings` is the default of that option.
    """
    check_names(options, Options)
    hands = options.get("hands")
    length = read_length(options.get("games"), hands)
    players = read_player_options(
        options.get("python", False), options.get("move_timeout"), strategies
    )
    _notice_repeated_keys(read_settings(options.get("set")))
    played = tuple(playable(rules, hands is not None, len(variants) > 1) for rules in variants)
    played = tuple(with_file(rules, players.python) for rules in played)
    if hands is not None:
        _check_single_hands(variants, played)
    notice_idle_keys(played, ignored=SINGLE_HANDS if hands is not None else ())
    _notice_idle_parameters(strategies, played)
    words = [*words, *settings.words(strategies)]
    if (given := options.get("trainings")) is not None:
        trainings = parse_count(given, "--trainings", limits.TRAININGS)
        words = [*words, "--trainings", trainings]
        _notice_idle_trainings(strategies, played, trainings)
    gifts: tuple[tuple[str, ...], ...] = ()
    if options.get("give"):
        if hands is None or not isinstance(settings, LineupSettings):
            raise InputError("--give is for single hands in run and compare; add --hands 10k there")
        gifts = read_gifts(options["give"] or (), played)
        words = [*words, *gift_words(gifts)]
    return Request(
        settings=settings,
        variants=played,
        strategies=strategies,
        seed=read_seed(options.get("seed")),
        words=tuple(map(str, words)),
        games=length,
        single_hands=hands is not None,
        options=players,
        trainings=trainings,
        gifts=gifts,
    )


def _notice_idle_trainings(
    strategies: Sequence[Strategy], variants: Sequence[RuleSet], wanted: int
) -> None:
    adapts = any(adapting_players(strategies, rules) for rules in variants)
    most = usable_trainings(strategies, adapts, limits.TRAININGS)
    if not most:
        notice("--trainings has no effect, since no player adapts or has a shipped network.")
    elif most < wanted:
        notice(
            f"--trainings is cut to {most}, since tricksim comes with so many networks and no "
            "player adapts. For more, set a player's adapt, as in expert:adapt=100k."
        )


def _notice_repeated_keys(settings: list[tuple[str, Any]]) -> None:
    keys = [as_name(key) for key, value in settings if not isinstance(value, Mapping)]
    for key in dict.fromkeys(key for key in keys if keys.count(key) > 1):
        notice(f"--set names {key} more than once, and only the last counts.")


def _check_single_hands(variants: Sequence[RuleSet], playable: Sequence[RuleSet]) -> None:
    for key, value in SINGLE_HANDS.items():
        for (one, played), (other, too) in itertools.combinations(
            zip(variants, playable, strict=True), 2
        ):
            if one[key] != other[key] and played.values == too.values:
                raise InputError(
                    f"the variants differ in {key}, which --hands overrides; use --games instead"
                )
        if any(key in rules.differences() and rules[key] != value for rules in variants):
            notice(f"{key} has no effect, since --hands plays single hands.")


def _notice_idle_parameters(strategies: Sequence[Strategy], variants: Sequence[RuleSet]) -> None:
    games = {None, *(rules["game"] for rules in variants)}
    for strategy in {each.name: each for each in strategies if each.origin}.values():
        head, settings = split_spec(strategy.name)
        declared = declared_parameters(loading.load(strategy.origin))
        for name, parameter in declared.items():
            if as_name(name) in map(as_name, settings) and parameter.game not in games:
                notice(f"{name} of {head} has no effect, since it is for {parameter.game}.")


def playable(rules: RuleSet, single_hands: bool, is_variant: bool) -> RuleSet:
    try:
        return rules.changed(SINGLE_HANDS.items() if single_hands else ()).checked()
    except InputError as error:
        raise InputError(f"{rules.name}: {error}" if is_variant else str(error)) from None


def with_file(rules: RuleSet, is_plain: bool) -> RuleSet:
    if PYTHON not in rules.values:
        return rules
    return replace(rules, file=replace(rules.named_file(), is_plain=is_plain))
