"""A result as the text that the terminal, the page and Markdown all show."""

from collections.abc import Iterator
from dataclasses import dataclass

from reports import sheets
from reports.findings import caveats, findings, has_games, runs_of, warnings
from reports.numbers import counted
from reports.sheets import Sheet
from simcore.formats import Json


@dataclass(frozen=True)
class Outline:
    title: str
    played: str
    findings: list[str]
    warnings: list[str]
    caveats: list[str]  # those of the warnings that printed text must carry too
    sheets: list[Sheet]
    rules: Sheet
    method: list[str]
    command: str


def outline(result: Json) -> Outline:
    return Outline(
        title=_title(result),
        played=_played(result),
        findings=findings(result),
        warnings=warnings(result),
        caveats=list(caveats(result)),
        sheets=[sheet for sheet in sheets.of_result(result) if sheet.rows]
        if has_games(result)
        else [],
        rules=_rules(result),
        method=list(_method(result)),
        command=result.get("command", ""),
    )


def _changes(run: Json) -> list[str]:
    implied = ("max_hands", "target") if run.get("single_hands") else ()
    return [f"{key}={value}" for key, value in run["changes"].items() if key not in implied]


def _title(result: Json) -> str:
    if result["kind"] == "compare":
        bases = dict.fromkeys(run["base"] for run in runs_of(result))
        varied = f": {', '.join(result['grid'])}" if result["grid"] else ""
        return f"Comparing rules of {', '.join(bases)}{varied}"
    changes = _changes(result)
    listed = ", ".join(changes) if len(changes) <= 3 else f"{len(changes)} house rules"
    rules = f"{result['base']} with {listed}" if changes else result["base"]
    return rules if result["kind"] == "run" else f"{result['kind'].capitalize()}: {rules}"


def strategy_names(result: Json) -> list[str]:
    if result["kind"] == "tune":
        return list(dict.fromkeys([result["strategy"], result["against"]]))
    if result["kind"] == "train":
        return [result["against"]]
    if "levels" in result:
        return [name for level in result["levels"] for name in strategy_names(level["comparison"])]
    entries = result.get("ratings") or runs_of(result)[0]["strategies"]
    return list(dict.fromkeys(entry["name"] for entry in entries))


def _played(result: Json) -> str:
    if result["kind"] == "advice":
        deals = counted(result["choices"][0]["samples"], "deal")
        by = result.get("others", "heuristic")
        return f"Seat {result['seat']}; {deals} played out by {by}; seed {result['seed']}."
    if result["kind"] == "review":
        return (
            f"Each decision is judged on what its seat could know, with the others taken to play "
            f"like {result['others']}; seed {result['seed']}."
        )
    runs, seconds = runs_of(result), result["timing"]["seconds"]
    if result["kind"] == "train":
        rival = "itself" if result["self_play"] else result["against"]
        trained = f"{counted(result['hands'], 'hand')} against {rival}, from {result['start']}"
        return f"{trained}; seed {result['seed']}, {seconds:.1f} s."
    runs = [
        run for level in result.get("levels", ()) for run in runs_of(level["comparison"])
    ] or runs
    games, hands = (sum(run[key] for run in runs) for key in ("games", "hands"))
    amount = f"{counted(games, 'game')} ({counted(hands, 'hand')})"
    if runs and runs[0]["single_hands"]:
        amount = counted(hands, "single hand")
    if result["kind"] == "tune":
        amount = f"{counted(len(result['generations']), 'generation')}, then {amount}"
    names = ", ".join(strategy_names(result))
    return f"{amount} played by {names}; seed {result['seed']}, {seconds:.1f} s."


def _rules(result: Json) -> Sheet:
    labelled = [(variant["label"], variant["run"]) for variant in result.get("variants", ())]
    rows = [
        [*[label] * bool(labelled), run["base"], ", ".join(_changes(run)) or "nothing"]
        for label, run in labelled or [("", result)]
    ]
    header = [*["Variant"] * bool(labelled), "Preset", "Differs from it in"]
    return Sheet("Rules", header, rows, text_columns=len(header))


def _method(result: Json) -> Iterator[str]:
    yield (
        "Each figure is followed by its 95% interval. A block is one sequence of deals, played "
        "once in each seating, and the intervals come from the variance between blocks."
    )
    if result["kind"] == "compare":
        yield (
            "Every variant played the same deals, and the intervals are those of the paired "
            "differences. An effect is called clear only after Holm's correction over the table."
        )
    trainings = max(
        (run.get("trainings", 0) for run in (*runs_of(result), *result.get("pairs", ()))), default=0
    )
    if trainings > 1:
        yield (
            f"The learned players adapted {trainings} times over, and the intervals include the "
            "luck of that training."
        )
    elif trainings:
        yield (
            "The learned players adapted once. The intervals leave out the luck of that training, "
            "which --trainings measures."
        )
    if result.get("anytime"):
        yield "The duel stopped by itself, so its intervals are wider ones that hold at every look."
    if "explanation" in result:
        yield (
            "Each gain is what the first strategy's edge loses when the second makes that one kind "
            "of decision for it, on the same deals. Decisions bear on each other, so the gains "
            "need not add up to the edge. At such a seat each strategy sees only the decisions "
            "that it makes, and the two share view.memory."
        )
    if result["kind"] == "tournament":
        yield "Every pair played a duel. The ratings are Bradley-Terry fits with a mean of zero."
    if result["kind"] == "tune":
        yield "CMA-ES chose the values on some deals, and they were then tested on fresh ones."
    yield (
        "The figures hold for the strategies that played; people may play otherwise. "
        f"Made with tricksim {result['version']}."
    )
