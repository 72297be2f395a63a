"""Advice on one position, and reviews of recorded games."""

import itertools
import pathlib
from collections.abc import Mapping
from typing import Any

from simcore import limits
from simcore.cards.streams import derive_seed
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.fields import Fields, seat_reader
from simcore.files import read_path
from simcore.keys import PYTHON
from simcore.notices import notice
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import LEARNED
from simcore.records.following import Record
from simcore.records.reading import read_object, read_record, read_records, read_rules_field
from simcore.records.replaying import Replayed, checked_games, notice_unused_rules, uses_rules
from simcore.results.common import stamp
from simcore.results.judging import AdviceResult, ReviewResult
from simcore.rules.ruleset import RuleSet, RulesSource, notice_idle_keys, read_rules, with_named
from simcore.studies.judging.advice import (
    SAMPLES,
    Adviser,
    recall_position,
)
from simcore.studies.judging.review import REVIEW_SAMPLES, review_games
from simcore.text import as_name, parse_count
from tricksim._options import (
    Changes,
    Count,
    Path,
    files_of,
    named_rules,
    read_seed,
    read_settings,
    read_strategies,
)
from tricksim._reports.games.records import check_page, write_page
from tricksim._reports.output.progress import progress_bar
from tricksim._result import Result

_MOST_SAMPLES = 10**7


def advise(
    position: Path | Mapping[str, Any] | None = None,
    *,
    rules: RulesSource | None = None,
    set: Changes | None = None,
    samples: Count = SAMPLES,
    seed: int | str | None = None,
    others: Path = LEARNED,
    player: Path | None = None,
    **fields: Any,
) -> Result[AdviceResult]:
    """Rate every choice in a position: a file or table as outside bots get, or its fields.

    `others` is how the other seats play. With `player`, `move` is that strategy's own move.
    """
    if position is None and not fields:
        raise InputError(
            'advise needs a position: a file, or --hand "2C QS ..." and what was played'
        )
    if position is None or isinstance(position, Mapping):
        given = Fields(dict(position or {}), "a position")
    else:
        given = Fields(read_object(read_path(position, "the position")), "a position")
    own_rules = given.optional("rules", lambda value: read_rules_field(value) if value else None)
    named = None if rules is None else read_rules(rules)
    if named and own_rules and named.file and PYTHON in own_rules.values:
        named = with_named(own_rules, named)
    chosen = (
        (named or own_rules or read_rules(DEFAULT_PRESET)).changed(read_settings(set)).checked()
    )
    notice_idle_keys([chosen])
    used_seed = read_seed(given.rest.get("seed") if seed is None else seed)
    stated = Fields(given.rest | fields, "a position").rest
    deals = parse_count(samples, "--samples", _MOST_SAMPLES)
    found, *other_ways = recall_position(stated, chosen, used_seed, deals)
    assumed, *asked = read_strategies([others, *filter(None, [player])])
    with progress_bar() as show:
        adviser = Adviser(chosen, assumed, Adapter(show=show))
    for_the_game = any(
        stated.get(name) not in (None, []) for name in chosen.family.positions.standing_fields
    )
    advice = adviser.advise(found, deals, used_seed, for_the_game, other_ways)
    advice["understood"] = chosen.family.positions.understood(found, stated)
    result = AdviceResult(**stamp("advice", used_seed), **advice)
    for strategy in asked:
        found.seats[found.to_move].stream.state = derive_seed(used_seed, "player")
        move, _ = AskedStrategy(strategy, chosen).answer(found, EMPTY_MEMORY)
        result["player"], result["move"] = strategy.name, move
    return Result(result)


def review(
    file: Path | Mapping[str, Any],
    *,
    seat: int | str | None = None,
    hand: int | str | None = None,
    game: int | str | None = None,
    rules: RulesSource | None = None,
    others: Path = LEARNED,
    samples: Count = REVIEW_SAMPLES,
    seed: int | str | None = None,
    html: Path | None = None,
    force: bool = False,
) -> Result[ReviewResult]:
    """Judge every decision of a recorded game on what its seat could know, the costliest first.

    `hand` and `game` count from 1, and `game` may also be "all". With `html`, the verdicts are also
    put on a card table.
    """
    page = None if html is None else read_path(html, "--html")
    source = file if isinstance(file, Mapping) else read_path(file, "the record")
    named, (assumed,) = named_rules(rules), read_strategies([others])
    games = _chosen_games(source, game, named)
    if page:
        records = [] if isinstance(source, Mapping) else [source]
        check_page(page, [*records, *files_of(named, assumed)], force)
    chosen = next(iter(games.values())).rules
    players, longest = chosen.book.players, max(len(each.hands) for each in games.values())
    seats = range(players) if seat is None else [seat_reader(players)(seat)]
    if not longest:
        raise InputError("this game has no hand that is over, so there is nothing to review")
    hands = range(1, longest + 1) if hand is None else [parse_count(hand, "--hand", longest)]
    deals, used_seed = parse_count(samples, "--samples", _MOST_SAMPLES), read_seed(seed)
    with progress_bar() as show:
        result = review_games(games, seats, hands, assumed, deals, used_seed, Adapter(show=show))
    if page:
        shown = {number: Replayed(record) for number, record in games.items() if record.hands}
        write_page(page, shown, result)
    return Result(result)


def _chosen_games(
    source: pathlib.Path | Mapping[str, Any], game: int | str | None, named: RuleSet | None
) -> dict[int, Record]:
    """Return the games to review, by their numbers in the file."""
    if as_name(game) == "all":
        return {where["game"]: record for where, record in checked_games([source], named)}
    most = 1 if isinstance(source, Mapping) else limits.GAMES
    wanted = parse_count(1 if game is None else game, "--game", most)
    if isinstance(source, Mapping):
        record = read_record(1, dict(source), named)
    else:
        record = _one_game(source, wanted, game is None, named)
    notice_unused_rules(named, uses_rules(record, named))
    Replayed(record).notice_guesses()
    return {wanted: record}


def _one_game(path: pathlib.Path, wanted: int, is_default: bool, named: RuleSet | None) -> Record:
    found = list(itertools.islice(read_records(path, named), wanted - 1, wanted + is_default))
    if not found:
        raise InputError(f"{path} has fewer than {wanted:,} games; choose an earlier one")
    if len(found) > 1:
        notice(
            f"{path} has several games, and the first is reviewed; --game chooses another, or all."
        )
    return found[0]
