"""A result's figures as the rows of tidy tables, by the tables' names."""

from collections.abc import Iterator
from typing import TypeAlias

from reports.advice import move_text
from reports.comparison_findings import effect_sentence
from reports.parts import runs_of, statistics_of
from simcore.formats import Json
from simcore.stats.metrics import Rows

Tables: TypeAlias = Iterator[tuple[str, Rows]]

_DUEL_FIELDS = ("a", "b", "verdict", "games", "hands", "win_share", "advantage", "elo")


def of_advice(result: Json) -> Tables:
    choices = result["choices"]
    yield "choices", [_with_chances(each) | {"move": move_text(each["move"])} for each in choices]


def of_review(result: Json) -> Tables:
    for each in result["decisions"]:
        yield "decisions", [flat_decision(each)]


def flat_decision(decision: Json) -> Json:
    """Return a judged decision with its moves as text, and without what is no single value."""
    moves = {key: move_text(decision[key]) for key in ("move", "best", "other") if key in decision}
    return {k: each for k, each in decision.items() if k not in ("position", "chances")} | moves


def of_tournament(result: Json) -> Tables:
    yield "ratings", result["ratings"]
    yield "pairs", [{key: pair[key] for key in _DUEL_FIELDS} for pair in result["pairs"]]


def of_training(result: Json) -> Tables:
    yield "curve", result["curve"]
    yield from of_duel(result)


def of_tuning(result: Json) -> Tables:
    yield "parameters", result["parameters"]
    for step in result["generations"]:
        yield "generations", [{key: step[key] for key in ("generation", "score")} | step["values"]]
    yield from of_duel(result)


def of_duel(result: Json) -> Tables:
    """The duel may be the confirmation of a tuning or a training."""
    for duel in runs_of(result):
        yield "summary", [{key: duel[key] for key in _DUEL_FIELDS}]
        yield "alone", duel["alone"]
        for kind, part in duel.get("explanation", {}).items():
            is_clear = kind in duel["clear_kinds"]
            yield "explanation", [{"kind": kind, "gain": part, "clear": is_clear}]
        yield "looks", duel.get("looks", [])
        yield from of_run(duel)


def of_comparison(result: Json) -> Tables:
    labels = [variant["label"] for variant in result["variants"]]
    for effect in result["effects"]:
        words = {"variant": labels[effect["variant"]], "sentence": effect_sentence(effect)}
        yield "differences", [effect | words]
    for rank, each in enumerate(result.get("ranking", ()), 1):
        course = {key: each[key] for key in ("games", "dropped", "broken", "meets") if key in each}
        yield "ranking", [{"rank": rank, "variant": each["label"], **course, **each["figures"]}]
    for level in result.get("levels", ()):
        rows = level["comparison"]["effects"]
        for row in rows:
            yield "levels", [{"level": level["name"]} | row | {"variant": labels[row["variant"]]}]
    for variant in result["variants"]:
        skill = [("skill", [variant["skill"]])] if "skill" in variant else []
        for name, rows in (*of_run(variant["run"]), *skill):
            yield name, [{"variant": variant["label"], **row} for row in rows]


def _with_chances(row: Json) -> Json:
    """Return the row with each chance as a column of its own."""
    return {key: value for key, value in row.items() if key != "chances"} | dict(
        row.get("chances", {})
    )


def of_run(run: Json) -> Tables:
    for each in run.get("seats", ()):
        yield "seats", [_with_chances(each) | {"given": " ".join(each["given"])}]
    for entry in run["strategies"]:
        yield "strategies", [{key: each for key, each in entry.items() if key != "breakdowns"}]
        for name, rows in entry.get("breakdowns", {}).items():
            yield f"{name}_by_strategy", [{"strategy": entry["name"], **row} for row in rows]
    yield "metrics", [{"metric": name, **each} for name, each in run["metrics"].items()]
    yield "counts", [{"event": name, "count": count} for name, count in run["counts"].items()]
    yield from (run["breakdowns"] | run.get("starting_hands", {})).items()
    for name, found in run["distributions"].items():
        if table := statistics_of(run).cross_tables.get(name):
            cases = zip(found[table.rows[0]], found[table.columns[0]], found["counts"], strict=True)
            yield name, [{table.rows[1]: a, table.columns[1]: b, "count": n} for a, b, n in cases]
            continue
        for histogram in found if isinstance(found, list) else [found]:
            width, strategy = histogram["bin_width"], histogram.get("name")
            start = {"distribution": name, "strategy": strategy, "bin_width": width}
            bins = zip(histogram["values"], histogram["counts"], strict=True)
            yield "distributions", [start | {"value": value, "count": n} for value, n in bins]
