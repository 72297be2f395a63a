"""The folder for what can always be made again: machine code and adapted players."""

import contextlib
import os
from pathlib import Path

import platformdirs

from simcore.files import replace_file

_KEPT_FILES = 400  # of each kind


def cache_folder() -> Path:
    chosen = os.environ.get("TRICKSIM_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("tricksim")


def read_cached(name: str) -> bytes:
    """Empty if it is not there."""
    with contextlib.suppress(OSError):
        os.utime(cache_folder() / name)  # marks it as in use
    try:
        return (cache_folder() / name).read_bytes()
    except OSError:
        return b""


def write_cached(name: str, content: bytes) -> None:
    """A failure is ignored, since it costs only the time to make the content again.

    Beyond a number of files with the same ending, those used longest ago are removed.
    """
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        replace_file(cache_folder() / name, content)
        alike = cache_folder().glob("[0-9a-f]" * 32 + Path(name).suffix)
        for unused in sorted(alike, key=os.path.getmtime)[:-_KEPT_FILES]:
            unused.unlink()
