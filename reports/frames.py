"""A result as tidy pandas tables. An estimate `x` becomes the columns `x`, `x_low` and `x_high`."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from reports.advice import move_text
from reports.comparison_findings import effect_sentence
from reports.parts import runs_of
from simcore.formats import Json
from simcore.games.catalog import family_of

Rows = list[Json]

_DUEL_FIELDS = ("a", "b", "verdict", "games", "hands", "win_share", "advantage", "elo")


def frames(result: Json) -> dict[str, pd.DataFrame]:
    tables: dict[str, Rows] = {}
    for name, rows in _tables(result):
        tables.setdefault(name, []).extend(map(_flat, rows))
    return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}


def _flat(row: Json) -> Json:
    flat = {}
    for key, value in row.items():
        if isinstance(value, dict):
            for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high")):
                flat[key + suffix] = float("nan") if value[part] is None else value[part]
        else:
            flat[key] = value
    return flat


def _tables(result: Json) -> Iterator[tuple[str, Rows]]:
    kind = result["kind"]
    if kind == "compare":
        yield from _of_comparison(result)
    elif kind == "advice":
        yield (
            "choices",
            [_with_chances(each) | {"move": move_text(each["move"])} for each in result["choices"]],
        )
    elif kind == "review":
        yield (
            "decisions",
            [
                each | {key: move_text(each[key]) for key in ("move", "best")}
                for each in result["decisions"]
            ],
        )
    elif kind == "tournament":
        yield "ratings", result["ratings"]
        yield "pairs", [{key: pair[key] for key in _DUEL_FIELDS} for pair in result["pairs"]]
    else:
        if kind == "train":
            yield "curve", result["curve"]
        if kind == "tune":
            yield "parameters", result["parameters"]
            steps = result["generations"]
            yield (
                "generations",
                [
                    {"generation": s["generation"], "score": s["score"], **s["values"]}
                    for s in steps
                ],
            )
        for run in runs_of(result):
            if "verdict" in run:
                yield "summary", [{key: run[key] for key in _DUEL_FIELDS}]
                yield "alone", run["alone"]
                yield (
                    "explanation",
                    [
                        {"kind": kind, "gain": part, "clear": kind in run["clear_kinds"]}
                        for kind, part in run.get("explanation", {}).items()
                    ],
                )
                yield "looks", run.get("looks", [])
            yield from _of_run(run)


def _of_comparison(result: Json) -> Iterator[tuple[str, Rows]]:
    labels = [variant["label"] for variant in result["variants"]]
    yield (
        "differences",
        [
            effect | {"variant": labels[effect["variant"]], "sentence": effect_sentence(effect)}
            for effect in result["effects"]
        ],
    )
    yield (
        "ranking",
        [
            {
                "rank": rank,
                "variant": each["label"],
                **{key: each[key] for key in ("games", "dropped", "meets")},
                **each["figures"],
            }
            for rank, each in enumerate(result.get("ranking", ()), 1)
        ],
    )
    for level in result.get("levels", ()):
        rows = level["comparison"]["effects"]
        yield (
            "levels",
            [{"level": level["name"]} | row | {"variant": labels[row["variant"]]} for row in rows],
        )
    for variant in result["variants"]:
        skill = [("skill", [variant["skill"]])] if "skill" in variant else []
        for name, rows in (*_of_run(variant["run"]), *skill):
            yield name, [{"variant": variant["label"], **row} for row in rows]


def _with_chances(row: Json) -> Json:
    """Each chance as a column of its own."""
    return {key: value for key, value in row.items() if key != "chances"} | dict(
        row.get("chances", {})
    )


def _of_run(run: Json) -> Iterator[tuple[str, Rows]]:
    yield (
        "seats",
        [_with_chances(each) | {"given": " ".join(each["given"])} for each in run.get("seats", ())],
    )
    for entry in run["strategies"]:
        yield "strategies", [{key: each for key, each in entry.items() if key != "breakdowns"}]
        for name, rows in entry.get("breakdowns", {}).items():
            yield f"{name}_by_strategy", [{"strategy": entry["name"], **row} for row in rows]
    yield "metrics", [{"metric": name, **each} for name, each in run["metrics"].items()]
    yield "counts", [{"event": name, "count": count} for name, count in run["counts"].items()]
    yield from (run["breakdowns"] | run.get("starting_hands", {})).items()
    for name, found in run["distributions"].items():
        if table := family_of(run["rules"]).figures.CROSS_TABLES.get(name):
            cases = zip(found[table.rows[0]], found[table.columns[0]], found["counts"], strict=True)
            yield name, [{table.rows[1]: a, table.columns[1]: b, "count": n} for a, b, n in cases]
            continue
        for histogram in found if isinstance(found, list) else [found]:
            start = {
                "distribution": name,
                "strategy": histogram.get("name"),
                "bin_width": histogram["bin_width"],
            }
            bins = zip(histogram["values"], histogram["counts"], strict=True)
            yield "distributions", [start | {"value": value, "count": n} for value, n in bins]


def as_csv(frame: pd.DataFrame) -> str:
    """With a byte-order mark for Excel, and an apostrophe before text that looks like a formula."""

    def guarded(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if is_formula else cell

    safe = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        safe[name] = frame[name].map(guarded)
    return "\ufeff" + safe.to_csv(index=False, lineterminator="\n")
