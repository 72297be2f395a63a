"""The options that every study takes, checked and put in one form."""

import itertools
import math
import os
import pathlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypedDict, TypeVar

from simcore import limits
from simcore.cards.notation import check_copies, names_in
from simcore.cards.sets import Card
from simcore.errors import InputError, brief, unknown
from simcore.fields import seat_reader
from simcore.formats import Json
from simcore.keys import PYTHON
from simcore.notices import notice
from simcore.players import objects
from simcore.players.compiling import MOVE_TIMEOUT, PlayerOptions
from simcore.players.networks import must_adapt
from simcore.players.specs import Strategy, read_strategy, split_spec
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, RulesSource, notice_idle_keys, read_rules
from simcore.rules.syntax import parse_setting
from simcore.runs.commands import gift_words
from simcore.studies.study import Request
from simcore.text import as_name, parse_count, plain_punctuation, whole_number
from simcore.user_code import loading
from simcore.user_code.parameters import declared_parameters

Gifts: TypeAlias = Mapping[int, Any] | Sequence[str] | str


def read_gifts(given: Gifts, variants: Sequence[RuleSet]) -> tuple[tuple[str, ...], ...]:
    """Return the names of each seat's cards. They must fit every variant."""
    if len({rules["players"] for rules in variants}) > 1:
        raise InputError("--give needs the same number of players in every variant")
    try:
        (gifts,) = {_by_seat(_pairs(given), rules) for rules in variants}
    except InputError as error:
        raise InputError(f"--give: {error}") from None
    return gifts


def _pairs(given: Gifts) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    parts = [str(text).partition(":") for text in ([given] if isinstance(given, str) else given)]
    for text, colon, _ in parts:
        if not colon:
            raise InputError(f'name the seat first, as in "0:AKQ4.643.A64.AK5"; not {brief(text)}')
    return [(seat, cards) for seat, _, cards in parts]


def _by_seat(pairs: list[tuple[Any, Any]], rules: RuleSet) -> tuple[tuple[str, ...], ...]:
    book, names = rules.book, names_in(rules.book)
    hands: list[list[Card]] = [[] for _ in range(book.players)]
    for seat, cards in pairs:
        hands[seat_reader(book.players)(seat)] += names.parse_all(cards)
    check_copies(book, [card for hand in hands for card in hand])
    rules.family.keys.check_gifts(book, max(map(len, hands)))
    return tuple(tuple(names.of[card] for card in hand) for hand in hands)


Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
Spec: TypeAlias = Any  # a name, a path, or a function, an object or a module
Specs: TypeAlias = Spec | Sequence[Spec]
Settings: TypeAlias = Mapping[str, Any] | Sequence[str]
Item = TypeVar("Item")

_TRAININGS = {"compare": 3}  # elsewhere one


class MachineOptions(TypedDict, total=False):
    """Where the games are played. None of these changes a result."""

    threads: Count | None
    cluster: str | None
    scalar: bool
    specialise: str


class TrainingOptions(MachineOptions, total=False):
    """Each is the command-line option of the same name."""

    set: Settings | None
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


def with_settings(source: RulesSource, settings: Settings | None) -> RuleSet:
    """Not yet checked, since a variation may follow."""
    return read_rules(source).changed(read_settings(settings))


def named_rules(source: RulesSource | None) -> RuleSet | None:
    return None if source is None else read_rules(source).checked()


def files_of(*parts: RuleSet | Strategy | None) -> list[pathlib.Path]:
    """Return the user's files that these rule sets and strategies come from."""
    return [path for part in parts if part for path in part.files]


def read_settings(settings: Settings | None) -> list[tuple[str, Any]]:
    if isinstance(settings, Mapping):
        return list(settings.items())
    texts = [settings] if isinstance(settings, str) else settings or ()
    return list(map(parse_setting, texts))


def listed_specs(specs: Specs) -> list[Spec]:
    return list(specs) if isinstance(specs, list | tuple) else [specs]


def read_strategies(specs: Specs, beside: Sequence[Strategy] = ()) -> tuple[Strategy, ...]:
    """Results go by name, so an object is numbered if one of the others has the same."""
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
    """By seat, repeated from the left of one's own, which has None."""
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


def read_length(games: Count | None, hands: Count | None) -> int | None:
    if games is not None and hands is not None:
        raise InputError("--games and --hands both set the length; give one of them")
    if hands is not None:
        return parse_count(hands, "--hands", limits.GAMES)
    return None if games is None else parse_count(games, "--games", limits.GAMES)


def read_points(value: float | str, name: str, least: float = -math.inf) -> float:
    """Return a number of points a hand, which must lie above `least`."""
    try:
        number = float(plain_punctuation(str(value)))
    except ValueError:
        number = math.nan
    if not least < number < math.inf:
        above = f" above {least:g}" * math.isfinite(least)
        raise InputError(f"{name} takes points a hand{above}, such as 0.5; not {brief(value)}")
    return number


def read_fail_below(value: float | str | None) -> float | None:
    return None if value is None else read_points(value, "--fail-below")


def read_player_options(
    python: bool, timeout: float | None, strategies: Sequence[Strategy]
) -> PlayerOptions:
    if timeout is not None and not timeout > 0:
        raise InputError(f"--move-timeout must be a number of seconds above 0, not {timeout}")
    if timeout is not None and not any(strategy.command for strategy in strategies):
        notice("--move-timeout has no effect, since it is only for exec: bots.")
    return PlayerOptions(python, timeout or MOVE_TIMEOUT)


def make_request(
    kind: str,
    variants: Sequence[RuleSet],
    strategies: tuple[Strategy, ...],
    words: Sequence[object],
    options: Options,
    settings: Json,
) -> Request:
    check_names(options, Options)
    hands = options.get("hands")
    length = read_length(options.get("games"), hands)
    players = read_player_options(
        options.get("python", False), options.get("move_timeout"), strategies
    )
    _notice_repeated_keys(read_settings(options.get("set")))
    playable = tuple(_playable(rules, hands is not None, len(variants) > 1) for rules in variants)
    playable = tuple(with_file(rules, players.python) for rules in playable)
    if hands is not None:
        _check_single_hands(variants, playable)
    notice_idle_keys(playable, ignored=SINGLE_HANDS if hands is not None else ())
    _notice_idle_parameters(strategies, playable)
    trainings, given = _TRAININGS.get(kind, 1), options.get("trainings")
    if given is not None:
        trainings = parse_count(given, "--trainings", limits.TRAININGS)
        words = [*words, "--trainings", trainings]
        if not any(must_adapt(strategies, rules) for rules in playable):
            notice("--trainings has no effect, since no player adapts to these rules.")
    gifts: tuple[tuple[str, ...], ...] = ()
    if options.get("give"):
        if hands is None or kind not in ("run", "compare"):
            raise InputError("--give is for single hands in run and compare; add --hands 10k there")
        gifts = read_gifts(options["give"] or (), playable)
        words = [*words, *gift_words(gifts)]
    typed, seed = tuple(map(str, words)), read_seed(options.get("seed"))
    manner = length, hands is not None, players, settings, trainings, gifts
    return Request(kind, playable, strategies, typed, seed, *manner)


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


def _playable(rules: RuleSet, single_hands: bool, is_variant: bool) -> RuleSet:
    try:
        return rules.changed(SINGLE_HANDS.items() if single_hands else ()).checked()
    except InputError as error:
        raise InputError(f"{rules.name}: {error}" if is_variant else str(error)) from None


def with_file(rules: RuleSet, is_plain: bool) -> RuleSet:
    if PYTHON not in rules.values:
        return rules
    return replace(rules, file=replace(rules.named_file(), is_plain=is_plain))
