"""What a result says, in plain sentences."""

from collections.abc import Iterator

from reports import names, qualities
from reports.numbers import magnitude, show
from reports.parts import statistics_of
from simcore.cards.notation import card_in_words
from simcore.engine.family import family_of
from simcore.engine.keys import sides_of
from simcore.formats import Json
from simcore.stats.metrics import RATE
from simcore.text import capitalised, counted, joined, listed

_WORTH_SAYING = 0.0005  # a smaller figure stands only in the tables


def of_run(run: Json) -> Iterator[str]:
    yield from _of_gifts(run)
    best, *others = run["strategies"]
    if others:
        yield _of_points(run) if run["single_hands"] else _of_wins(run)
    felt = [each for each in qualities.felt_metrics(run) if each.applies({"run": run})]
    felt = [each for each in felt if each.name != "first_dealer_win_rate"]  # a flaw gets a warning
    felt = [each for each in felt if run["metrics"][each.name]["value"] >= _WORTH_SAYING]
    clauses = [each.clause(show(run["metrics"][each.name], each.metric.unit)) for each in felt]
    if run["single_hands"] and not others:
        clauses.insert(0, f"a side scores {show(best['points_per_hand'])} points a hand")
    if clauses and not others:
        clauses[0] = f"among {names.table_of(run)}, {clauses[0]}"
    if clauses:
        yield " ".join(f"{capitalised(clause)}." for clause in clauses)
    yield from _of_starting_hands(run)


def _doubt(best: Json, rival: Json, measure: str) -> str:
    low, high = sorted((best[measure], rival[measure]), key=lambda each: each["value"])
    is_ahead = low["high"] is not None and high["low"] is not None and high["low"] > low["high"]
    return "" if is_ahead else " Their intervals overlap, so neither is clearly ahead."


def _of_wins(run: Json) -> str:
    best, rival, *_ = sorted(run["strategies"], key=lambda each: -each["win_rate"]["value"])
    return (
        f"{names.player(best['name'])} wins {show(best['win_rate'], RATE)} of its games and "
        f"{names.player(rival['name'])} {show(rival['win_rate'], RATE)}; an even share is "
        f"{100 / sides_of(run['rules']):.3g}%.{_doubt(best, rival, 'win_rate')}"
    )


def _of_points(run: Json) -> str:
    """Name the two best strategies of single hands, which are played for points."""
    lowest_wins, measure = family_of(run["rules"]).keys.lowest_wins, "points_per_hand"
    best, rival, *_ = sorted(
        run["strategies"], key=lambda each: each[measure]["value"], reverse=not lowest_wins
    )
    return (
        f"{names.player(best['name'])} scores {show(best[measure])} points a hand and "
        f"{names.player(rival['name'])} {show(rival[measure])}, where "
        f"{'less' if lowest_wins else 'more'} is better.{_doubt(best, rival, measure)}"
    )


def _of_starting_hands(run: Json) -> Iterator[str]:
    """Name the dealt cards whose holders do most and least, if they clearly differ."""
    outcome = statistics_of(run).starting_hand_outcome
    cards = run.get("starting_hands", {}).get("card", ())
    known = [row for row in cards if row[outcome]["low"] is not None]
    if not known:
        return
    most, least = (pick(known, key=lambda row: row[outcome]["value"]) for pick in (max, min))
    if most[outcome]["low"] > least[outcome]["high"]:
        yield (
            f"The deal matters: a player who is dealt {card_in_words(most['card'])} takes "
            f"{show(most[outcome])} {outcome} a hand, and one who is dealt "
            f"{card_in_words(least['card'])} takes {show(least[outcome])}. No other cards are "
            "further apart."
        )


def _of_gifts(run: Json) -> Iterator[str]:
    headings, figures = statistics_of(run).chances, statistics_of(run).seat_figures
    for seat in (each for each in run.get("seats", ()) if each["given"]):
        chances = "; ".join(
            f"{headings[name].lower()} {show(each, RATE)}" for name, each in seat["chances"].items()
        )
        deeds = "".join(f"{text.format(show(seat[n]))}, and " for n, (_, text) in figures.items())
        scorer = "its side " * bool(deeds)
        yield (
            f"Dealt {joined(seat['given'])}, seat {seat['seat']} {deeds}{scorer}scores "
            f"{show(seat['points_per_hand'])} points. Its chances: {chances}."
        )


def _of_duel(duel: Json, single_hands: bool) -> Iterator[str]:
    a, b = duel["a"], duel["b"]
    yield {
        "a": f"{a} is stronger than {b}.",
        "b": f"{b} is stronger than {a}.",
        "equal": f"{a} and {b} are level: each takes 50 ± {duel['margin'] * 100:g}% of the wins.",
        "undecided": f"It is undecided whether {a} or {b} is stronger.",
    }[duel["verdict"]]
    edge = "better" if duel["advantage"]["value"] >= 0 else "worse"
    deeds = [
        f"takes {show(duel['win_share'], RATE)} of the wins",
        f"does {magnitude(duel['advantage'])} points a hand {edge}",
        *[f"rates {show(duel['elo'], signed=True)} Elo"] * (not single_hands),
    ]
    yield f"{a} {listed(deeds)}."


def of_threshold(result: Json, subject: str) -> Iterator[str]:
    """Say how the check of `--fail-below` came out, if there was one."""
    if "failed" in result:
        outcome = "is clearly" if result["failed"] else "is not clearly"
        check = "fails" if result["failed"] else "passes"
        least = f"{result['fail_below']:g} points a hand"
        yield f"{subject} {outcome} below {least}, so the check {check}."


def of_explained_duel(duel: Json) -> Iterator[str]:
    yield from _of_duel(duel, duel["single_hands"])
    yield from of_threshold(duel, "The edge")
    if "explanation" not in duel:
        return
    parts, kinds = duel["explanation"], family_of(duel["rules"]).notation.kinds
    clear = sorted(duel["clear_kinds"], key=lambda kind: -abs(parts[kind]["value"]))
    for verb, sign in (("loses", -1), ("gains", 1)):
        own = [kind for kind in clear if parts[kind]["value"] * sign > 0]
        sizes = [f"{magnitude(parts[kind])} {kinds[kind].words}" for kind in own]
        if sizes:
            yield f"In points a hand, {duel['a']} {verb} {listed(sizes)}."
    if rest := [kinds[kind].words for kind in parts if kind not in clear]:
        yield f"No gain or loss is clear {listed(rest, 'or')}."


def of_tournament(result: Json) -> Iterator[str]:
    first, second = result["ratings"][:2]
    leaders = {first["name"], second["name"]}
    pair = next(each for each in result["pairs"] if {each["a"], each["b"]} == leaders)
    measure = result.get("ranked_by", "elo")
    unit = "Elo" if measure == "elo" else "points a hand"
    ratings = [
        f"{each['name']} at {show(each[measure], signed=True)} {unit}" for each in (first, second)
    ]
    if pair.get(pair["verdict"]) == first["name"]:
        yield f"The highest rating is that of {ratings[0]}, ahead of {ratings[1]}."
    else:
        yield f"The two highest ratings are those of {listed(ratings)}."
    verdict = next(_of_duel(pair, result["single_hands"]))
    yield f"Head to head, {verdict.replace('It is', 'it is', 1)}"


def of_tuning(result: Json) -> Iterator[str]:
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
    yield f"The tuned strategy{' to use' * (duel['verdict'] == 'a')} is {result['spec']}"


def of_training(result: Json) -> Iterator[str]:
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
        yield f"The trained player is in the file {result['player']}."
