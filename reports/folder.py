"""The folder that `--out` names: who may write there, and what it holds."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from reports.outline import outline
from simcore.errors import InputError
from simcore.files import check_writable, replace_file, writing
from simcore.formats import FORMAT, Json, read_document
from simcore.studies.checkpoint import CHECKPOINT

RESULT, STARTING_HANDS = "result.json", "starting_hands.json"
_TABLES = (
    "strategies metrics counts distributions position pass bid halfway_lead bid_tricks card "
    "suit_length queen_guards nil_by_highest_spade differences skill summary alone looks ratings "
    "pairs parameters generations choices"
)
_CHARTS = (
    "win_rates hand_scores final_scores game_length halfway_lead position pass bid_tricks "
    "card_worth suit_length effects distributions curve heat_map skill convergence "
    "ladder pairs progress"
)
_REPORT_FILES = {
    "report.html",
    "report.md",
    *(f"{name}.csv" for name in _TABLES.split()),
    *(f"{name}.{kind}" for name in _CHARTS.split() for kind in ("png", "svg")),
}


def is_ours(name: str) -> bool:
    return name in _REPORT_FILES or name in (RESULT, STARTING_HANDS, CHECKPOINT)


@contextlib.contextmanager
def claim(folder: Path, force: bool) -> Iterator[None]:
    """Check the folder and keep other runs out of it."""
    import filelock

    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; --out takes a folder")
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"another tricksim is using {folder}; wait, or choose another"
            ) from None
    try:
        taken = sorted(path.name for path in folder.iterdir() if is_ours(path.name))
        if taken and not force:
            resume = ", resume it" if CHECKPOINT in taken else ""
            raise InputError(
                f"{folder} already holds {RESULT if RESULT in taken else taken[0]}; choose another "
                f"folder{resume}, or add --force to overwrite it"
            )
        check_writable(folder / ".draft", overwrite=True)
        for leftover in folder.glob(".*.draft"):
            leftover.unlink()
        yield
    finally:
        lock.release()


def write_result(folder: Path, result: Json, starting_hands: Json | None) -> None:
    """Replaces an earlier result, and removes the report that no longer matches."""
    stale = set(_REPORT_FILES)
    if starting_hands:
        _write(folder / STARTING_HANDS, json.dumps({"format": FORMAT, **starting_hands}))
    else:
        stale.add(STARTING_HANDS)
    _write(folder / RESULT, json.dumps(result, allow_nan=False))
    with writing(folder):
        for name in stale:
            (folder / name).unlink(missing_ok=True)


def write_report(folder: Path, result: Json, kind: str) -> Path:
    from reports import charts, frames, markdown, page

    for name, frame in frames.frames(result).items():
        _write(folder / f"{name}.csv", frames.as_csv(frame))
    drawn = {name: charts.render(draw) for name, draw in charts.charts(result).items()}
    for name, chart in drawn.items():
        _write(folder / f"{name}.png", chart.png)
        _write(folder / f"{name}.svg", chart.svg)
    path = folder / f"report.{kind}"
    _write(path, (markdown.document if kind == "md" else page.document)(outline(result), drawn))
    return path


def _write(path: Path, content: str | bytes) -> None:
    assert is_ours(path.name), "`claim` must know every file that can be overwritten"
    with writing(path):
        replace_file(
            path, content.encode(errors="replace") if isinstance(content, str) else content
        )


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
        fix = (
            "finish it with `tricksim resume`"
            if (folder / CHECKPOINT).exists()
            else "save one with --out"
        )
        raise InputError(f"{folder} holds no {RESULT}; {fix}")
    result, extra = read_document(path, "result"), path.with_name(STARTING_HANDS)
    starting_hands = None
    if path.name == RESULT and extra.exists():
        starting_hands = read_document(extra, "result")
        del starting_hands["format"]
    with reading(folder):
        outline(result | {"starting_hands": starting_hands or {}})
    return result, starting_hands
