"""The report of a duel, and the parts of it that other reports of duels share."""

from collections.abc import Iterable, Iterator, Sequence

from simcore.engine.family import family_of
from simcore.formats import Json
from simcore.results.common import Check
from simcore.results.play import Play
from simcore.results.strength import Duel, DuelResult, Standing
from simcore.stats.intervals import value_of
from simcore.stats.metrics import RATE
from simcore.text import listed

from ..report import Charts, Report, TidyRows
from ..wording.numbers import magnitude, show
from ..wording.text_table import TextTable
from ..wording.warnings import broken_rules
from .habits import (
    bidding_sentence,
    bidding_table,
    costly_habit_sentence,
    costly_habits_table,
    habit_row,
)
from .play import breakdown_tables, metrics_table, play_rows, strategies_table

_SUMMARY = ("a", "b", "verdict", "games", "hands", "win_share", "advantage", "elo")


class DuelReport(Report[DuelResult]):
    def runs(self) -> Sequence[Play]:
        return [self.result]

    def is_decided(self) -> bool:
        return self.result["verdict"] != "undecided"

    def findings(self) -> Iterator[str]:
        duel = self.result
        yield verdict_sentence(duel)
        edge = "better" if value_of(duel["advantage"]) >= 0 else "worse"
        deeds = [
            f"takes {show(duel['win_share'], RATE)} of the wins",
            f"does {magnitude(duel['advantage'])} points a hand {edge}",
        ]
        if not duel["single_hands"]:
            deeds.append(f"rates {show(duel['elo'], signed=True)} Elo")
        yield f"{duel['a']} {listed(deeds)}."
        yield from check_sentence(duel, "The edge")
        yield from _of_explanation(duel)
        if bidding := duel.get("bidding"):
            yield bidding_sentence(duel["weaker"], bidding)
        if "habits" in duel:
            yield costly_habit_sentence(duel["weaker"], duel["habits"])

    def headline_count(self) -> int:
        return 2

    def flaws(self) -> Iterable[str]:
        return broken_rules({"": self.result})

    def tables(self) -> Iterator[TextTable]:
        duel = self.result
        rows = [
            [kind, show(part, signed=True), "yes" if kind in duel["clear_kinds"] else "no"]
            for kind, part in duel.get("explanation", {}).items()
        ]
        yield TextTable(f"Where {duel['a']} gains", ["Decision", "Points a hand", "Clear"], rows)
        yield costly_habits_table(duel.get("weaker", ""), duel.get("habits", ()), duel)
        yield bidding_table(duel.get("weaker", ""), duel.get("bidding", ()))
        yield strategies_table("The average seat, over all seatings", duel["strategies"], duel)
        alone = "One side of this strategy, and its rival at all others"
        yield strategies_table(alone, duel["alone"], duel)
        yield metrics_table([duel], ["Estimate"], is_detail=True)
        owners = {e["name"]: e["breakdowns"] for e in duel["strategies"] if "breakdowns" in e}
        found = (owners or {"": duel["breakdowns"]}).items()
        tables = (each for owner, own in found for each in breakdown_tables(duel, own, owner))
        yield from sorted(tables, key=lambda table: table.title.partition(":")[0])

    def rows(self) -> TidyRows:
        duel = self.result
        yield from duel_rows(duel)
        for kind, part in duel.get("explanation", {}).items():
            is_clear = kind in duel["clear_kinds"]
            yield "explanation", [{"kind": kind, "gain": part, "clear": is_clear}]
        yield "looks", [dict(look) for look in duel["looks"]]
        yield "bidding", [dict(each) for each in duel.get("bidding", ())]
        yield "habits", list(map(habit_row, duel.get("habits", ())))

    def charts(self) -> Charts:
        from ..charts import play, strength

        yield from strength.of_duel(self.result)
        yield from play.of_scores(self.result)

    def method(self) -> Iterator[str]:
        if self.result["anytime"]:
            yield "The duel stopped by itself, so it has wider intervals that hold at every look."
        if "explained_by" in self.result:
            yield (
                "To find the gains, the same deals are played again while the two strategies make "
                "more and more kinds of decision for each other. A kind's gain is half of what "
                "exchanging it takes from the first strategy's edge, so the gains add up to it."
            )
        elif "explanation" in self.result:  # an earlier release measured it
            yield (
                "Each gain is what the first strategy's edge loses when the second makes that one "
                "kind of decision for it, on the same deals. Decisions bear on each other, so the "
                "gains need not add up to the edge."
            )
        if "explanation" in self.result:
            yield "Where two strategies share a seat, each sees only the decisions that it makes."
        if self.result.get("habits"):
            yield "The player expert judged the weaker player's habits on further hands."


def verdict_sentence(duel: Duel) -> str:
    a, b = duel["a"], duel["b"]
    return {
        "a": f"{a} is stronger than {b}.",
        "b": f"{b} is stronger than {a}.",
        "equal": f"{a} and {b} are level: each takes 50 ± {duel['margin'] * 100:g}% of the wins.",
        "undecided": f"It is undecided whether {a} or {b} is stronger.",
    }[duel["verdict"]]


def check_sentence(result: Check, subject: str) -> Iterator[str]:
    """Say how the check of `--fail-below` came out, if there was one."""
    if "failed" in result:
        outcome = "is clearly" if result["failed"] else "is not clearly"
        check = "fails" if result["failed"] else "passes"
        least = f"{result['fail_below']:g} points a hand"
        yield f"{subject} {outcome} below {least}, so the check {check}."


def _of_explanation(duel: DuelResult) -> Iterator[str]:
    if "explanation" not in duel:
        return
    parts, kinds = duel["explanation"], family_of(duel["rules"]).notation.kinds
    clear = sorted(duel["clear_kinds"], key=lambda kind: -abs(value_of(parts[kind])))
    for verb, sign in (("loses", -1), ("gains", 1)):
        own = [kind for kind in clear if value_of(parts[kind]) * sign > 0]
        sizes = [f"{magnitude(parts[kind])} {kinds[kind].words}" for kind in own]
        if sizes:
            yield f"In points a hand, {duel['a']} {verb} {listed(sizes)}."
    if rest := [kinds[kind].words for kind in parts if kind not in clear]:
        yield f"No gain or loss is clear {listed(rest, 'or')}."


def standing_header(single_hands: bool) -> list[str]:
    """Return the headings of a duel's figures. Single hands have no Elo like that of games."""
    header = ["Share of wins", "Edge, points a hand"]
    return header if single_hands else [*header, "Elo"]


def standing_cells(duel: Standing, single_hands: bool) -> list[str]:
    cells = [show(duel["win_share"], RATE), show(duel["advantage"], signed=True)]
    return cells if single_hands else [*cells, show(duel["elo"], signed=True)]


def summary_row(duel: Duel) -> Json:
    fields = dict(duel)
    return {name: fields[name] for name in _SUMMARY}


def duel_rows(duel: Duel) -> TidyRows:
    yield "summary", [summary_row(duel)]
    yield "alone", [dict(each) for each in duel["alone"]]
    yield from play_rows(duel)
