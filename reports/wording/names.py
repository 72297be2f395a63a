"""Rule sets, variants, players and moves in words, from a result's JSON."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from simcore.engine.family import family_of
from simcore.engine.state import Rules
from simcore.engine.statistics import Statistics
from simcore.errors import InputError
from simcore.keys import PYTHON
from simcore.players import sources
from simcore.players.specs import OUTSIDE, split_spec
from simcore.results.common import RulesDescription
from simcore.results.comparing import Comparison, Variant
from simcore.results.play import Play
from simcore.rules.printing import clauses
from simcore.rules.ruleset import SINGLE_HANDS, flat_values, preset_descriptions, preset_title
from simcore.text import as_name, capitalised, listed
from simcore.user_code import loading

MOST_CLAUSES = 3


def statistics_of(run: RulesDescription) -> Statistics[Rules]:
    return family_of(run["rules"]).statistics


def rules_title(run: RulesDescription) -> str:
    return run.get("title") or title_of(run["base"])


def title_of(name: str) -> str:
    return preset_title(name) if name in preset_descriptions() else name


def changed_keys(run: RulesDescription) -> list[str]:
    """Return the keys in which the play differed from the preset, unless --hands set them."""
    lowered = family_of(run["rules"]).keys.lowered(run["rules"])
    keys = run["changes"] | lowered
    return [key for key in keys if not (run.get("single_hands") and key in SINGLE_HANDS)]


def said(run: RulesDescription, keys: Sequence[str]) -> list[str]:
    return clauses(run["rules"], keys, run.get("parameter_words", {}))


def changes_in_words(run: RulesDescription) -> list[str]:
    """Return a clause for each rule that differs from the preset."""
    return said(run, changed_keys(run))


def rules_in_words(run: RulesDescription) -> str:
    """Such as "Spar Dame, where a moon subtracts 26"."""
    if run.get("title"):
        return rules_title(run)
    keys, title = changed_keys(run), rules_title(run)
    if PYTHON in keys:
        return f"{title} with the rules of {run['changes'][PYTHON]}"
    if len(keys) > MOST_CLAUSES:
        return f"{title} with {len(keys)} house rules"
    return f"{title}, where {listed(said(run, keys))}" if keys else title


def differing_keys(runs: Sequence[RulesDescription]) -> list[str]:
    tables = [flat_values(run["rules"]) for run in runs]
    keys = dict.fromkeys(key for table in tables for key in table)
    return [key for key in keys if any(table.get(key) != tables[0].get(key) for table in tables)]


@dataclass(frozen=True)
class VariantName:
    """`start` names its rule set where several are compared, and `clauses` say what is varied."""

    start: str
    clauses: tuple[str, ...]
    repeat: str = ""  # tells it from an earlier one of the same name

    @property
    def phrase(self) -> str:
        return ", where ".join(filter(None, (self.start, " and ".join(self.clauses)))) + self.repeat

    @property
    def label(self) -> str:
        return self.phrase if self.start else capitalised(self.phrase)

    @property
    def when(self) -> str:
        """Such as "when a moon subtracts 26", or "in Plain Spades"."""
        parts = [f"in {self.start}"] if self.start else []
        if self.clauses:
            parts.append(f"when {' and '.join(self.clauses)}")
        return " ".join(parts) + self.repeat


def variant_names(result: Comparison) -> list[VariantName]:
    differing = differing_keys([each["run"] for each in result["variants"]])
    names = [_name_of(each, bool(result["grid"]), differing) for each in result["variants"]]
    places = [names[: n + 1].count(name) for n, name in enumerate(names)]
    repeats = (f" ({place})" if place > 1 else "" for place in places)
    return [replace(name, repeat=text) for name, text in zip(names, repeats, strict=True)]


def _name_of(variant: Variant, is_grid: bool, differing: list[str]) -> VariantName:
    """Read a variant's label: its rule set's name, unless all share one, and then its changes."""
    run, label = variant["run"], variant["label"]
    start, *settings = re.split(r" (?=[\w.-]+ ?=)", f" {label}" if is_grid else label)
    typed = [as_name(setting.partition("=")[0].partition(".")[0]) for setting in settings]
    keys = list(dict.fromkeys(key for head in typed for key in _keys_under(head, run, differing)))
    title = "" if is_grid else run.get("title")
    return VariantName(title or title_of(start if keys else label), tuple(said(run, keys)))


def _keys_under(head: str, run: RulesDescription, differing: list[str]) -> list[str]:
    """Return the keys that a typed name stands for. Of a table, only entries that differ count."""
    own = [key for key in flat_values(run["rules"]) if as_name(key.partition(".")[0]) == head]
    return [key for key in own if key in differing] or own


@functools.cache
def _built_in_players() -> dict[str, str]:
    found = {name: f"{name} players" for name in (*sources.built_in(), *sources.styles())}
    for origin in sources.built_in().values():
        found |= getattr(loading.load(origin), "WORDS", {})
    return found


def _head_and_settings(spec: str) -> tuple[str, str]:
    try:
        head, settings = (spec, {}) if spec.lower().startswith(OUTSIDE) else split_spec(spec)
    except InputError:
        return spec, ""
    values = [
        f"{key} {value}".replace("_", " ").replace("=", " ") for key, value in settings.items()
    ]
    text = ", ".join(values) if len(values) <= MOST_CLAUSES else f"{len(values)} settings changed"
    return spec[: len(head)], f" ({text})" if values else ""


def player(spec: str) -> str:
    """One seat's strategy, such as "expert (adapt 50k)"."""
    return "".join(_head_and_settings(spec))


def players(spec: str) -> str:
    """A table of them, such as "casual players"."""
    head, settings = _head_and_settings(spec)
    return _built_in_players().get(head, f"copies of {head}") + settings


def table_of(run: Play) -> str:
    return listed([players(entry["name"]) for entry in run["strategies"]])
