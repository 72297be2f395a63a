"""The files that are streamed during play: game records, and the table of hands."""

import contextlib
import gzip
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from simcore.errors import InputError
from simcore.files import check_writable, writing
from simcore.runs.worker import Chunk


def is_packed(record: Path) -> bool:
    return record.suffix.lower() == ".gz"


class OutputFiles:
    """Checks its paths at once, but touches nothing until play begins.

    `kept` is the size to which an earlier record is cut back before it is continued.
    """

    def __init__(
        self, record: Path | None, table: Path | None, force: bool, kept: int | None = None
    ) -> None:
        self.record, self.table, self._kept = record, table, kept
        self.record_size = kept or 0
        self._record_file: BinaryIO | None = None
        self._table_file: BinaryIO | None = None
        self._table_writer: Any = None
        for path in filter(None, (record, table)):
            check_writable(path, overwrite=force or kept is not None)
        if record and table and record.resolve() == table.resolve():
            raise InputError("--record and --hands-table name the same file; give each its own")
        if table:
            _pyarrow()

    @property
    def wants_records(self) -> bool:
        return self.record is not None

    @property
    def wants_hand_rows(self) -> bool:
        return self.table is not None

    def _open(self) -> None:
        if self.table:
            with writing(self.table):
                self.table.parent.mkdir(parents=True, exist_ok=True)
                self._table_file = self.table.open("wb")  # pyarrow would read a path as a URI
        if self.record:
            with writing(self.record):
                self.record.parent.mkdir(parents=True, exist_ok=True)
                self._record_file = self.record.open("ab" if self._kept else "wb", buffering=0)
                if self._kept:
                    self._record_file.truncate(self._kept)

    def write(self, chunk: Chunk) -> None:
        if self.record and self._record_file:
            data = chunk.records
            if is_packed(self.record):  # a member a chunk, so it can be cut there
                data = gzip.compress(data, compresslevel=4, mtime=0)
            with writing(self.record):
                rest = memoryview(data)
                while rest:
                    rest = rest[self._record_file.write(rest) :]
            self.record_size += len(data)
        if self.table and chunk.hand_rows:
            self._write_rows(self.table, chunk.hand_rows)

    def _write_rows(self, path: Path, parts: list[Any]) -> None:
        pyarrow = _pyarrow()
        table = pyarrow.concat_tables(map(pyarrow.table, parts)).sort_by("block")
        with writing(path):
            if not self._table_writer:
                self._table_writer = pyarrow.parquet.ParquetWriter(self._table_file, table.schema)
            self._table_writer.write_table(table)

    def flush(self) -> None:
        """A checkpoint must never count records that a crash could still lose."""
        if self.record and self._record_file and self.record.is_file():
            with writing(self.record):
                os.fsync(self._record_file.fileno())

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        try:
            self._open()
            yield
        finally:
            for path, file in (
                (self.record, self._record_file),
                (self.table, self._table_writer),
                (self.table, self._table_file),
            ):
                if path and file:
                    with writing(path):
                        file.close()


def _pyarrow() -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            "--hands-table needs pyarrow; install it with: pip install pyarrow"
        ) from None
    return pyarrow
