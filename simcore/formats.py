"""The versions of what users store, and a hash of the code that plays."""

import functools
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from simcore.errors import InputError, brief
from simcore.text import whole_number

Json = dict[str, Any]

VERSION = "0.1.0"
FORMAT = 1
CHECKPOINT_FORMAT = 3


def check_format(given: object, what: str, newest: int = FORMAT) -> None:
    number = whole_number(given)
    if number is None or number < 1:
        raise InputError(f"the {what}'s format must be {newest}, not {brief(given)}")
    if number > newest:
        raise InputError(
            f"this {what} has format {number}, which is newer than this tricksim reads "
            f"(format {newest}); upgrade tricksim"
        )


def read_document(path: Path, what: str, newest: int = FORMAT) -> Json:
    """A JSON file that tricksim wrote."""
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the {what} {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f"the {what} {path} is damaged or cut short; restore it, or play it again")
    check_format(document["format"], what, newest)
    return document


_ROOT = Path(__file__).parent
_PLAYING_CODE = (
    "compiler cards engine tricks games search user_code rules learning players "
    "../tricksim/_strategies"
)


def hash_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def checksum(data: object) -> str:
    return hashlib.sha256(json.dumps(data, separators=(",", ":")).encode()).hexdigest()


@functools.cache
def engine_hash() -> str:
    """Return a hash of the code that plays, and of the weights that come with it."""
    folders = [_ROOT / name for name in _PLAYING_CODE.split()]
    paths = (p for each in folders for kind in ("*.py", "*.npz") for p in sorted(each.rglob(kind)))
    return hash_of(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
