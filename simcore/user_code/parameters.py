"""The parameters that a strategy or a rule file declares."""

import math
import types
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from simcore import limits
from simcore.compiler.structs import Struct, struct
from simcore.errors import InputError, brief, unknown
from simcore.text import as_name, parse_count, whole_number

WHERE_LISTED = "`tricksim strategies NAME` lists them, or see PARAMETERS in its file"


@dataclass(frozen=True)
class Parameter:
    """A number that users may set and `tune` may search. It is whole if all three bounds are.

    `game` names the family of games if it matters in only one. `tune` leaves it alone unless
    `tunable`. `words` say a rule's parameter in reports: "the last trick costs {}".
    """

    default: float
    low: float
    high: float
    about: str = ""
    game: str | None = None
    tunable: bool = True
    words: str = ""

    def __post_init__(self) -> None:
        if not (self.low <= self.default <= self.high and math.isfinite(self.high - self.low)):
            raise ValueError("a Parameter is (default, low, high), with the default in that range")

    @property
    def is_whole(self) -> bool:
        return all(isinstance(number, int) for number in (self.default, self.low, self.high))


def declared_parameters(module: ModuleType) -> dict[str, Parameter]:
    declared = getattr(module, "PARAMETERS", {})
    well_formed = isinstance(declared, dict) and all(
        str(name).isidentifier() and not name.startswith("_") and isinstance(item, Parameter)
        for name, item in declared.items()
    )
    if not well_formed or len(declared) > limits.PARAMETERS:
        raise InputError(
            f'PARAMETERS in {module.__file__} must be like {{"risk": Parameter(0.3, 0.0, 1.0)}}, '
            f"with at most {limits.PARAMETERS} entries"
        )
    return dict(declared)


def read_values(declared: Mapping[str, Parameter], given: Mapping[str, object]) -> dict[str, float]:
    """Every parameter's value: as given, or else its default."""
    values = {name: parameter.default for name, parameter in declared.items()}
    spellings = {as_name(name): name for name in declared}
    for written, text in given.items():
        name = spellings.get(as_name(written))
        if name is None:
            raise unknown("parameter", written, declared, WHERE_LISTED)
        values[name] = _read_value(name, declared[name], text)
    return values


def _whole(text: object) -> int:
    """Read a whole number, which may be written as 200k."""
    number = whole_number(text)
    return parse_count(text, "", limits.GAMES) if number is None else number


def _read_value(name: str, parameter: Parameter, text: object) -> float:
    try:
        number = _whole(text) if parameter.is_whole else float(str(text))
    except ValueError:
        number = None
    if number is None or not parameter.low <= number <= parameter.high:
        kind = "a whole number" if parameter.is_whole else "a number"
        raise InputError(
            f"{name} must be {kind} from {parameter.low} to {parameter.high}, not {brief(text)}"
        )
    return number


def layout(declared: Mapping[str, Parameter], pointers: Mapping[str, Any]) -> type[Struct]:
    """The record that is read as `view.params`. Only built-in strategies have pointers."""
    kinds = {name: int if item.is_whole else float for name, item in declared.items()}
    return _layout(tuple((kinds | dict(pointers)).items()))


@cache
def _layout(kinds: tuple[tuple[str, type], ...]) -> type[Struct]:
    body = {"__annotations__": dict(kinds)}
    return struct(types.new_class("Params", (Struct,), exec_body=lambda space: space.update(body)))
