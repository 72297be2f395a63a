"""What every study has: a request, the arms it plays, a rule for stopping, and a result."""

import dataclasses
import functools
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from simcore import limits
from simcore.engine.family import with_every_key
from simcore.formats import FORMAT, VERSION, Json
from simcore.players.compiling import PlayerOptions
from simcore.players.ignoring import ignored_rules
from simcore.players.networks import Adapter, must_adapt
from simcore.players.specs import Strategy, check_can_play, objects_among
from simcore.rules.python_files import RuleFile
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import command_line
from simcore.runs.experiment import Arm, ArmCounts, Experiment
from simcore.stats.tally import Tally

DEFAULT_SECONDS = 5.0


@dataclass(frozen=True)
class Request:
    """All that decides a result. `words` repeat it, once the length and the seed are added."""

    kind: str
    variants: tuple[RuleSet, ...]
    strategies: tuple[Strategy, ...]
    words: tuple[str, ...]
    seed: int
    games: int | None = None
    single_hands: bool = False
    options: PlayerOptions = PlayerOptions()  # noqa: RUF009 (frozen)
    settings: Json = field(default_factory=dict)  # of this kind of study
    trainings: int = 1  # if a player adapts
    gifts: tuple[tuple[str, ...], ...] = ()

    def to_json(self) -> Json:
        stored = dataclasses.asdict(replace(self, strategies=()))
        for rules in stored["variants"]:
            del rules["toml_path"]
        return stored | {"strategies": [strategy.to_json() for strategy in self.strategies]}

    @classmethod
    def from_json(cls, data: Json) -> "Request":
        parts: Json = {
            "variants": tuple(
                RuleSet(
                    rules["name"],
                    rules["base"],
                    with_every_key(rules["values"]),
                    RuleFile(**rules["file"]) if rules.get("file") else None,
                    rules.get("title", ""),
                )
                for rules in data["variants"]
            ),
            "strategies": tuple(map(Strategy.from_json, data["strategies"])),
            "gifts": tuple(map(tuple, data.get("gifts", ()))),
            "words": tuple(data["words"]),
            "options": PlayerOptions(**data["options"]),
        }
        return cls(**data | parts)

    @functools.cached_property
    def _ignored_rules(self) -> list[Json]:
        seated = self.strategies[:-2] if self.settings.get("skill") else self.strategies
        return [] if self.kind == "train" else ignored_rules(seated, self.variants)

    def heading(self, complete: bool, timing: Json, *length: object) -> Json:
        """The fields that every result starts with."""
        command = command_line(self.kind, *self.words, *length, "--seed", self.seed)
        objects = objects_among(self.strategies)
        extras = {"objects": objects, "ignored_rules": self._ignored_rules}
        return {
            "format": FORMAT,
            "kind": self.kind,
            "version": VERSION,
            "seed": self.seed,
            "command": "" if objects else command,
            "complete": complete,
            "timing": timing,
        } | {name: items for name, items in extras.items() if items}


@dataclass
class Progress:
    """How far a study has come: all that a checkpoint keeps. `notes` are the study's own."""

    tally: Tally
    notes: list[Json] = field(default_factory=list)
    seconds: float = 0.0
    threads: int = 0
    complete: bool = False
    lane_games: int = 0
    specialised_games: int = 0

    @property
    def timing(self) -> Json:
        path = {"path": "lanes" if self.lane_games else "scalar", "lane_games": self.lane_games}
        path["specialised_games"] = self.specialised_games
        return {"seconds": self.seconds, "threads": self.threads, **path}


class Folder(Protocol):
    """The files that a study keeps beside its result."""

    def read(self, name: str) -> bytes: ...

    def write(self, files: Mapping[str, bytes]) -> None: ...

    def adopt(self, name: str, content: bytes) -> None:
        """Take a file for the study's own, if it has this content."""

    def check_free(self, name: str) -> None: ...


@dataclass(frozen=True)
class Resources:
    """What a study needs for work of its own between its experiments."""

    adapter: Adapter
    folder: Folder | None
    interrupted: threading.Event


class Study(ABC):
    """Subclasses say what to play and what to make of it."""

    has_stages = False  # whether one experiment follows another

    def __init__(self, request: Request, arms: list[Arm], pairs: list[tuple[int, int]]) -> None:
        self.request = request
        self.experiment = self._experiment_of(arms, pairs)

    def _experiment_of(self, arms: list[Arm], pairs: list[tuple[int, int]]) -> Experiment:
        """If a player adapts under one of the rule sets, it does under all, so that the
        adapting itself makes no difference between them."""
        for arm in arms:
            check_can_play(arm.entrants, arm.rules.family)
        adapting = {
            each.name for arm in arms for each in arm.entrants if must_adapt([each], arm.rules)
        }
        adapted = functools.partial(replace, trainings=self.request.trainings)
        trained = (adapted(arm) if adapting & set(arm.strategy_names) else arm for arm in arms)
        dealt = (replace(arm, gifts=self.request.gifts) for arm in trained)
        return Experiment(tuple(dealt), tuple(pairs), self.request.options)

    @property
    def games_per_block(self) -> int:
        return len(self.experiment.arms[0].seatings)

    @property
    def last_block(self) -> int:
        """Where it ends at the latest."""
        games = self.request.games or self.request.settings.get("max_games") or limits.GAMES
        return math.ceil(games / self.games_per_block)

    @property
    def seconds(self) -> float | None:
        """How long to play when nothing else sets an end."""
        has_end = self.request.games or self.request.settings.get("precision")
        return None if has_end else DEFAULT_SECONDS

    @property
    def stage(self) -> str:
        return "playing"

    def prepare(self, resources: Resources) -> None:
        """Called before each experiment is played. It may stop early if it is interrupted."""
        return

    @property
    def looks(self) -> bool:
        """Whether `look` has anything to do. Otherwise chunks can be long from the start."""
        return self.request.settings.get("precision") is not None

    def look(self, progress: Progress) -> bool:
        """Called at fixed block counts. Whether enough is known."""
        return False

    def advance(self, progress: Progress) -> bool:
        """Called when the experiment is played out. Whether another has taken its place."""
        return False

    def restore(self, notes: list[Json]) -> None:
        """Take up the experiment that follows these notes."""
        return

    def at_the_start(self, adapter: Adapter) -> "Study":
        """Return a new study of stages, ready to play its first stage."""
        return type(self)(self.request)  # type: ignore[call-arg]

    def outcome_in(self, note: Json) -> object:
        """Return figures from a stage's note that only the same games would give again."""
        raise NotImplementedError

    def check_restored(self, progress: Progress, play: Callable[[int], Tally]) -> None:
        """Refuse a stored study that `restore` could not take up. `play` plays so many blocks."""
        return

    def keep_columns(self, columns: list[list[str]]) -> None:
        """Go on counting just what was counted so far, and in that order."""
        # Format 1 kept the columns of a tuning's first generation, whose arms are all alike.
        arms = zip(self.experiment.arms, columns, strict=False)
        kept = tuple(replace(arm, stored_columns=tuple(names)) for arm, names in arms)
        self.experiment = replace(self.experiment, arms=kept)

    def counts(self, tally: Tally, arm: int = 0) -> ArmCounts:
        return self.experiment.counts(tally, arm)

    def heading(self, progress: Progress) -> Json:
        flag = "--hands" if self.request.single_hands else "--games"
        games = progress.tally.blocks * self.games_per_block
        return self.request.heading(progress.complete, progress.timing, flag, games)

    @abstractmethod
    def result(self, progress: Progress) -> Json: ...

    def add_habits(self, result: Json, adapter: Adapter) -> None:
        """Add what takes hands of its own to the result of a study that is complete."""
        return

    def starting_hands(self, progress: Progress) -> Json | None:
        return None
