"""The studies of one rule set, as functions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from simcore import limits
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, brief
from simcore.learning.self_play import MOST_RULE_SETS
from simcore.notices import notice
from simcore.players import sources
from simcore.players.networks import adapting_players
from simcore.players.specs import FALLBACK, LEARNED, Strategy, read_strategy
from simcore.results.play import RunResult
from simcore.results.strength import DuelResult, TournamentResult, TrainResult, TuneResult
from simcore.rules.ruleset import RulesSource
from simcore.runs.commands import flagged, rule_words
from simcore.studies.run import RunSettings
from simcore.studies.strength.duel import MAX_GAMES, DuelSettings
from simcore.studies.strength.match import MARGIN
from simcore.studies.strength.tournament import TournamentSettings, check_field
from simcore.studies.strength.train import HANDS, TrainSettings
from simcore.studies.strength.tune import GAMES, GENERATIONS, TuneSettings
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
    read_length,
    read_strategies,
    rule_sets,
    with_settings,
)
from tricksim._playing import play
from tricksim._result import Result


def run(
    rules: RulesSource = DEFAULT_PRESET,
    players: Specs = FALLBACK,
    *,
    seating: str = "rotate",
    precision: float | str | None = None,
    only_game: str | None = None,
    **options: Unpack[Options],
) -> Result[RunResult]:
    """What happens when these strategies play under these rules?"""
    chosen, lineup = with_settings(rules, options.get("set")), read_strategies(players)
    settings = RunSettings.read(seating, precision, only_game, options.get("out") is not None)
    words = [*rule_words(chosen), *flagged("-p", (each.name for each in lineup))]
    if only_game is not None:
        length = read_length(options.get("games"), options.get("hands"))
        if precision is not None or length not in (None, 1):
            notice("--only-game plays one game, so any other length has no effect.")
        options["games" if options.get("hands") is None else "hands"] = 1
    return play(make_request(settings, [chosen], lineup, words, options), options)


def duel(
    a: Spec,
    b: Spec,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    margin: float | str = MARGIN,
    max_games: Count = MAX_GAMES,
    explain: bool = False,
    fail_below: float | str | None = None,
    **options: Unpack[Options],
) -> Result[DuelResult]:
    """Is A stronger than B? It stops when it knows, unless `games` or `hands` fixes the length.

    With `explain`, it also finds where A gains or loses. With `fail_below`, the result's `failed`
    says whether the whole interval of A's edge lies below that many points a hand.
    """
    chosen, pair = with_settings(rules, options.get("set")), read_strategies([a, b])
    settings = DuelSettings.read(margin, max_games, explain, fail_below)
    is_fixed = read_length(options.get("games"), options.get("hands"))
    if is_fixed and settings.max_games != MAX_GAMES:
        notice("--max-games has no effect, since --games or --hands fixes the length.")
    words = [*(each.name for each in pair), "--rules", *rule_words(chosen)]
    return play(make_request(settings, [chosen], pair, words, options), options)


def tournament(
    strategies: Sequence[Spec], rules: RulesSource = DEFAULT_PRESET, **options: Unpack[Options]
) -> Result[TournamentResult]:
    """How do these rank? `games` is for each pair."""
    chosen, field = with_settings(rules, options.get("set")), read_strategies(strategies)
    names = [each.name for each in field]
    check_field(names)
    words = [*names, "--rules", *rule_words(chosen)]
    return play(make_request(TournamentSettings(), [chosen], field, words, options), options)


def tune(
    strategy: Spec,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    against: Spec | None = None,
    generations: Count = GENERATIONS,
    only: Sequence[str] = (),
    **options: Unpack[Options],
) -> Result[TuneResult]:
    """Which parameter values play best? `games` is for each candidate."""
    chosen = with_settings(rules, options.get("set"))
    pair = read_strategies([strategy, against or strategy])
    if options.get("games") is None and options.get("hands") is None:
        options["games"] = GAMES
    settings = TuneSettings.read(generations, only)
    words = [pair[0].name, "--rules", *rule_words(chosen)]
    return play(make_request(settings, [chosen], pair, words, options), options)


def train(
    rules: RulesSource | Sequence[RulesSource] = DEFAULT_PRESET,
    *,
    out: Path,
    start: Path = LEARNED,
    against: Spec | None = None,
    house_rules: Count | None = None,
    **options: Unpack[TrainingOptions],
) -> Result[TrainResult]:
    """Learn a player for these rules by self-play, and save it as `player.npz` in `out`.

    `start` is a learned player or "scratch". With `against`, it learns to beat that rival.
    With `house_rules`, it also learns the rules with up to so many keys changed.
    """
    if "from" in options:  # as the option is called
        start = options.pop("from")  # type: ignore[typeddict-item]
    check_names(options, TrainingOptions)
    variants, words = rule_sets(rules, options.get("set"))
    if len({each["game"] for each in variants}) != 1 or len(variants) > MOST_RULE_SETS // 2:
        raise InputError(f"one player learns 1 to {MOST_RULE_SETS // 2} rule sets of one game")
    from_scratch = as_name(start) == "scratch"
    learner, rival = read_strategies([LEARNED if from_scratch else start, against or FALLBACK])
    if not sources.uses_network(learner.origin):
        raise InputError(f"--from takes a learned player or scratch, not {brief(learner.name)}")
    _notice_idle_start(learner)
    if rival.command:
        raise InputError("--against takes a strategy in Python, since an exec: bot is too slow")
    keys = (
        0 if house_rules is None else parse_count(house_rules, "--house-rules", limits.CHANGED_KEYS)
    )
    if keys and against:
        raise InputError(
            "--house-rules needs self-play, since a rival knows one rule set; leave --against out"
        )
    used = [rival] if from_scratch else [learner, rival]
    adapting_players(used, variants[0].checked())  # refuses weights of another game
    if options.get("cluster"):
        notice(
            "The cluster plays the duels. Training runs here, since each step needs all its games."
        )
    length = options.pop("hands", None)
    hands = parse_count(HANDS if length is None else length, "--hands", limits.GAMES)
    chosen: Any = options | {"out": out, "games": hands}
    settings = TrainSettings(
        from_scratch=from_scratch, against=against is not None, house_rules=keys
    )
    request = make_request(settings, variants, (learner, rival), words, chosen)
    return play(replace(request, words=(*request.words, "--out", str(out))), chosen)


def _notice_idle_start(learner: Strategy) -> None:
    """Give a notice for each parameter set in `--from`, since training uses only the weights."""
    plain = read_strategy(learner.weights or LEARNED).values
    for name in (name for name, value in learner.values.items() if value != plain[name]):
        notice(
            f"{name} of --from {learner.name} has no effect, since the training only starts from "
            "its weights; --hands and --seed set the training."
        )
