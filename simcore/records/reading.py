"""Reads records one at a time, as people and other programs write them."""

import contextlib
import functools
import gzip
import json
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from simcore import limits
from simcore.engine.cards import Card, Cards
from simcore.engine.rulebook import Rulebook
from simcore.errors import InputError, brief
from simcore.formats import Json, check_format
from simcore.notation import parse_bid, parse_cards, split_words
from simcore.rules.lower import lower
from simcore.rules.ruleset import RuleSet, from_table
from simcore.text import NOT_TEXT, as_name, decoded, plain_punctuation, whole_number

_GZIP_MARK = b"\x1f\x8b"


@dataclass(frozen=True)
class Hand:
    """What is None was left out."""

    dealer: int
    deal: list[list[Card]]
    plays: list[Card]
    passes: list[list[Card]] | None
    face_up: list[list[Card]] | None
    direction: str | None
    bids: list[int] | None
    estimates: list[int] | None
    scores: list[int] | None
    others: Json  # fields that are not ours


@dataclass(frozen=True)
class Record:
    line: int
    rules: RuleSet
    book: Rulebook
    players: list[str] | None
    hands: list[Hand]
    totals: list[int] | None
    winners: list[int] | None
    others: Json  # fields that are not ours


def read_records(path: Path) -> Iterator[Record]:
    """The path `-` is standard input."""
    found = False
    try:
        with _opened(path) as file:
            is_packed = file.peek(2)[:2] == _GZIP_MARK  # type: ignore[attr-defined]
            stream: BinaryIO = gzip.open(file) if is_packed else file  # type: ignore[assignment]  # noqa: SIM115
            for line, text in _entries(decoded(stream)):
                try:
                    parsed = parse_json(text)
                    games = parsed if isinstance(parsed, list) else [parsed]
                    records = [_record(line, game) for game in games]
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
    """A file of one JSON value. The path `-` is standard input."""
    try:
        with _opened(path) as file:
            text = decoded(file).read(limits.RULE_FILE_CHARACTERS + 1)
        if len(text) > limits.RULE_FILE_CHARACTERS:
            raise InputError(f"a position has at most {limits.RULE_FILE_CHARACTERS:,} characters")
        return parse_json(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(f"cannot read {path}: {NOT_TEXT}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _opened(path: Path) -> contextlib.AbstractContextManager[BinaryIO]:
    return contextlib.nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")


def _entries(text: TextIO) -> Iterator[tuple[int, str]]:
    """Each line with its number; JSON that an editor has indented counts as one."""
    most, start, size = limits.RECORD_LINE_CHARACTERS, 0, 0
    gathered: list[str] = []
    for number, line in enumerate(iter(lambda: text.readline(most + 1), ""), 1):
        size = size + len(line) if gathered else len(line)
        if size > most:
            raise InputError(f"line {number}: a game has at most {most:,} characters")
        bare = line.strip(" \t\n\ufeff\x1a")
        if gathered or bare in ("{", "["):
            start = start if gathered else number
            gathered.append(line)
            if line.startswith(("}", "]")):
                yield start, "".join(gathered)
                gathered = []
        elif bare:
            yield number, bare
    if gathered:
        yield start, "".join(gathered)


def parse_json(text: str) -> Any:
    try:
        try:
            return json.loads(text, object_pairs_hook=_fields, parse_float=_decimal)
        except json.JSONDecodeError:
            return json.loads(
                plain_punctuation(text), object_pairs_hook=_fields, parse_float=_decimal
            )
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None
    except json.JSONDecodeError as error:
        near = brief(error.doc[max(error.pos - 15, 0) : error.pos + 15])
        raise InputError(
            f"not JSON: {error.msg.lower()} near {near}; write one object a line"
        ) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number has too many digits") from None


def _decimal(text: str) -> float:
    """Other programs write whole numbers as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_field_name = functools.lru_cache(1000)(as_name)


def _fields(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        keys = [key for key, _ in pairs]
        raise InputError(f"{brief(max(keys[:100], key=keys.count))} is given twice; keep one")
    return fields


class Fields:
    """Takes the fields of a JSON object one by one, and names the field in any error."""

    def __init__(self, given: Any, what: str) -> None:
        if not isinstance(given, dict):
            raise InputError(f"{what} must be a JSON object, not {brief(given)}")
        self.rest = _fields([(_field_name(key), value) for key, value in given.items()])

    def optional(self, name: str, read: Callable[[Any], Any], length: int | None = None) -> Any:
        """With a length, the field is a list of so many items, each read by `read`."""
        value = self.rest.pop(name, None)
        if value is None or (length and value == []):
            return None
        try:
            if length is None:
                return read(value)
            items = split_words(value)
            if len(items) != length:
                raise InputError(f"expected {length} entries, not {len(items)}")
            return [read(item) for item in items]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def required(self, name: str, read: Callable[[Any], Any], length: int | None = None) -> Any:
        value = self.optional(name, read, length)
        if value is None:
            raise InputError(f'"{name}" is missing; add it')
        return value


def read_number(value: Any) -> int:
    number = whole_number(value)
    if number is None or abs(number) > 10**9:
        raise InputError(f"expected a whole number, not {brief(value)}")
    return number


def seat_reader(players: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not 0 <= read_number(value) < players:
            raise InputError(f"seats count from 0 to {players - 1}, not {brief(value)}")
        return read_number(value)

    return read


def read_rules_field(value: Any) -> tuple[RuleSet, Rulebook]:
    """A table like a rule file's, or a preset's name. Never a path."""
    table = {"base": value} if isinstance(value, str) else value
    if not isinstance(table, dict):
        raise InputError(f'expected an object such as {{"base": "spardame"}}, not {brief(value)}')
    try:
        return _rules_of(json.dumps(table))
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None


@functools.lru_cache(limits.VARIANTS * 2)
def _rules_of(text: str) -> tuple[RuleSet, Rulebook]:
    rules = from_table(json.loads(text)).checked()
    return rules, lower(rules)


def _record(line: int, given: Any) -> Record:
    fields = Fields(given, "a game")
    check_format(fields.rest.pop("format", 1), "record")
    rules, book = fields.required("rules", read_rules_field)
    hands = []
    for number, hand in enumerate(fields.required("hands", split_words), 1):
        try:
            hands.append(_hand(Fields(hand, "a hand"), book.players, book.sides, book.deck))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
    players = fields.optional("players", str, book.players)
    totals = fields.optional("totals", read_number, book.sides)
    winners = fields.optional("winners", lambda sides: sorted(map(read_number, split_words(sides))))
    return Record(line, rules, book, players, hands, totals, winners, fields.rest)


def _hand(fields: Fields, players: int, sides: int, deck: Cards) -> Hand:
    cards = functools.partial(parse_cards, deck=deck)
    return Hand(
        dealer=fields.required("dealer", seat_reader(players)),
        deal=fields.required("deal", cards, players),
        plays=fields.required("plays", cards),
        passes=fields.optional("passes", cards, players),
        face_up=fields.optional("face_up", cards, players),
        direction=fields.optional("pass", as_name),
        bids=fields.optional("bids", parse_bid, players),
        estimates=fields.optional("estimates", read_number, players),
        scores=fields.optional("scores", read_number, sides),
        others=fields.rest,
    )
