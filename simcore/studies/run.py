"""What happens when these strategies play under these rules?"""

from collections.abc import Iterable
from dataclasses import replace

from simcore.formats import Json
from simcore.runs.experiment import ArmCounts, lineup_arm
from simcore.stats.intervals import half_width
from simcore.studies.study import Progress, Request, Study
from simcore.studies.summary import describe_lineup, describe_play


def is_precise(arms: Iterable[ArmCounts], precision: float | None) -> bool:
    """Whether every win rate is known to within the precision, if one was asked for."""
    if precision is None:
        return False
    rates = (entry["win_rate"] for counts in arms for entry in describe_lineup(counts))
    return all(half_width(rate) <= precision for rate in rates)


def describe_run(counts: ArmCounts, seating: str) -> Json:
    lineup = [counts.arm.entrants[entrant].name for entrant in counts.arm.seatings[0]]
    seated = {"players": lineup, "seating": seating, "strategies": describe_lineup(counts)}
    return seated | describe_play(counts)


class Run(Study):
    def __init__(self, request: Request) -> None:
        settings = request.settings
        arm = lineup_arm(
            request.variants[0],
            request.strategies,
            settings["seating"],
            request.seed,
            request.single_hands,
            settings["starting_hands"],
        )
        super().__init__(request, [replace(arm, first_game=tuple(settings["first_game"]))], [])

    def look(self, progress: Progress) -> bool:
        return is_precise([self.counts(progress.tally)], self.request.settings["precision"])

    def result(self, progress: Progress) -> Json:
        run = describe_run(self.counts(progress.tally), self.request.settings["seating"])
        return self.heading(progress) | run

    def starting_hands(self, progress: Progress) -> Json | None:
        counts = self.counts(progress.tally)
        return counts.arm.rules.family.starting_hands(counts) if counts.arm.starting_hands else None
