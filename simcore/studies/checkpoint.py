"""A study's state on disk, from which it can be finished or extended."""

import contextlib
import gzip
import hashlib
import hmac
import json
import os
import secrets
import shlex
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from simcore.errors import InputError
from simcore.files import replace_file, writing
from simcore.formats import CHECKPOINT_FORMAT, VERSION, Json, engine_hash, read_document
from simcore.players import sources
from simcore.players.networks import Adapter
from simcore.rules.linking import link
from simcore.runs.identity import has_hash, is_all_built_in, strategy_hash
from simcore.runs.outputs import is_packed
from simcore.runs.schedule import StartPool, chunks
from simcore.runs.worker import counter_places
from simcore.stats.tally import Tally
from simcore.studies.study import Progress, Request, Study

CHECKPOINT = "checkpoint.json"
_RECORD_SAMPLE = 2**16
_WITNESS_SECONDS = 3.0


@dataclass
class Checkpoint:
    """`columns` names the counters in each arm's tally.

    `witness` is a hash of the first seconds' tally. `resume` plays those games again.
    """

    request: Request
    progress: Progress
    columns: list[list[str]]
    engine: str
    strategies: list[str]
    witness: Json | None = None
    record: str | None = None
    record_size: int = 0
    record_end: str = ""
    signature: str = ""
    hands_table: str | None = None
    decisions_table: str | None = None
    rule_files: list[str] | None = None  # their hashes; None until a format 2 study is resumed

    @classmethod
    def start(cls, study: Study, progress: Progress) -> "Checkpoint":
        checkpoint = cls(study.request, progress, _columns(study), "", [])
        checkpoint._note_hashes()
        return checkpoint

    def _note_hashes(self) -> None:
        self.engine, self.rule_files = engine_hash(), self._rule_hashes()
        self.strategies = [strategy_hash(each, self._games) for each in self.request.strategies]

    @property
    def _games(self) -> set[str]:
        return {rules["game"] for rules in self.request.variants}

    def _rule_hashes(self) -> list[str]:
        return [rules.file.hash() if rules.file else "" for rules in self.request.variants]

    def write(self, folder: Path, study: Study) -> None:
        tally, self.columns = self.progress.tally, _columns(study)
        is_early = self.witness is None or self.progress.seconds < _WITNESS_SECONDS
        if is_early and tally.blocks and not study.has_stages:
            self.witness = _evidence(tally)
        self.signature = _sign(self)
        progress = vars(self.progress) | {"tally": tally.to_json()}
        state = vars(self) | {"request": self.request.to_json(), "progress": progress}
        versions = {"format": CHECKPOINT_FORMAT, "version": VERSION}
        document = versions | {"checksum": _checksum(state), "state": state}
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
            if isinstance(state, dict) and document["checksum"] == _checksum(state):
                state = from_format_1(state) if document["format"] == 1 else state
                tally = Tally.from_json(state["progress"]["tally"])
                progress = Progress(**state["progress"] | {"tally": tally})
                parts: Json = {"request": Request.from_json(state["request"]), "progress": progress}
                return cls(**state | parts)
        raise InputError(f"the checkpoint {path} is damaged; start the study again with --force")

    def start_over(self, study: Study) -> None:
        """Drop the games so far, since the study now plays others. Its record is left as it is."""
        self.request, self.progress = study.request, Progress(study.experiment.empty_tally())
        self.columns, self.witness = _columns(study), None
        self.record, self.record_size, self.record_end = None, 0, ""

    def note_record(self, path: Path | None, size: int) -> None:
        if path and path.is_file():
            self.record, self.record_size = str(path.absolute()), size
            self.record_end = self._end_of_record()

    def check_record(self, study: Study, start_pool: StartPool) -> None:
        """The record is cut back to the checkpoint, so all that it holds must be this study's."""
        assert self.record
        path = Path(self.record)
        is_ours = not self.record_size or self._end_of_record() == self.record_end
        if is_ours and path.is_file() and path.stat().st_size > self.record_size:
            with contextlib.closing(start_pool(replace(study.experiment, records=True))) as pool:
                played = chunks(
                    pool, study.experiment, self.progress.tally.blocks, study.last_block
                )
                logs = (each for chunk in filter(None, played) for each in chunk.logs)
                lines = (line for each in logs for line in each.records.splitlines(True))
                is_ours = _goes_on_with(path, self.record_size, lines)
        if not is_ours:
            raise InputError(
                f"{path} is not this study's record any more; move it away, and put back what the "
                "study had recorded"
            )

    def _end_of_record(self) -> str:
        with contextlib.suppress(OSError), open(self.record or "", "rb") as file:
            file.seek(max(self.record_size - _RECORD_SAMPLE, 0))
            return hashlib.sha256(file.read(min(self.record_size, _RECORD_SAMPLE))).hexdigest()
        return "missing"

    def check_trusted(self) -> None:
        """Someone else's checkpoint must not run code or write outside its folder unasked."""
        foreign = _reach(self)
        if foreign and not hmac.compare_digest(self.signature.encode(), _sign(self).encode()):
            raise InputError(
                f"this checkpoint was not made by you on this computer, and resuming it "
                f"{' and '.join(foreign)}; add --trust to allow that"
            )

    def check_same_players(self, study: Study, start_pool: StartPool, adapter: Adapter) -> None:
        for number, rules in enumerate(self.request.variants):
            link(rules)  # refuses a rule file that does not have the hash in its rules
            if rules.file and self.rule_files and self.rule_files[number] != rules.file.hash():
                raise InputError(f"{rules.file.typed} has changed since it was played; restore it")
        for strategy, known in zip(self.request.strategies, self.strategies, strict=True):
            if has_hash(strategy, self._games, known):
                continue
            if is_all_built_in(strategy):
                raise InputError(
                    f"{strategy.name} has been improved since this study was saved, and the games "
                    "of two versions cannot be mixed; the result stands, and for more, start anew"
                )
            raise InputError(
                f"{strategy.name} has changed since it played; restore it, or start anew"
            )
        if self.progress.tally.blocks or self.progress.notes:
            self._check_same_games(study, start_pool, adapter)
        self._note_hashes()

    def _check_same_games(self, study: Study, start_pool: StartPool, adapter: Adapter) -> None:
        """Play the first games again, since no hash covers the data that a player reads in play."""
        is_same_engine = self.engine == engine_hash()
        known = set().union(*map(counter_places, self._games))
        is_comparable = self.request.kind != "train" and set().union(*self.columns) <= known
        if is_same_engine or is_comparable:
            stored, replay = self._first_games(study, start_pool, adapter)
            again = replay()
            # A player with chance of its own never repeats its games, so its hashes must do.
            if again == stored or (is_same_engine and again != replay()):
                return
        suspects = [] if is_same_engine else ["tricksim"]
        if _reach(self) or is_same_engine:
            suspects.append("something that a player or a rule reads, such as a model's file,")
        raise InputError(
            f"{' or '.join(suspects)} has changed, and the study no longer plays the same games; "
            "its result stands, and for more, restore what changed or start anew"
        )

    def _first_games(
        self, study: Study, start_pool: StartPool, adapter: Adapter
    ) -> tuple[object, Callable[[], object]]:
        """Return how the study's first games came out, and a function that plays them again."""
        if study.has_stages and self.progress.notes:

            def first_stage() -> object:
                first = study.at_the_start(adapter)
                progress = Progress(play_blocks(first, first.last_block, start_pool))
                first.advance(progress)
                return study.outcome_in(progress.notes[0])

            return study.outcome_in(self.progress.notes[0]), first_stage
        witness = self.witness or _evidence(self.progress.tally)

        def first_blocks() -> object:
            first = study.at_the_start(adapter) if study.has_stages else study
            tally = play_blocks(first, witness["blocks"], start_pool).to_json()
            return _checksum(tally_in_format_1(tally) if witness.get("format") == 1 else tally)

        return witness["checksum"], first_blocks


def play_blocks(study: Study, blocks: int, start_pool: StartPool) -> Tally:
    tally = study.experiment.empty_tally()
    with contextlib.closing(start_pool(study.experiment)) as pool:
        for chunk in filter(None, chunks(pool, study.experiment, 0, blocks)):
            tally.add(chunk.tally)
    return tally


def _goes_on_with(path: Path, start: int, lines: Iterator[bytes]) -> bool:
    """Whether the file from `start` on holds nothing but a beginning of these lines."""
    with path.open("rb") as file:
        file.seek(start)
        try:
            rest = gzip.GzipFile(fileobj=file) if is_packed(path) else file
            for line in lines:
                found = rest.read(len(line))
                if found != line:
                    return line.startswith(found)
            return not rest.read(1)
        except EOFError:  # the study was killed within a packed chunk
            return True
        except (gzip.BadGzipFile, zlib.error):
            return False


def _columns(study: Study) -> list[list[str]]:
    return [list(arm.columns) for arm in study.experiment.arms]


def _evidence(tally: Tally) -> Json:
    return {"blocks": tally.blocks, "checksum": _checksum(tally.to_json())}


def _checksum(data: object) -> str:
    return hashlib.sha256(json.dumps(data, separators=(",", ":")).encode()).hexdigest()


def _reach(checkpoint: Checkpoint) -> list[str]:
    rule_files = dict.fromkeys(each.file.path for each in checkpoint.request.variants if each.file)
    return (
        [f"writes to {checkpoint.record}"] * bool(checkpoint.record)
        + [f"runs {path}" for path in rule_files]
        + [
            f"runs {shlex.join(strategy.command) or strategy.origin}"
            for each in checkpoint.request.strategies
            for strategy in each.parts
            if strategy.command or not sources.is_built_in(strategy.origin)
        ]
    )


def _sign(checkpoint: Checkpoint) -> str:
    if not _reach(checkpoint):
        return ""
    named = json.dumps([_reach(checkpoint), checkpoint.strategies])
    return hmac.new(_user_key(), named.encode(), "sha256").hexdigest()


def _user_key() -> bytes:
    """Where none can be kept, a new one each time, so that nothing is trusted."""
    path, key = platformdirs.user_state_path("tricksim") / "key", secrets.token_bytes(32)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            replace_file(path, key)
            os.chmod(path, 0o600)
        return path.read_bytes() or key
    return key


_HISTOGRAMS = [
    *(f"{name}.{strategy}" for name in ("hand_scores", "final_scores") for strategy in range(6)),
    *("game_length", "winning_margin", "bid_tricks"),
]
_WORDS = 4097  # of one histogram: its shift, then its bins
_ZERO = 2049  # the place of the bin of zero among those


def from_format_1(state: Json) -> Json:
    """The state of a checkpoint in format 2."""
    progress, tally = state["progress"], state["progress"]["tally"]
    bins = [
        [[_HISTOGRAMS[place // _WORDS], place % _WORDS - _ZERO, count] for place, count in arm]
        for arm in tally["bins"]
    ]
    return state | {
        "progress": progress | {"tally": tally | {"bins": bins}},
        "witness": state["witness"] and state["witness"] | {"format": 1},
    }


def tally_in_format_1(tally: Json) -> Json:
    """As it was hashed for the `witness`."""
    bins = [
        sorted(
            [_HISTOGRAMS.index(name) * _WORDS + _ZERO + place, count]
            for name, place, count in arm
            if name in _HISTOGRAMS
        )
        for arm in tally["bins"]
    ]
    return tally | {"bins": bins}
