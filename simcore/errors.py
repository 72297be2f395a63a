"""The errors that reach a user, each a short text that names the cause and the fix."""

import difflib
from collections.abc import Iterable

_CLOSE = 0.75  # difflib's ratio, which one slip in four letters still reaches
_SHORTEST_PREFIX = 3
_NAMES_LISTED = 8


class TricksimError(Exception):
    """The base of every error that tricksim raises on purpose."""


class InputError(TricksimError, ValueError):
    """Something asked for cannot be understood or done."""


class IllegalRecordError(TricksimError):
    """A game record breaks the rules."""


class StrategyError(TricksimError):
    """A strategy raised, hung or gave an answer that the rules forbid."""


class RuleError(TricksimError):
    """A rule file in Python raised, or gave an answer that cannot be used."""


def brief(value: object, width: int = 60) -> str:
    """A user's value, quoted and cut to fit on one line."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def unknown(what: str, given: object, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that does not exist. `where` says where a long list of them is."""
    names = list(known)
    typed = str(given).lower()[:100]
    if not names:
        return InputError(f"unknown {what} {brief(given)}; there are none")
    if not typed:
        return InputError(f"the {what} is empty; give one, such as '{names[0]}'")
    close = difflib.get_close_matches(typed, names, n=1, cutoff=_CLOSE) or [
        name for name in names if len(typed) >= _SHORTEST_PREFIX and name.startswith(typed)
    ]
    is_short = len(names) <= _NAMES_LISTED
    choices = f"choose from {', '.join(names)}" if is_short or not where else where
    if not close:
        return InputError(f"unknown {what} {brief(given)}; {choices}")
    others = f" Choose from {', '.join(names)}." if is_short else ""
    return InputError(f"unknown {what} {brief(given)}; did you mean '{close[0]}'?{others}")


class AnswerError(Exception):
    """A player's answer cannot be used. The text continues the sentence "The strategy …"."""
