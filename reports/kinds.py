"""What a report says about each kind of result. A new kind of study gets one class here."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from reports import (
    advice,
    comparison_findings,
    each_key,
    findings,
    guides,
    names,
    ratings,
    score_sheets,
    sheets,
    tables,
)
from reports.parts import all_runs_of, runs_of
from reports.scorecards import scorecards
from reports.sheet import Sheet
from reports.tables import Tables
from reports.warnings import broken_rules
from simcore.formats import Json
from simcore.text import counted, listed


class Report:
    """A subclass names the functions that give its findings, its sheets and its tables."""

    findings: Callable[[Json], Iterable[str]]
    sheets: Callable[[Json], Iterable[Sheet]]
    tables: Callable[[Json], Tables]
    charts: tuple[str, ...] = ()  # functions in `reports.charts`, which is slow to import
    is_about_bots = True  # whether its figures come from blocks of simulated games

    def __init__(self, result: Json) -> None:
        self.result = result

    def title(self) -> str:
        return f"{self.result['kind'].capitalize()}: {names.rules_in_words(self.result)}"

    def played(self) -> str:
        """Say how much was played, and by whom."""
        by = listed([names.player(each) for each in self.strategy_names()])
        return self._timed(f"{self._amount()} played by {by}")

    def strategy_names(self) -> list[str]:
        return _seated(self.result)

    def headline_count(self) -> int:
        return 1

    def scorecards(self) -> Iterable[Sheet]:
        return ()

    def flaws(self) -> Iterable[str]:
        return ()

    def method(self) -> Iterator[str]:
        """Yield what is particular to this kind of study's method."""
        return iter(())

    def _amount(self) -> str:
        runs = all_runs_of(self.result)
        games, hands = (sum(run[key] for run in runs) for key in ("games", "hands"))
        if runs and runs[0]["single_hands"]:
            return counted(hands, "single hand")
        return f"{counted(games, 'game')} ({counted(hands, 'hand')})"

    def _timed(self, text: str) -> str:
        return f"{text}; seed {self.result['seed']}, {self.result['timing']['seconds']:.1f} s."


def _joined(*parts: Callable[[Json], Iterable[Any]]) -> Any:
    """Return a report's function that gives the items of these functions in turn."""
    return staticmethod(lambda result: (item for part in parts for item in part(result)))


def _seated(result: Json) -> list[str]:
    return list(dict.fromkeys(entry["name"] for entry in runs_of(result)[0]["strategies"]))


def _close_finishes(runs: list[Json]) -> Iterator[str]:
    margins = {run["close_margin"] for run in runs if run.get("close_margin") is not None}
    if margins and not runs[0]["single_hands"]:
        points = listed([str(margin) for margin in sorted(margins)], "or")
        yield f"A game ends close if it is won by at most {points} points."


class _Run(Report):
    findings = staticmethod(findings.of_run)
    sheets, tables = staticmethod(sheets.of_run), staticmethod(tables.of_run)
    charts = ("play:of_run", "starting_hands:of_run")

    def title(self) -> str:
        return names.rules_in_words(self.result)

    def flaws(self) -> Iterable[str]:
        return broken_rules(self.result)

    def method(self) -> Iterator[str]:
        return _close_finishes([self.result])


class _Comparison(Report):
    findings = _joined(comparison_findings.findings, each_key.findings, guides.of_comparison)
    sheets = _joined(each_key.sheets, guides.sheets_of_comparison, sheets.of_comparison)
    tables = _joined(tables.of_comparison, each_key.tables, guides.tables_of_comparison)
    charts = ("comparisons:of_comparison",)

    def title(self) -> str:
        named, runs = names.variant_names(self.result), runs_of(self.result)
        starts = list(dict.fromkeys(each.start for each in named))
        if 1 < len(starts) <= names.MOST_CLAUSES:
            return f"{listed(starts, 'or')}?"
        if len(starts) > 1:
            return f"{len(named)} sets of rules compared"
        varied = names.differing_keys(runs)
        shared = {key: value for key, value in runs[0]["changes"].items() if key not in varied}
        game = names.rules_in_words(runs[0] | {"changes": shared})
        if len(named) == 2 and named[1].clauses:
            return f"{game}: what if {' and '.join(named[1].clauses)}?"
        return f"{game}: {len(named)} ways to play"

    def strategy_names(self) -> list[str]:
        tables = [level["comparison"] for level in self.result.get("levels", ())] or [self.result]
        return [name for each in tables for name in _seated(each)]

    def played(self) -> str:
        by = listed([names.players(name) for name in self.strategy_names()])
        return self._timed(f"{self._amount()} played by {by}")

    def headline_count(self) -> int:
        return comparison_findings.headline_count(self.result)

    def scorecards(self) -> Iterable[Sheet]:
        return scorecards(self.result)

    def flaws(self) -> Iterable[str]:
        return broken_rules(self.result, [each.when for each in names.variant_names(self.result)])

    def method(self) -> Iterator[str]:
        yield (
            "Every variant played the same deals, so each difference is measured deal by deal. "
            "A difference is called clear only if it stands out even after allowing for how many "
            "figures were compared (Holm's correction)."
        )
        yield from _close_finishes(runs_of(self.result))
        if "each" in self.result:
            yield (
                "Each changed rule was also played alone on the first variant, and left out of the "
                "second. The two effects differ where rules work together."
            )
        if "ranking" in self.result:
            yield (
                "The variants played in rounds of more and more games, and each has the figures of "
                "its last round. The best one then played new deals, since being picked flatters "
                "its figures."
            )


class _Duel(Report):
    findings = _joined(findings.of_explained_duel, guides.of_duel)
    sheets = _joined(sheets.of_explanation, guides.sheets_of_duel, sheets.of_duel)
    tables = _joined(tables.of_duel, guides.tables_of_duel)
    charts = ("strength:of_duel", "play:of_scores")

    def flaws(self) -> Iterable[str]:
        return broken_rules(self.result)

    def method(self) -> Iterator[str]:
        if self.result.get("anytime"):
            yield "The duel stopped by itself, so it has wider intervals that hold at every look."
        if "explained_by" in self.result:
            yield (
                "To find the gains, the same deals are played again while the two strategies make "
                "more and more kinds of decision for each other. A kind's gain is half of what "
                "exchanging it takes from the first strategy's edge, so the gains add up to it."
            )
        elif "explanation" in self.result:  # it was stored with checkpoint format 2
            yield (
                "Each gain is what the first strategy's edge loses when the second makes that one "
                "kind of decision for it, on the same deals. Decisions bear on each other, so the "
                "gains need not add up to the edge."
            )
        if "explanation" in self.result:
            yield "Where two strategies share a seat, each sees only the decisions that it makes."
        if self.result.get("habits"):
            yield "The player expert judged the weaker player's habits on further hands."


class _Tournament(Report):
    findings = staticmethod(findings.of_tournament)
    sheets, tables = staticmethod(sheets.of_tournament), staticmethod(tables.of_tournament)
    charts = ("strength:of_tournament",)

    def strategy_names(self) -> list[str]:
        return [entry["name"] for entry in self.result["ratings"]]

    def method(self) -> Iterator[str]:
        if self.result.get("ranked_by") == "edge":
            fit = "least-squares fits to the edges, since single hands are played for points"
        else:
            fit = "Bradley-Terry fits to the shares of wins"
        yield f"Every pair played a duel. The ratings have a mean of zero, and are {fit}."


class _Tuning(Report):
    findings = staticmethod(findings.of_tuning)
    sheets, tables = staticmethod(sheets.of_tuning), staticmethod(tables.of_tuning)
    charts = ("strength:of_tuning",)

    def played(self) -> str:
        return f"{counted(len(self.result['generations']), 'generation')}, then {super().played()}"

    def strategy_names(self) -> list[str]:
        return list(dict.fromkeys([self.result["strategy"], self.result["against"]]))

    def method(self) -> Iterator[str]:
        yield "The values were chosen by CMA-ES on some deals, and then tested on new deals."


class _Training(Report):
    findings = staticmethod(findings.of_training)
    sheets, tables = staticmethod(sheets.of_training), staticmethod(tables.of_training)
    charts = ("strength:of_training",)

    def played(self) -> str:
        hands, start = counted(self.result["hands"], "hand"), self.result["start"]
        rival = "itself" if self.result["self_play"] else self.result["against"]
        return self._timed(f"{hands} against {rival}, from {start}")


class _Advice(Report):
    findings = staticmethod(advice.findings)
    sheets, tables = staticmethod(sheets.of_advice), staticmethod(tables.of_advice)

    def played(self) -> str:
        result = self.result
        deals = counted(result["choices"][0]["samples"], "deal")
        by = result.get("others", "heuristic")
        return f"Seat {result['seat']}; {deals} played out by {by}; seed {result['seed']}."


class _Review(Report):
    findings = staticmethod(advice.review_findings)
    sheets, tables = staticmethod(sheets.of_review), staticmethod(tables.of_review)

    def played(self) -> str:
        return (
            "Each decision is judged on what its seat could know, with the others taken to play "
            f"like {self.result['others']}; seed {self.result['seed']}."
        )


class _Rating(Report):
    findings = staticmethod(ratings.findings)
    sheets, tables = staticmethod(ratings.sheets), staticmethod(ratings.tables)
    charts, is_about_bots = ("players:of_rating",), False

    def played(self) -> str:
        hands = self.result["hands"]
        if self.result["single_hands"]:
            return self._timed(f"{counted(hands, 'single hand')} among expert players")
        return self._timed(counted(hands, "recorded hand"))

    def method(self) -> Iterator[str]:
        return ratings.method(self.result)


class _ScoreSheet(Report):
    findings = staticmethod(score_sheets.findings)
    sheets, tables = staticmethod(score_sheets.sheets), staticmethod(score_sheets.tables)
    charts, is_about_bots = ("players:of_score_sheet",), False

    def title(self) -> str:
        return f"Your score sheet: {names.rules_in_words(self.result)}"

    def played(self) -> str:
        return score_sheets.reading(self.result)

    def flaws(self) -> Iterable[str]:
        return score_sheets.flaws(self.result)

    def method(self) -> Iterator[str]:
        return score_sheets.method(self.result)


class _Guide(Report):
    findings = staticmethod(guides.findings)
    sheets, tables = staticmethod(guides.sheets), staticmethod(guides.tables)
    is_about_bots = False

    def title(self) -> str:
        return f"How to play {names.rules_in_words(self.result)}"

    def played(self) -> str:
        return self._timed(f"Measured on {counted(self.result['hands'], 'hand')} of expert players")

    def method(self) -> Iterator[str]:
        return guides.method(self.result)


_REPORTS = {
    "run": _Run,
    "compare": _Comparison,
    "duel": _Duel,
    "tournament": _Tournament,
    "tune": _Tuning,
    "train": _Training,
    "advice": _Advice,
    "review": _Review,
    "rating": _Rating,
    "scores": _ScoreSheet,
    "guide": _Guide,
}


def report_of(result: Json) -> Report:
    return _REPORTS[result["kind"]](result)
