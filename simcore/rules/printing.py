"""Rule sets as text for people: as files, as the reference page, and as clauses in plain words."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from simcore.cards.notation import STANDARD, card_in_words
from simcore.engine.family import GAMES, family_named, family_of, lower
from simcore.formats import FORMAT
from simcore.keys import NONE, PYTHON, Key, Values
from simcore.rules.ruleset import RuleSet, flat_values, preset, preset_descriptions
from simcore.rules.syntax import toml_value, typed_value
from simcore.text import listed


def rule_file(rules: RuleSet) -> str:
    """Return a commented TOML file that loads again to the same rules."""
    lines = [f"format = {FORMAT}", f'base = "{rules.base}"']
    if rules.title:
        lines.append(f"title = {json.dumps(rules.title, ensure_ascii=False)}")
    if python := rules.values.get(PYTHON):
        lines.insert(0, f"# The keys of {python['file']!r}, without its functions and parameters.")
    for name, key in rules.family.rule_keys.items():
        comment = [*textwrap.wrap(key.meaning, 96), f"Values: {key.kind.describe()}."]
        lines += ["", *(f"# {line}" for line in comment), f"{name} = {toml_value(rules[name])}"]
    return "\n".join(lines) + "\n"


def reference_page() -> str:
    """Return the text of docs/rule-keys.md."""
    origin = "Set these in a [rule file](rules.md), or with `--set`. `make docs` writes this page."
    lines = [
        "# Rule keys and presets",
        "",
        origin,
    ]
    games = [family_named(game) for game in GAMES]
    lines += ["", *(f"- {family.title}: {family.about}" for family in games)]
    groups: dict[tuple[str, ...], dict[str, Key]] = {}  # by the games that share them
    for name, key in (item for family in games for item in family.rule_keys.items()):
        owners = tuple(each.name for each in games if each.rule_keys.get(name) == key)
        groups.setdefault(owners, {})[name] = key
    for owners in sorted(groups, key=len, reverse=True):
        title = "Every game" if owners == GAMES else listed([family_named(n).title for n in owners])
        presets = [preset(name).name for name in owners]
        lines += ["", f"## {title}", *_key_table(groups[owners], presets)]
    bases = listed([f"`{preset(game).name}`" for game in GAMES], "or")
    lines += ["", "## Presets", "", f"| preset | game | differs from {bases} in |"]
    lines.append("| --- | --- | --- |")
    for name, description in preset_descriptions().items():
        changes = preset(name).differences(preset(preset(name)["game"]))
        settings = " ".join(f"`{key}={value}`" for key, value in changes.items())
        lines.append(f"| `{name}` | {description} | {settings} |")
    return "\n".join(lines) + "\n"


def _key_table(keys: Mapping[str, Key], presets: list[str]) -> list[str]:
    rows = [["key", "values", *(f"`{name}`" for name in presets), "meaning"]]
    rows.append(["---"] * len(rows[0]))
    for name, key in keys.items():
        values = [f"`{typed_value(preset(base)[name])}`" for base in presets]
        rows.append([f"`{name}`", key.kind.describe(), *values, key.meaning])
    return ["", *(f"| {' | '.join(row)} |" for row in rows)]


def clauses(rules: Values, names: Iterable[str], parameter_words: Mapping[str, str]) -> list[str]:
    """Say each named key's value in words, such as "a moon subtracts 26".

    The names are as `flat_values` has them. One that these rules lack is passed over.
    """
    flat, keys, found = flat_values(rules), family_of(rules).rule_keys, []
    for name in filter(flat.__contains__, names):
        head, _, part = name.partition(".")
        if head in keys:
            found.append(clause(keys[head], {part: flat[name]} if part else flat[name], rules))
        elif name == PYTHON:
            found.append(f"the rules of {flat[name]} hold")
        else:
            words = parameter_words.get(name, f"the {name.replace('_', ' ')} is {{}}")
            found.append(words.replace("{}", f"{flat[name]:g}"))
    return found


def clause(key: Key, value: Any, rules: Values) -> str:
    """Say a value of one key in words. The rules fill in any figure that the words refer to."""
    if callable(key.words):
        return key.words(value)
    items = value if isinstance(value, list) else [value]
    said = [card_in_words(item) if item in STANDARD.cards else str(item) for item in items]
    text = key.words
    if not isinstance(text, str):
        text = text.get(items[0] if items else NONE) or text[...]
    text = re.sub(r"\[(\w+)\|(\w+)\]", r"\1" if value == 1 else r"\2", text)
    return text.format(listed(said or [NONE]), book=lower(rules))
