"""Gives the addresses of a unit's entries, from the cache or by compiling."""

import base64
import contextlib
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import llvmlite.binding as llvm

from simcore.compiler import cache, target
from simcore.compiler.cache import CompileFailure, ObjectFile
from simcore.compiler.primitives import Callback
from simcore.compiler.units import Unit
from simcore.errors import TricksimError
from simcore.machine import python_command, usable_cores
from simcore.notices import notice

Addresses = dict[str, int]

_lock = threading.RLock()
_results: dict[str, ObjectFile | CompileFailure] = {}
_loaded: dict[str, llvm.ExecutionEngine] = {}  # holds the code in memory


_callables: dict[tuple[str, ...], dict[str, Any]] = {}  # by recipe


def is_ready(unit: Unit) -> bool:
    key = cache.cache_key(unit)
    if key not in _results and (cached := cache.read(unit)):
        _results[key] = cached
    result = _results.get(key)
    return (
        result.places == unit.places if isinstance(result, CompileFailure) else result is not None
    )


def prepare(batches: Sequence[Sequence[Unit]], announcement: str) -> None:
    """Compile what the cache lacks. The units of a batch share a process, and so their work."""
    with _lock:
        missing = [[unit for unit in batch if not is_ready(unit)] for batch in batches]
        missing = [batch for batch in missing if batch]
        if not missing:
            return
        notice(announcement)
        with ThreadPoolExecutor(usable_cores()) as pool, contextlib.ExitStack() as stack:
            compilers = [stack.enter_context(_Compiler.started()) for _ in missing]
            list(pool.map(_Compiler.work_through, compilers, missing))


def load(unit: Unit, name: str) -> Addresses | CompileFailure:
    with _lock:
        prepare([[unit]], f"Compiling {name}.")
        key = cache.cache_key(unit)
        result = _results[key]
        if isinstance(result, CompileFailure):
            return result
        if key not in _loaded:
            _loaded[key] = link(result)
        return {entry: _loaded[key].get_function_address(entry) for entry in unit.entries}


def load_built_in(unit: Unit, name: str) -> Addresses:
    """Return the addresses of one of our own units. A failure to compile it is an error."""
    result = load(unit, name)
    if isinstance(result, CompileFailure):
        cause = f"cannot compile {name}: {result.details or result.reason}"
        raise TricksimError(target.mismatch() or cause)
    return result


def callables(unit: Unit, name: str) -> dict[str, Any]:
    """Return the entries of one of our own units, ready to call with a struct's address."""
    if unit.recipe not in _callables:
        addresses = load_built_in(unit, name).items()
        _callables[unit.recipe] = {entry: Callback(address) for entry, address in addresses}
    return _callables[unit.recipe]


def object_file(unit: Unit) -> ObjectFile:
    """Return the object file of a unit that has been loaded."""
    compiled = _results[cache.cache_key(unit)]
    assert isinstance(compiled, ObjectFile)
    return compiled


def link(compiled: ObjectFile) -> llvm.ExecutionEngine:
    if compiled.needs_runtime:
        import numba

        numba.njit(lambda: len([0]))()  # compiling anything makes numba publish its helpers
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(compiled.code))
    engine.finalize_object()
    return engine


class _Compiler:
    """One child process that runs `build`."""

    def __init__(self, process: subprocess.Popen[bytes], errors: int) -> None:
        self._process, self._errors = process, errors

    @classmethod
    @contextlib.contextmanager
    def started(cls) -> Iterator["_Compiler"]:
        environment = os.environ | {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0"}
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                python_command(f"import {__package__}.build as build; build.serve()"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                bufsize=0,
            ) as process,
        ):
            try:
                yield cls(process, errors.fileno())
            finally:
                process.kill()

    def work_through(self, units: Sequence[Unit]) -> None:
        assert self._process.stdin and self._process.stdout
        answers = open(self._process.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115
        for unit in units:
            with contextlib.suppress(OSError):  # a dead process is reported below
                self._process.stdin.write(
                    json.dumps([unit.fingerprint, *unit.recipe]).encode() + b"\n"
                )
            result = cache.decode(base64.b64decode(answers.readline()))
            if result is None:
                os.lseek(self._errors, 0, os.SEEK_SET)
                details = os.read(self._errors, 20_000).decode(errors="replace")
                raise TricksimError(
                    target.mismatch() or f"the compiler's process failed:\n{details}"
                )
            if isinstance(result, CompileFailure):
                result = replace(result, places=unit.places)
            _results[cache.cache_key(unit)] = result
            cache.write(unit, result)
