"""JSON objects as people and other programs write them, read field by field."""

import functools
import json
from collections.abc import Callable
from typing import Any

from simcore.cards.notation import split_words
from simcore.errors import InputError, brief
from simcore.formats import Json
from simcore.text import as_name, plain_punctuation, whole_number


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
        value = self.peek(name, read, length)
        self.rest.pop(name, None)
        return value

    def peek(self, name: str, read: Callable[[Any], Any], length: int | None = None) -> Any:
        """As `optional`, but the field stays."""
        value = self.rest.get(name)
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
