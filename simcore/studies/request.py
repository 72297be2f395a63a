"""What is asked of a study: its rules, players and length, and the settings of its kind."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar

import msgspec

from simcore.formats import Json
from simcore.players.compiling import PlayerOptions
from simcore.players.ignoring import ignored_rules
from simcore.players.specs import Strategy, objects_among
from simcore.results.common import Heading, IgnoredRule, Timing, stamp
from simcore.rules.python_files import RuleFile
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import command_line


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    """The options of one kind of study. A subclass has a class method `read` that checks them.

    A field is stored unless it has its default.
    """

    kind: ClassVar[str]

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        """Return these options as a command has them, after the rules and the players."""
        return []

    def to_json(self) -> Json:
        stored: Json = msgspec.to_builtins(self)
        return stored

    def extended(self) -> Self:
        """Return the settings for playing on to a fixed length, or refuse that."""
        return self

    def seated(self, strategies: Sequence[Strategy]) -> Sequence[Strategy]:
        """Return the strategies whose play the result's figures describe."""
        return strategies


OwnSettings = TypeVar("OwnSettings", bound=Settings, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Request(Generic[OwnSettings]):
    """All that decides a result. `words` repeat it, once the length and the seed are added."""

    settings: OwnSettings
    variants: tuple[RuleSet, ...]
    strategies: tuple[Strategy, ...]
    seed: int
    words: tuple[str, ...] = ()
    games: int | None = None
    single_hands: bool = False
    options: PlayerOptions = PlayerOptions()  # noqa: RUF009 (frozen)
    trainings: int = 1  # how many networks of a learned player are to share the games
    gifts: tuple[tuple[str, ...], ...] = ()

    def to_json(self) -> Json:
        stored = dataclasses.asdict(replace(self, strategies=()))
        for rules in stored["variants"]:
            del rules["toml_path"]
        return stored | {
            "kind": self.settings.kind,
            "settings": self.settings.to_json(),
            "strategies": [strategy.to_json() for strategy in self.strategies],
        }

    @staticmethod
    def from_json(data: Json, kinds: Sequence[type[Settings]]) -> "Request[Settings]":
        kind = {each.kind: each for each in kinds}[data["kind"]]
        return Request(
            settings=msgspec.convert(data["settings"], kind),
            variants=tuple(map(_stored_rules, data["variants"])),
            strategies=tuple(map(Strategy.from_json, data["strategies"])),
            seed=data["seed"],
            words=tuple(data["words"]),
            games=data["games"],
            single_hands=data["single_hands"],
            options=PlayerOptions(**data["options"]),
            trainings=data.get("trainings", 1),
            gifts=tuple(map(tuple, data.get("gifts", ()))),
        )

    @functools.cached_property
    def _ignored_rules(self) -> list[IgnoredRule]:
        return ignored_rules(self.settings.seated(self.strategies), self.variants)

    def length_words(self, games: int | None) -> list[object]:
        return ["--hands" if self.single_hands else "--games", games]

    def heading(self, complete: bool, timing: Timing, length: Sequence[object]) -> Heading:
        """Return the fields that every result starts with. `length` is in words of a command."""
        kind, objects = self.settings.kind, objects_among(self.strategies)
        command = "" if objects else command_line(kind, *self.words, *length, "--seed", self.seed)
        heading = heading_of(kind, self.seed, command, timing, complete)
        if objects:
            heading["objects"] = objects
        if self._ignored_rules:
            heading["ignored_rules"] = self._ignored_rules
        return heading


def heading_of(
    kind: str, seed: int, command: str, timing: Timing, complete: bool = True
) -> Heading:
    return {**stamp(kind, seed), "command": command, "complete": complete, "timing": timing}


def _stored_rules(data: Json) -> RuleSet:
    file = RuleFile(**data["file"]) if data.get("file") else None
    return RuleSet(data["name"], data["base"], data["values"], file, data.get("title", ""))
