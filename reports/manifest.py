"""Which files of a folder tricksim wrote, so that it never replaces or deletes another."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from simcore.errors import InputError
from simcore.files import replace_file, writing
from simcore.formats import FORMAT, read_document

MANIFEST = ".tricksim-files.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Manifest:
    """The hashes of what was written under each name. A file that has been edited is the user's."""

    def __init__(self, folder: Path, force: bool = False) -> None:
        self._folder, self._force = folder, force
        self._hashes: dict[str, list[str]] = {}
        with contextlib.suppress(InputError, KeyError, TypeError, AttributeError):
            listed = read_document(folder / MANIFEST, "list of files")["files"]
            self._hashes = {name: list(hashes) for name, hashes in listed.items()}

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def adopt(self, name: str, content: bytes) -> None:
        self._hashes.setdefault(name, []).append(_digest(content))

    def owns(self, name: str) -> bool:
        path = self._folder / name
        with contextlib.suppress(OSError):
            return path.is_file() and _digest(path.read_bytes()) in self._hashes.get(name, ())
        return False

    def foreign(self, names: Iterable[str]) -> list[str]:
        """Those of the names under which the folder holds something that is not ours."""
        return [name for name in names if (self._folder / name).exists() and not self.owns(name)]

    def read(self, name: str) -> bytes:
        """Return a file's content, which is empty if there is no such file."""
        path = self._folder / name
        return path.read_bytes() if path.is_file() else b""

    def check_free(self, name: str) -> None:
        """Refuse to go on if writing this file would destroy one of the user's."""
        if self.foreign([name]) and not self._force:
            raise InputError(
                f"{self._folder / name} is not as tricksim wrote it; move it away, and resume"
            )

    def write(self, files: Mapping[str, bytes]) -> None:
        """The old and the new contents are listed first, so that a crash disowns neither."""
        for name, content in files.items():
            self.adopt(name, content)
        self._save()
        for name, content in files.items():
            with writing(self._folder / name):
                replace_file(self._folder / name, content)
            self._hashes[name] = [_digest(content)]
        self._save()

    def remove_own(self, names: Iterable[str]) -> None:
        for name in filter(self.owns, names):
            with writing(self._folder / name):
                (self._folder / name).unlink()

    def _save(self) -> None:
        document = {"format": FORMAT, "files": self._hashes}
        with writing(self._folder / MANIFEST):
            replace_file(self._folder / MANIFEST, json.dumps(document).encode())
