"""The files that are streamed during play: game records, and tables of hands and decisions."""

import contextlib
import gzip
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from simcore.engine.observing import OBSERVATION_VERSION
from simcore.errors import InputError
from simcore.files import check_writable, writing
from simcore.runs.logs import Logs
from simcore.runs.worker import Chunk


def is_packed(record: Path) -> bool:
    return record.suffix.lower() == ".gz"


class _Table:
    """A Parquet file. `option` is the one that names it."""

    def __init__(self, path: Path, option: str, metadata: dict[str, str] | None = None) -> None:
        self.path, self._metadata = path, metadata
        self._pyarrow = _pyarrow(option)
        self._writer: Any = None

    def begin(self, stack: contextlib.ExitStack) -> None:
        self._file = _opened(self.path, "wb", stack)  # pyarrow would read a path as a URI
        stack.callback(self._close)

    def write(self, parts: list[dict[str, Any]]) -> None:
        pyarrow = self._pyarrow
        columns = ({name: self._column(each) for name, each in part.items()} for part in parts)
        tables = (pyarrow.table(each, metadata=self._metadata) for each in columns)
        table = pyarrow.concat_tables(tables)
        table = table.sort_by("block") if len(parts) > 1 else table
        with writing(self.path):
            self._writer = self._writer or pyarrow.parquet.ParquetWriter(self._file, table.schema)
            self._writer.write_table(table)

    def _column(self, values: Any) -> Any:
        """A matrix becomes a list in each row."""
        if values.ndim == 1:
            return values
        starts = np.arange(len(values) + 1) * values.shape[1]
        return self._pyarrow.ListArray.from_arrays(starts, values.ravel())

    def _close(self) -> None:
        if self._writer:
            with writing(self.path):
                self._writer.close()


def _opened(path: Path, mode: str, stack: contextlib.ExitStack, buffering: int = -1) -> Any:
    def close() -> None:
        with writing(path):
            file.close()

    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open(mode, buffering)
    stack.callback(close)
    return file


class OutputFiles:
    """Checks its paths at once, but touches nothing until play begins.

    `kept` is the size to which an earlier record is cut back before it is continued.
    """

    def __init__(
        self,
        record: Path | None,
        hands: Path | None = None,
        decisions: Path | None = None,
        force: bool = False,
        kept: int | None = None,
    ) -> None:
        self.record, self._kept = record, kept
        self.record_size = kept or 0
        self._record_file: BinaryIO | None = None
        paths = {"--record": record, "--hands-table": hands, "--decisions-table": decisions}
        named: dict[Path, str] = {}
        for option, path in paths.items():
            if path:
                check_writable(path, overwrite=force or kept is not None)
                if (other := named.setdefault(path.resolve(), option)) != option:
                    raise InputError(f"{other} and {option} name the same file; give each its own")
        version = {"observation_version": str(OBSERVATION_VERSION)}
        self.hands = _Table(hands, "--hands-table") if hands else None
        self.decisions = _Table(decisions, "--decisions-table", version) if decisions else None

    def write(self, chunk: Chunk) -> None:
        for logs in chunk.logs:
            self._write(logs)

    def _write(self, logs: Logs) -> None:
        if self.record and self._record_file and logs.lines:
            data = logs.records
            if is_packed(self.record):  # a member a chunk, so it can be cut there
                data = gzip.compress(data, compresslevel=4, mtime=0)
            with writing(self.record):
                rest = memoryview(data)
                while rest:
                    rest = rest[self._record_file.write(rest) :]
            self.record_size += len(data)
        for table, rows in ((self.hands, logs.hands), (self.decisions, logs.decisions)):
            if table and rows:
                table.write(rows)

    def flush(self) -> None:
        """A checkpoint must never count records that a crash could still lose."""
        if self.record and self._record_file and self.record.is_file():
            with writing(self.record):
                os.fsync(self._record_file.fileno())

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for table in filter(None, (self.hands, self.decisions)):
                table.begin(stack)
            if self.record:
                file = self._record_file = _opened(
                    self.record, "ab" if self._kept else "wb", stack, 0
                )
                if self._kept:
                    with writing(self.record):
                        file.truncate(self._kept)
            yield


def _pyarrow(option: str) -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{option} needs pyarrow; install it with: pip install pyarrow") from None
    return pyarrow
