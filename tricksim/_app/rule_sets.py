"""The rule sets that a person can choose, the form that changes one, and the saved ones' files."""

import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from flask import abort

from simcore.errors import InputError, unknown
from simcore.files import write_named_file
from simcore.formats import Json, hash_of
from simcore.keys import Choice, Key, Switch
from simcore.rules.printing import clause, clauses, rule_file
from simcore.rules.ruleset import (
    RuleSet,
    flat_values,
    from_table,
    idle_keys,
    preset,
    preset_descriptions,
    preset_title,
    read_rules,
)
from simcore.rules.syntax import parse_value, typed_value
from simcore.text import capitalised
from tricksim._app import limits

FOLDER = "rules"


@dataclass(frozen=True)
class ChosenRules:
    """`source` is the preset, or the file's path within the data folder, as a command names it."""

    source: str
    rules: RuleSet

    @property
    def title(self) -> str:
        is_preset = self.source in preset_descriptions()
        return preset_title(self.source) if is_preset else self.rules.title or self.rules.name


class RuleSets:
    def __init__(self, data: Path) -> None:
        self._data, self._lock = data, threading.Lock()

    def _saved(self) -> list[str]:
        return sorted(f"{FOLDER}/{path.name}" for path in (self._data / FOLDER).glob("*.toml"))

    def chosen(self, source: str) -> ChosenRules:
        """Return a rule set of the listing. No other name is ever taken for a file."""
        if source in preset_descriptions():
            return ChosenRules(source, preset(source))
        if source not in self._saved():
            raise InputError(
                "these rules are not among the presets or the saved ones; choose again"
            )
        try:
            rules = read_rules(self._data / source).checked()
        except InputError as error:
            raise InputError(str(error).replace(str(self._data / source), source)) from None
        return ChosenRules(source, rules)

    def listing(self) -> Iterator[Json]:
        """Yield the saved rule sets and then the presets. A damaged file has a `problem`."""
        for source in (*self._saved(), *preset_descriptions()):
            try:
                chosen = self.chosen(source)
            except InputError as error:
                yield {"id": source, "title": source, "is_saved": True, "problem": str(error)}
                continue
            family, is_saved = chosen.rules.family, source not in preset_descriptions()
            about = {"game": family.title, "has_guide": family.guide is not None}
            yield {"id": source, "title": chosen.title, "is_saved": is_saved, **about}

    def save(self, rules: RuleSet, title: str, may_replace: bool) -> str:
        """Save the rules under a title, and return their `source`."""
        title = from_table({"base": rules.base, "title": title}).title
        if not title:
            raise InputError("give these rules a name")
        with self._lock:
            saved = [each for each in self.listing() if each["is_saved"]]
            same = (each["id"] for each in saved if each["title"].casefold() == title.casefold())
            words = "-".join(re.findall("[a-z0-9]+", title.lower()))[:40] or "rules"
            ending = hash_of([title.casefold().encode(errors="replace")])[:6]
            source = next(same, f"{FOLDER}/{words}-{ending}.toml")
            if (self._data / source).exists() and not may_replace:
                abort(409, f"There are rules called {title} already.")
            if not (self._data / source).exists() and len(saved) >= limits.RULE_SETS:
                abort(429, f"The app keeps {limits.RULE_SETS} rule sets at most. Delete one.")
            text = rule_file(replace(rules, title=title))
            write_named_file(self._data / source, text.encode(errors="replace"))
        return source

    def delete(self, source: str) -> None:
        if source not in self._saved():
            raise unknown("saved rule set", source, self._saved())
        (self._data / source).unlink()


def form_of(rules: RuleSet) -> list[Json]:
    """Return a field for each key. A table such as `points` has one for each of its entries."""
    flat, usual, fields = flat_values(rules.values), flat_values(preset(rules.base).values), []
    for key in rules.family.keys.declared.values():
        for name, offered in _offers(key, rules).items():
            values = [flat.get(name, ""), usual.get(name, "")]
            options = {typed_value(each): each for each in (*offered, *values) if each != ""}
            is_choice, is_switch = isinstance(key.kind, Choice), isinstance(key.kind, Switch)
            fields.append(
                {
                    "name": name,
                    "meaning": key.meaning,
                    "values": key.kind.describe(),
                    "kind": "switch" if is_switch else "choice" if is_choice else "text",
                    "value": typed_value(values[0]),
                    "usual": typed_value(values[1]),
                    "options": [[text, _words(key, name, n, rules)] for text, n in options.items()],
                }
            )
    return fields


def _offers(key: Key, rules: RuleSet) -> dict[str, list[Any]]:
    """Return the ordinary values of a key, or of each entry of a table, by the field's name."""
    ordinary = list(map(key.kind.read, key.ordinary_values))
    if not key.merges:
        return {key.name: list(key.kind.options) if isinstance(key.kind, Choice) else ordinary}
    entries = dict.fromkeys(entry for table in (rules[key.name], *ordinary) for entry in table)
    return {f"{key.name}.{n}": [table[n] for table in ordinary if n in table] for n in entries}


def _words(key: Key, name: str, value: Any, rules: RuleSet) -> str:
    entry = name.partition(".")[2]
    return capitalised(clause(key, {entry: value} if entry else value, rules.values))


def with_changes(base: str, changes: Mapping[str, str]) -> RuleSet:
    return preset(base).changed((key, parse_value(text)) for key, text in changes.items()).checked()


def verdict_on(base: str, changes: Mapping[str, str]) -> Json:
    """Return a form's `problems`, its `idle` keys and its changes in `words`, each by field."""

    def problem_of(tried: Mapping[str, str]) -> str:
        try:
            with_changes(base, tried)
        except InputError as error:
            return str(error)
        return ""

    problems = {}
    for key, text in changes.items():
        try:
            preset(base).changed([(key, parse_value(text))])
        except InputError as error:
            problems[key] = str(error)
    if not problems and (conflict := problem_of(changes)):
        without = {key: {n: text for n, text in changes.items() if n != key} for key in changes}
        causes = [key for key in changes if problem_of(without[key]) != conflict]
        problems = dict.fromkeys(causes or changes, conflict)
    if problems:
        return {"problems": problems, "idle": {}, "words": {}}
    rules = with_changes(base, changes)
    changed = rules.differences()
    idle = {key: why for key, why in idle_keys(rules).items() if key in changed}
    words = dict(zip(changed, clauses(rules.values, changed, {}), strict=True))
    return {"problems": {}, "idle": idle, "words": words}
