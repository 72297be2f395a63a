"""Says what a function of a rule file did wrong, on which line, and in which position.

Compiled code cannot carry an exception, so a fault waits in its thread until `raise_kept`.
"""

import contextlib
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from simcore.cards.notation import STANDARD, names_of
from simcore.cards.sets import NO_CARD
from simcore.errors import RuleError, brief
from simcore.games.catalog import DECISIONS
from simcore.scripts.loading import describe_exception
from simcore.tricks.hooks import MOST_REDEALS, MOST_SCORE
from simcore.tricks.rulebook import (
    ALLOW_BID,
    ALLOW_CARDS,
    ALLOW_PASS,
    HOOKS,
    IS_OVER,
    REDEAL,
    SCORE,
)
from simcore.tricks.state import BID

_kept = threading.local()


def keep(error: RuleError) -> None:
    vars(_kept).setdefault("error", error)


def raise_kept() -> None:
    """To be called whenever the engine has failed, since a rule may be the cause."""
    if error := vars(_kept).pop("error", None):
        raise error


def checked(hook: int, function: Callable[..., Any], path: str) -> Callable[..., int]:
    """The function as plain Python, which raises RuleError for anything that goes wrong."""

    def ask(view: Any, *arguments: int) -> int:
        try:
            answer = function(view, *arguments)
        except BaseException as error:  # ctypes would print it and carry on
            raise _fault(
                hook, f"raised {describe_exception(error, path)}", view, arguments
            ) from None
        if wrong := _what_is_wrong(hook, answer, view):
            place = _place_of_return(function, view, *arguments)
            raise _fault(hook, f"{wrong} ({place})", view, arguments)
        return int(answer)

    return ask


def explain(hook: int, function: Callable[..., Any], ask: Callable[[Any], int], view: Any) -> int:
    """After the engine has given up: the same call as plain Python shows why."""
    if ask(view) and hook == REDEAL:
        deed = f"asked for {MOST_REDEALS:,} new deals in a row ({_place_of_return(function, view)})"
        raise _fault(hook, deed, view, ())
    code = function.__code__
    place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
    raise _fault(hook, f"failed in compiled code ({place}); try --python", view, ())


def _what_is_wrong(hook: int, answer: Any, view: Any) -> str | None:
    is_truth, is_whole = isinstance(answer, bool | np.bool_), isinstance(answer, int | np.integer)
    returned = f"returned {brief(answer)} ({type(answer).__name__})"
    if hook in (ALLOW_BID, REDEAL, IS_OVER):
        return None if is_truth or is_whole else f"{returned}, which is not True or False"
    if is_truth or not is_whole:
        return f"{returned}, which is not {'a whole number' if hook == SCORE else 'a set of cards'}"
    if hook == SCORE:
        return (
            f"returned {brief(answer)}, but a score is at most ±{MOST_SCORE:,}"
            if abs(answer) > MOST_SCORE
            else None
        )
    extra = int(answer) & ~view.legal
    named = names_of(extra & view.rules.deck, view) or brief(answer)
    return f"returned {named}, which it was not offered; keep to `cards & …`" if extra else None


def _place_of_return(function: Callable[..., Any], *arguments: Any) -> str:
    """Only another call can tell the line, since the frame of the first is gone."""
    code, before = function.__code__, sys.getprofile()
    lines = [code.co_firstlineno]

    def watch(frame: FrameType, event: str, _value: Any) -> None:
        if event == "return" and frame.f_code is code:
            lines.append(frame.f_lineno)

    sys.setprofile(watch)
    with contextlib.suppress(Exception):
        function(*arguments)
    sys.setprofile(before)
    return f"{Path(code.co_filename).name}, line {lines[-1]}"


def _fault(hook: int, deed: str, view: Any, arguments: tuple[int, ...]) -> RuleError:
    parts = [f"hand {view.hand_number + 1}"]
    if hook in (SCORE, IS_OVER):
        parts += [f"side {view.asked_side} scores {view.by_the_keys} by the keys"] * (hook == SCORE)
        parts.append("tricks " + " ".join(map(str, view.tricks[: view.rules.players])))
        parts.append("totals " + " ".join(map(str, view.totals[: view.rules.sides])))
    else:
        parts[0] += f", seat {view.seat}" + f", trick {view.trick_number + 1}" * (
            hook == ALLOW_CARDS
        )
        offered = view.legal if hook in (ALLOW_CARDS, ALLOW_PASS) else NO_CARD
        lists = {"holding": view.hand, "on the table": view.trick, "offered": offered}
        parts += [f"{label}: {names_of(cards, view)}" for label, cards in lists.items() if cards]
        parts += [
            f"bid: {DECISIONS[BID].name(bid, STANDARD)}" for bid in arguments if hook == ALLOW_BID
        ]
    return RuleError(f"the rule {HOOKS[hook]} {deed}\n  Position: {'; '.join(parts)}")
