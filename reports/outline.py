"""A result as the text that the terminal, the page and Markdown all show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reports import names, sheets
from reports.comparison_findings import headline_count
from reports.findings import findings
from reports.numbers import counted
from reports.parts import all_runs_of, has_games, runs_of
from reports.scorecards import scorecards
from reports.sheet import Sheet
from reports.warnings import caveats, warnings
from simcore.formats import Json
from simcore.games.catalog import lower, with_every_key
from simcore.text import listed


@dataclass(frozen=True)
class Outline:
    """`scorecards` come before the charts, `sheets` after them, and `rules` with the method."""

    title: str
    played: str
    findings: list[str]
    headline_count: int  # of the findings, which a page shows above its first scorecard
    warnings: list[str]
    caveats: list[str]  # those of the warnings that printed text must carry too
    scorecards: list[Sheet]
    sheets: list[Sheet]
    rules: Sheet
    method: list[str]
    command: str


def outline(result: Json) -> Outline:
    is_played = has_games(result)
    return Outline(
        title=_title(result),
        played=_played(result),
        findings=findings(result),
        headline_count=headline_count(result),
        warnings=warnings(result),
        caveats=list(caveats(result)),
        scorecards=_shown(scorecards(result) if is_played and result["kind"] == "compare" else ()),
        sheets=_shown(sheets.of_result(result) if is_played else ()),
        rules=_rules(result),
        method=list(_method(result)),
        command=result.get("command", ""),
    )


def _shown(all_sheets: Iterable[Sheet]) -> list[Sheet]:
    """Those that have rows, each under a title of its own."""
    found, titles = [], Counter[str]()
    for sheet in (each for each in all_sheets if each.rows):
        titles[sheet.title] += 1
        repeat = f" ({titles[sheet.title]})" * (titles[sheet.title] > 1)
        found.append(replace(sheet, title=sheet.title + repeat))
    return found


def _changes(run: Json) -> list[str]:
    return [f"{key}={run['changes'][key]}" for key in names.changed_keys(run)]


def _title(result: Json) -> str:
    if result["kind"] != "compare":
        kind = "" if result["kind"] == "run" else f"{result['kind'].capitalize()}: "
        return kind + names.rules_in_words(result)
    named, first = names.variant_names(result), runs_of(result)[0]
    starts = list(dict.fromkeys(each.start for each in named))
    if 1 < len(starts) <= names.MOST_CLAUSES:
        return f"{listed(starts, 'or')}?"
    if len(starts) > 1:
        return f"{len(named)} sets of rules compared"
    varied = names.differing_keys(runs_of(result))
    shared = {key: value for key, value in first["changes"].items() if key not in varied}
    game = names.rules_in_words(first | {"changes": shared})
    if len(named) == 2 and named[1].clauses:
        return f"{game}: what if {' and '.join(named[1].clauses)}?"
    return f"{game}: {len(named)} ways to play"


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
    runs, seconds = all_runs_of(result), result["timing"]["seconds"]
    if result["kind"] == "train":
        rival = "itself" if result["self_play"] else result["against"]
        trained = f"{counted(result['hands'], 'hand')} against {rival}, from {result['start']}"
        return f"{trained}; seed {result['seed']}, {seconds:.1f} s."
    games, hands = (sum(run[key] for run in runs) for key in ("games", "hands"))
    amount = f"{counted(games, 'game')} ({counted(hands, 'hand')})"
    if runs and runs[0]["single_hands"]:
        amount = counted(hands, "single hand")
    if result["kind"] == "tune":
        amount = f"{counted(len(result['generations']), 'generation')}, then {amount}"
    by = listed(
        [
            (names.players if result["kind"] == "compare" else names.player)(each)
            for each in strategy_names(result)
        ]
    )
    return f"{amount} played by {by}; seed {result['seed']}, {seconds:.1f} s."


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
    if result["kind"] in ("run", "compare") and not runs_of(result)[0]["single_hands"]:
        margins = {lower(with_every_key(run["rules"])).close_margin for run in runs_of(result)}
        points = listed([str(margin) for margin in sorted(margins)], "or")
        yield f"A game ends close if it is won by at most {points} points."
    if "ranking" in result:
        yield (
            "The variants played ever longer rounds, and each has the figures of its last. The "
            "pick then played fresh deals, since being picked flatters it."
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
    if "explained_by" in result:
        yield (
            "To find the gains, the same deals are played again while the two strategies make more "
            "and more kinds of decision for each other. A kind's gain is half of what exchanging "
            "it takes from the first strategy's edge, so the gains add up to the edge. At such a "
            "seat each strategy sees only the decisions that it makes, and the two share "
            "view.memory."
        )
    elif "explanation" in result:  # it was stored with checkpoint format 2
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
