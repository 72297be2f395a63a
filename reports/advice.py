"""Advice and reviews, in sentences."""

from collections.abc import Iterator

from reports.numbers import rounded, show
from reports.parts import statistics_of
from simcore.engine.family import family_of
from simcore.formats import Json
from simcore.stats.intervals import lies_above
from simcore.stats.metrics import RATE
from simcore.text import counted

_CLOSE_MOVES_NAMED = 3
_LEAST_GAP = 0.02  # between two chances, for that to be a reason


def move_text(move: object) -> str:
    return " ".join(move) if isinstance(move, list) else str(move).replace("_", " ")


def _verbs(result: Json, ask: str) -> tuple[str, str]:
    decisions = family_of(result["rules"]).notation.decisions
    return next(decision.verbs for decision in decisions if decision.ask == ask)


def findings(result: Json) -> Iterator[str]:
    (best, *others), for_the_game = considered(result), result.get("ranked_by") == "win_chance"
    verb = _verbs(result, result["ask"])[0]
    behind = "win_chance_behind" if for_the_game else "behind"
    finalists = (each for each in others if each["samples"] == best["samples"])
    close = [move_text(each["move"]) for each in finalists if (each[behind]["low"] or 0) <= 0]
    doubt = f" As good, as far as these deals show: {', '.join(close[:_CLOSE_MOVES_NAMED])}."
    gain = f"a score of {show(best['points'])} this hand and the best edge over the others"
    if for_the_game:
        gain = f"the best chance to win the game, {show(best['win_chance'], RATE)}"
    yield f"{verb} {move_text(best['move'])}, for {gain}.{doubt * bool(close)}"
    yield from _reason_for_advice(result, behind)
    for name, (least, warning) in statistics_of(result).gambles.items():
        chance = best.get("chances", {}).get(name)
        if chance and chance["value"] >= least:
            yield warning.format(show(chance, RATE))
    if other := result.get("depends_on_others"):
        yield (
            f"This rests on the others playing like {result['others']}. If they play like "
            f"{other['others']}, {move_text(other['move'])} is better."
        )
    if "player" in result:
        yield f"{result['player']} would {verb.lower()} {move_text(result['move'])}."


def considered(advice: Json) -> list[Json]:
    """Return the choices that somebody might make. Earlier advice does not say which those are."""
    return [each for each in advice["choices"] if each.get("considered", True)]


def _reason_for_advice(advice: Json, behind: str) -> Iterator[str]:
    """Set the best move beside the first that is clearly worse for a reason."""
    best, *others = considered(advice)
    worse = [each for each in others if lies_above(each[behind], 0)]
    for other in worse[:_CLOSE_MOVES_NAMED]:
        moves = [(each["move"], each.get("chances", {})) for each in (best, other)]
        if text := _reason(advice, *moves):
            yield text
            return
    if worse and lies_above(worse[0]["behind"], 0):
        gap = show(worse[0]["behind"])
        yield f"No one chance explains it, but {move_text(worse[0]['move'])} is {gap} points worse."


def reason_for(decision: Json, result: Json, other: str = "best") -> str:
    """Say why the other move of a judged decision is better, if a chance shows that."""
    chances = decision.get("chances", {})
    return _reason(result, *((decision[key], chances.get(key, {})) for key in (other, "move")))


def _reason(result: Json, better: tuple[object, Json], worse: tuple[object, Json]) -> str:
    """Each move comes with its chances. Tell of the one that speaks most for the better move."""
    weightiest, text = 0.0, ""
    for name, (clause, points) in statistics_of(result).chance_reasons.items():
        if name in better[1] and name in worse[1]:
            (likely, high), (unlikely, low) = (
                (move, chances[name])
                for move, chances in ((better, worse) if points > 0 else (worse, better))
            )
            gap = high["value"] - low["value"]
            if gap >= _LEAST_GAP and high["low"] > low["high"] and gap * abs(points) > weightiest:
                more, less = (rounded(each["value"], RATE) for each in (high, low))
                less = f"only {less}" if low["value"] else "never"
                weightiest = gap * abs(points)
                text = (
                    f"With {move_text(likely)} {clause} {more} of the time, and with "
                    f"{move_text(unlikely)} {less}."
                )
    return text


def costly(review: Json) -> list[Json]:
    """Return the decisions whose cost is clear."""
    return [each for each in review["decisions"] if (each["cost"]["low"] or 0) > 0]


def hand_name(decision: Json, result: Json) -> str:
    """Name a decision's hand. Its game is left out if the result is about just one."""
    game = (
        [f"game {decision['game']}"]
        if len(result.get("games", ())) != 1 and "game" in decision
        else []
    )
    return ", ".join([*filter(None, [decision.get("file")]), *game, f"hand {decision['hand']}"])


def occasion(decision: Json, result: Json) -> str:
    family = family_of(result["rules"])
    part = family.needs(family.positions, "a review").occasion(decision, result["rules"])
    return f"{hand_name(decision, result)}, {part}, seat {decision['seat']}"


def _verdict(decision: Json, review: Json) -> str:
    when = f"{hand_name(decision, review)}, seat {decision['seat']}"
    when = occasion(decision, review) if decision["ask"] == "play" else when
    return (
        f"In {when} {_verbs(review, decision['ask'])[1]} {move_text(decision['move'])}, "
        f"where {move_text(decision['best'])} was better by {show(decision['cost'])} points. "
        f"{reason_for(decision, review)}"
    ).strip()


def review_findings(review: Json) -> Iterator[str]:
    yield from (_verdict(costliest, review) for costliest in costly(review)[:1])
    yield review_summary(review)


def review_summary(review: Json) -> str:
    faults, total = len(costly(review)), counted(len(review["decisions"]), "decision")
    verdict = f"{faults} clearly cost something" if faults else "none clearly cost anything"
    return f"Of {total}, {verdict}."


def verdicts(review: Json) -> list[Json]:
    """Return the costly decisions with their sentences, for the card table."""
    return [each | {"text": _verdict(each, review)} for each in costly(review)]
