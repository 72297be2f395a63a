"""Judged moves in words: the position, when a move came, and why another is better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from simcore.cards.symbols import by_suit, with_symbols
from simcore.engine.family import family_of
from simcore.engine.notation import PERSON, compass_names
from simcore.formats import Json
from simcore.results.common import Answer, Estimates, RulesDescription
from simcore.results.guides import Example
from simcore.results.judging import (
    CostlyFork,
    Decision,
    OtherMove,
    RatedFork,
    RatingResult,
    ReviewedDecision,
    ReviewResult,
)
from simcore.stats.intervals import is_apart, value_of
from simcore.stats.metrics import RATE
from simcore.text import capitalised

from ..wording.names import statistics_of
from ..wording.numbers import rounded, rounded_pair

_LEAST_GAP = 0.02  # between two chances, for that to be a reason
_WHOLE_POINTS_FROM = 4  # two scores that differ by so much need no decimals


def plain_move(move: object) -> str:
    """Return a move in codes, for a table of data."""
    return " ".join(move) if isinstance(move, list) else str(move).replace("_", " ")


def move_text(move: Answer) -> str:
    return by_suit(move) if isinstance(move, list) else with_symbols(plain_move(move))


def quoted_move(move: Answer, result: RulesDescription) -> str:
    """Return a move as a noun. One that has its own verb, as in the rummy, stands in quotes."""
    has_verb = not all(each.verbs[0] for each in family_of(result["rules"]).notation.decisions)
    return f'"{move_text(move)}"' if has_verb else move_text(move)


def verbs(result: RulesDescription, ask: str) -> tuple[str, str]:
    """Return the verb for a kind of decision, as an order and in the past tense."""
    decisions = family_of(result["rules"]).notation.decisions
    return next(decision.verbs for decision in decisions if decision.ask == ask)


def order_to_make(move: Answer, ask: str, result: RulesDescription) -> str:
    """Such as "Play Q♠", or "Discard 4♣"."""
    return capitalised(f"{verbs(result, ask)[0]} {move_text(move)}".strip())


def position_text(example: Example | RatedFork, result: RulesDescription) -> str:
    """Say what the seat holds and sees. Seats without names go by the compass, from that seat."""
    asked, display = example["position"], family_of(result["rules"]).display
    named = cast(RatedFork, example).get("seat_names")
    players = named or compass_names(result["rules"]["players"], asked["seat"])
    return display.position_text(asked, example.get("taken", {}), list(map(_as_object, players)))


def _as_object(name: str) -> str:
    return name.lower() if name == PERSON else name


def seat_name(seat: int, names: Sequence[str] | None) -> str:
    return _as_object(names[seat]) if names else f"seat {seat}"


@dataclass(frozen=True)
class Outlook:
    """How a hand goes after a move: its `chances`, and its `scores` with `points` and `edge`."""

    move: Answer
    chances: Estimates
    scores: Estimates


def reason_for(
    decision: ReviewedDecision | CostlyFork, result: RulesDescription, other: OtherMove = "best"
) -> str:
    """Say why the other move of a judged decision is better."""
    chances, scores = decision.get("chances", {}), decision.get("scores", {})
    better = Outlook(decision[other], chances.get(other, {}), scores.get(other, {}))
    worse = Outlook(decision["move"], chances.get("move", {}), scores.get("move", {}))
    if value_of(decision["cost"]) < 0:  # one version's move may be better than the other's
        better, worse = worse, better
    return reason_by_chance(result, better, worse) or reason_by_scores(result, better, worse)


def reason_by_chance(result: RulesDescription, better: Outlook, worse: Outlook) -> str:
    """Tell of the chance that speaks most for the better move, if any clearly does."""
    weightiest, text = 0.0, ""
    for name, (clause, points) in statistics_of(result).chance_reasons.items():
        if name in better.chances and name in worse.chances:
            likely, unlikely = (better, worse) if points > 0 else (worse, better)
            high, low = likely.chances[name], unlikely.chances[name]
            gap = value_of(high) - value_of(low)
            if gap >= _LEAST_GAP and is_apart(high, low) and gap * abs(points) > weightiest:
                more, less = (rounded(value_of(each), RATE) for each in (high, low))
                less = f"only {less}" if low["value"] else "never"
                weightiest = gap * abs(points)
                text = (
                    f"With {quoted_move(likely.move, result)} {clause} {more} of the time, and "
                    f"with {quoted_move(unlikely.move, result)} {less}."
                )
    return text


def reason_by_scores(result: RulesDescription, better: Outlook, worse: Outlook) -> str:
    """Tell whose score the better move changes most: that of one's own side, or the others'."""
    one, other = (quoted_move(each.move, result) for each in (better, worse))
    if not (better.scores and worse.scores):
        return f"Played out on many deals, {one} does better than {other}."
    sign = -1 if family_of(result["rules"]).keys.lowest_wins else 1
    own = [value_of(each.scores["points"]) for each in (better, worse)]
    edges = [value_of(each.scores["edge"]) for each in (better, worse)]
    theirs = [points - sign * edge for points, edge in zip(own, edges, strict=True)]
    own_gain, their_loss = sign * (own[0] - own[1]), sign * (theirs[1] - theirs[0])
    if own_gain + their_loss <= 0:
        return f"The hand scores no better with {one}, but {other} costs more in later hands."
    who, pair = ("your side scores", own) if own_gain >= their_loss else ("a rival scores", theirs)
    is_wide = abs(pair[0] - pair[1]) >= _WHOLE_POINTS_FROM
    first, second = (f"{round(n):,}" for n in pair) if is_wide else rounded_pair(pair[0], pair[1])
    return f"With {one} {who} about {first} on average, and with {other} about {second}."


def hand_name(decision: Decision, result: ReviewResult | RatingResult) -> str:
    """Name a decision's hand. Its game is left out if the result is about just one."""
    parts = [decision["file"]] if "file" in decision else []
    if "game" in decision and result.get("games") != [decision["game"]]:
        parts.append(f"game {decision['game']}")
    return ", ".join([*parts, f"hand {decision['hand']}"])


def occasion(decision: Decision, result: ReviewResult | RatingResult) -> str:
    part = family_of(result["rules"]).positions.occasion(decision, result["rules"])
    who = seat_name(decision["seat"], decision.get("seat_names"))
    return f"{hand_name(decision, result)}, {part}, {who}"


def decision_row(decision: Mapping[str, Any]) -> Json:
    """Return a judged decision with its moves as text, and without what is no single value."""
    moves = {key: plain_move(decision[key]) for key in ("move", "best", "other") if key in decision}
    lists = "position", "chances", "scores", "taken", "seat_names"
    return {key: each for key, each in decision.items() if key not in lists} | moves
