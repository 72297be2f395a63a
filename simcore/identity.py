"""A hash that tells whether tricksim is still the one that played."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

_ROOT = Path(__file__).parent
_PLAYING_CODE = (
    "compiler",
    "cards",
    "tricks",
    "games",
    "scripts",
    "rules",
    "learning",
    "players",
    "../strategies",
)


def hash_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@functools.cache
def engine_hash() -> str:
    """Of the code that plays, and the weights that come with it."""
    folders = [_ROOT / name for name in _PLAYING_CODE]
    paths = (
        path
        for folder in folders
        for kind in ("*.py", "*.npz")
        for path in sorted(folder.rglob(kind))
    )
    return hash_of(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
