"""The reports of a tuning and of a training, each of which ends with a duel on fresh deals."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from simcore.results.strength import (
    Duel,
    TrainResult,
    TuneResult,
)
from simcore.stats.metrics import RATE
from simcore.studies.strength.match import SKILL_METRICS
from simcore.text import counted

from ..report import Charts, Report, TidyRows
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .duel import duel_rows, standing_cells, standing_header

Improved = TypeVar("Improved", TuneResult, TrainResult)


class _ImprovementReport(Report[Improved]):
    def runs(self) -> Sequence[Duel]:
        duel = self.result["confirmation"]
        return [duel] if duel else []

    def has_games(self) -> bool:
        return True

    def rows(self) -> TidyRows:
        for duel in self.runs():
            yield from duel_rows(duel)


class TuningReport(_ImprovementReport[TuneResult]):
    def played(self) -> str:
        return f"{counted(len(self.result['generations']), 'generation')}, then {super().played()}"

    def strategy_names(self) -> list[str]:
        return list(dict.fromkeys([self.result["strategy"], self.result["against"]]))

    def findings(self) -> Iterator[str]:
        result = self.result
        duel = result["confirmation"]
        if not duel or not duel["games"]:
            done = counted(len(result["generations"]), "generation")
            yield f"After {done}, not yet confirmed: {result['spec']}"
            return
        outcome = {"a": "beat", "b": "lose to"}.get(duel["verdict"], "do not clearly beat")
        yield (
            f"On fresh deals the tuned values {outcome} {result['against']}: they take "
            f"{show(duel['win_share'], RATE)} of the wins, with an edge of "
            f"{show(duel['advantage'], signed=True)} points a hand."
        )
        subject = "The tuned strategy to use" if duel["verdict"] == "a" else "The tuned strategy"
        yield f"{subject} is {result['spec']}"

    def tables(self) -> Iterator[TextTable]:
        result = self.result
        rows = [
            [each["name"], f"{each['start']:g}", f"{each['tuned']:g}"]
            for each in result["parameters"]
        ]
        yield TextTable("Parameters", ["Parameter", "Start", "Tuned"], rows)
        metric = SKILL_METRICS[result["measure"]]
        steps = result["generations"]
        rows = [[str(each["generation"]), show(each["score"], metric.unit)] for each in steps]
        yield TextTable(
            "The mean candidate of each generation",
            ["Generation", metric.label],
            rows,
            is_detail=True,
        )

    def rows(self) -> TidyRows:
        yield "parameters", [dict(each) for each in self.result["parameters"]]
        for step in self.result["generations"]:
            row = {"generation": step["generation"], "score": step["score"], **step["values"]}
            yield "generations", [row]
        yield from super().rows()

    def charts(self) -> Charts:
        from ..charts import strength

        return strength.of_tuning(self.result)

    def method(self) -> Iterator[str]:
        yield "The values were chosen by CMA-ES on some deals, and then tested on new deals."


class TrainingReport(_ImprovementReport[TrainResult]):
    def played(self) -> str:
        hands, start = counted(self.result["hands"], "hand"), self.result["start"]
        rival = "itself" if self.result["self_play"] else self.result["against"]
        return self._timed(f"{hands} against {rival}, from {start}")

    def findings(self) -> Iterator[str]:
        result = self.result
        if not result["curve"]:
            yield "Nothing was learned yet."
            return
        before, after = result["curve"][0], result["curve"][-1]
        yield (
            f"After {counted(after['hands'], 'hand')} it takes {show(after['win_share'], RATE)} of "
            f"the wins against {result['against']}, with an edge of "
            f"{show(after['advantage'], signed=True)} points a hand. It began at "
            f"{show(before['win_share'], RATE)} and {show(before['advantage'], signed=True)}."
        )
        if result["player"]:
            yield f"The trained player is in the file {result['player']}."

    def tables(self) -> Iterator[TextTable]:
        result = self.result
        rows = [[f"{point['hands']:,}", *standing_cells(point, False)] for point in result["curve"]]
        yield TextTable(
            f"Against {result['against']}", ["Hands trained", *standing_header(False)], rows
        )

    def rows(self) -> TidyRows:
        yield "curve", [dict(point) for point in self.result["curve"]]
        yield from super().rows()

    def charts(self) -> Charts:
        from ..charts import strength

        return strength.of_training(self.result)
