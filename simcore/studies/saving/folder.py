"""The folder that `--out` names: who may write there, and which of its files are ours."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

from simcore.errors import InputError
from simcore.files import DRAFT, check_spared, check_writable, replace_file, writing
from simcore.formats import CHECKPOINT_FORMAT, FORMAT, read_document
from simcore.notices import notice

RESULT, STARTING_HANDS, CHECKPOINT = "result.json", "starting_hands.json", "checkpoint.json"
PLAYER_FILE, TRAINING_FILE = "player.npz", "training.npz"
MANIFEST = ".tricksim-files.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass
class StudyFolder:
    """It lists the hash of what was written under each name. An edited file is the user's.

    `report_names` are all the files that a report may have. `recognise` gives those files that
    belong to the result in a folder, for a folder that has no list.
    """

    path: Path
    force: bool
    report_names: Set[str]
    recognise: Callable[[Path], Mapping[str, bytes]]

    @functools.cached_property
    def _hashes(self) -> dict[str, list[str]]:
        with contextlib.suppress(InputError, KeyError, TypeError, AttributeError):
            if listed := read_document(self.path / MANIFEST, "list of files")["files"]:
                return {name: list(hashes) for name, hashes in listed.items()}
        found = self.recognise(self.path) if (self.path / RESULT).is_file() else {}
        return {name: [_digest(content)] for name, content in found.items()}

    @property
    def _result_names(self) -> set[str]:
        return {RESULT, STARTING_HANDS, *self.report_names}

    def is_reserved(self, name: str) -> bool:
        """Whether some study writes a file of this name."""
        return name in self._result_names or name in (CHECKPOINT, PLAYER_FILE, TRAINING_FILE)

    def check_inputs_spared(self, inputs: Iterable[Path], is_training: bool = False) -> None:
        """Refuse the folder if saving a study there would cost one of the files that it reads."""
        names = {*self._result_names, CHECKPOINT, TRAINING_FILE}
        if is_training:
            names.add(PLAYER_FILE)
        check_spared(inputs, (self.path / name for name in names), "--out")

    @contextlib.contextmanager
    def claimed(self, is_for_its_study: bool = False) -> Iterator[None]:
        """Check the folder and keep other runs out of it.

        A new study may replace an earlier one only by force.
        """
        import filelock

        folder = self.path
        with writing(folder):
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file; --out takes a folder")
            folder.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(folder / ".tricksim-lock", timeout=0)
            try:
                lock.acquire()
            except filelock.Timeout:
                raise InputError(
                    f"another tricksim is using {folder}; wait, or choose another"
                ) from None
        try:
            taken = sorted(path.name for path in folder.iterdir() if self.is_reserved(path.name))
            if taken and not (self.force or is_for_its_study):
                resume = ", resume it" if CHECKPOINT in taken else ""
                raise InputError(
                    f"{folder} already holds {RESULT if RESULT in taken else taken[0]}; choose "
                    f"another folder{resume}, or add --force to overwrite it"
                )
            check_writable(folder / DRAFT, overwrite=True)
            for leftover in folder.glob(f".*{DRAFT}"):
                leftover.unlink()
            yield
        finally:
            lock.release()

    def adopt(self, name: str, content: bytes) -> None:
        """Take a file for the study's own, if it has this content."""
        self._hashes.setdefault(name, []).append(_digest(content))

    def _owns(self, name: str) -> bool:
        path = self.path / name
        with contextlib.suppress(OSError):
            return path.is_file() and _digest(path.read_bytes()) in self._hashes.get(name, ())
        return False

    def foreign(self, names: Iterable[str]) -> list[str]:
        """Return those of the names under which writing would destroy a file of the user's."""
        existing = (name for name in names if (self.path / name).exists())
        return [] if self.force else [name for name in existing if not self._owns(name)]

    def check_free(self, name: str, fix: str = "move it away, and resume") -> None:
        if self.foreign([name]):
            raise InputError(f"{self.path / name} is not as tricksim wrote it; {fix}")

    def read(self, name: str) -> bytes:
        """Return a file's content, which is empty if there is no such file."""
        path = self.path / name
        return path.read_bytes() if path.is_file() else b""

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files. Old and new contents are listed first, so that a crash disowns neither."""
        assert all(map(self.is_reserved, files)), "`claimed` must know every file that we write"
        for name, content in files.items():
            self.adopt(name, content)
        self._save_list()
        for name, content in files.items():
            with writing(self.path / name):
                replace_file(self.path / name, content)
            self._hashes[name] = [_digest(content)]
        self._save_list()

    def write_beside_foreign(self, files: Mapping[str, bytes]) -> None:
        """Write those of the files that would replace none of the user's."""
        kept = self.foreign(files)
        for name in kept:
            notice(f"Kept your {self.path / name}; `tricksim report --force` would replace it.")
        self.write({name: content for name, content in files.items() if name not in kept})

    def replace_result(self, files: Mapping[str, bytes]) -> None:
        """Write the files of a result, after removing what no longer matches it."""
        self.remove_own(self._result_names - files.keys())
        self.write_beside_foreign(files)

    def remove_own(self, names: Iterable[str]) -> None:
        for name in filter(self._owns, names):
            with writing(self.path / name):
                (self.path / name).unlink()

    def discard_study(self) -> None:
        """Remove an earlier study that `--force` replaces, so that it cannot pass for the new one.

        A trained player stays until another is ready to take its place.
        """
        self.remove_own([*self._result_names, TRAINING_FILE])
        with writing(self.path):
            (self.path / RESULT).unlink(missing_ok=True)
            with contextlib.suppress(InputError):
                if "state" in read_document(
                    self.path / CHECKPOINT, "checkpoint", CHECKPOINT_FORMAT
                ):
                    (self.path / CHECKPOINT).unlink()

    def _save_list(self) -> None:
        document = {"format": FORMAT, "files": self._hashes}
        with writing(self.path / MANIFEST):
            replace_file(self.path / MANIFEST, json.dumps(document).encode())
