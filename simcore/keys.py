"""Rule keys and their kinds of value. A kind reads what people type into one spelling."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from simcore.cards.notation import split_words, standard_name
from simcore.errors import InputError, brief, unknown
from simcore.text import as_name, reads_as_list, whole_number

# A rule set's keys with their values.
Values: TypeAlias = Mapping[str, Any]
# Keys that may have no effect, whether they have none under these rules, and why.
IdleKeys: TypeAlias = Iterator[tuple[str, object, str]]

NONE = "none"
PYTHON = "python"  # where the values describe a rule file in Python, if there is one
MOST_POINTS = 100_000
_YES = {"true", "yes", "on", "1"}
_NO = {"false", "no", "off", "0"}
OFF = {"none", "false", "no", "off"}


class Kind(Protocol):
    def read(self, value: Any) -> Any: ...

    def describe(self) -> str: ...


class Switch:
    def read(self, value: Any) -> bool:
        if as_name(value) not in _YES | _NO | OFF:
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
        if as_name(value) in OFF and (self.optional or self.low <= 0):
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


@dataclass(frozen=True)
class NumberOr:
    """A number, or one of some words."""

    number: Number
    words: tuple[str, ...]

    def read(self, value: Any) -> int | str:
        name = NONE if as_name(value) in OFF else as_name(value)
        if name in self.words:
            return name
        if whole_number(value) is None and not reads_as_list(value):
            raise unknown("value", value, [*self.words, "a number"])
        return self.number.read(value)

    def describe(self) -> str:
        return f"{', '.join(self.words)}, or {self.number.describe()}"


class Choice:
    """One of some words. `numbers` has the number by which a rulebook knows each."""

    def __init__(self, *options: str) -> None:
        self.options = options
        self.numbers = {name: number for number, name in enumerate(options)}

    def only(self, *options: str) -> "Choice":
        """Return a choice of fewer options, which keep their numbers."""
        fewer = Choice(*options)
        fewer.numbers = self.numbers
        return fewer

    def read(self, value: Any) -> str:
        name = NONE if as_name(value) in OFF else as_name(value)
        if name not in self.options:
            raise unknown("value", value, self.options)
        return name

    def describe(self) -> str:
        return ", ".join(self.options)


@dataclass(frozen=True)
class Cycle:
    step: Kind
    longest: int
    optional: bool = False

    def read(self, value: Any) -> list[Any] | str:
        if self.optional and as_name(value) in OFF:
            return NONE
        words = [value] if isinstance(value, int) else split_words(value)
        steps = [self.step.read(word) for word in words]
        if not 1 <= len(steps) <= self.longest:
            raise InputError(f"must list 1 to {self.longest} of {self.step.describe()}")
        return steps

    def describe(self) -> str:
        return f"a list of {self.step.describe()}" + (", or none" if self.optional else "")


class Removals:
    def read(self, value: Any) -> list[str] | str:
        if as_name(value) == "auto":
            return "auto"
        if as_name(value) in OFF:
            return []
        return [standard_name(word) for word in split_words(value)]

    def describe(self) -> str:
        return "auto, or a list of cards"


@dataclass(frozen=True)
class Key:
    """`words` say a value as a clause that can follow "when", such as "the game goes to {}".

    They are one text, a text for each value with `...` for the rest, or a function of the value.
    In a text, {} is the value, [card|cards] goes by its number, and {book.x} is from the rulebook.
    """

    name: str
    kind: Kind
    default: Any
    meaning: str
    words: str | Mapping[Any, str] | Callable[[Any], str]
    merges: bool = False  # whether a table's entries are added to those that are there
    # The fields of a view that show this rule. A strategy that reads none of them ignores the
    # rule. A rule that the legal moves or the deal enforce has none.
    read_as: str = ""
    # The values that real tables use, from which training draws. A switch or a choice needs none.
    # The numbers between two of them are ordinary too, and with `...` so is any other value.
    ordinary: Sequence[Any] | None = field(default=None, compare=False)

    @property
    def ordinary_values(self) -> list[Any]:
        if self.ordinary is not None:
            return [value for value in self.ordinary if value is not ...]
        return list(self.kind.options) if isinstance(self.kind, Choice) else [False, True]

    def is_ordinary(self, value: Any, base: Any) -> bool:
        """Whether a learner that has met the ordinary values and `base` knows this one too."""
        known = [base, *map(self.kind.read, self.ordinary_values)]
        if self.merges:
            return all(
                _is_among(value[name], [each.get(name, base.get(name)) for each in known])
                for name in value
            )
        return ... in (self.ordinary or ()) or _is_among(value, known)


def _is_among(value: Any, known: Sequence[Any]) -> bool:
    numbers = [each for each in known if isinstance(each, int)]
    is_between = isinstance(value, int) and bool(numbers) and min(numbers) <= value <= max(numbers)
    return is_between or value in known


def python_functions(rules: Values) -> list[str]:
    return list(rules[PYTHON]["functions"]) if PYTHON in rules else []


def keys_by_name(*keys: Key) -> dict[str, Key]:
    return {key.name: key for key in keys}
