"""Reads a CSV file or a workbook as columns of cells under a header."""

import functools
import io
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simcore import limits
from simcore.engine.course import MOST_SCORE
from simcore.errors import InputError, unknown
from simcore.notices import notice
from simcore.text import NOT_TEXT, as_name, decoded, listed, plain_punctuation, whole_number

_SEPARATORS = ";\t|,"  # the comma comes last, since names and numbers may have one too
_ROWS_SEARCHED = 100  # for the separator
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm")
_TOO_LARGE = (
    f"a score sheet has at most {limits.SHEET_ROWS:,} rows, {limits.SHEET_CELLS:,} cells and "
    f"{limits.SHEET_BYTES // 10**6} MB; split it"
)


@dataclass(frozen=True)
class Column:
    """The cells below one heading. `numbers` has None where a cell is no whole number."""

    heading: str
    texts: list[str]
    numbers: list[int | None]

    @functools.cached_property
    def is_numeric(self) -> bool:
        numbers = sum(number is not None for number in self.numbers)
        words = sum(not is_blank(text) for text in self.texts) - numbers
        return numbers > 0 and numbers >= words


@dataclass(frozen=True)
class Cells:
    columns: list[Column]
    first_row: int  # the number that a spreadsheet gives the row below the header


def is_blank(text: str) -> bool:
    """People leave a cell empty, or put a dash in it, where nothing was scored."""
    return text in ("", "-")


def read_cells(path: Path, tab: str | None) -> Cells:
    """`tab` names a workbook's sheet. The first that has anything in it is the default."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.SHEET_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(content) > limits.SHEET_BYTES:
        raise InputError(_TOO_LARGE)
    if path.suffix.lower() in _WORKBOOK_ENDINGS:
        frame = _read_workbook(content, tab)
    elif tab is not None:
        raise InputError("--tab is for a workbook, and this is not an .xlsx file; leave it out")
    else:
        frame = _read_csv(content)
    if len(frame) > limits.SHEET_ROWS or frame.size > limits.SHEET_CELLS:
        raise InputError(_TOO_LARGE)
    columns = [_column(frame[name]) for name in frame]
    return _below_header([column for column in columns if any(column.texts)])


def _read_csv(content: bytes) -> pd.DataFrame:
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
    return frame[1:]  # type: ignore[no-any-return]


def _read_workbook(content: bytes, tab: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError

    try:
        _check_workbook_size(zipfile.ZipFile(io.BytesIO(content)))
        as_typed: Any = {"header": None, "dtype": object, "na_filter": False}
        tabs = pd.read_excel(io.BytesIO(content), None, engine="calamine", **as_typed)
    except (zipfile.BadZipFile, CalamineError):
        raise InputError("it is damaged, or is not an .xlsx workbook; save it again") from None
    filled = {name: frame for name, frame in tabs.items() if frame.size} or tabs
    chosen = [name for name in filled if tab is None or as_name(name) == as_name(tab)]
    if not chosen:
        raise unknown("tab", tab, filled)
    if len(chosen) > 1:
        notice(f"Only the tab {chosen[0]} is read, not {listed(chosen[1:])}; --tab picks another.")
    return filled[chosen[0]]


def _check_workbook_size(archive: zipfile.ZipFile) -> None:
    """A small workbook may unpack to much, or have one cell very far from the others."""
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
        raise InputError(_TOO_LARGE)
    for name in (name for name in archive.namelist() if "worksheets/" in name):
        with archive.open(name) as part:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
        if corner and 26 ** (len(corner[1]) - 1) * int(corner[2]) > limits.SHEET_CELLS:
            raise InputError(_TOO_LARGE)


def _column(cells: pd.Series) -> Column:
    codes, distinct = pd.factorize(cells.fillna(""))
    texts = [" ".join(plain_punctuation(str(cell)).split()) for cell in distinct]
    by_code = (np.array(each, object)[codes].tolist() for each in (texts, [*map(_number, texts)]))
    return Column("", *by_code)


def _number(text: str) -> int | None:
    """A spreadsheet may write 12 as 12.0 or 1.2E+01. But 1.000 may be a thousand."""
    plain = unicodedata.normalize("NFKC", text)
    number = whole_number(plain)
    if re.fullmatch(r"[+-]?[0-9]{1,9}([.,]00?|(\.[0-9]+)?[eE][+-]?[0-9]{1,2})", plain):
        decimal = float(plain.replace(",", "."))
        number = int(decimal) if decimal.is_integer() else None
    return number if number is not None and abs(number) <= MOST_SCORE else None


def _below_header(columns: list[Column]) -> Cells:
    """The header is the row above the numbers that best names their columns."""
    rows = range(len(columns[0].texts) if columns else 0)
    numeric = [each for each in columns if any(n is not None for n in each.numbers)]
    fewest = min(sum(each.is_numeric for each in columns), 2) or 2
    starts = (n for n in rows if sum(each.numbers[n] is not None for each in numeric) >= fewest)
    start = next(starts, None)
    if start is None:
        raise InputError("it has no scores; it needs a header, and rows of numbers below that")
    numeric = [each for each in columns if Column("", *_from(each, start)).is_numeric]

    def headings(row: int) -> list[str]:
        return [
            each.texts[row] for each in numeric if each.texts[row] and each.numbers[row] is None
        ]

    def suitability(row: int) -> tuple[int, ...]:
        filled = sum(bool(each.texts[row]) for each in columns)
        return len(headings(row)), len({*headings(row)}), filled

    header = max(range(start), key=suitability, default=0)
    if not (start and headings(header)):
        raise InputError("it has no header; add a first row with the players' names")
    names = [each.texts[header] for each in columns]
    if header and len({*headings(header)}) < len(headings(header)):
        group = ""  # a name such as "Us" stands over "bid", "took" and "score"
        for place, column in enumerate(columns):
            group = column.texts[header - 1] or group
            names[place] = f"{group} {names[place]}".strip()
    named = zip(names, columns, strict=True)
    return Cells([Column(name, *_from(each, header + 1)) for name, each in named], header + 2)


def _from(column: Column, row: int) -> tuple[list[str], list[int | None]]:
    return column.texts[row:], column.numbers[row:]
