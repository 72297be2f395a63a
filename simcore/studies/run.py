"""What happens when these strategies play under these rules?"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

import msgspec

from simcore.errors import InputError, brief, unknown
from simcore.players.specs import Strategy
from simcore.results.play import RunResult, StartingHands
from simcore.runs.commands import optional
from simcore.runs.experiment import SEATINGS, lineup_arm
from simcore.studies.describing import describe_run, is_precise
from simcore.studies.request import Request, Settings
from simcore.studies.study import Progress, Study
from simcore.text import as_name, parse_fraction


class LineupSettings(Settings, frozen=True):
    """How a line-up is seated, and how well its win rates must be known to stop."""

    seating: str
    precision: float | None

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        return optional("--seating", self.seating, SEATINGS[0])

    def extended(self) -> Self:
        return msgspec.structs.replace(self, precision=None)


def read_seating(seating: str) -> str:
    if as_name(seating) not in SEATINGS:
        raise unknown("seating", seating, SEATINGS)
    return as_name(seating)


def read_precision(precision: float | str | None) -> float | None:
    return None if precision is None else parse_fraction(precision, "--precision")


class RunSettings(LineupSettings, frozen=True):
    kind: ClassVar[str] = "run"

    first_game: tuple[int, int]  # its block and its seating
    starting_hands: bool  # whether the worth of the dealt cards is counted
    only_game: str | None = None  # as it was typed

    @classmethod
    def read(
        cls, seating: str, precision: float | str | None, only_game: str | None, is_saved: bool
    ) -> Self:
        return cls(
            seating=read_seating(seating if only_game is None else "fixed"),
            precision=read_precision(precision),
            first_game=(0, 0) if only_game is None else _read_game(only_game),
            starting_hands=is_saved,
            only_game=only_game,
        )

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        return optional("--only-game", self.only_game) or super().words(strategies)


def _read_game(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,12})(?:\.([0-9]{1,3}))?", str(text))
    if not match:
        raise InputError(f"--only-game takes BLOCK.SEATING, such as 17.2; not {brief(text)}")
    return int(match[1]), int(match[2] or 0)


class Run(Study[RunSettings, RunResult]):
    def __init__(self, request: Request[RunSettings]) -> None:
        rules, settings = request.variants[0], request.settings
        arm = replace(
            lineup_arm(
                rules, request.strategies, settings.seating, request.seed, request.single_hands
            ),
            first_game=settings.first_game,
            starting_hands=bool(
                settings.starting_hands and rules.family.statistics.starting_hand_outcome
            ),
        )
        super().__init__(request, [arm], [])

    @property
    def looks(self) -> bool:
        return self.settings.precision is not None

    def look(self, progress: Progress) -> bool:
        return is_precise([self.counts(progress.tally)], self.settings.precision)

    def result(self, progress: Progress) -> RunResult:
        run = describe_run(self.counts(progress.tally), self.settings.seating)
        return {**self.heading(progress), **run}

    def starting_hands(self, progress: Progress) -> StartingHands | None:
        counts = self.counts(progress.tally)
        return counts.arm.statistics.starting_hands(counts) if counts.arm.starting_hands else None
