"""Reads what a browser sends. It can choose among our names, but never name a file or a command."""

from collections.abc import Collection
from typing import Any, TypeVar

from flask import request

from simcore.errors import InputError, brief, unknown
from simcore.fields import Fields, parse_json

Value = TypeVar("Value")


class Asked:
    """The fields of one request. A field that the request's handler does not know is refused."""

    def __init__(self, *known: str) -> None:
        text = request.form.get("json") or request.get_data(as_text=True) or "{}"
        self._given = Fields(parse_json(text), "a request").rest
        for name in sorted(self._given.keys() - set(known)):
            raise unknown("field", name, known)

    def get(self, name: str, kind: type[Value], default: Value | None = None) -> Value:
        value = self._given.get(name, default)
        if type(value) is not kind:
            raise InputError(f"{name} must be of the type {kind.__name__}, not {brief(value)}")
        return value

    def one_of(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        if (value := self.get(name, str, default)) not in choices:
            raise unknown(name, value, choices)
        return value

    def texts(self, name: str) -> list[str]:
        return _all_texts(name, self.get(name, list, []))

    def texts_by_name(self, name: str) -> dict[str, str]:
        table = self.get(name, dict, {})
        return dict(zip(table, _all_texts(name, list(table.values())), strict=True))

    def move(self) -> str | int | list[str]:
        kind = type(self._given.get("move"))
        if kind is list:
            return self.texts("move")
        return self.get("move", int) if kind is int else self.get("move", str)


def _all_texts(name: str, items: list[Any]) -> list[str]:
    if not all(isinstance(each, str) for each in items):
        raise InputError(f"{name} must hold only texts, not {brief(items)}")
    return items
