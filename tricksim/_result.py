"""A study's result, and saving and loading it."""

import functools
import json
import pathlib
from typing import TYPE_CHECKING, Any

from reports import folder as folders
from reports.outline import outline
from reports.terminal import as_text
from simcore.errors import unknown
from simcore.files import read_path
from simcore.formats import FORMAT, VERSION, Json
from simcore.rules.ruleset import RuleSet
from tricksim._options import Path

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Result:
    """`data` is the JSON. Its fields, and the tables in `tables`, are also attributes."""

    def __init__(self, data: dict[str, Any], starting_hands: dict[str, Any] | None = None) -> None:
        self.data = data
        self._starting_hands = starting_hands

    @property
    def _whole(self) -> dict[str, Any]:
        return self.data | {"starting_hands": self._starting_hands or {}}

    @functools.cached_property
    def tables(self) -> "dict[str, DataFrame]":
        from reports.frames import frames

        return frames(self._whole)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "data":
            raise AttributeError(name)
        is_plain = name in self.data and not isinstance(self.data[name], list | dict)
        if not is_plain and name in self.tables:
            return self.tables[name]
        if name in self.data:
            return self.data[name]
        raise AttributeError(str(unknown("table or field", name, [*self.tables, *self.data])))

    def to_json(self) -> str:
        return json.dumps(self.data, allow_nan=False)

    def plot(self, name: str | None = None) -> "Figure":
        """The chart of this name, or else the main one."""
        from reports.charts import charts, reported

        drawn = charts(self._whole)
        chosen = name or next(iter(reported(self._whole)), "main")
        if chosen not in drawn:
            raise unknown("chart", chosen, drawn)
        return drawn[chosen]()

    def save(self, folder: Path, force: bool = False) -> None:
        """Write the result, its tables, its charts and its report."""
        out = read_path(folder, "the folder to save in")
        with folders.claim(out, force):
            folders.discard_study(out)
            folders.write_study(out, self.data, self._starting_hands, True, force)

    def __str__(self) -> str:
        return as_text(outline(self._whole))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from reports.pages import fragment

        return fragment(outline(self._whole))


def heading(kind: str, rules: RuleSet, seed: int) -> Json:
    """Return the first fields of a result that is about one rule set."""
    return {"format": FORMAT, "kind": kind, "version": VERSION, "seed": seed} | rules.description()


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a study. `result` holds what was known by then."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type, tuple[Result]]:
        return type(self), (self.result,)


def load(folder: Path) -> Result:
    """A result that was saved in a folder."""
    return Result(*folders.read_result(read_path(folder, "the saved result")))


def report(folder: Path, format: str = "html", force: bool = False) -> pathlib.Path:
    """Make a saved result's tables, charts and report again. Returns the report's path.

    A result in a file of another name, such as `moon.json`, gets the folder `moon-report`.
    """
    kind = {"markdown": "md"}.get(format.lower(), format.lower())
    if kind not in ("html", "md"):
        raise unknown("format", format, ["html", "md"])
    result, out = load(folder), read_path(folder, "the saved result")
    if out.is_file():
        out = out.parent if out.name == folders.RESULT else out.with_name(f"{out.stem}-report")
    with folders.claim(out, force=True), folders.reading(out):
        return folders.write_report(out, result._whole, kind, force)
