"""A study's result, and saving and loading it."""

import functools
import json
import pathlib
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from simcore.errors import InputError, TricksimError, unknown
from simcore.files import read_path
from simcore.results import AnyResult
from simcore.results.play import StartingHands
from simcore.studies.saving.folder import RESULT, TRAINING_FILE, StudyFolder
from simcore.studies.saving.results import read_result, result_files
from tricksim._options import Path
from tricksim._reports.outline import outline
from tricksim._reports.output.files import recognised_files, report_files, report_names
from tricksim._reports.output.terminal import as_text
from tricksim._reports.wording.paths import without_full_paths

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Data = TypeVar("Data", bound=AnyResult, covariant=True)


class Result(Generic[Data]):
    """`data` is the JSON, whose types are in `tricksim.results`.

    Its fields, and the tables in `tables`, are also attributes.
    """

    def __init__(self, data: Data, starting_hands: StartingHands | None = None) -> None:
        self.data = data
        self._starting_hands = starting_hands

    @functools.cached_property
    def tables(self) -> "dict[str, DataFrame]":
        from tricksim._reports.output.frames import frames

        return frames(self.data, self._starting_hands)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "data":
            raise AttributeError(name)
        fields: dict[str, object] = dict(self.data)
        is_plain = name in fields and not isinstance(fields[name], list | dict)
        if not is_plain and name in self.tables:
            return self.tables[name]
        if name in fields:
            return fields[name]
        raise AttributeError(str(unknown("table or field", name, [*self.tables, *fields])))

    def to_json(self) -> str:
        return json.dumps(self.data, allow_nan=False)

    def plot(self, name: str | None = None) -> "Figure":
        """Return the chart of this name, or else the main one. "answer" is the picture to share."""
        from tricksim._reports.charts import answer_picture, charts, reported

        if name == "answer":
            return answer_picture(without_full_paths(self.data), self._starting_hands)
        drawn = charts(self.data, self._starting_hands)
        chosen = name or next(iter(reported(self.data, self._starting_hands)), "main")
        if chosen not in drawn:
            raise unknown("chart", chosen, drawn)
        return drawn[chosen]()

    def save(self, folder: Path, force: bool = False) -> None:
        """Write the result, its tables, its charts and its report."""
        out = study_folder(read_path(folder, "the folder to save in"), force)
        with out.claimed():
            out.discard_study()
            self._write(out, is_reported=True)

    def _write(self, folder: StudyFolder, is_reported: bool) -> None:
        folder.replace_result(result_files(self.data, self._starting_hands))
        if is_reported:
            folder.remove_own([TRAINING_FILE])
            folder.write_beside_foreign(report_files(self.data, self._starting_hands, "html"))

    def __str__(self) -> str:
        return as_text(outline(self.data, self._starting_hands))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from tricksim._reports.output.pages import fragment

        return fragment(outline(self.data, self._starting_hands))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a study. `result` holds what was known by then."""

    def __init__(self, result: Result[Any]) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type, tuple[Result[Any]]]:
        return type(self), (self.result,)


class CannotGoOnError(InputError):
    """A stored study cannot be resumed. `result` holds what it has, if it has anything."""

    def __init__(self, message: str, result: Result[Any] | None = None) -> None:
        super().__init__(message)
        self.result = result


def finished(
    result: Result[Data], folder: StudyFolder | None, is_reported: bool = True
) -> Result[Data]:
    """Save a study's result in its folder, if it has one. An unfinished result is raised."""
    if folder:
        result._write(folder, is_reported)
    if not result.data.get("complete", True):
        raise Interrupted(result)
    return result


def finished_anew(result: Result[Data], folder: StudyFolder | None) -> Result[Data]:
    """Clear the folder and save a result there. This is for a study that keeps no checkpoint."""
    if folder:
        folder.discard_study()
    return finished(result, folder)


def study_folder(path: pathlib.Path, force: bool) -> StudyFolder:
    return StudyFolder(path, force, report_names(), recognised_files)


def load(folder: Path) -> Result[Any]:
    """Return a result that was saved in a folder."""
    return Result(*read_result(read_path(folder, "the saved result")))


def report(folder: Path, format: str = "html", force: bool = False) -> pathlib.Path:
    """Make a saved result's tables, charts and report again. Returns the report's path.

    A result in a file of another name, such as `moon.json`, gets the folder `moon-report`.
    """
    kind = {"markdown": "md"}.get(format.lower(), format.lower())
    if kind not in ("html", "md"):
        raise unknown("format", format, ["html", "md"])
    result, out = load(folder), read_path(folder, "the saved result")
    if out.is_file():
        out = out.parent if out.name == RESULT else out.with_name(f"{out.stem}-report")
    try:
        files = report_files(result.data, result._starting_hands, kind)
    except (LookupError, TypeError, ValueError) as error:
        raise TricksimError(
            f"making the report failed with {error!r}; that is a fault in tricksim, unless the "
            "result was edited"
        ) from error
    place = study_folder(out, force)
    with place.claimed(is_for_its_study=True):
        for name in files:
            place.check_free(name, "move it, or add --force to overwrite it")
        place.write(files)
    return out / f"report.{kind}"
