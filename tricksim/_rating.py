"""Rating a strategy, two versions of one, or the players of recorded games."""

import contextlib
import functools
import itertools
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcore import limits
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.files import read_path
from simcore.formats import Json
from simcore.notices import notice
from simcore.players.compiling import PlayerOptions
from simcore.players.specs import OUTSIDE, Strategy, objects_among, read_strategy
from simcore.records.following import Record
from simcore.records.replaying import checked_games
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, flagged, rule_words
from simcore.stats.intervals import lies_below
from simcore.studies import versions
from simcore.studies.levels import StrengthScale, place_on_scale
from simcore.studies.rating import LEARNED, at_level, positions_in
from simcore.studies.regret import Regrets, seat_hands_in
from simcore.studies.runner import caught_signals
from simcore.text import parse_count
from tricksim import _options
from tricksim._options import Count, Path, Settings, Spec
from tricksim._playing import Session, session
from tricksim._result import Result, heading

HANDS = 200
_RECORD_ENDINGS, _SHEET_ENDINGS = (".json", ".jsonl", ".gz"), (".csv", ".xlsx")


def rate(
    source: Spec | Sequence[Path | Mapping[str, Any]],
    rules: RulesSource | None = None,
    *,
    against: Spec | None = None,
    hands: Count | None = None,
    margin: float | str | None = None,
    fail_below: float | str | None = None,
    player: str | None = None,
    set: Settings | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
    python: bool = False,
    move_timeout: float | None = None,
) -> Result:
    """How strong is this player? `source` is a strategy, or one or more game records.

    With `against`, two strategies play the same deals until their difference is known.
    With `fail_below`, the result's `failed` says whether a whole interval lies below that figure.
    """
    started, used_seed = time.perf_counter(), _options.read_seed(seed)
    sources, least = _options.listed_specs(source), _options.read_fail_below(fail_below)
    length = None if hands is None else parse_count(hands, "--hands", limits.GAMES)
    is_named = rules is not None or bool(set)
    chosen = _options.with_settings(DEFAULT_PRESET if rules is None else rules, set).checked()
    if margin is not None and against is None:
        notice("--margin has no effect without --against.")
    words: list[object] = ["--rules", *rule_words(chosen)] * is_named
    words += flagged("--hands", filter(None, [length])) + flagged("--fail-below", {least} - {None})
    if _are_records(sources):
        if against is not None:
            raise InputError("--against compares two strategies; leave it out to rate records")
        _options.read_player_options(python, move_timeout, ())
        records = list(map(_as_record, sources))
        inputs = [each for each in records if not isinstance(each, Mapping)]
        games = checked_games(records, chosen if is_named else None)
        task = functools.partial(_rate_records, games, player, length)
        is_typed = not any(isinstance(each, Mapping) for each in sources)
        words = [*sources, *words, *flagged("--player", filter(None, [player]))]
    else:
        if player is not None:
            raise InputError("--player picks a name in a record; leave it out to rate a strategy")
        strategies = _options.read_strategies([sources[0], *[against] * (against is not None)])
        options = _options.read_player_options(python, move_timeout, strategies)
        inputs = _options.files_of(*strategies)
        single = _options.with_file(chosen.changed(SINGLE_HANDS.items()).checked(), python)
        notice_idle_keys([single], ignored=SINGLE_HANDS)
        comparison = None
        if against is not None:
            width = None if margin is None else _options.read_points(margin, "--margin", least=0)
            length, are_same = length or versions.MOST_HANDS, strategies[0] == strategies[1]
            comparison = versions.Comparison(single, length, width, least, are_same)
            words += ["--against", strategies[1].name, *flagged("--margin", {width} - {None})]
        given = strategies, single, options, length or HANDS, comparison
        task = functools.partial(_rate_strategies, *given)
        is_typed, words = not objects_among(strategies), [strategies[0].name, *words]
    with session(out, force, threads, [*inputs, *chosen.files]) as running:
        result = task(running, used_seed)
        result["command"] = command_line("rate", *words, "--seed", used_seed) * is_typed
        result["timing"] = {"seconds": time.perf_counter() - started}
        if least is not None:
            edges = [each["edge"] for each in result["players"]]
            judged = [result["difference"]] if "difference" in result else edges
            result |= {"fail_below": least, "failed": any(lies_below(e, least) for e in judged)}
        return running.finish(result)


def rate_person(record: Json, rules: RuleSet, name: str, learned: Strategy, seed: int) -> Result:
    """Rate one player of a game against this learned player, at its full strength."""
    started, games = time.perf_counter(), checked_games([record], rules)
    with session(None, False, None) as running:
        result = _rate_records(games, name, None, running, seed, at_level(learned, LEARNED))
    return Result(result | {"timing": {"seconds": time.perf_counter() - started}})


def _are_records(sources: list[Any]) -> bool:
    def ends_in(source: Any, endings: tuple[str, ...]) -> bool:
        text = os.fspath(source).lower() if isinstance(source, str | os.PathLike) else ""
        return text.endswith(endings) and not text.startswith(OUTSIDE)

    for sheet in (each for each in sources if ends_in(each, _SHEET_ENDINGS)):
        raise InputError(f"{sheet} is a score sheet, with no cards; read it with `tricksim scores`")
    found = [isinstance(s, Mapping) or s == "-" or ends_in(s, _RECORD_ENDINGS) for s in sources]
    if not found or (len(found) > 1 and not all(found)):
        raise InputError(
            "rate takes one strategy, or records that end in .json, .jsonl or .gz; "
            "to compare two strategies, add --against"
        )
    return found[0]


def _as_record(source: Any) -> Any:
    return source if isinstance(source, Mapping) else read_path(source, "the record")


class _Rating:
    """The parts of a rating that are the same for strategies and for records."""

    def __init__(
        self, rules: RuleSet, running: Session, seed: int, expert: Strategy | None = None
    ) -> None:
        positions_in(rules)  # refuses a game that cannot be rated, before any adapting
        self._rules, self._seed, self._running = rules, seed, running
        self.expert = running.adapter.equip(expert or read_strategy(LEARNED), rules)
        self.regrets = Regrets(rules, self.expert, seed, running.adapter.threads)

    def result(self, hands: int, is_complete: bool) -> Json:
        single = self._rules.changed(SINGLE_HANDS.items()).checked()
        scale = self._running.simulate(StrengthScale(single, self.expert, self._seed))["scale"]
        players = [each | place_on_scale(each["edge"], scale) for each in self.regrets.players()]
        course = {"complete": is_complete, "hands": hands, "players": players, "scale": scale}
        return heading("rating", self._rules, self._seed) | course


def _rate_strategies(
    strategies: Sequence[Strategy],
    rules: RuleSet,
    options: PlayerOptions,
    length: int,
    comparison: versions.Comparison | None,
    running: Session,
    seed: int,
) -> Json:
    rating, adapter = _Rating(rules, running, seed), running.adapter
    names = [each.name for each in strategies]
    if len({*names}) < len(names):
        strategies = [strategies[0], replace(strategies[1], name=f"{names[1]} (2)")]
    with contextlib.ExitStack() as stack:
        players = [
            stack.enter_context(contextlib.closing(versions.LonePlayer(*given, seed, options)))
            for given in ((adapter.equip(each, rules), rating.expert, rules) for each in strategies)
        ]
        interrupted, played, unrated = stack.enter_context(caught_signals()), 0, []
        while played < length and not (comparison and comparison.has_enough()):
            if played and interrupted.is_set():
                break
            outcomes = [player.play(played) for player in players]
            if comparison:
                comparison.add(*outcomes)
            # A comparison may take thousands of hands, and regret is slow to measure.
            unrated += [hand for hand, _ in outcomes if not comparison or played < HANDS]
            played += 1
            if played % versions.HANDS_AT_ONCE == 0:
                rating.regrets.add(unrated)
                unrated = []
            adapter.show(f"rating: {played:,} hands", None if comparison else played / length)
        rating.regrets.add(unrated)
    result: Json = rating.result(played, not interrupted.is_set())
    result["single_hands"] = True
    for entry, player in zip(result["players"], players, strict=True):
        entry["ms_per_move"] = player.ms_per_move
    return result | (comparison.describe(rating.regrets) if comparison else {})


def _rate_records(
    games: Iterator[tuple[Json, Record]],
    name: str | None,
    length: int | None,
    running: Session,
    seed: int,
    expert: Strategy | None = None,
) -> Json:
    first = next(games)
    rating, rated = _Rating(first[1].rules, running, seed, expert), 0
    hands = itertools.islice(seat_hands_in(itertools.chain([first], games), name), length)
    with caught_signals() as interrupted:
        while group := list(itertools.islice(hands, versions.HANDS_AT_ONCE)):
            rating.regrets.add([seat for hand in group for seat in hand])
            rated += len(group)
            running.adapter.show(f"rating: {rated:,} hands", length and rated / length)
            if interrupted.is_set():
                break
    return rating.result(rated, not interrupted.is_set()) | {"single_hands": False}
