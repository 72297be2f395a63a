"""The report of a tournament."""

from collections.abc import Iterator, Sequence

from simcore.results.play import Play
from simcore.results.strength import TournamentResult
from simcore.stats.intervals import Estimate
from simcore.text import listed

from ..report import Charts, Report, TidyRows
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .duel import standing_cells, standing_header, summary_row, verdict_sentence


class TournamentReport(Report[TournamentResult]):
    def runs(self) -> Sequence[Play]:
        return self.result["pairs"]

    def strategy_names(self) -> list[str]:
        return [entry["name"] for entry in self.result["ratings"]]

    @property
    def _is_by_points(self) -> bool:
        return self.result.get("ranked_by") == "edge"

    def _ladder(self) -> dict[str, Estimate]:
        """Return each strategy's rating, the best first."""
        measure = self.result.get("ranked_by", "elo")
        return {entry["name"]: entry[measure] for entry in self.result["ratings"]}

    def findings(self) -> Iterator[str]:
        leaders, ladder = self.strategy_names()[:2], self._ladder()
        pair = next(each for each in self.result["pairs"] if {each["a"], each["b"]} == {*leaders})
        unit = "points a hand" if self._is_by_points else "Elo"
        ratings = [f"{name} at {show(ladder[name], signed=True)} {unit}" for name in leaders]
        if pair.get(pair["verdict"]) == leaders[0]:
            yield f"The highest rating is that of {ratings[0]}, ahead of {ratings[1]}."
        else:
            yield f"The two highest ratings are those of {listed(ratings)}."
        yield f"Head to head, {verdict_sentence(pair).replace('It is', 'it is', 1)}"

    def tables(self) -> Iterator[TextTable]:
        rows = [[name, show(rating, signed=True)] for name, rating in self._ladder().items()]
        heading = "Edge on the field's mean, points a hand" if self._is_by_points else "Elo"
        yield TextTable("Ratings", ["Strategy", heading], rows)
        single_hands, pairs = self.result["single_hands"], self.result["pairs"]
        rows = [[pair["a"], pair["b"], *standing_cells(pair, single_hands)] for pair in pairs]
        header = ["A", "B", *standing_header(single_hands)]
        yield TextTable("Each pair, as A sees it", header, rows, 2)

    def rows(self) -> TidyRows:
        yield "ratings", [dict(each) for each in self.result["ratings"]]
        yield "pairs", list(map(summary_row, self.result["pairs"]))

    def charts(self) -> Charts:
        from ..charts import strength

        unit = "Points a hand" if self._is_by_points else "Elo"
        return strength.of_tournament(self.result, self._ladder(), unit)

    def method(self) -> Iterator[str]:
        if self._is_by_points:
            fit = "least-squares fits to the edges, since single hands are played for points"
        else:
            fit = "Bradley-Terry fits to the shares of wins"
        yield f"Every pair played a duel. The ratings have a mean of zero, and are {fit}."
