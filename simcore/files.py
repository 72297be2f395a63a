"""Writing files so that a crash or a full disk leaves the old content whole."""

import contextlib
import errno
import itertools
import os
import secrets
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import platformdirs

from simcore.errors import InputError, brief

DRAFT = ".tricksim-draft"  # ends the name of a file that is still being written


_TRIES, _SECONDS_BETWEEN_TRIES = 10, 0.05


def read_path(given: str | os.PathLike[str], what: str) -> Path:
    """A path as a user typed it. Python would take an empty one for the current folder."""
    text = os.fspath(given)
    if not text or "\0" in text:
        raise InputError(f"{what} needs a path, not {brief(text)}")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        home = Path(text).parts[0]
        raise InputError(
            f"{what}: there is no home folder {home}; check the name, or write ./{text}"
        ) from None


def replace_file(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{DRAFT}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        for _ in range(_TRIES):  # Windows refuses while another program has the old file open
            with contextlib.suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(_SECONDS_BETWEEN_TRIES)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_named_file(path: Path, content: bytes) -> None:
    """Write a file that the user has named. A link, a pipe or a device stays what it is."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_stream(path):
            path.write_bytes(content)
        else:
            replace_file(Path(os.path.realpath(path)), content)


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, in which nothing can be written over."""
    return path.exists() and not path.is_file()


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        fix = "free some space" if is_full else "choose another place"
        if isinstance(error, PermissionError) and path.is_file():
            fix = "close any program that has it open, or choose another place"
        raise InputError(f"cannot write {path}: {error.strerror or error}; {fix}") from None


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse now what would fail, or destroy something, after the games are played."""
    with writing(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        if path.is_file() and not overwrite:
            raise InputError(f"{path} exists; choose another name, or add --force to overwrite it")
        if path.is_file():
            path.open("ab").close()
        elif not path.exists():
            folder = next(parent for parent in path.absolute().parents if parent.exists())
            tempfile.TemporaryFile(dir=folder).close()


def check_spared(inputs: Iterable[Path], outputs: Iterable[Path], option: str) -> None:
    """Refuse an option that would replace or delete a file that the command reads.

    Links to one file count as that file. The input `-` is whatever file standard input comes from.
    """
    existing = [path for path in outputs if os.path.isfile(path)]
    for read, written in itertools.product(inputs, existing):
        with contextlib.suppress(OSError):  # an input that is missing is reported when it is read
            if os.path.samestat(os.stat(0 if str(read) == "-" else read), written.stat()):
                raise InputError(
                    f"{option} would replace or delete {written}, which this command reads; "
                    "choose another place"
                )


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
