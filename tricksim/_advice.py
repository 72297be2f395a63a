"""Advice on one position, and reviews of recorded games."""

import itertools
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

from reports.advice import verdicts
from reports.games import check_page, write_page
from reports.progress import progress_bar
from simcore import limits
from simcore.cards.streams import derive_seed
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.fields import Fields, seat_reader
from simcore.files import read_path
from simcore.formats import FORMAT, VERSION, Json
from simcore.keys import PYTHON
from simcore.notices import notice
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.networks import Adapter
from simcore.records.following import Record
from simcore.records.reading import read_object, read_record, read_records, read_rules_field
from simcore.records.replaying import Replayed, notice_unused_rules, uses_rules
from simcore.rules.ruleset import RuleSet, RulesSource, notice_idle_keys, read_rules, with_named
from simcore.studies.advice import (
    REVIEW_SAMPLES,
    SAMPLES,
    Adviser,
    decisions_in,
    judge,
    read_position,
)
from simcore.studies.rating import LEARNED, Rater, positions_in, read_players
from simcore.text import parse_count
from tricksim._options import (
    Count,
    Path,
    Settings,
    named_rules,
    read_seed,
    read_settings,
    read_strategies,
)
from tricksim._result import Result

_MOST_SAMPLES = 10**7


def advise(
    position: Path | Mapping[str, Any] | None = None,
    *,
    rules: RulesSource | None = None,
    set: Settings | None = None,
    samples: Count = SAMPLES,
    seed: int | str | None = None,
    others: Path = LEARNED,
    player: Path | None = None,
    **fields: Any,
) -> Result:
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
    found, deals = read_position(stated, chosen), parse_count(samples, "--samples", _MOST_SAMPLES)
    assumed, *asked = read_strategies([others, *filter(None, [player])])
    with progress_bar() as show:
        adviser = Adviser(chosen, assumed, Adapter(show=show))
    for_the_game = any(
        stated.get(name) not in (None, []) for name in positions_in(chosen).standing_fields
    )
    result = _heading("advice", chosen, used_seed) | adviser.advise(
        found, deals, used_seed, for_the_game
    )
    for strategy in asked:
        found.seats[found.to_move].stream.state = derive_seed(used_seed, "player")
        move, _ = AskedStrategy(strategy, chosen).answer(found, EMPTY_MEMORY)
        result |= {"player": strategy.name, "move": move}
    return Result(result)


def _heading(kind: str, rules: RuleSet, seed: int) -> Json:
    heading = {"format": FORMAT, "kind": kind, "version": VERSION, "seed": seed}
    return heading | {"base": rules.base, "changes": rules.differences(), "rules": rules.values}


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
) -> Result:
    """Judge every decision of a recorded game on what its seat could know, the costliest first.

    `hand` and `game` count from 1. With `html`, the verdicts are also put on a card table.
    """
    page = None if html is None else read_path(html, "--html")
    named = named_rules(rules)
    if isinstance(file, Mapping):
        parse_count(game or 1, "--game", 1)
        record, source = read_record(1, dict(file), named), pathlib.Path()
    else:
        source = read_path(file, "the record")
        record = _one_game(source, game, named)
    notice_unused_rules(named, uses_rules(record, named))
    if page:
        check_page(page, source, force)
    replayed, book = Replayed(record), record.rules.book
    if not page:  # the page gives this notice itself
        replayed.notice_guesses()
    seats = range(book.players) if seat is None else [seat_reader(book.players)(seat)]
    hands: Sequence[int] = range(1, len(record.hands) + 1)
    if not hands:
        raise InputError("this game has no hand that is over, so there is nothing to review")
    hands = hands if hand is None else [parse_count(hand, "--hand", len(hands))]
    deals, used_seed = parse_count(samples, "--samples", _MOST_SAMPLES), read_seed(seed)
    (assumed,) = read_strategies([others])
    with progress_bar() as show:
        rater = Rater(record.rules, *read_players(assumed), Adapter(show=show))
        decisions: list[Json] = []
        total = sum(1 for _ in decisions_in(record, seats, hands))
        for state, move in decisions_in(record, seats, hands):
            show(f"reviewing hand {state.table.hand_number + 1}", len(decisions) / total)
            decisions.append(judge(rater, state, move, deals, used_seed))
    decisions.sort(key=lambda decision: -decision["cost"]["value"])
    result = _heading("review", record.rules, used_seed)
    result |= {"others": assumed.name, "samples": deals, "decisions": decisions}
    if page:
        write_page(page, [replayed], verdicts(result))
    return Result(result)


def _one_game(path: pathlib.Path, number: int | str | None, named: RuleSet | None) -> Record:
    wanted = 1 if number is None else parse_count(number, "--game", limits.GAMES)
    found = list(itertools.islice(read_records(path, named), wanted - 1, wanted + (number is None)))
    if not found:
        raise InputError(f"{path} has fewer than {wanted:,} games; choose an earlier one")
    if len(found) > 1:
        notice(f"{path} has several games, and the first is reviewed; --game chooses another.")
    return found[0]
