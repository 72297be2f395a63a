"""Advice and reviews, in sentences."""

from collections.abc import Iterator

from reports.numbers import show
from reports.parts import statistics_of
from simcore.engine.family import family_of
from simcore.formats import Json
from simcore.stats.metrics import RATE
from simcore.text import counted

_CLOSE_MOVES_NAMED = 3


def move_text(move: object) -> str:
    return " ".join(move) if isinstance(move, list) else str(move).replace("_", " ")


def _verbs(result: Json, ask: str) -> tuple[str, str]:
    decisions = family_of(result["rules"]).notation.decisions
    return next(decision.verbs for decision in decisions if decision.ask == ask)


def findings(result: Json) -> Iterator[str]:
    (best, *others), for_the_game = result["choices"], result.get("ranked_by") == "win_chance"
    verb = _verbs(result, result["ask"])[0]
    behind = "win_chance_behind" if for_the_game else "behind"
    finalists = (each for each in others if each["samples"] == best["samples"])
    close = [move_text(each["move"]) for each in finalists if (each[behind]["low"] or 0) <= 0]
    doubt = f" As good, as far as these deals show: {', '.join(close[:_CLOSE_MOVES_NAMED])}."
    gain = f"{show(best['points'])} points this hand and the best edge over the others"
    if for_the_game:
        gain = f"the best chance to win the game, {show(best['win_chance'], RATE)}"
    yield f"{verb} {move_text(best['move'])}, for {gain}.{doubt * bool(close)}"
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
        f"where {move_text(decision['best'])} was better by {show(decision['cost'])} points."
    )


def review_findings(review: Json) -> Iterator[str]:
    faults, total = costly(review), counted(len(review["decisions"]), "decision")
    if not faults:
        yield f"Of {total}, none clearly cost anything."
        return
    yield _verdict(faults[0], review)
    yield f"Of {total}, {len(faults)} clearly cost something."


def verdicts(review: Json) -> list[Json]:
    """Return the costly decisions with their sentences, for the card table."""
    return [each | {"text": _verdict(each, review)} for each in costly(review)]
