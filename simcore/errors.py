"""The errors that reach a user, each a short text that names the cause and the fix."""

import difflib
from collections.abc import Iterable


class TricksimError(Exception):
    """The base of every error that tricksim raises on purpose."""


class InputError(TricksimError, ValueError):
    """Something asked for cannot be understood or done."""


class IllegalRecordError(TricksimError):
    """A game record breaks the rules."""


class StrategyError(TricksimError):
    """A strategy raised, hung or gave an answer that the rules forbid."""


def brief(value: object, width: int = 60) -> str:
    """A user's value, quoted and cut to fit on one line."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def unknown(what: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    typed = str(given).lower()[:100]
    close = difflib.get_close_matches(typed, names, n=1) or [
        name for name in names if typed and (name.startswith(typed) or typed.startswith(name))
    ]
    nearest = close or difflib.get_close_matches(typed, names, n=1, cutoff=0)
    if not typed and names:
        return InputError(f"the {what} is empty; give one, such as '{names[0]}'")
    if not nearest:
        return InputError(f"unknown {what} {brief(given)}; there are none")
    choices = f" Choose from {', '.join(names)}." if len(names) <= 8 else ""
    return InputError(f"unknown {what} {brief(given)}; did you mean '{nearest[0]}'?{choices}")
