"""What a result says, in plain sentences."""

from collections.abc import Iterator

from reports import advice, comparison_findings, names, qualities
from reports.numbers import counted, magnitude, show
from reports.parts import has_games
from simcore.formats import Json
from simcore.games.catalog import family_of
from simcore.stats.metrics import RATE
from simcore.text import capitalised, listed

KIND_WORDS = {
    "draw": "in the draw",
    "pass": "in passing",
    "bid": "in bidding",
    "lead": "in leading",
    "follow": "in following suit",
    "discard": "when void in the suit led",
}


def findings(result: Json) -> list[str]:
    if not has_games(result):
        return ["No game was finished."]
    return list(_FINDINGS[result["kind"]](result))


def _of_run(run: Json) -> Iterator[str]:
    yield from _of_gifts(run)
    sides = run["rules"]["players"] // run["rules"]["team_size"]
    unit = "hands" if run["single_hands"] else "games"
    best, *others = sorted(run["strategies"], key=lambda entry: -entry["win_rate"]["value"])
    if others:
        rate, rival = best["win_rate"], others[0]["win_rate"]
        is_ahead = rate["low"] is not None and rate["low"] > rival["high"]
        yield (
            f"{names.player(best['name'])} wins {show(rate, RATE)} of its {unit} and "
            f"{names.player(others[0]['name'])} {show(rival, RATE)}; an even share is "
            f"{100 / sides:.3g}%."
            + ("" if is_ahead else " Their intervals overlap, so neither is clearly ahead.")
        )
    felt = [each for each in qualities.felt_metrics(run) if each.applies({"run": run})]
    felt = [each for each in felt if each.name != "first_dealer_win_rate"]  # a flaw gets a warning
    clauses = [each.clause(show(run["metrics"][each.name], each.metric.unit)) for each in felt]
    if run["single_hands"] and not others:
        clauses.insert(0, f"a side scores {show(best['points_per_hand'])} points a hand")
    if clauses and not others:
        clauses[0] = f"among {names.table_of(run)}, {clauses[0]}"
    if clauses:
        yield " ".join(f"{capitalised(clause)}." for clause in clauses)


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


_FINDINGS = {
    "run": _of_run,
    "compare": comparison_findings.findings,
    "duel": _of_explained_duel,
    "tournament": _of_tournament,
    "tune": _of_tuning,
    "train": _of_training,
    "advice": advice.findings,
    "review": advice.review_findings,
}
