"""The tables and rows of a comparison, beyond its scorecards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simcore.engine.keys import sides_of
from simcore.results.comparing import CompareResult
from simcore.results.play import Play
from simcore.stats.metrics import RATE
from simcore.studies.comparing.compare import find_metric

from ..kinds.duel import standing_cells, standing_header
from ..kinds.play import metrics_table, play_rows, seats_table
from ..report import TidyRows
from ..wording import names
from ..wording.numbers import show
from ..wording.text_table import TextTable
from .findings import effect_label, effect_sentence, in_words

_VARIANTS_SIDE_BY_SIDE = 4


def tables(result: CompareResult) -> Iterator[TextTable]:
    variants, labels = result["variants"], [each.label for each in names.variant_names(result)]
    runs = [each["run"] for each in variants]
    for label, run in zip(labels, runs, strict=True):
        yield seats_table(run, f"By seat: {label}")
    yield _strategies_by_variant(runs, labels)
    if "skill" in variants[0]:
        pair, single_hands = variants[0]["skill"], runs[0]["single_hands"]
        title = f"Skill: {names.player(pair['a'])} against {names.player(pair['b'])}"
        skills = (standing_cells(each["skill"], single_hands) for each in variants)
        rows = [[label, *cells] for label, cells in zip(labels, skills, strict=True)]
        yield TextTable(
            title, ["Variant", *standing_header(single_hands)], rows, is_detail="ranking" in result
        )
    for start in range(0, len(runs), _VARIANTS_SIDE_BY_SIDE):
        group = slice(start, start + _VARIANTS_SIDE_BY_SIDE)
        table = metrics_table(runs[group], labels[group])
        if len(runs) > _VARIANTS_SIDE_BY_SIDE:
            table = replace(table, title=f"{table.title}, from variant {start + 1}", is_detail=True)
        yield table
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
    yield TextTable(title, header, rows, 2, is_detail=True, note=note)


def _strategies_by_variant(runs: Sequence[Play], labels: list[str]) -> TextTable:
    """Return each strategy's results under each variant.

    The table is empty if one strategy has every seat, since its win rate is then an even share.
    """
    rows = []
    for label, run in zip(labels, runs, strict=True):
        for entry in run["strategies"] if len(run["strategies"]) > 1 else ():
            figures = show(entry["win_rate"], RATE), show(entry["points_per_hand"])
            rows.append([label, names.player(entry["name"]), *figures])
    return TextTable("Strategies", ["Variant", "Strategy", "Win rate", "Points a hand"], rows, 2)


def rows(result: CompareResult) -> TidyRows:
    labels = [variant["label"] for variant in result["variants"]]
    for effect in result["effects"]:
        words = {"variant": labels[effect["variant"]], "sentence": effect_sentence(effect)}
        yield "differences", [{**effect, **words}]
    for rank, each in enumerate(result.get("ranking", ()), 1):
        course = {key: each.get(key) for key in ("games", "dropped", "broken", "meets")}
        yield "ranking", [{"rank": rank, "variant": each["label"], **course, **each["figures"]}]
    for level in result.get("levels", ()):
        for row in level["comparison"]["effects"]:
            yield "levels", [{"level": level["name"], **row, "variant": labels[row["variant"]]}]
    for variant in result["variants"]:
        skill = [("skill", [dict(variant["skill"])])] if "skill" in variant else []
        for name, own in (*play_rows(variant["run"]), *skill):
            yield name, [{"variant": variant["label"], **row} for row in own]
