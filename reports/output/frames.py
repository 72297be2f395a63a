"""A result as tidy pandas tables. An estimate `x` becomes the columns `x`, `x_low` and `x_high`."""

from typing import Any

import pandas as pd

from simcore.formats import Json
from simcore.results import AnyResult
from simcore.results.play import StartingHands
from simcore.stats.metrics import Rows

from ..outline import report_of


def frames(result: AnyResult, starting_hands: StartingHands | None) -> dict[str, pd.DataFrame]:
    tables: dict[str, Rows] = {}
    for name, rows in report_of(result, starting_hands).rows():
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


def as_csv(frame: pd.DataFrame) -> str:
    """Add a byte-order mark for Excel, and an apostrophe before what looks like a formula."""

    def guarded(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if is_formula else cell

    safe = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        safe[name] = frame[name].map(guarded)
    return "\ufeff" + safe.to_csv(index=False, lineterminator="\n")
