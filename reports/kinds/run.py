"""The report of a run."""

from collections.abc import Iterable, Iterator, Sequence

from simcore.cards.notation import STANDARD, card_in_words
from simcore.cards.symbols import by_suit
from simcore.engine.family import family_of
from simcore.engine.keys import sides_of
from simcore.results.common import figure_of
from simcore.results.play import Play, RunResult
from simcore.stats.intervals import Estimate, is_apart, value_of
from simcore.stats.metrics import RATE, Rows
from simcore.text import capitalised

from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.claims import ranked
from ..wording.names import statistics_of
from ..wording.numbers import show
from ..wording.text_table import TextTable
from ..wording.warnings import broken_rules
from .play import (
    breakdown_tables,
    close_finishes,
    metrics_table,
    play_rows,
    seats_table,
    strategies_table,
)

_WORTH_SAYING = 0.0005  # a smaller figure stands only in the tables


class RunReport(Report[RunResult]):
    def runs(self) -> Sequence[Play]:
        return [self.result]

    def title(self) -> str:
        return names.rules_in_words(self.result)

    def findings(self) -> Iterator[str]:
        run = self.result
        yield from _of_gifts(run)
        if len(run["strategies"]) > 1:
            yield _of_points(run) if run["single_hands"] else _of_wins(run)
        yield from _of_the_table(run)
        for name, sentence in statistics_of(run).deal_findings.items():
            if (figure := figure_of(run["metrics"], name))["low"] is not None:
                yield sentence.format(show(figure, signed=True))
        yield from _of_starting_hands(run, self.starting_hands.get("card", []))

    def flaws(self) -> Iterable[str]:
        return broken_rules({"": self.result})

    def tables(self) -> Iterator[TextTable]:
        run = self.result
        yield seats_table(run, "By seat")
        yield strategies_table("Strategies", run["strategies"], run)
        yield metrics_table([run], ["Estimate"])
        yield from breakdown_tables(run, run["breakdowns"] | self.starting_hands)

    def rows(self) -> TidyRows:
        return play_rows(self.result, self.starting_hands)

    def charts(self) -> Charts:
        from ..charts import play, starting_hands

        yield from play.of_run(self.result)
        yield from starting_hands.of_run(self.result, self.starting_hands)

    def idle_charts(self) -> Iterator[str]:
        if len(self.result["strategies"]) == 1:
            yield "win_rates"
        if len(self.result["distributions"]["game_length"]["values"]) == 1:
            yield "game_length"

    def method(self) -> Iterable[str]:
        return close_finishes([self.result])


def _of_the_table(run: Play) -> Iterator[str]:
    """Tell the figures that people feel. A lucky seat gets a warning instead."""
    clauses = [
        metric.quality.clause.format(show(figure, metric.unit))
        for name, metric in statistics_of(run).table_metrics.items()
        if metric.quality and not metric.is_share_of_wins and metric.matters(run["rules"])
        if value_of(figure := figure_of(run["metrics"], name)) >= _WORTH_SAYING
    ]
    if len(run["strategies"]) == 1:
        points = run["strategies"][0]["points_per_hand"]
        if run["single_hands"]:
            clauses.insert(0, f"a side scores {show(points)} points a hand")
        if clauses:
            clauses[0] = f"among {names.table_of(run)}, {clauses[0]}"
    if clauses:
        yield " ".join(f"{capitalised(clause)}." for clause in clauses)


def _doubt(one: Estimate, other: Estimate) -> str:
    is_ahead = is_apart(one, other) or is_apart(other, one)
    return "" if is_ahead else " Their intervals overlap, so neither is clearly ahead."


def _of_wins(run: Play) -> str:
    best, rival, *_ = ranked(run["strategies"], lambda each: each["win_rate"]).rows
    return (
        f"{names.player(best['name'])} wins {show(best['win_rate'], RATE)} of its games and "
        f"{names.player(rival['name'])} {show(rival['win_rate'], RATE)}; an even share is "
        f"{100 / sides_of(run['rules']):.3g}%.{_doubt(best['win_rate'], rival['win_rate'])}"
    )


def _of_points(run: Play) -> str:
    """Name the two best strategies of single hands, which are played for points."""
    lowest_wins = family_of(run["rules"]).keys.lowest_wins
    by_points = ranked(run["strategies"], lambda each: each["points_per_hand"]).rows
    best, rival, *_ = by_points[::-1] if lowest_wins else by_points
    points = best["points_per_hand"], rival["points_per_hand"]
    return (
        f"{names.player(best['name'])} scores {show(points[0])} points a hand and "
        f"{names.player(rival['name'])} {show(points[1])}, where "
        f"{'less' if lowest_wins else 'more'} is better.{_doubt(*points)}"
    )


def _of_starting_hands(run: Play, cards: Rows) -> Iterator[str]:
    """Name the dealt cards whose holders do most and least, if they clearly differ."""
    outcome = statistics_of(run).starting_hand_outcome
    known = [row for row in cards if row[outcome]["low"] is not None]
    if not known:
        return
    by_outcome = ranked(known, lambda row: row[outcome]).rows
    most, least = by_outcome[0], by_outcome[-1]
    if is_apart(most[outcome], least[outcome]):
        yield (
            f"The deal matters: a player who is dealt {card_in_words(most['card'])} takes "
            f"{show(most[outcome])} {outcome} a hand, and one who is dealt "
            f"{card_in_words(least['card'])} takes {show(least[outcome])}. No other cards are "
            "further apart."
        )


def _of_gifts(run: Play) -> Iterator[str]:
    headings, figures = statistics_of(run).chances, statistics_of(run).seat_figures
    for seat in (each for each in run.get("seats", ()) if each["given"]):
        chances = "; ".join(
            f"{headings[name].lower()} {show(each, RATE)}" for name, each in seat["chances"].items()
        )
        said = (text.format(show(figure_of(seat, name))) for name, (_, text) in figures.items())
        deeds = "".join(f"{each}, and " for each in said)
        scorer = "its side " if deeds else ""
        cards = by_suit(sorted(seat["given"], key=lambda card: (card[1], STANDARD.parse(card))))
        yield (
            f"Dealt {cards}, seat {seat['seat']} {deeds}{scorer}scores "
            f"{show(seat['points_per_hand'])} points. Its chances: {chances}."
        )
