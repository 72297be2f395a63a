"""The studies, as functions."""

import itertools
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from simcore import limits
from simcore.engine.routine import LEVELS
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, brief, unknown
from simcore.formats import Json
from simcore.learning.self_play import MOST_RULE_SETS
from simcore.notices import notice
from simcore.players import sources
from simcore.players.networks import must_adapt
from simcore.players.specs import Strategy, join_spec, read_strategy, split_spec
from simcore.rules.ruleset import RuleSet, RulesSource
from simcore.rules.syntax import parse_variation, split_assignment, toml_value
from simcore.runs.commands import flagged, rule_words
from simcore.runs.experiment import SEATINGS
from simcore.studies import duel as duels
from simcore.studies import selection, wants
from simcore.studies import tune as tuning
from simcore.studies.each_key import plan_each
from simcore.studies.rating import is_weakened
from simcore.studies.train import HANDS
from simcore.text import as_name, parse_count
from tricksim._options import (
    Count,
    Options,
    Path,
    Spec,
    Specs,
    TrainingOptions,
    check_names,
    make_request,
    read_fail_below,
    read_fraction,
    read_length,
    read_settings,
    read_strategies,
    with_settings,
)
from tricksim._playing import play
from tricksim._result import Result

_DEFAULT_PLAYER, _LEARNED_PLAYER, _WEAKER_PLAYER = "heuristic", "expert", "cautious"
_ORDINARY_PLAYER = "casual"


def run(
    rules: RulesSource = DEFAULT_PRESET,
    players: Specs = _DEFAULT_PLAYER,
    *,
    seating: str = "rotate",
    precision: float | str | None = None,
    only_game: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """What happens when these strategies play under these rules?"""
    chosen, lineup = with_settings(rules, options.get("set")), read_strategies(players)
    first_game = (0, 0)
    if only_game is not None:
        length = read_length(options.get("games"), options.get("hands"))
        if precision is not None or length not in (None, 1):
            notice("--only-game plays one game, so any other length has no effect.")
        first_game, seating = _read_game(only_game), "fixed"
        options["games" if options.get("hands") is None else "hands"] = 1
    settings = _lineup_settings(seating, precision)
    settings |= {"first_game": first_game, "starting_hands": options.get("out") is not None}
    words = [*rule_words(chosen), *flagged("-p", (each.name for each in lineup))]
    words += ["--only-game", only_game] if only_game else _seating_words(settings)
    return play(make_request("run", [chosen], lineup, words, options, settings), options)


def compare(
    rules: RulesSource | Sequence[RulesSource] = DEFAULT_PRESET,
    players: Specs | None = None,
    *,
    vary: Mapping[str, Sequence[Any]] | Sequence[str] | None = None,
    skill: Specs | None = None,
    levels: bool = False,
    each: bool = False,
    want: Mapping[str, float | str] | Sequence[str] | None = None,
    seating: str = "rotate",
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """What does a house rule change? The first variant is the baseline.

    `players` is casual unless you name others, and with `levels` it is expert.
    With `want`, such as {"hands_per_game": 8, "skill": "max"}, it also finds the best variant.
    With `each`, it tells apart the effects of the keys in which two rule sets differ.
    """
    named: list[Any] = list(rules) if isinstance(rules, list | tuple) else [rules]
    starts = [with_settings(source, options.get("set")) for source in named]
    axes = _read_axes(vary)
    for key, _ in read_settings(options.get("set")):
        if as_name(key) in map(as_name, axes.keys() - {"points"}):
            notice(f"--set {key} has no effect, since --vary names that key too.")
    variants = _variants(starts, axes)
    usual = _LEARNED_PLAYER if levels else _ORDINARY_PLAYER
    lineup = read_strategies(usual if players is None else players)
    if levels and {one.name for one in lineup} == {_DEFAULT_PLAYER}:
        notice(f"-p {_DEFAULT_PLAYER} has no effect, since --levels seats learned players.")
        lineup = read_strategies(_LEARNED_PLAYER)
    named_players = flagged("-p", (one.name for one in lineup))
    if levels:
        lineup = _levels_of(lineup)
    wishes = _read_wishes(want)
    if wishes and (levels or precision is not None):
        raise InputError("--want cannot go with --levels or --precision; use -p and --games")
    if not skill and wants.SKILL in (as_name(figure) for figure, _ in wishes):
        skill = _usual_rivals(lineup)
    rivals = read_strategies(_split_pair(skill), lineup) if skill else ()
    settings = _lineup_settings(seating, precision)
    settings |= {"skill": bool(rivals), "grid": axes if len(starts) == 1 else {}}
    words = _compared_words(named, starts, options)
    words += flagged("--vary", (f"{key}={','.join(values)}" for key, values in axes.items()))
    words += named_players + _seating_words(settings)
    if levels:
        settings |= {"levels": list(LEVELS), "adapts_in_stages": True}
        words.append("--levels")
    if each:
        if wishes or len(variants) != 2:
            raise InputError("--each takes just two rule sets, and cannot go with --want")
        variants, settings["each"] = plan_each(*variants)
        words.append("--each")
    words += ["--skill", ",".join(one.name for one in rivals)] * bool(rivals)
    words += flagged("--want", (f"{figure}={goal}" for figure, goal in wishes))
    if wishes and options.get("games") is None and options.get("hands") is None:
        options["games"] = selection.GAMES
    request = make_request("compare", variants, lineup + rivals, words, options, settings)
    if wishes:
        settings["wants"] = wants.read_wants(wishes, request.variants)
    return play(request, options)


def duel(
    a: Spec,
    b: Spec,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    margin: float | str = duels.MARGIN,
    max_games: Count = duels.MAX_GAMES,
    explain: bool = False,
    fail_below: float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Is A stronger than B? It stops when it knows, unless `games` or `hands` fixes the length.

    With `explain`, it also finds where A gains or loses. With `fail_below`, the result's `failed`
    says whether the whole interval of A's edge lies below that many points a hand.
    """
    chosen, pair = with_settings(rules, options.get("set")), read_strategies([a, b])
    settings = {
        "margin": read_fraction(margin, "--margin"),
        "max_games": parse_count(max_games, "--max-games", limits.GAMES),
        "explain": explain and duels.ADDING_UP,
    }
    is_fixed = read_length(options.get("games"), options.get("hands"))
    if is_fixed and settings["max_games"] != duels.MAX_GAMES:
        notice("--max-games has no effect, since --games or --hands fixes the length.")
    words = [*(each.name for each in pair), *_rules_words(chosen)]
    words += flagged("--margin", {settings["margin"]} - {duels.MARGIN}) + ["--explain"] * bool(
        explain
    )
    if (least := read_fail_below(fail_below)) is not None:
        settings["fail_below"] = least
        words += flagged("--fail-below", [least])
    return play(make_request("duel", [chosen], pair, words, options, settings), options)


def tournament(
    strategies: Sequence[Spec], rules: RulesSource = DEFAULT_PRESET, **options: Unpack[Options]
) -> Result:
    """How do these rank? `games` is for each pair."""
    chosen, field = with_settings(rules, options.get("set")), read_strategies(strategies)
    names = [each.name for each in field]
    if not 2 <= len(names) <= limits.TOURNAMENT_STRATEGIES:
        raise InputError(f"a tournament takes 2 to {limits.TOURNAMENT_STRATEGIES} strategies")
    for name in filter(lambda name: names.count(name) > 1, names):
        raise InputError(f"{name} is entered twice; name each strategy once")
    words = [*names, *_rules_words(chosen)]
    return play(make_request("tournament", [chosen], field, words, options, {}), options)


def tune(
    strategy: Spec,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    against: Spec | None = None,
    generations: Count = tuning.GENERATIONS,
    only: Sequence[str] = (),
    **options: Unpack[Options],
) -> Result:
    """Which parameter values play best? `games` is for each candidate."""
    chosen = with_settings(rules, options.get("set"))
    pair = read_strategies([strategy, against or strategy])
    if options.get("games") is None and options.get("hands") is None:
        options["games"] = tuning.GAMES
    texts = [only] if isinstance(only, str) else only
    names = [name.strip() for text in texts for name in text.split(",")]
    settings = {"generations": parse_count(generations, "--generations", 10_000), "only": names}
    settings["separable"] = True
    words = [pair[0].name, *_rules_words(chosen), "--against", pair[1].name]
    words += flagged("--generations", [settings["generations"]]) + flagged("--only", names)
    return play(make_request("tune", [chosen], pair, words, options, settings), options)


def train(
    rules: RulesSource | Sequence[RulesSource] = DEFAULT_PRESET,
    *,
    out: Path,
    start: Path = _LEARNED_PLAYER,
    against: Spec | None = None,
    **options: Unpack[TrainingOptions],
) -> Result:
    """Learn a player for these rules by self-play, and save it as `player.npz` in `out`.

    `start` is a learned player or "scratch". With `against`, it learns to beat that rival.
    """
    if "from" in options:  # as the option is called
        start = options.pop("from")  # type: ignore[typeddict-item]
    check_names(options, TrainingOptions)
    named: list[Any] = list(rules) if isinstance(rules, list | tuple) else [rules]
    rule_sets = [with_settings(source, options.get("set")) for source in named]
    if len({each["game"] for each in rule_sets}) != 1 or len(named) > MOST_RULE_SETS // 2:
        raise InputError(f"one player learns 1 to {MOST_RULE_SETS // 2} rule sets of one game")
    from_scratch = as_name(start) == "scratch"
    learner, rival = read_strategies(
        [_LEARNED_PLAYER if from_scratch else start, against or _DEFAULT_PLAYER]
    )
    if not sources.uses_network(learner.origin):
        raise InputError(f"--from takes a learned player or scratch, not {brief(learner.name)}")
    _notice_idle_start(learner)
    if rival.command:
        raise InputError("--against takes a strategy in Python, since an exec: bot is too slow")
    used = [rival] if from_scratch else [learner, rival]
    must_adapt(used, rule_sets[0].checked())  # refuses weights of another game
    if options.get("cluster"):
        notice(
            "The cluster plays the duels. Training runs here, since each step needs all its games."
        )
    origin = "scratch" if from_scratch else learner.name
    words = [*_compared_words(named, rule_sets, options), "--from", origin]
    words += ["--against", rival.name] if against else []
    length = options.pop("hands", None)
    hands = parse_count(HANDS if length is None else length, "--hands", limits.GAMES)
    chosen: Any = options | {"out": out, "games": hands}
    settings = {"from_scratch": from_scratch, "against": against is not None}
    words += ["--out", str(out)]
    return play(make_request("train", rule_sets, (learner, rival), words, chosen, settings), chosen)


def _notice_idle_start(learner: Strategy) -> None:
    """Only the weights of `--from` count. Among its parameters, adapt=0 chooses other weights."""
    plain = read_strategy(learner.weights or _LEARNED_PLAYER).values
    changed = (name for name, value in learner.values.items() if value != plain[name])
    for name in (name for name in changed if name != "adapt" or learner.values[name]):
        notice(
            f"{name} of --from {learner.name} has no effect, since the training only starts from "
            "its weights; --hands and --seed set the training."
        )


def _levels_of(lineup: tuple[Strategy, ...]) -> tuple[Strategy, ...]:
    """The learned player at each level."""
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
    """A better and a weaker player. A learned one meets its own network at the casual level."""
    if sources.uses_network(lineup[0].origin):
        head, settings = split_spec(lineup[0].name)
        settings = {key: each for key, each in settings.items() if key not in ("slips", "strength")}
        best = join_spec(head if lineup[0].weights else _LEARNED_PLAYER, settings)
        _, casual, expert = _levels_of(read_strategies(best))
        return expert.name, casual.name
    return _DEFAULT_PLAYER, _WEAKER_PLAYER


def _rules_words(rules: RuleSet) -> list[str]:
    return ["--rules", *rule_words(rules)]


def _lineup_settings(seating: str, precision: float | str | None) -> Json:
    if as_name(seating) not in SEATINGS:
        raise unknown("seating", seating, SEATINGS)
    wanted = None if precision is None else read_fraction(precision, "--precision")
    return {"seating": as_name(seating), "precision": wanted}


def _seating_words(settings: Json) -> list[str]:
    return flagged("--seating", {settings["seating"]} - {SEATINGS[0]})


def _read_game(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,12})(?:\.([0-9]{1,3}))?", str(text))
    if not match:
        raise InputError(f"--only-game takes BLOCK.SEATING, such as 17.2; not {brief(text)}")
    return int(match[1]), int(match[2] or 0)


def _read_axes(vary: Mapping[str, Sequence[Any]] | Sequence[str] | None) -> dict[str, list[str]]:
    """Each key's values, as they would be typed."""
    if isinstance(vary, Mapping):
        listed = [
            (key, values if isinstance(values, list | tuple | range) else [values])
            for key, values in vary.items()
        ]
    else:
        listed = [*map(parse_variation, [vary] if isinstance(vary, str) else vary or ())]
    axes = {key: [_as_typed(value) for value in values] for key, values in listed}
    if len({as_name(key) for key in axes}) < len(listed):
        raise InputError("--vary names a key twice; list all its values in one")
    return axes


def _as_typed(value: Any) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return toml_value(value)
    return toml_value(value) if "," in str(value) else str(value)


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


def _compared_words(named: list[Any], starts: list[RuleSet], options: TrainingOptions) -> list[str]:
    if len(starts) == 1:
        return rule_words(starts[0])
    settings = options.get("set") or ()
    if isinstance(settings, Mapping):
        settings = [f"{key}={_as_typed(value)}" for key, value in settings.items()]
    names = ["FILE.toml" if isinstance(source, Mapping) else os.fspath(source) for source in named]
    return names + flagged("--set", settings)


def _split_pair(skill: Specs) -> Specs:
    """A comma also parts a strategy's parameters, but those have the form key=value."""
    pair = re.split(r",(?!\s*[\w-]+\s*=)", skill) if isinstance(skill, str) else skill
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise InputError(
            f"--skill takes two strategies, such as heuristic,random; not {brief(skill)}"
        )
    return pair
