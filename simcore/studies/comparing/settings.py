"""The options of a comparison."""

from collections.abc import Sequence
from typing import ClassVar, Self

from simcore.engine.routine import LEVELS
from simcore.errors import InputError
from simcore.players.specs import Strategy
from simcore.results.comparing import Want
from simcore.runs.commands import optional
from simcore.studies.comparing.each_key import KeyPlan
from simcore.studies.comparing.wants import as_typed
from simcore.studies.run import LineupSettings, read_precision, read_seating


class CompareSettings(LineupSettings, frozen=True):
    """With `skill`, the study's last two strategies duel under each variant."""

    kind: ClassVar[str] = "compare"

    skill: bool
    grid: dict[str, list[str]]  # the values of each varied key, if all variants share a rule set
    levels: list[str] = []  # noqa: RUF012 (msgspec copies these)
    each: list[KeyPlan] = []  # noqa: RUF012
    wants: list[Want] = []  # noqa: RUF012

    @classmethod
    def read(
        cls,
        *,
        seating: str,
        precision: float | str | None,
        skill: bool,
        grid: dict[str, list[str]],
        levels: bool,
        each: list[KeyPlan],
        wants: list[Want],
    ) -> Self:
        if wants and (levels or precision is not None):
            raise InputError("--want cannot go with --levels or --precision; use -p and --games")
        lineup = read_seating(seating), read_precision(precision)
        return cls(*lineup, skill, grid, list(LEVELS) if levels else [], each, wants)

    def words(self, strategies: Sequence[Strategy]) -> list[str]:
        rivals = ",".join(each.name for each in strategies[-2:]) if self.skill else None
        return [
            *super().words(strategies),
            *optional("--levels", bool(self.levels)),
            *optional("--each", bool(self.each)),
            *optional("--skill", rivals),
            *(word for want in self.wants for word in as_typed(want)),
        ]

    def extended(self) -> Self:
        if self.wants:
            raise InputError(
                "a search with --want cannot be extended; run it again with more --games"
            )
        return super().extended()

    def seated(self, strategies: Sequence[Strategy]) -> Sequence[Strategy]:
        return strategies[:-2] if self.skill else strategies
