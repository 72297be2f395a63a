"""Rule sets and the schema as text for people."""

import json
import textwrap
from collections.abc import Mapping

from simcore.formats import FORMAT
from simcore.games.catalog import DEFAULT_PRESET, FAMILIES, KEYS, SHARED_KEYS
from simcore.keys import PYTHON, Key
from simcore.rules.ruleset import RuleSet, preset, preset_descriptions
from simcore.rules.syntax import toml_value, typed_value


def rule_file(rules: RuleSet) -> str:
    """A commented TOML file that loads again to the same rules."""
    lines = [f"format = {FORMAT}", f'base = "{rules.base}"']
    if rules.title:
        lines.append(f"title = {json.dumps(rules.title, ensure_ascii=False)}")
    if python := rules.values.get(PYTHON):
        lines.insert(0, f"# The keys of {python['file']!r}, without its functions and parameters.")
    for name, key in KEYS[rules["game"]].items():
        comment = [*textwrap.wrap(key.meaning, 96), f"Values: {key.kind.describe()}."]
        lines += ["", *(f"# {line}" for line in comment), f"{name} = {toml_value(rules[name])}"]
    return "\n".join(lines) + "\n"


def reference_page() -> str:
    """The text of docs/rule-keys.md."""
    lines = [
        "# Rule keys and presets",
        "",
        "Generated from the keys' declarations by `make docs`. "
        "[Rules](rules.md) explains the games and rule files.",
    ]
    default_game = preset(DEFAULT_PRESET)["game"]
    usual = [DEFAULT_PRESET, *(name for name in FAMILIES if name != default_game)]
    lines += ["", "## Every game", *_key_table(SHARED_KEYS, usual)]
    for name, family in FAMILIES.items():
        presets = [DEFAULT_PRESET, name] if name == default_game else [name]
        lines += ["", f"## {name.capitalize()}", "", family.about]
        lines += _key_table(family.own_keys.KEYS, presets)
    bases = " or ".join(f"`{name}`" for name in FAMILIES)
    lines += ["", "## Presets", "", f"| preset | game | differs from {bases} in |"]
    lines.append("| --- | --- | --- |")
    for name, description in preset_descriptions().items():
        changes = preset(name).differences(preset(preset(name)["game"]))
        listed = " ".join(f"`{key}={value}`" for key, value in changes.items())
        lines.append(f"| `{name}` | {description} | {listed} |")
    return "\n".join(lines) + "\n"


def _key_table(keys: Mapping[str, Key], presets: list[str]) -> list[str]:
    rows = [["key", "values", *(f"`{name}`" for name in presets), "meaning"]]
    rows.append(["---"] * len(rows[0]))
    for name, key in keys.items():
        values = [f"`{typed_value(preset(base)[name])}`" for base in presets]
        rows.append([f"`{name}`", key.kind.describe(), *values, key.meaning])
    return ["", *(f"| {' | '.join(row)} |" for row in rows)]
