"""Puts the parts of a comparison's report together."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from simcore.results.common import RulesDescription
from simcore.results.comparing import CompareResult
from simcore.results.guides import HabitChange
from simcore.results.play import Play
from simcore.text import capitalised, listed

from ..kinds.habits import change_text, changes_table, shown_changes
from ..kinds.play import close_finishes
from ..report import Charts, Report, TidyRows
from ..wording import names
from ..wording.text_table import TextTable
from ..wording.warnings import broken_rules
from . import details, each_key, findings, scorecards

_VARIANTS_TOLD = 3


class ComparisonReport(Report[CompareResult]):
    def rule_sets(self) -> dict[str, RulesDescription]:
        labels = (each.label for each in names.variant_names(self.result))
        return dict(zip(labels, self.runs(), strict=True))

    def runs(self) -> Sequence[Play]:
        return [variant["run"] for variant in self.result["variants"]]

    def all_runs(self) -> Sequence[Play]:
        tables = [level["comparison"] for level in self.result.get("levels", ())] or [self.result]
        return [variant["run"] for table in tables for variant in table["variants"]]

    def title(self) -> str:
        named, runs = names.variant_names(self.result), self.runs()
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

    def played(self) -> str:
        return self._played_by([names.players(name) for name in self.strategy_names()])

    def findings(self) -> Iterator[str]:
        yield from each_key.rule_lines(self.result)
        yield from findings.findings(self.result)
        yield from each_key.findings(self.result)
        for when, changes in itertools.islice(self._habit_changes(), _VARIANTS_TOLD):
            if changes:
                learned = (
                    f"the players do this more often: {change_text(shown_changes(changes).rows[0])}"
                )
                yield f"{capitalised(when)}, {learned}."
            else:
                yield f"{capitalised(when)}, none of the players' habits clearly changed."

    def _habit_changes(self) -> Iterator[tuple[str, list[HabitChange]]]:
        """Yield each variant under which the players' habits were watched, as in "when …"."""
        named = zip(names.variant_names(self.result), self.result["variants"], strict=True)
        for name, variant in named:
            if "habit_changes" in variant:
                yield name.when, variant["habit_changes"]

    def headline_count(self) -> int:
        return len(self.result.get("each", ())) or findings.headline_count(self.result)

    def flaws(self) -> Iterable[str]:
        whens = (each.when for each in names.variant_names(self.result))
        return broken_rules(dict(zip(whens, self.runs(), strict=True)))

    def scorecards(self) -> Iterable[TextTable]:
        return scorecards.scorecards(self.result)

    def tables(self) -> Iterator[TextTable]:
        yield from each_key.tables(self.result)
        for when, changes in self._habit_changes():
            yield replace(changes_table(f"How play changes {when}", changes), is_detail=True)
        yield from details.tables(self.result)

    def rows(self) -> TidyRows:
        yield from details.rows(self.result)
        yield from each_key.rows(self.result)
        for variant in self.result["variants"]:
            changes = variant.get("habit_changes", ())
            yield "habit_changes", [{"variant": variant["label"], **each} for each in changes]

    def charts(self) -> Charts:
        from ..charts import comparisons

        return comparisons.of_comparison(self.result)

    def method(self) -> Iterator[str]:
        yield (
            "Every variant played the same deals, so each difference is measured deal by deal. "
            "A difference is called clear only if it stands out even after allowing for how many "
            "figures were compared (Holm's correction)."
        )
        yield from close_finishes(self.runs())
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
