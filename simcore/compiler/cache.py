"""What compiling gives, and its cache on disk."""

import functools
import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from simcore.compiler import target
from simcore.compiler.units import Unit
from simcore.files import read_cached, write_cached

# The compiler must see the very code that the cache key stands for.
NOT_REPRODUCIBLE = "its code or constants differ from one import to the next"


@dataclass(frozen=True)
class ObjectFile:
    """An object file. `needs_runtime`: it calls numba's helpers, to allocate for instance.

    `fields_read` are those of its read-only argument that the code may read. `bitcode` is the
    code before it was optimised, from which a specialised form can be made.
    """

    code: bytes
    needs_runtime: bool
    fields_read: list[str]
    bitcode: bytes = b""


@dataclass(frozen=True)
class CompileFailure:
    """Why a unit cannot be compiled."""

    file: str
    line: int
    reason: str
    details: str = ""
    places: str = ""  # the unit's, since `file` and `line` hold only while its code stays put


def encode(result: ObjectFile | CompileFailure) -> bytes:
    """A checksum, one line of JSON, then the code and the bitcode."""
    if isinstance(result, ObjectFile):
        header: dict[str, object] = {"needs_runtime": result.needs_runtime}
        header["fields_read"] = result.fields_read
        header["code_size"] = len(result.code)
        body = json.dumps(header).encode() + b"\n" + result.code + result.bitcode
    else:
        body = json.dumps(asdict(result)).encode() + b"\n"
    return hashlib.sha256(body).digest() + body


def decode(data: bytes) -> ObjectFile | CompileFailure | None:
    """None if the data is damaged."""
    checksum, body = data[:32], data[32:]
    if hashlib.sha256(body).digest() != checksum:
        return None
    header, _, code = body.partition(b"\n")
    fields = json.loads(header)
    size = fields.pop("code_size", 0)
    return (
        ObjectFile(code[:size], bitcode=code[size:], **fields) if size else CompileFailure(**fields)
    )


@functools.cache
def _toolchain() -> bytes:
    """All that machine code depends on besides its unit."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    setting = target.processor(), os.environ.get("NUMBA_BOUNDSCHECK")
    tools = target.installed(), sys.version
    return hashlib.sha256(sources + f"{setting}{tools}".encode()).digest()


def _lasting_key(unit: Unit) -> str:
    return hashlib.sha256(_toolchain() + unit.fingerprint.encode()).hexdigest()[:32]


def cache_key(unit: Unit) -> str:
    """Two units with the same key have the same machine code."""
    return _lasting_key(unit) + unit.nonce


def read(unit: Unit) -> ObjectFile | CompileFailure | None:
    return decode(read_cached(f"{_lasting_key(unit)}.unit"))


def write(unit: Unit, result: ObjectFile | CompileFailure) -> None:
    """A failure is kept even if the unit has a nonce, since plain Python is never stale."""
    is_failure = isinstance(result, CompileFailure)
    if getattr(result, "reason", "") != NOT_REPRODUCIBLE and (is_failure or not unit.nonce):
        write_cached(f"{_lasting_key(unit)}.unit", encode(result))
