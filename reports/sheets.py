"""A result's tables as text, ready to lay out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from reports import names
from reports.advice import considered, costly, move_text, occasion, reason_for
from reports.comparison_findings import effect_label, in_words
from reports.numbers import NOT_PLAYED, show
from reports.parts import statistics_of
from reports.sheet import Sheet
from simcore.engine.family import with_every_key
from simcore.engine.keys import sides_of
from simcore.formats import Json
from simcore.stats.metrics import RATE, Metric
from simcore.studies.compare import find_metric
from simcore.studies.duel import SKILL_METRICS

_CHANCES_SHOWN = 5
_CHOICES_SHOWN = 15
_VARIANTS_SIDE_BY_SIDE = 4


def _that_matter(metrics: Mapping[str, Metric], rules: Json, known: Json) -> dict[str, Metric]:
    """A result that was stored earlier does not know the figures that have been added since."""
    rules = with_every_key(rules)
    return {name: each for name, each in metrics.items() if name in known and each.matters(rules)}


def _strategies(title: str, entries: list[Json], run: Json) -> Sheet:
    metrics = _that_matter(statistics_of(run).strategy_metrics, run["rules"], run["strategies"][0])
    if len(run["strategies"]) == 1:  # a lone strategy wins an even share by construction
        del metrics["win_rate"]
    rows = []
    for entry in entries:
        figures = (show(entry[name], metric.unit) for name, metric in metrics.items())
        rows.append([names.player(entry["name"]), *figures])
    return Sheet(title, ["Strategy", *(metric.label for metric in metrics.values())], rows)


def _cell(run: Json, name: str, metric: Metric) -> str:
    if name not in statistics_of(run).table_metrics:  # it is a figure of another game
        return NOT_PLAYED
    estimate = run["metrics"].get(name, {"value": None})
    is_off = not (estimate["value"] or metric.matters(with_every_key(run["rules"])))
    return NOT_PLAYED if is_off else show(estimate, metric.unit)


def _table_metrics(runs: list[Json], labels: list[str], is_detail: bool = False) -> Sheet:
    metrics: dict[str, Metric] = {}
    for run in runs:
        metrics |= _that_matter(statistics_of(run).table_metrics, run["rules"], run["metrics"])
    rows = [[m.label, *(_cell(run, name, m) for run in runs)] for name, m in metrics.items()]
    return Sheet("At the table", ["Figure", *labels], rows, is_detail=is_detail)


def _breakdowns(run: Json, owner: Json | None = None) -> Iterator[Sheet]:
    """Yield the breakdowns of the whole table, or of one of its strategies."""
    found = (owner or run)["breakdowns"] | run.get("starting_hands", {})
    statistics, whose = statistics_of(run), f": {owner['name']}" if owner else ""
    for name, breakdown in (
        statistics.breakdowns | {**statistics.starting_hand_breakdowns}
    ).items():
        if rows := found.get(name):
            header = [breakdown.heading, *(heading for heading, _ in breakdown.columns.values())]
            cells = [
                [str(breakdown.row_name(row))]
                + [show(row[key], unit) for key, (_, unit) in breakdown.columns.items()]
                for row in rows
            ]
            if "cases" in rows[0]:
                header.insert(1, "Times")
                for line, row in zip(cells, rows, strict=True):
                    line.insert(1, f"{row['cases']:,}")
            sheet = Sheet(breakdown.title + whose, header, cells, is_detail=True)
            is_prominent = name in statistics.own_breakdowns and not owner
            yield replace(sheet, note=breakdown.note, is_prominent=is_prominent)


def of_run(run: Json) -> Iterator[Sheet]:
    yield from _seats(run, "By seat")
    yield _strategies("Strategies", run["strategies"], run)
    yield _table_metrics([run], ["Estimate"])
    yield from _breakdowns(run)


def of_comparison(result: Json) -> Iterator[Sheet]:
    variants, labels = result["variants"], [each.label for each in names.variant_names(result)]
    runs = [each["run"] for each in variants]
    for label, run in zip(labels, runs, strict=True):
        yield from _seats(run, f"By seat: {label}")
    yield _strategies_by_variant(runs, labels)
    if "skill" in variants[0]:
        title = "Skill: {} against {}".format(
            *(names.player(variants[0]["skill"][k]) for k in "ab")
        )
        skills = (_duel_cells(each["skill"], runs[0]) for each in variants)
        rows = [[label, *cells] for label, cells in zip(labels, skills, strict=True)]
        yield Sheet(title, ["Variant", *_duel_header(runs[0])], rows, is_detail="ranking" in result)
    for start in range(0, len(runs), _VARIANTS_SIDE_BY_SIDE):
        group = slice(start, start + _VARIANTS_SIDE_BY_SIDE)
        sheet = _table_metrics(
            runs[group], labels[group], is_detail=len(runs) > _VARIANTS_SIDE_BY_SIDE
        )
        part = f", from variant {start + 1}" * (len(runs) > _VARIANTS_SIDE_BY_SIDE)
        yield replace(sheet, title=sheet.title + part)
    rows = [
        [
            labels[effect["variant"]],
            effect_label(in_words(effect)),
            show(
                effect["difference"],
                find_metric(effect["scope"], effect["metric"]).unit,
                signed=True,
            ),
            "yes" if effect["clear"] else "no",
        ]
        for effect in result["effects"]
    ]
    header = ["Variant", "Figure", "Difference", "Clear"]
    note = ""
    if len({sides_of(run["rules"]) for run in runs}) > 1:
        note = "A share of the wins is compared by how far it lies above an even share."
    title = "All differences from the first variant"
    yield Sheet(title, header, rows, 2, is_detail=True, note=note)


def _strategies_by_variant(runs: list[Json], labels: list[str]) -> Sheet:
    """Return each strategy's results under each variant.

    The sheet is empty if one strategy has every seat, since its win rate is then an even share.
    """
    rows = []
    for label, run in zip(labels, runs, strict=True):
        for entry in run["strategies"] if len(run["strategies"]) > 1 else ():
            figures = show(entry["win_rate"], RATE), show(entry["points_per_hand"])
            rows.append([label, names.player(entry["name"]), *figures])
    return Sheet("Strategies", ["Variant", "Strategy", "Win rate", "Points a hand"], rows, 2)


def _duel_header(run: Json) -> list[str]:
    """Elo is left out for single hands, since it cannot be compared with an Elo for games."""
    return ["Share of wins", "Edge, points a hand", *["Elo"] * (not run.get("single_hands"))]


def _duel_cells(duel: Json, run: Json) -> list[str]:
    edges = (show(duel[key], signed=True) for key in ("advantage", "elo"))
    return [show(duel["win_share"], RATE), *edges][: len(_duel_header(run))]


def of_explanation(duel: Json) -> Iterator[Sheet]:
    rows = [
        [kind, show(part, signed=True), "yes" if kind in duel["clear_kinds"] else "no"]
        for kind, part in duel.get("explanation", {}).items()
    ]
    yield Sheet(f"Where {duel['a']} gains", ["Decision", "Points a hand", "Clear"], rows)


def of_duel(duel: Json) -> Iterator[Sheet]:
    yield _strategies("The average seat, over all seatings", duel["strategies"], duel)
    yield _strategies("One side of this strategy, and its rival at all others", duel["alone"], duel)
    yield _table_metrics([duel], ["Estimate"], is_detail=True)
    owners = [each for each in duel["strategies"] if "breakdowns" in each] or [None]
    sheets = (sheet for owner in owners for sheet in _breakdowns(duel, owner))
    yield from sorted(sheets, key=lambda sheet: sheet.title.partition(":")[0])


def of_tournament(result: Json) -> Iterator[Sheet]:
    measure = result.get("ranked_by", "elo")
    rows = [[entry["name"], show(entry[measure], signed=True)] for entry in result["ratings"]]
    heading = "Elo" if measure == "elo" else "Edge on the field's mean, points a hand"
    yield Sheet("Ratings", ["Strategy", heading], rows)
    rows = [[pair["a"], pair["b"], *_duel_cells(pair, result)] for pair in result["pairs"]]
    yield Sheet("Each pair, as A sees it", ["A", "B", *_duel_header(result)], rows, 2)


def of_tuning(result: Json) -> Iterator[Sheet]:
    rows = [
        [each["name"], f"{each['start']:g}", f"{each['tuned']:g}"] for each in result["parameters"]
    ]
    yield Sheet("Parameters", ["Parameter", "Start", "Tuned"], rows)
    metric = SKILL_METRICS[result["measure"]]
    steps = result["generations"]
    rows = [[str(each["generation"]), show(each["score"], metric.unit)] for each in steps]
    yield Sheet(
        "The mean candidate of each generation", ["Generation", metric.label], rows, is_detail=True
    )


def of_training(result: Json) -> Iterator[Sheet]:
    rows = [[f"{point['hands']:,}", *_duel_cells(point, result)] for point in result["curve"]]
    yield Sheet(f"Against {result['against']}", ["Hands trained", *_duel_header(result)], rows)


def of_advice(result: Json) -> Iterator[Sheet]:
    choices, for_the_game = result["choices"], result.get("ranked_by") == "win_chance"
    shown = considered(result)[:_CHOICES_SHOWN]
    headings = _chance_headings(result, shown)
    behind = "win_chance_behind" if for_the_game else "behind"
    rows = [
        [
            move_text(each["move"]),
            *([show(each["win_chance"], RATE)] if for_the_game else []),
            show(each["points"]),
            show(each["edge"], signed=True),
            show(each[behind], RATE if for_the_game else ""),
        ]
        for each in shown
    ]
    part = f" ({len(rows)} of {len(choices):,}; the JSON has all)" * (len(rows) < len(choices))
    header = ["Choice", *["Wins the game"] * for_the_game, "Own points", "Edge", "Behind the best"]
    yield Sheet(f"Choices, best first{part}", header, rows)
    rows = [
        [move_text(each["move"]), *_chance_cells(each, headings)] for each in shown[:_CHANCES_SHOWN]
    ]
    yield Sheet("Chances", ["Choice", *headings.values()], rows if headings else [])


def _chance_headings(result: Json, entries: list[Json]) -> dict[str, str]:
    """Return the headings of the chances that any entry has. Earlier advice has none."""
    headings = statistics_of(result).chances.items()
    return {
        name: text for name, text in headings if any(name in e.get("chances", ()) for e in entries)
    }


def _chance_cells(entry: Json, headings: Mapping[str, str]) -> list[str]:
    chances = entry.get("chances", {})
    return [show(chances[name], RATE) if name in chances else "" for name in headings]


def of_review(result: Json) -> Iterator[Sheet]:
    faults = costly(result)
    rows = []
    for each in faults[:_CHOICES_SHOWN]:
        moves = move_text(each["move"]), move_text(each["best"])
        rows.append([occasion(each, result), *moves, reason_for(each, result), show(each["cost"])])
    part = f" ({len(rows)} of {len(faults)}; the JSON has all)" * (len(rows) < len(faults))
    header = ["When", "Move", "Better", "Why", "Cost in points"]
    yield Sheet(f"The costliest decisions{part}", header, rows, 4)


def _seats(run: Json, title: str) -> Iterator[Sheet]:
    seats = run.get("seats", [])
    headings, figures = _chance_headings(run, seats), statistics_of(run).seat_figures
    rows = []
    for each in seats:
        means = (show(each[name]) for name in ("points_per_hand", *figures))
        rows.append([str(each["seat"]), *means, *_chance_cells(each, headings)])
    header = ["Seat", "Its side's points", *(heading for heading, _ in figures.values())]
    yield Sheet(title, [*header, *headings.values()], rows)
