"""Comparing rule sets: turns what is varied and who plays into a request."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from simcore import limits
from simcore.engine.routine import LEVELS, ORDINARY_LEVEL
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, brief
from simcore.learning.adapting import SHIPPED_NETWORKS
from simcore.notices import notice
from simcore.players import sources
from simcore.players.levels import is_weakened
from simcore.players.specs import FALLBACK, LEARNED, Strategy, join_spec, split_spec
from simcore.results.comparing import CompareResult
from simcore.rules.ruleset import RuleSet, RulesSource
from simcore.rules.syntax import parse_variation, split_assignment
from simcore.runs.commands import flagged
from simcore.studies.comparing import selection, wants
from simcore.studies.comparing.each_key import KeyPlan, plan_each
from simcore.studies.comparing.settings import CompareSettings
from simcore.text import as_name
from tricksim._options import (
    Options,
    Specs,
    as_typed,
    make_request,
    playable,
    read_settings,
    read_strategies,
    rule_sets,
)
from tricksim._playing import play
from tricksim._result import Result

_WEAKER_BOT = "cautious"


def compare(
    rules: RulesSource | Sequence[RulesSource] = DEFAULT_PRESET,
    players: Specs | None = None,
    *,
    vary: Mapping[str, Sequence[Any]] | Sequence[str] | None = None,
    skill: Specs | None = None,
    levels: bool = False,
    each: bool = False,
    want: Mapping[str, float | str] | Sequence[str] | None = None,
    minutes_a_hand: float | str | None = None,
    seating: str = "rotate",
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Result[CompareResult]:
    """What does a house rule change? The first variant is the baseline.

    `players` is casual unless you name others, and with `levels` it is expert.
    Without `players`, `skill` is expert against casual.
    With `want`, such as {"hands_per_game": 8, "skill": "max"}, it also finds the best variant.
    It may want "minutes" for a game, if `minutes_a_hand` is given.
    With `each`, it tells apart the effects of the keys in which two rule sets differ.
    """
    starts, words = rule_sets(rules, options.get("set"))
    axes, wishes = _read_axes(vary), _read_wishes(want)
    for key, _ in read_settings(options.get("set")):
        if as_name(key) in map(as_name, axes.keys() - {"points"}):
            notice(f"--set {key} has no effect, since --vary names that key too.")
    variants, lineup = _variants(starts, axes), _read_lineup(players, levels)
    words += flagged("--vary", (f"{key}={','.join(values)}" for key, values in axes.items()))
    words += flagged("-p", (one.name for one in lineup))
    if levels:
        lineup = _levels_of(lineup)
    is_wished = wants.SKILL in (as_name(figure) for figure, _ in wishes)
    if not skill and (is_wished if wishes else players is None):
        skill = _usual_rivals(lineup)
    rivals = read_strategies(_split_pair(skill), lineup) if skill else ()
    plan: list[KeyPlan] = []
    if each:
        if wishes or len(variants) != 2:
            raise InputError("--each takes just two rule sets, and cannot go with --want")
        variants, plan = plan_each(*variants)
    played = [playable(one, options.get("hands") is not None, True) for one in variants]
    settings = CompareSettings.read(
        seating=seating,
        precision=precision,
        skill=bool(rivals),
        grid=axes if len(starts) == 1 else {},
        levels=levels,
        each=plan,
        wants=wants.read_wants(wishes, played, minutes_a_hand),
    )
    if wishes and options.get("games") is None and options.get("hands") is None:
        options["games"] = selection.GAMES
    return play(
        make_request(settings, variants, lineup + rivals, words, options, SHIPPED_NETWORKS), options
    )


def _read_lineup(players: Specs | None, levels: bool) -> tuple[Strategy, ...]:
    usual = LEARNED if levels else ORDINARY_LEVEL
    lineup = read_strategies(usual if players is None else players)
    if levels and {one.name for one in lineup} == {FALLBACK}:
        notice(f"-p {FALLBACK} has no effect, since --levels seats learned players.")
        return read_strategies(LEARNED)
    return lineup


def _levels_of(lineup: tuple[Strategy, ...]) -> tuple[Strategy, ...]:
    """Return the learned player at each level."""
    names, player = {each.name for each in lineup}, lineup[0]
    if len(names) > 1 or not sources.uses_network(player.origin) or is_weakened(player):
        raise InputError("--levels seats the players itself; -p may only name one learned player")
    head, settings = split_spec(player.name)
    settings.pop("strength", None)
    specs = [
        join_spec(head, settings | {"strength": strength})
        if player.weights
        else join_spec(level, settings)
        for level, strength in LEVELS.items()
    ]
    return read_strategies(specs)


def _read_wishes(want: Mapping[str, Any] | Sequence[str] | None) -> list[tuple[str, Any]]:
    if isinstance(want, Mapping):
        return list(want.items())
    texts = [want] if isinstance(want, str) else want or ()
    return [split_assignment(text, "--want", "hands_per_game=8") for text in texts]


def _usual_rivals(lineup: tuple[Strategy, ...]) -> tuple[str, ...]:
    """Return a better and a weaker player. A learned one meets itself at the casual level."""
    if sources.uses_network(lineup[0].origin):
        head, settings = split_spec(lineup[0].name)
        settings = {key: each for key, each in settings.items() if key not in ("slips", "strength")}
        best = join_spec(head if lineup[0].weights else LEARNED, settings)
        _, casual, expert = _levels_of(read_strategies(best))
        return expert.name, casual.name
    return FALLBACK, _WEAKER_BOT


def _read_axes(vary: Mapping[str, Sequence[Any]] | Sequence[str] | None) -> dict[str, list[str]]:
    """Return each varied key's values, as they would be typed."""
    if isinstance(vary, Mapping):
        listed = [
            (key, values if isinstance(values, list | tuple | range) else [values])
            for key, values in vary.items()
        ]
    else:
        listed = [*map(parse_variation, [vary] if isinstance(vary, str) else vary or ())]
    axes = {key: [as_typed(value) for value in values] for key, values in listed}
    if len({as_name(key) for key in axes}) < len(listed):
        raise InputError("--vary names a key twice; list all its values in one")
    return axes


def _variants(starts: list[RuleSet], axes: dict[str, list[str]]) -> list[RuleSet]:
    size = len(starts) * math.prod(map(len, axes.values()))
    if size < 2:
        raise InputError(
            "compare needs two variants: name two rule sets, or add --vary moon=add,none"
        )
    if size > limits.VARIANTS:
        raise InputError(
            f"{size:,} variants are more than the {limits.VARIANTS} allowed; vary less"
        )
    variants = []
    for start, values in itertools.product(starts, itertools.product(*axes.values())):
        changes = [f"{key}={value}" for key, value in zip(axes, values, strict=True)]
        rules = start.changed(read_settings(changes))
        variants.append(replace(rules, name=" ".join([start.name] * (len(starts) > 1) + changes)))
    return variants


def _split_pair(skill: Specs) -> Specs:
    """Split "A,B". A comma also parts a strategy's parameters, which have the form key=value."""
    pair = re.split(r",(?!\s*[\w-]+\s*=)", skill) if isinstance(skill, str) else skill
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise InputError(
            f"--skill takes two strategies, such as heuristic,random; not {brief(skill)}"
        )
    return pair
