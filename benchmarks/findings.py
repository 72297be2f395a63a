"""Plays the studies of docs/findings.md, and writes that page and its charts from their results.

The page's text is in `findings.md.jinja`. A finished study is kept in build/findings until one of
the players changes, so an edit of the text plays nothing again.
"""

import hashlib
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import jinja2

import tricksim
from simcore.engine.routine import LEVELS
from tricksim._reports.wording.numbers import show

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/findings.md"
_PLAYERS = ("novice", "casual", "expert", "heuristic")
_PRESETS = ("spardame", "spades", "spades-plain", "oh-hell", "queen-of-spades")


def fingerprint() -> str:
    """Return a hash of some games by each player. It changes when one of them plays otherwise."""
    hands = []
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        for preset in _PRESETS:
            for player in _PLAYERS:
                tricksim.run(preset, player, games=5, seed=1, record=record, force=True)
                hands += [json.loads(line)["hands"] for line in record.read_text().splitlines()]
    return hashlib.sha256(json.dumps(hands).encode()).hexdigest()[:12]


class Studies:
    """Plays the studies that the page's template asks for, and lists their commands."""

    def __init__(self, players: str) -> None:
        self._folder = ROOT / "build/findings" / players
        self._unlisted: list[str] = []

    def study(self, words: str, chart: str = "", saved_as: str = "") -> dict[str, Any]:
        """Return the result of a command, and copy one of its charts to the docs."""
        command = f"tricksim {words} --seed 1"
        out = self._folder / hashlib.sha256(command.encode()).hexdigest()[:12]
        if not ((out / "result.json").exists() and tricksim.load(out).data["complete"]):
            print(command, flush=True)
            arguments = [sys.executable, "-m", *shlex.split(command), "--out", str(out), "--force"]
            subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
        if chart:
            shutil.copy(out / f"{chart}.png", ROOT / f"docs/charts/{saved_as}.png")
        self._unlisted.append(command)
        result: dict[str, Any] = json.loads((out / "result.json").read_text("utf-8"))
        if (starting_hands := out / "starting_hands.json").exists():
            result["starting_hands"] = json.loads(starting_hands.read_text("utf-8"))
        return result

    def commands(self) -> str:
        """Return the commands that have been played since the last call, as a block of code."""
        listed, self._unlisted = self._unlisted, []
        return "\n".join(["```sh", *listed, "```"])


def by_level(result: dict[str, Any]) -> dict[str, Any]:
    return {level["name"]: level["comparison"] for level in result["levels"]}


def metric(comparison: dict[str, Any], variant: int, name: str) -> Any:
    return comparison["variants"][variant]["run"]["metrics"][name]


def change(comparison: dict[str, Any], variant: int, name: str) -> Any:
    """Return a figure's difference from the first variant's."""
    return comparison["variants"][variant]["difference"]["metrics"][name]


def claim(holds: bool, words: str) -> str:
    """Return a statement of the page, or stop if the results no longer bear it out."""
    if not holds:
        sys.exit(f"The results no longer show that: {words!r}. Rewrite it in findings.md.jinja.")
    return words


def main() -> None:
    players = fingerprint()
    studies = Studies(players)
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(
        loader=loader,
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"number": show, "rate": lambda estimate: show(estimate, "rate")}
    functions = studies.study, studies.commands, by_level, metric, change, claim
    templates.globals |= {function.__name__: function for function in functions}
    page = templates.get_template("findings.md.jinja").render(players=players, LEVELS=LEVELS)
    PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
