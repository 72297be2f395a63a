"""Reads records one at a time, as people and other programs write them."""

import contextlib
import functools
import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from simcore import limits
from simcore.cards.notation import split_words
from simcore.engine.notation import RecordedHand
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, brief
from simcore.fields import Fields, parse_json, read_number, seat_reader
from simcore.formats import check_format
from simcore.keys import PYTHON
from simcore.records.following import Record, with_best_reading
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet, from_table, with_named
from simcore.text import NOT_TEXT, as_name, decoded

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_GZIP_MARK = b"\x1f\x8b"


def read_records(path: Path, named: RuleSet | None) -> Iterator[Record]:
    """The path `-` is standard input. `named` are the rules that the user has named, if any."""
    found = False
    try:
        with _opened(path) as file:
            is_packed = file.peek(2)[:2] == _GZIP_MARK  # type: ignore[attr-defined]
            stream: BinaryIO = gzip.open(file) if is_packed else file  # type: ignore[assignment]  # noqa: SIM115
            for line, text in _entries(decoded(stream)):
                try:
                    parsed = parse_json(text)
                    games = parsed if isinstance(parsed, list) else [parsed]
                    records = [read_record(line, game, named) for game in games]
                except InputError as error:
                    raise InputError(f"line {line}: {error}") from None
                found = found or bool(records)
                yield from records
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(f"cannot read {path}: {NOT_TEXT}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
    if not found:
        raise InputError(f"{path} holds no game; record some with --record")


def read_object(path: Path) -> Any:
    """Read a file of one JSON value. The path `-` is standard input."""
    try:
        with _opened(path) as file:
            text = decoded(file).read(limits.RULE_FILE_CHARACTERS + 1)
        if len(text) > limits.RULE_FILE_CHARACTERS:
            raise InputError(f"a position has at most {limits.RULE_FILE_CHARACTERS:,} characters")
        return parse_json(text.removeprefix("\ufeff"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(f"cannot read {path}: {NOT_TEXT}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _opened(path: Path) -> contextlib.AbstractContextManager[BinaryIO]:
    return contextlib.nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")


def _entries(text: TextIO) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. JSON that is spread over several lines counts as one."""
    most, start, size, depth = limits.RECORD_LINE_CHARACTERS, 0, 0, 0
    gathered: list[str] = []
    for number, line in enumerate(iter(lambda: text.readline(most + 1), ""), 1):
        start, size = (start, size + len(line)) if gathered else (number, len(line))
        if size > most:
            raise InputError(f"line {start}: a game has at most {most:,} characters")
        if bare := line.strip(" \t\n\ufeff\x1a"):
            gathered.append(bare)
            depth += _opened_brackets(bare) and _opened_brackets(_STRING.sub("", bare))
        if gathered and (depth <= 0 or _ends_badly(gathered)):
            yield start, "\n".join(gathered)
            gathered, depth = [], 0
    if gathered:
        yield start, "\n".join(gathered)


def _opened_brackets(text: str) -> int:
    return text.count("{") + text.count("[") - text.count("}") - text.count("]")


def _ends_badly(lines: list[str]) -> bool:
    """A game that was cut short must not swallow all the games after it."""
    return len(lines) > 1 and lines[-1].startswith('{"format"') and not lines[0].startswith("[")


def read_rules_field(value: Any) -> RuleSet:
    """Read a table like a rule file's, or a preset's name. It is never taken for a path."""
    table = {"base": value} if isinstance(value, str) else value
    if not isinstance(table, dict):
        raise InputError(
            f'expected an object such as {{"base": "{DEFAULT_PRESET}"}}, not {brief(value)}'
        )
    try:
        return _rules_of(json.dumps(table))
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None


@functools.lru_cache(limits.VARIANTS * 2)
def _rules_of(text: str) -> RuleSet:
    return from_table(json.loads(text)).checked()


def read_record(line: int, given: Any, named: RuleSet | None) -> Record:
    fields = Fields(given, "a game")
    check_format(fields.rest.pop("format", 1), "record")
    stated = fields.rest.get("rules")
    stored = (fields.optional if named else fields.required)("rules", read_rules_field)
    rules = with_named(stored, named) if named else stored
    if named and stored and _only_adds(named, stored, stated):
        rules = named
    link(rules)
    book, hands = rules.book, []
    for number, hand in enumerate(fields.required("hands", split_words), 1):
        try:
            hands.append(_hand(Fields(hand, "a hand"), rules))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
    players = fields.optional("players", str, book.players)
    totals = fields.optional("totals", read_number, book.sides)
    winners = fields.optional("winners", lambda sides: sorted(map(read_number, split_words(sides))))
    seats = fields.optional("seat_names", str, book.players)
    record = Record(line, rules, players, hands, totals, winners, fields.rest, seats)
    return with_best_reading(record, rules.family.records.complete(hands, book))


def _only_adds(named: RuleSet, stored: RuleSet, stated: object) -> bool:
    """Whether the named rules differ from a record's only in keys that the record leaves out."""
    keys = {as_name(key.partition(".")[0]) for key in stated} if isinstance(stated, dict) else set()
    differing = {key for key, value in named.values.items() if stored.values.get(key) != value}
    is_plain = PYTHON not in stored.values and PYTHON not in named.values
    return is_plain and named.base == stored.base and not differing & keys


def _hand(fields: Fields, rules: RuleSet) -> RecordedHand:
    dealer = fields.optional("dealer", seat_reader(rules.book.players))
    hand = rules.family.records.read_hand(fields, rules.book)
    scores = fields.optional("scores", read_number, rules.sides)
    return replace(hand, dealer=dealer, scores=scores, others=fields.rest)
