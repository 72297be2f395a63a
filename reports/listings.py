"""The presets and the strategies, as `rules` and `strategies` print them."""

import json
from pathlib import Path
from typing import Any

from simcore.errors import unknown
from simcore.machine import shell_line
from simcore.rules.printing import rule_file
from simcore.rules.ruleset import from_table, preset_descriptions

from .output.terminal import table_text
from .wording.text_table import TextTable


def presets(as_json: bool) -> str:
    described = preset_descriptions().items()
    if as_json:
        return json.dumps([{"name": name, "about": about} for name, about in described])
    table = table_text(TextTable("", ["Preset", "Game"], [list(row) for row in described], 2))
    return f"{table}\n\nTo get a preset as a file to edit: tricksim rules spardame > house.toml"


def rule_set(rules: dict[str, Any], as_json: bool) -> str:
    return json.dumps(rules) if as_json else rule_file(from_table(rules)).rstrip()


def strategies(listed: list[dict[str, Any]], name: str | None, as_json: bool) -> str:
    chosen = [entry for entry in listed if name is None or entry["name"] == name.lower()]
    if not chosen:
        raise unknown(
            "strategy", name, [entry["name"] for entry in listed], "leave it out for a list"
        )
    if as_json:
        return json.dumps(chosen)
    rows = [[entry["name"], entry["about"]] for entry in chosen]
    table = table_text(TextTable("", ["Strategy", "How it plays"], rows, 2))
    if name is None:
        hints = (
            "To see a strategy's parameters: tricksim strategies NAME\n"
            "To start one of your own: tricksim strategies --new NAME"
        )
        return f"{table}\n\n{hints}"
    rows = []
    for each in chosen[0]["parameters"]:
        numbers = f"{each['default']:g}", f"{each['low']:g} to {each['high']:g}"
        rows.append([each["name"], *numbers, each["game"] or "", each["about"]])
    header = ["Parameter", "Default", "Range", "Game", "Meaning"]
    return f"{table}\n\n{table_text(TextTable('', header, rows, len(header)))}" if rows else table


def new_file(path: Path, command: str, as_json: bool) -> str:
    """`command` tries the file, with {} for its name."""
    if as_json:
        return json.dumps({"file": str(path)})
    return f"Wrote {path}. Try it: tricksim {command.format(shell_line([str(path)]))}"
