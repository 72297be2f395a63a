"""The reports of a tuning and of a training, each of which ends with a duel on fresh deals."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from simcore.results.strength import (
    Duel,
    Measure,
    TrainResult,
    TuneResult,
)
from simcore.stats.intervals import Estimate, exactly, gap_between, lies_above, lies_below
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


def _before_and_after(
    work: str, before: Estimate, after: Estimate, measure: Measure, rival: str
) -> Iterator[str]:
    """Yield two sentences: whether the player got stronger, and its results before and after."""
    gain, unit = gap_between(after, before), SKILL_METRICS[measure].unit
    verdict = "made no clear difference"
    if lies_above(gain, 0) or lies_below(gain, 0):
        verdict = f"made the player clearly {'stronger' if lies_above(gain, 0) else 'weaker'}"
    yield f"{work} {verdict}."
    was, now = (show(each, unit, signed=unit != RATE) for each in (before, after))
    if unit == RATE:
        yield f"Against {rival}, it took {was} of the wins before, and takes {now} after."
    else:
        yield f"Against {rival}, its edge was {was} points a hand before, and is {now} after."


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
        measure, rival = result["measure"], result["against"]
        if rival == result["strategy"]:  # a strategy is exactly level with itself
            before = exactly(0.5 if measure == "win_share" else 0.0)
        else:
            before = result["generations"][0]["score"]
        yield from _before_and_after("Tuning", before, duel[measure], measure, rival)
        yield f"The tuned strategy is {result['spec']}"
        if command := result.get("next_command"):
            yield f"To see if it is also better against another rival, type: {command}"

    def headline_count(self) -> int:
        return 2 if self.runs() and self.runs()[0]["games"] else 1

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
        if after is before:
            yield f"It starts with {show(before['win_share'], RATE)} of the wins."
            return
        shares, rival = (before["win_share"], after["win_share"]), result["against"]
        yield from _before_and_after("Training", *shares, "win_share", rival)
        edges = [show(point["advantage"], signed=True) for point in (before, after)]
        yield f"Its edge went from {edges[0]} to {edges[1]} points a hand."
        if result["player"]:
            yield f"The trained player is in the file {result['player']}."
        if command := result.get("next_command"):
            yield f"To measure the gain more closely, type: {command}"

    def headline_count(self) -> int:
        return 2 if len(self.result["curve"]) > 1 else 1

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
