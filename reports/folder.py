"""The folder that `--out` names: who may write there, and what it holds."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reports.guides import PROGRAM
from reports.outline import outline
from simcore.engine.family import families
from simcore.errors import InputError
from simcore.files import DRAFT, check_spared, check_writable, replace_file, writing
from simcore.formats import FORMAT, Json, read_document
from simcore.notices import notice
from simcore.studies.checkpoint import CHECKPOINT, Checkpoint
from simcore.studies.train import PLAYER_FILE, TRAINING_FILE

MANIFEST = ".tricksim-files.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Manifest:
    """The hashes of what was written under each name. A file that has been edited is the user's."""

    def __init__(self, folder: Path, force: bool = False) -> None:
        self._folder, self._force = folder, force
        self._hashes: dict[str, list[str]] = {}
        with contextlib.suppress(InputError, KeyError, TypeError, AttributeError):
            listed = read_document(folder / MANIFEST, "list of files")["files"]
            self._hashes = {name: list(hashes) for name, hashes in listed.items()}

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def adopt(self, name: str, content: bytes) -> None:
        self._hashes.setdefault(name, []).append(_digest(content))

    def owns(self, name: str) -> bool:
        path = self._folder / name
        with contextlib.suppress(OSError):
            return path.is_file() and _digest(path.read_bytes()) in self._hashes.get(name, ())
        return False

    def foreign(self, names: Iterable[str]) -> list[str]:
        """Those of the names under which the folder holds something that is not ours."""
        return [name for name in names if (self._folder / name).exists() and not self.owns(name)]

    def read(self, name: str) -> bytes:
        """Return a file's content, which is empty if there is no such file."""
        path = self._folder / name
        return path.read_bytes() if path.is_file() else b""

    def check_free(self, name: str) -> None:
        """Refuse to go on if writing this file would destroy one of the user's."""
        if self.foreign([name]) and not self._force:
            raise InputError(
                f"{self._folder / name} is not as tricksim wrote it; move it away, and resume"
            )

    def write(self, files: Mapping[str, bytes]) -> None:
        """The old and the new contents are listed first, so that a crash disowns neither."""
        for name, content in files.items():
            self.adopt(name, content)
        self._save()
        for name, content in files.items():
            with writing(self._folder / name):
                replace_file(self._folder / name, content)
            self._hashes[name] = [_digest(content)]
        self._save()

    def remove_own(self, names: Iterable[str]) -> None:
        for name in filter(self.owns, names):
            with writing(self._folder / name):
                (self._folder / name).unlink()

    def _save(self) -> None:
        document = {"format": FORMAT, "files": self._hashes}
        with writing(self._folder / MANIFEST):
            replace_file(self._folder / MANIFEST, json.dumps(document).encode())


RESULT, STARTING_HANDS = "result.json", "starting_hands.json"
_TABLES = (
    "strategies metrics counts distributions card suit_length differences skill summary alone "
    "looks ratings pairs parameters generations choices curve levels seats decisions "
    "explanation ranking players by_kind costliest changed scale problems lines habits "
    "habit_changes each"
)
_CHARTS = (
    "win_rates hand_scores final_scores game_length card_worth suit_length effects distributions "
    "curve heat_map skill convergence ladder pairs progress learning levels explanation trade_off "
    "players by_kind"
)
# Text that every such file of ours has.
_MARKS = {
    ".html": b"Made with tricksim",
    ".md": b"Made with tricksim",
    ".png": b"Software\0Matplotlib",
    ".svg": b'<g id="figure_1">',
}


@functools.cache
def _saved_files() -> set[str]:
    """Return the name of every file that a result and its report may have, in any game."""
    tables, charts = _TABLES.split(), _CHARTS.split()
    for each in (family.statistics for family in families()):
        own = [*each.breakdowns, *each.starting_hand_breakdowns, *each.cross_tables]
        tables += [*own, *(f"{name}_by_strategy" for name in each.breakdowns)]
        charts += own
    drawings = (f"{name}.{kind}" for name in charts for kind in ("png", "svg"))
    pages = "report.html", "report.md", PROGRAM
    return {RESULT, STARTING_HANDS, *pages, *(f"{name}.csv" for name in tables), *drawings}


def is_reserved(name: str) -> bool:
    """Whether some study writes a file of this name."""
    return name in _saved_files() or name in (CHECKPOINT, PLAYER_FILE, TRAINING_FILE)


def check_inputs_spared(folder: Path, inputs: Iterable[Path], is_training: bool = False) -> None:
    """Refuse a folder in which saving a study would cost one of the files that it reads."""
    names = {*_saved_files(), CHECKPOINT, TRAINING_FILE}
    if is_training:
        names.add(PLAYER_FILE)
    check_spared(inputs, (folder / name for name in names), "--out")


@contextlib.contextmanager
def claim(folder: Path, force: bool) -> Iterator[None]:
    """Check the folder and keep other runs out of it."""
    import filelock

    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; --out takes a folder")
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".tricksim-lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"another tricksim is using {folder}; wait, or choose another"
            ) from None
    try:
        taken = sorted(path.name for path in folder.iterdir() if is_reserved(path.name))
        if taken and not force:
            resume = ", resume it" if CHECKPOINT in taken else ""
            raise InputError(
                f"{folder} already holds {RESULT if RESULT in taken else taken[0]}; choose another "
                f"folder{resume}, or add --force to overwrite it"
            )
        check_writable(folder / DRAFT, overwrite=True)
        for leftover in folder.glob(f".*{DRAFT}"):
            leftover.unlink()
        yield
    finally:
        lock.release()


def discard_study(folder: Path) -> None:
    """Remove an earlier study that `--force` replaces, so that it cannot pass for the new one.

    A trained player stays until another is ready to take its place.
    """
    manifest_of(folder).remove_own([*_saved_files(), TRAINING_FILE])
    with writing(folder):
        (folder / RESULT).unlink(missing_ok=True)
        with contextlib.suppress(InputError):
            Checkpoint.read(folder)
            (folder / CHECKPOINT).unlink()


def check_own_result(folder: Path) -> None:
    """`resume` has no `--force`, and must know before it plays that it can save."""
    if manifest_of(folder).foreign([RESULT]):
        raise InputError(f"{folder / RESULT} is not as tricksim wrote it; move it away to resume")


def write_study(
    folder: Path, result: Json, starting_hands: Json | None, with_report: bool, force: bool
) -> None:
    """The result, and then its report. What no longer matches it is removed first."""
    manifest = manifest_of(folder)
    files = {RESULT: json.dumps(result, allow_nan=False).encode()}
    if starting_hands:
        files[STARTING_HANDS] = json.dumps({"format": FORMAT, **starting_hands}).encode()
    manifest.remove_own(_saved_files() - files.keys())

    def write_beside_foreign(files: dict[str, bytes]) -> None:
        for name in () if force else manifest.foreign(files):
            del files[name]
            notice(f"Kept your {folder / name}; `tricksim report --force` would replace it.")
        manifest.write(files)

    write_beside_foreign(files)
    if with_report:
        manifest.remove_own([TRAINING_FILE])
        write_beside_foreign(_report(result | {"starting_hands": starting_hands or {}}, "html"))


def write_report(folder: Path, result: Json, kind: str, force: bool) -> Path:
    manifest, files = manifest_of(folder), _report(result, kind)
    for name in () if force else manifest.foreign(files):
        raise InputError(
            f"{folder / name} is not as tricksim wrote it; move it, or add --force to overwrite it"
        )
    manifest.write(files)
    return folder / f"report.{kind}"


def _tables(result: Json) -> dict[str, bytes]:
    from reports.frames import as_csv, frames

    tables = frames(result).items()
    return {f"{name}.csv": as_csv(frame).encode(errors="replace") for name, frame in tables}


def _report(result: Json, kind: str) -> dict[str, bytes]:
    from reports import charts, pages

    files = _tables(result)
    drawn = {name: charts.render(draw) for name, draw in charts.reported(result).items()}
    for name, chart in drawn.items():
        files |= {f"{name}.png": chart.png, f"{name}.svg": chart.svg}
    text = (pages.markdown_report if kind == "md" else pages.html_report)(outline(result), drawn)
    if result["kind"] == "guide":
        text = text if kind == "md" else pages.guide_page(outline(result), result)
        files |= {PROGRAM: result["program"].encode()} if result["card"] else {}
    files[f"report.{kind}"] = text.encode(errors="replace")
    assert files.keys() <= _saved_files(), "`claim` must know every file that can be overwritten"
    return files


def manifest_of(folder: Path, force: bool = False) -> Manifest:
    """A folder of format 1 lists no files, nor does a copy that left out the hidden ones.

    There our files are known by the result that the folder holds.
    """
    manifest = Manifest(folder, force)
    if manifest or not (folder / RESULT).is_file():
        return manifest
    from reports.charts import charts

    with contextlib.suppress(InputError), reading(folder):
        result, starting_hands = read_result(folder)
        whole = result | {"starting_hands": starting_hands or {}}
        for name, content in _tables(whole).items():
            manifest.adopt(name, content)
        drawings = [f"{name}.{kind}" for name in charts(whole) for kind in ("png", "svg")]
        for name in (RESULT, STARTING_HANDS, "report.html", "report.md", *drawings):
            with contextlib.suppress(OSError):
                content = (folder / name).read_bytes()
                if _MARKS.get(Path(name).suffix, b"") in content:
                    manifest.adopt(name, content)
    return manifest


@contextlib.contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turns a failure on a result's content into a message."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the result in {folder} is damaged ({error!r}); restore it") from None


def read_result(folder: Path) -> tuple[Json, Json | None]:
    path = folder if folder.is_file() else folder / RESULT
    if not path.exists():
        is_unfinished = (folder / CHECKPOINT).exists()
        fix = "finish it with `tricksim resume`" if is_unfinished else "save one with --out"
        raise InputError(f"{folder} holds no {RESULT}; {fix}")
    result, extra = read_document(path, "result"), path.with_name(STARTING_HANDS)
    starting_hands = None
    if path.name == RESULT and extra.exists():
        starting_hands = read_document(extra, "result")
        del starting_hands["format"]
    with reading(folder):
        outline(result | {"starting_hands": starting_hands or {}})
    return result, starting_hands
