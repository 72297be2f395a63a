"""What a result says, in plain sentences, and what its reader should be warned of."""

import re
from collections.abc import Iterator

from reports import advice
from reports.numbers import counted, listed, magnitude, show
from simcore.formats import Json
from simcore.games.catalog import family_of, with_every_key
from simcore.stats.intervals import FEW_BLOCKS, half_width
from simcore.stats.metrics import RATE
from simcore.studies.compare import METRICS
from simcore.studies.levels import HOLDS, SOME

KIND_WORDS = {
    "draw": "in the draw",
    "pass": "in passing",
    "bid": "in bidding",
    "lead": "in leading",
    "follow": "in following suit",
    "discard": "when void in the suit led",
}
_WIDE = 0.05
_MOST_SENTENCES = 3
_WITHOUT_GAMES_OF_THEIR_OWN = ("tune", "train", "advice", "review")


def runs_of(result: Json) -> list[Json]:
    """The parts of a result that each have their own rules and games."""
    if result["kind"] == "compare":
        return [variant["run"] for variant in result["variants"]]
    if result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN:
        return [result["confirmation"]] if result.get("confirmation") else []
    return [result]


def has_games(result: Json) -> bool:
    return result["kind"] in _WITHOUT_GAMES_OF_THEIR_OWN or bool(runs_of(result)[0]["games"])


def findings(result: Json) -> list[str]:
    if not has_games(result):
        return ["No game was finished."]
    return list(_FINDINGS[result["kind"]](result))


def _of_run(run: Json) -> Iterator[str]:
    yield from _of_gifts(run)
    metrics, sides = run["metrics"], run["rules"]["players"] // run["rules"]["team_size"]
    unit = "hands" if run["single_hands"] else "games"
    best, *others = sorted(run["strategies"], key=lambda entry: -entry["win_rate"]["value"])
    if others:
        rate, rival = best["win_rate"], others[0]["win_rate"]
        is_ahead = rate["low"] is not None and rate["low"] > rival["high"]
        yield (
            f"{best['name']} wins {show(rate, RATE)} of its {unit} and {others[0]['name']} "
            f"{show(rival, RATE)}; an even share is {100 / sides:.3g}%."
            + ("" if is_ahead else " Their intervals overlap, so neither is clearly ahead.")
        )
    else:
        points = show(best["points_per_hand"])
        yield f"With {best['name']} at every seat, a side scores {points} points a hand."
    sentences = [
        metric.summary.format(show(metrics[name], metric.unit))
        for name, metric in family_of(run["rules"]).table_metrics.items()
        if metric.summary
        and metric.matters(with_every_key(run["rules"]))
        and metrics.get(name, {}).get("value") is not None
    ]
    if sentences:
        yield " ".join(sentences)


def effect_sentence(effect: Json) -> str:
    """Such as "games run 1.3 ± 0.02 hands longer"."""
    metric, difference = METRICS[effect["scope"]][effect["metric"]], effect["difference"]
    if not difference["value"]:
        return f"{effect_label(effect)}: no change"
    text = re.sub(r"\((\w+)\|(\w+)\)", r"\1" if difference["value"] > 0 else r"\2", metric.change)
    text = text.format(magnitude(difference, metric.unit))
    where = "in its duel, " * (effect["scope"] == "skill")
    return f"{where}{effect['strategy']} {text}" if effect["strategy"] else text


def effect_label(effect: Json) -> str:
    label = METRICS[effect["scope"]][effect["metric"]].label
    if effect["scope"] == "table":
        return label
    return f"{effect['strategy']}{' in its duel' * (effect['scope'] == 'skill')}: {label.lower()}"


def _of_comparison(result: Json) -> Iterator[str]:
    labels = [variant["label"] for variant in result["variants"]]
    clear: dict[int, list[str]] = {}
    for effect in result["effects"]:
        if effect["clear"]:
            clear.setdefault(effect["variant"], []).append(effect_sentence(effect))
    for variant, sentences in list(clear.items())[:_MOST_SENTENCES]:
        yield f"With {labels[variant]} in place of {labels[0]}, {', and '.join(sentences[:2])}."
    quiet = [label for number, label in enumerate(labels) if number and number not in clear]
    if quiet and len(clear) < _MOST_SENTENCES:
        names = " or ".join(quiet) if len(quiet) <= 3 else f"{len(quiet)} of the variants"
        yield f"Nothing clearly changes with {names} in place of {labels[0]}."
    if "levels" in result:
        yield from _of_levels(result)


def _of_gifts(run: Json) -> Iterator[str]:
    headings = family_of(run["rules"]).chances.CHANCES
    for seat in (each for each in run.get("seats", ()) if each["given"]):
        chances = "; ".join(
            f"{headings[name].lower()} {show(each, RATE)}" for name, each in seat["chances"].items()
        )
        yield (
            f"Dealt {' '.join(seat['given'])}, seat {seat['seat']} takes {show(seat['tricks'])} "
            f"tricks, and its side scores {show(seat['points_per_hand'])} points. "
            f"Its chances: {chances}."
        )


def _of_duel(duel: Json) -> Iterator[str]:
    a, b = duel["a"], duel["b"]
    yield {
        "a": f"{a} is stronger than {b}.",
        "b": f"{b} is stronger than {a}.",
        "equal": f"{a} and {b} are level: each takes 50 ± {duel['margin'] * 100:g}% of the wins.",
        "undecided": f"It is undecided whether {a} or {b} is stronger.",
    }[duel["verdict"]]
    edge = "better" if duel["advantage"]["value"] >= 0 else "worse"
    yield (
        f"{a} takes {show(duel['win_share'], RATE)} of the wins, "
        f"does {magnitude(duel['advantage'])} points a hand {edge}, "
        f"and rates {show(duel['elo'], signed=True)} Elo."
    )


def _of_explained_duel(duel: Json) -> Iterator[str]:
    yield from _of_duel(duel)
    if "explanation" not in duel:
        return
    parts = duel["explanation"]
    clear = sorted(duel["clear_kinds"], key=lambda kind: -abs(parts[kind]["value"]))
    for verb, sign in (("loses", -1), ("gains", 1)):
        own = [kind for kind in clear if parts[kind]["value"] * sign > 0]
        sizes = [f"{magnitude(parts[kind])} {KIND_WORDS[kind]}" for kind in own]
        if sizes:
            yield f"In points a hand, {duel['a']} {verb} {listed(sizes)}."
    if rest := [KIND_WORDS[kind] for kind in parts if kind not in clear]:
        yield f"No gain or loss is clear {listed(rest, 'or')}."


def _of_tournament(result: Json) -> Iterator[str]:
    first, second = result["ratings"][:2]
    yield (
        f"{first['name']} rates highest, at {show(first['elo'], signed=True)} Elo, ahead of "
        f"{second['name']} at {show(second['elo'], signed=True)}."
    )
    names = {first["name"], second["name"]}
    yield "Head to head, " + next(
        _of_duel(next(p for p in result["pairs"] if {p["a"], p["b"]} == names))
    ).replace("It is", "it is", 1)


def _of_tuning(result: Json) -> Iterator[str]:
    duel = result["confirmation"]
    if not duel or not duel["games"]:
        done = counted(len(result["generations"]), "generation")
        yield f"After {done}, not yet confirmed: {result['spec']}"
        return
    outcome = {"a": "beat", "b": "lose to"}.get(duel["verdict"], "do not clearly beat")
    yield (
        f"On fresh deals the tuned values {outcome} {result['against']}: they take "
        f"{show(duel['win_share'], RATE)} of the wins, with an edge of "
        f"{show(duel['advantage'], signed=True)} points a hand."
    )
    yield f"The spec{' to use' * (duel['verdict'] == 'a')}: {result['spec']}"


def _of_training(result: Json) -> Iterator[str]:
    if not result["curve"]:
        yield "Nothing was learned yet."
        return
    before, after = result["curve"][0], result["curve"][-1]
    yield (
        f"After {counted(after['hands'], 'hand')} it takes {show(after['win_share'], RATE)} of the "
        f"wins against {result['against']}, with an edge of "
        f"{show(after['advantage'], signed=True)} points a hand. It began at "
        f"{show(before['win_share'], RATE)} and {show(before['advantage'], signed=True)}."
    )
    if result["player"]:
        yield f"Seat it with -p and the path of {result['player']}."


def level_verdict(finding: Json) -> str:
    if finding["verdict"] == SOME:
        return f"is clear only among {' and '.join(finding['clear'])} players"
    return "holds at every level" if finding["verdict"] == HOLDS else "goes opposite ways"


def _of_levels(result: Json) -> Iterator[str]:
    labels = [variant["label"] for variant in result["variants"]]
    for finding in result["across_levels"][:_MOST_SENTENCES]:
        metric = METRICS[finding["scope"]][finding["metric"]]
        sizes = ", ".join(
            f"{name} {show(each, metric.unit, signed=True)}"
            for name, each in finding["differences"].items()
        )
        label, verdict = labels[finding["variant"]], level_verdict(finding)
        yield f"{metric.label} under {label}: the change {verdict} ({sizes})."


_FINDINGS = {
    "run": _of_run,
    "compare": _of_comparison,
    "duel": _of_explained_duel,
    "tournament": _of_tournament,
    "tune": _of_tuning,
    "train": _of_training,
    "advice": advice.findings,
    "review": advice.review_findings,
}


def caveats(result: Json) -> Iterator[str]:
    if not result.get("complete", True):
        yield "Unfinished: the study was interrupted, and these figures cover what was played."
    if objects := result.get("objects"):
        yield (
            f"{listed(objects)} played from within a Python program, so this study cannot be "
            "resumed, or repeated from the command line."
        )


def warnings(result: Json) -> list[str]:
    found = list(caveats(result))
    capped = sum(run["capped"] for run in runs_of(result))
    if capped:
        found.append(
            f"{counted(capped, 'game')} reached max_hands first, and went to the leader (capped)."
        )
    is_decided = result.get("verdict") in ("a", "b", "equal")
    parts = [*runs_of(result), *result.get("pairs", ())]
    rates = [entry["win_rate"] for part in parts for entry in part.get("strategies", ())]
    is_tiny = any(part["blocks"] < FEW_BLOCKS for part in parts)
    if not is_decided and (is_tiny or any(half_width(rate) > _WIDE for rate in rates)):
        found.append("The intervals are too wide to conclude much; play more games.")
    return found
