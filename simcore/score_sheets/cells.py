"""Reads a CSV file or a workbook as rows of text, and tells what the text of a cell stands for."""

import datetime
import functools
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from simcore import limits
from simcore.engine.course import MOST_SCORE
from simcore.errors import InputError, brief, unknown
from simcore.text import NOT_TEXT, as_name, decoded, plain_punctuation, whole_number

Row: TypeAlias = tuple[int, list[str]]  # its number in the spreadsheet, and its cells

_SEPARATORS = ";\t|,"  # the comma comes last, since names and numbers may have one too
_ROWS_SEARCHED = 100  # for the separator
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm")
_TOO_LARGE = (
    f"a score sheet has at most {limits.SHEET_ROWS:,} rows, {limits.SHEET_CELLS:,} cells and "
    f"{limits.SHEET_BYTES // 10**6} MB; split it"
)
_BLANKS = ("", "-", "--", ".")
_TEXTS_REMEMBERED = 2**16


@dataclass(frozen=True)
class Tab:
    """The rows that hold something. A CSV file is one tab without a name."""

    name: str
    rows: list[Row]
    is_hidden: bool = False


def is_blank(text: str) -> bool:
    """People leave a cell empty, or put a dash in it, where nothing was scored."""
    return text in _BLANKS


def is_error(text: str) -> bool:
    """Whether a cell holds a spreadsheet's error value, such as #REF! or #N/A."""
    return re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|#{3,}|Err:\d+", text) is not None


@functools.lru_cache(_TEXTS_REMEMBERED)
def number_in(text: str) -> float | None:
    """Read a whole number or one with tenths. A negative one may be written (50) or 50-.

    A spreadsheet may write 12 as 12.0 or 1.2E+01, and 1250 as 1.250. But 1.000 may be 1 or 1000,
    so it is not read.
    """
    plain = unicodedata.normalize("NFKC", text)
    if negative := re.fullmatch(r"\( ?([0-9.,]+) ?\)|([0-9.,]+) ?-|- ([0-9.,]+)", plain):
        plain = "-" + "".join(negative.groups(""))
    is_grouped = re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9](?!00)[0-9]{2}", plain)
    number: float | None = whole_number(plain.replace(".", "") if is_grouped else plain)
    if re.fullmatch(r"[+-]?[0-9]{1,9}([.,][0-9]0?|(\.[0-9]+)?[eE][+-]?[0-9]{1,2})", plain):
        decimal = float(plain.replace(",", "."))
        number = int(decimal) if decimal.is_integer() else round(decimal, 1)
    return number if number is not None and abs(number) <= MOST_SCORE else None


@functools.lru_cache(_TEXTS_REMEMBERED)
def pair_in(text: str) -> tuple[str, str] | None:
    """Split a cell that holds two numbers, such as the bid and tricks 3/2 or the result 510-320."""
    pair = re.fullmatch(r"(-?\d{1,4}|nil) ?[/:-] ?(-?\d{1,4})", text, re.IGNORECASE)
    return (pair[1], pair[2]) if pair else None


def why_unreadable(text: str) -> str:
    """Describe a cell that should hold a score, in words that follow "Ann has"."""
    if is_error(text):
        return f"the spreadsheet error {text}"
    kind = "a formula without its result" if text.startswith("=") else "no whole number"
    return f"{brief(text)}, which is {kind}"


def read_tabs(path: Path, tab: str | None) -> list[Tab]:
    """Return a file's tabs, or only the one that `tab` names."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.SHEET_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(content) > limits.SHEET_BYTES:
        raise InputError(_TOO_LARGE)
    if path.suffix.lower() in _WORKBOOK_ENDINGS:
        return _read_workbook(content, tab)
    if tab is not None:
        raise InputError("--tab is for a workbook, and this is not an .xlsx file; leave it out")
    return [Tab("", list(_filled_rows(_read_csv(content))))]


def _read_csv(content: bytes) -> list[list[str]]:
    import pandas as pd

    try:
        text = decoded(io.BytesIO(content), len(content) + 1).read().removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"{NOT_TEXT} CSV, or as .xlsx") from None
    lines = text.split("\n", limits.SHEET_ROWS + 1)
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in n for n in lines[:_ROWS_SEARCHED]))
    width = max(line.count(separator) for line in lines) + 1
    if len(lines) > limits.SHEET_ROWS + 1 or len(lines) * width > limits.SHEET_CELLS:
        raise InputError(_TOO_LARGE)
    as_typed: Any = {"dtype": object, "na_filter": False, "skip_blank_lines": False}
    # pandas wants its first row to be as wide as any, and a title is not.
    padded = io.StringIO(f"{separator * width}\n{text}")
    try:
        frame = pd.read_csv(padded, sep=separator, header=None, skipinitialspace=True, **as_typed)
    except pd.errors.ParserError:
        raise InputError("a quotation mark is not closed; close it, or take it out") from None
    return frame[1:].fillna("").to_numpy().tolist()  # type: ignore[no-any-return]


def _filled_rows(rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    filled = cells = 0
    for number, row in enumerate(rows, 1):
        texts = list(map(_as_text, row))
        filled, cells = filled + any(texts), cells + len(texts)
        if filled > limits.SHEET_ROWS or cells > limits.SHEET_CELLS:
            raise InputError(_TOO_LARGE)
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield number, texts


@functools.lru_cache(_TEXTS_REMEMBERED, typed=True)
def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    text = str(value).upper() if isinstance(value, bool) else "" if value is None else str(value)
    return " ".join(plain_punctuation(text).split())


def _read_workbook(content: bytes, tab: str | None) -> list[Tab]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
                raise InputError(_TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # about styles and other unread parts
            return _chosen_tabs(content, tab)
    except InputError:
        raise
    except Exception:  # zipfile, the XML parser and openpyxl each have their own ways to refuse
        raise InputError("it is damaged, or is not an .xlsx workbook; save it again") from None


def _chosen_tabs(content: bytes, tab: str | None) -> list[Tab]:
    sheets = _worksheets(content, data_only=False)
    chosen = [name for name in sheets if tab is None or as_name(name) == as_name(tab)]
    if not chosen:
        raise unknown("tab", tab, sheets)
    tabs = []
    for name in chosen:
        is_hidden = tab is None and sheets[name].sheet_state != "visible"
        rows = [] if is_hidden else list(_filled_rows(_values_of(content, sheets[name])))
        tabs.append(Tab(name, rows, is_hidden))
    return tabs


def _worksheets(content: bytes, data_only: bool) -> dict[str, Any]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # or one cell far away would pad every row
    return {sheet.title: sheet for sheet in book.worksheets}


def _values_of(content: bytes, sheet: Any) -> Iterator[list[object]]:
    """Yield a worksheet's rows, with each formula replaced by the result that was saved with it."""
    results: Iterator[tuple[int, Any]] | None = None
    for number, row in enumerate(sheet.iter_rows()):
        formulas = [place for place, cell in enumerate(row) if cell.data_type == "f"]
        values = [cell.value for cell in row]
        if formulas:
            results = results or enumerate(_worksheets(content, True)[sheet.title].iter_rows())
            saved = next(cells for place, cells in results if place == number)
            for place in formulas:
                if saved[place].value is None and saved[place].data_type != "str":
                    raise InputError(
                        f"the formula in cell {row[place].coordinate} of the tab "
                        f"{brief(sheet.title)} has no saved result; open the workbook in a "
                        "spreadsheet program, and save it again"
                    )
                values[place] = saved[place].value
        yield values
