"""Judged moves in words: when a move came, and why another is better."""

from collections.abc import Mapping
from typing import Any

from simcore.engine.family import family_of
from simcore.formats import Json
from simcore.results.common import Answer, Estimates, RulesDescription
from simcore.results.judging import (
    CostlyFork,
    Decision,
    OtherMove,
    RatingResult,
    ReviewedDecision,
    ReviewResult,
)
from simcore.stats.intervals import (
    is_apart,
    value_of,
)
from simcore.stats.metrics import RATE

from ..wording.names import move_text, statistics_of
from ..wording.numbers import rounded

_LEAST_GAP = 0.02  # between two chances, for that to be a reason


def verbs(result: RulesDescription, ask: str) -> tuple[str, str]:
    """Return the verb for a kind of decision, as an order and in the past tense."""
    decisions = family_of(result["rules"]).notation.decisions
    return next(decision.verbs for decision in decisions if decision.ask == ask)


def reason_for(
    decision: ReviewedDecision | CostlyFork, result: RulesDescription, other: OtherMove = "best"
) -> str:
    """Say why the other move of a judged decision is better, if a chance shows that."""
    chances = decision.get("chances", {})
    better = decision[other], chances.get(other, {})
    return reason(result, better, (decision["move"], chances.get("move", {})))


def reason(
    result: RulesDescription, better: tuple[Answer, Estimates], worse: tuple[Answer, Estimates]
) -> str:
    """Tell of the chance that speaks most for the better move. Each move comes with its chances."""
    weightiest, text = 0.0, ""
    for name, (clause, points) in statistics_of(result).chance_reasons.items():
        if name in better[1] and name in worse[1]:
            (likely, high), (unlikely, low) = (
                (move, chances[name])
                for move, chances in ((better, worse) if points > 0 else (worse, better))
            )
            gap = value_of(high) - value_of(low)
            if gap >= _LEAST_GAP and is_apart(high, low) and gap * abs(points) > weightiest:
                more, less = (rounded(value_of(each), RATE) for each in (high, low))
                less = f"only {less}" if low["value"] else "never"
                weightiest = gap * abs(points)
                text = (
                    f"With {move_text(likely)} {clause} {more} of the time, and with "
                    f"{move_text(unlikely)} {less}."
                )
    return text


def hand_name(decision: Decision, result: ReviewResult | RatingResult) -> str:
    """Name a decision's hand. Its game is left out if the result is about just one."""
    parts = [decision["file"]] if "file" in decision else []
    if "game" in decision and result.get("games") != [decision["game"]]:
        parts.append(f"game {decision['game']}")
    return ", ".join([*parts, f"hand {decision['hand']}"])


def occasion(decision: Decision, result: ReviewResult | RatingResult) -> str:
    part = family_of(result["rules"]).positions.occasion(decision, result["rules"])
    return f"{hand_name(decision, result)}, {part}, seat {decision['seat']}"


def decision_row(decision: Mapping[str, Any]) -> Json:
    """Return a judged decision with its moves as text, and without what is no single value."""
    moves = {key: move_text(decision[key]) for key in ("move", "best", "other") if key in decision}
    return {k: each for k, each in decision.items() if k not in ("position", "chances")} | moves
