"""A study's state on disk, from which it can be finished or extended."""

import contextlib
import hashlib
import hmac
import json
import os
import secrets
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from simcore.errors import InputError
from simcore.files import replace_file, writing
from simcore.formats import CHECKPOINT_FORMAT, VERSION, Json, checksum, engine_hash, read_document
from simcore.migrations import upgrade_checkpoint
from simcore.players import sources
from simcore.runs.identity import strategy_hash
from simcore.stats.tally import Tally
from simcore.studies.kinds import STUDIES
from simcore.studies.request import Request, Settings
from simcore.studies.saving.folder import CHECKPOINT
from simcore.studies.study import AnyStudy, Progress

_RECORD_SAMPLE = 2**16
_WITNESS_SECONDS = 3.0


@dataclass
class Checkpoint:
    """`columns` names the counters in each arm's tally.

    `witness` is a hash of the first seconds' tally. `resume` plays those games again.
    """

    request: Request[Settings]
    progress: Progress
    columns: list[list[str]] = field(default_factory=list)
    engine: str = ""
    strategies: list[str] = field(default_factory=list)  # their hashes
    witness: Json | None = None
    record: str | None = None
    record_size: int = 0
    record_end: str = ""
    signature: str = ""
    hands_table: str | None = None
    decisions_table: str | None = None
    rule_files: list[str] | None = None  # their hashes
    knows_users_code: bool = True  # whether the hashes of users' strategies can be compared

    @property
    def games(self) -> set[str]:
        return {rules["game"] for rules in self.request.variants}

    def note_hashes(self) -> None:
        self.engine, self.knows_users_code = engine_hash(), True
        self.rule_files = [each.file.hash() if each.file else "" for each in self.request.variants]
        self.strategies = [strategy_hash(each, self.games) for each in self.request.strategies]

    def write(self, folder: Path, study: AnyStudy) -> None:
        tally, self.columns = self.progress.tally, columns_of(study)
        is_early = self.witness is None or self.progress.seconds < _WITNESS_SECONDS
        if is_early and tally.blocks and not study.has_stages:
            self.witness = witness_of(tally)
        self.signature = self._sign()
        progress = vars(self.progress) | {"tally": tally.to_json()}
        state = vars(self) | {"request": self.request.to_json(), "progress": progress}
        del state["knows_users_code"]
        versions = {"format": CHECKPOINT_FORMAT, "version": VERSION}
        document = versions | {"checksum": checksum(state), "state": state}
        with writing(folder / CHECKPOINT):
            replace_file(folder / CHECKPOINT, json.dumps(document, separators=(",", ":")).encode())

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        path = folder / CHECKPOINT
        if not path.is_file():
            raise InputError(
                f"{folder} has no {CHECKPOINT}: no study with this --out came as far as its first "
                "game; run the study's own command again"
            )
        document = read_document(path, "checkpoint", CHECKPOINT_FORMAT)
        state = document.get("state")
        with contextlib.suppress(LookupError, TypeError, ValueError):
            if isinstance(state, dict) and document["checksum"] == checksum(state):
                upgrade_checkpoint(state, int(document["format"]))
                state["progress"]["tally"] = Tally.from_json(state["progress"]["tally"])
                state["progress"] = Progress(**state["progress"])
                state["request"] = Request.from_json(state["request"], list(STUDIES))
                return cls(**state)
        raise InputError(f"the checkpoint {path} is damaged; start the study again with --force")

    def note_record(self, path: Path | None, size: int) -> None:
        if path and path.is_file():
            self.record, self.record_size = str(path.absolute()), size
            self.record_end = self.end_of_record()

    def end_of_record(self) -> str:
        """Return a hash of the last bytes that the checkpoint counts in the record."""
        with contextlib.suppress(OSError), open(self.record or "", "rb") as file:
            file.seek(max(self.record_size - _RECORD_SAMPLE, 0))
            return hashlib.sha256(file.read(min(self.record_size, _RECORD_SAMPLE))).hexdigest()
        return "missing"

    def check_trusted(self) -> None:
        """Refuse someone else's checkpoint if it would run code or write outside its folder."""
        if self.reach and not hmac.compare_digest(self.signature.encode(), self._sign().encode()):
            raise InputError(
                f"this checkpoint was not made by you on this computer, and resuming it "
                f"{' and '.join(self.reach)}; add --trust to allow that"
            )

    @property
    def reach(self) -> list[str]:
        """What resuming would do beyond playing built-in strategies, in words."""
        variants, strategies = self.request.variants, self.request.strategies
        programs = list(dict.fromkeys(each.file.path for each in variants if each.file))
        programs += [
            shlex.join(part.command) or part.origin
            for each in strategies
            for part in each.parts
            if not sources.is_built_in(part.origin)
        ]
        writes = [f"writes to {self.record}"] if self.record else []
        return writes + [f"runs {program}" for program in programs]

    def _sign(self) -> str:
        if not self.reach:
            return ""
        named = json.dumps([self.reach, self.strategies])
        return hmac.new(_user_key(), named.encode(), "sha256").hexdigest()


def columns_of(study: AnyStudy) -> list[list[str]]:
    return [list(arm.columns) for arm in study.experiment.arms]


def witness_of(tally: Tally) -> Json:
    return {"blocks": tally.blocks, "checksum": checksum(tally.to_json())}


def _user_key() -> bytes:
    """Return the key that signs checkpoints. If none can be kept, nothing will be trusted."""
    path, key = platformdirs.user_state_path("tricksim") / "key", secrets.token_bytes(32)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            replace_file(path, key)
            os.chmod(path, 0o600)
        return path.read_bytes() or key
    return key
