"""Rule sets and the schema as text for people."""

import textwrap

from simcore.formats import FORMAT
from simcore.rules.ruleset import RuleSet, preset, preset_descriptions
from simcore.rules.schema import COMMON_KEYS, HEARTS, HEARTS_KEYS, KEYS, SPADES, SPADES_KEYS, Key
from simcore.rules.syntax import toml_value, typed_value


def rule_file(rules: RuleSet) -> str:
    """A commented TOML file that loads again to the same rules."""
    lines = [f"format = {FORMAT}", f'base = "{rules.base}"']
    for name, key in KEYS[rules["game"]].items():
        comment = [*textwrap.wrap(key.meaning, 96), f"Values: {key.kind.describe()}."]
        lines += ["", *(f"# {line}" for line in comment), f"{name} = {toml_value(rules[name])}"]
    return "\n".join(lines) + "\n"


def reference_page() -> str:
    """The text of docs/rule-keys.md."""
    lines = [
        "# Rule keys and presets",
        "",
        "Generated from `simcore/rules/schema.py` by `make docs`. "
        "[Rules](rules.md) explains the games and rule files.",
    ]
    lines += _key_table("Both games", COMMON_KEYS, ("spardame", SPADES))
    lines += _key_table("Hearts", HEARTS_KEYS, ("spardame", HEARTS))
    lines += _key_table("Spades", SPADES_KEYS, (SPADES,))
    lines += ["", "## Presets", "", "| preset | game | differs from `hearts` or `spades` in |"]
    lines.append("| --- | --- | --- |")
    for name, description in preset_descriptions().items():
        changes = preset(name).differences(preset(preset(name)["game"]))
        listed = " ".join(f"`{key}={value}`" for key, value in changes.items())
        lines.append(f"| `{name}` | {description} | {listed} |")
    return "\n".join(lines) + "\n"


def _key_table(title: str, keys: dict[str, Key], presets: tuple[str, ...]) -> list[str]:
    rows = [["key", "values", *(f"`{name}`" for name in presets), "meaning"]]
    rows.append(["---"] * len(rows[0]))
    for name, key in keys.items():
        values = [f"`{typed_value(preset(base)[name])}`" for base in presets]
        rows.append([f"`{name}`", key.kind.describe(), *values, key.meaning])
    return ["", f"## {title}", "", *(f"| {' | '.join(row)} |" for row in rows)]
