"""Rating a strategy, two versions of one, or the players of recorded games."""

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any

from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.files import read_path
from simcore.formats import Json
from simcore.players.levels import at_level
from simcore.players.specs import LEARNED, OUTSIDE, Strategy, objects_among
from simcore.records.replaying import checked_games
from simcore.results.judging import RatingResult
from simcore.rules.ruleset import SINGLE_HANDS, RuleSet, RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, rule_words
from simcore.studies.judging.rating import Rating, RatingSettings
from tricksim import _options
from tricksim._options import Changes, Count, Path, Spec
from tricksim._result import Result, finished_anew
from tricksim._session import open_session, out_folder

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
    set: Changes | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
    python: bool = False,
    move_timeout: float | None = None,
) -> Result[RatingResult]:
    """How strong is this player? `source` is a strategy, or one or more game records.

    With `against`, two strategies play the same deals until their difference is known.
    With `fail_below`, the result's `failed` says whether a whole interval lies below that figure.
    """
    used_seed, sources = _options.read_seed(seed), _options.listed_specs(source)
    settings = RatingSettings.read(
        hands=hands,
        fail_below=fail_below,
        margin=margin,
        player=player,
        has_rival=against is not None,
    )
    is_named = rules is not None or bool(set)
    chosen = _options.with_settings(DEFAULT_PRESET if rules is None else rules, set).checked()

    def command(subjects: Sequence[object], strategies: Sequence[Strategy]) -> str:
        named = ["--rules", *rule_words(chosen)] if is_named else []
        words = [*subjects, *named, *settings.words(strategies), "--seed", used_seed]
        is_typed = not (objects_among(strategies) or any(isinstance(s, Mapping) for s in subjects))
        return command_line("rate", *words) if is_typed else ""

    if _are_records(sources):
        if against is not None:
            raise InputError("--against compares two strategies; leave it out to rate records")
        _options.read_player_options(python, move_timeout, ())
        records = list(map(_as_record, sources))
        inputs = [each for each in records if not isinstance(each, Mapping)]
        folder = out_folder(out, force, [*inputs, *chosen.files])
        games = checked_games(records, chosen if is_named else None)
        with open_session({"threads": threads}, folder) as session:
            first = next(games)
            rating = Rating(first[1].rules, settings, used_seed, session)
            data = rating.of_records(itertools.chain([first], games), command(sources, ()))
            return finished_anew(Result(data), folder)
    if player is not None:
        raise InputError("--player picks a name in a record; leave it out to rate a strategy")
    strategies = _options.read_strategies(sources if against is None else [*sources, against])
    options = _options.read_player_options(python, move_timeout, strategies)
    single = _options.with_file(chosen.for_single_hands(), python)
    notice_idle_keys([single], ignored=SINGLE_HANDS)
    folder = out_folder(out, force, _options.files_of(chosen, *strategies))
    with open_session({"threads": threads}, folder) as session:
        rating = Rating(single, settings, used_seed, session)
        data = rating.of_strategies(strategies, options, command([strategies[0].name], strategies))
        return finished_anew(Result(data), folder)


def rate_person(
    record: Json, rules: RuleSet, name: str, learned: Strategy, seed: int
) -> Result[RatingResult]:
    """Rate one player of a game against this learned player, at its full strength."""
    with open_session({}) as session:
        rating = Rating(
            rules, RatingSettings(player=name), seed, session, at_level(learned, LEARNED)
        )
        return Result(rating.of_records(checked_games([record], rules), command=""))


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
