"""Compiles loaded units once more, with their settings as constants, in a process of its own."""

import hashlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simcore.compiler import cache, emitting, loader
from simcore.compiler.cache import ObjectFile
from simcore.compiler.loader import Addresses
from simcore.compiler.units import Unit
from simcore.errors import TricksimError
from simcore.files import read_cached, write_cached
from simcore.machine import python_command


@dataclass(frozen=True)
class FixedUnit:
    """A unit, the new names of those entries that are wanted, and its settings by name."""

    unit: Unit
    entries: Mapping[str, str]
    settings: Mapping[str, bytes]


class Specialisation:
    """The `inlined` entries are called by their numbers from 1, in place of addresses.

    It holds the code in memory, and may be used from any thread.
    """

    def __init__(self, units: Sequence[FixedUnit], inlined: Sequence[str]) -> None:
        self._units, self._inlined = units, inlined
        named = [(cache.cache_key(each.unit), each.entries, each.settings) for each in units]
        self._file = hashlib.sha256(repr((named, inlined)).encode()).hexdigest()[:32] + ".fixed"
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._is_cancelled = threading.Lock(), False
        self.addresses: Addresses | None = None
        if isinstance(cached := cache.decode(read_cached(self._file)), ObjectFile):
            self._load(cached)

    def compile(self) -> None:
        """Returns when `addresses` is set, or it has been cancelled."""
        files = [loader.object_file(each.unit) for each in self._units]
        parts = [
            emitting.Part(file.bitcode, each.entries, each.settings)
            for file, each in zip(files, self._units, strict=True)
        ]
        command, pipe = python_command(f"import {__name__} as own; own.serve()"), subprocess.PIPE
        try:
            with self._lock:
                if self._is_cancelled or self.addresses:
                    return
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
                self._process = process
            with process:
                try:
                    answer, errors = process.communicate(pickle.dumps((parts, self._inlined)))
                finally:
                    process.kill()
        except OSError as error:  # on Windows, Ctrl-C can end a process while it starts
            answer, errors = b"", str(error).encode()
        if self._is_cancelled:
            return
        made = cache.decode(answer)  # a process that was ended may still have the status 0
        if not isinstance(made, ObjectFile):
            raise TricksimError(
                "cannot compile the specialised engine; add --specialise never. The compiler "
                f"said:\n{errors.decode(errors='replace')[-2000:]}"
            )
        compiled = ObjectFile(made.code, any(file.needs_runtime for file in files), [])
        if not any(each.unit.nonce for each in self._units):
            write_cached(self._file, cache.encode(compiled))
        self._load(compiled)

    def _load(self, compiled: ObjectFile) -> None:
        self._code = loader.link(compiled)
        names = {name for each in self._units for name in each.entries.values()} - set(
            self._inlined
        )
        self.addresses = {name: self._code.get_function_address(name) for name in names}

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            if self._process:
                self._process.kill()


def serve() -> None:
    code = emitting.specialise(*pickle.load(sys.stdin.buffer))
    sys.stdout.buffer.write(cache.encode(ObjectFile(code, False, [])))
