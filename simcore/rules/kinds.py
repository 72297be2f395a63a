"""The kinds of value that a rule key takes. Each reads what people type into one spelling."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from simcore.engine.rulebook import MAX_CYCLE
from simcore.errors import InputError, brief, unknown
from simcore.notation import split_words, standard_name, suit_letter
from simcore.text import as_name, reads_as_list, whole_number

NONE = "none"
_YES = {"true", "yes", "on", "1"}
_NO = {"false", "no", "off", "0"}
_OFF = {"none", "false", "no", "off"}


class Kind(Protocol):
    def read(self, value: Any) -> Any: ...

    def describe(self) -> str: ...


class Switch:
    def read(self, value: Any) -> bool:
        if as_name(value) not in _YES | _NO | _OFF:
            raise unknown("value", value, ["true", "false"])
        return as_name(value) in _YES

    def describe(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class Number:
    low: int
    high: int
    optional: bool = False

    def read(self, value: Any) -> int | str:
        if as_name(value) in _OFF and (self.optional or self.low <= 0):
            return NONE if self.optional else 0
        if reads_as_list(value):
            raise InputError(
                f"takes one number, not {brief(value)}; write it without commas, "
                "or try several with `compare --vary`"
            )
        number = whole_number(value)
        if number is None or not self.low <= number <= self.high:
            raise InputError(f"must be a whole number, {self.describe()}; not {brief(value)}")
        return number

    def describe(self) -> str:
        return f"{self.low} to {self.high}" + (", or none" if self.optional else "")


class Choice:
    def __init__(self, *options: str) -> None:
        self.options = options

    def read(self, value: Any) -> str:
        name = NONE if as_name(value) in _OFF else as_name(value)
        if name not in self.options:
            raise unknown("value", value, self.options)
        return name

    def describe(self) -> str:
        return ", ".join(self.options)


@dataclass(frozen=True)
class Cycle:
    step: Choice

    def read(self, value: Any) -> list[str]:
        steps = [self.step.read(word) for word in split_words(value)]
        if not 1 <= len(steps) <= MAX_CYCLE:
            raise InputError(f"must list 1 to {MAX_CYCLE} of {self.step.describe()}")
        return steps

    def describe(self) -> str:
        return f"a list of {self.step.describe()}"


def _plain_card(value: Any) -> str:
    name = standard_name(value)
    if name.endswith("J"):
        raise InputError(f"Hearts has no jokers, so {name} cannot be used")
    return name


class OptionalCard:
    def read(self, value: Any) -> str:
        return NONE if as_name(value) in _OFF else _plain_card(value)

    def describe(self) -> str:
        return "a card, or none"


class Removals:
    def read(self, value: Any) -> list[str] | str:
        if as_name(value) == "auto":
            return "auto"
        if as_name(value) in _OFF:
            return []
        return [standard_name(word) for word in split_words(value)]

    def describe(self) -> str:
        return "auto, or a list of cards"


class Points:
    _value = Number(-1000, 1000)

    def read(self, value: Any) -> dict[str, int | str]:
        if not isinstance(value, Mapping):
            raise InputError("takes a value for each card or suit, such as points.JD = -10")
        points = {}
        for text, worth in value.items():
            name = suit_letter(str(text)) or _plain_card(text)
            if name in points:
                raise InputError(f"{name} is given twice; keep one")
            points[name] = self._value.read(worth)
        return points

    def describe(self) -> str:
        return f"{self._value.describe()} for each suit letter or card"
