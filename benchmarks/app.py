"""How long the app takes to answer a tap and a hint, alone and while a comparison runs.

python -m benchmarks.app [--level expert] [--taps 100]

A tap's time is that of its request, with the bots' moves that follow and the saving of the game.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from simcore.formats import Json
from tests.app_running import RunningApp, running_app, some_move

RULES = ("spardame", "spades-plain", "oh-hell", "queen-of-spades")
TAPS_FOR_A_HINT = 4


def new_game(app: RunningApp, rules: str, level: str) -> Json:
    while "waiting" in (game := app.ask("games", {"rules": rules, "level": level})):
        time.sleep(0.5)
    return game


def seconds_of_answers(app: RunningApp, rules: str, level: str, count: int) -> list[list[float]]:
    """Return the seconds of each tap, and of each hint."""
    game, taps, hints = new_game(app, rules, level), [], []
    while len(taps) < count:
        if game["winners"]:
            game = new_game(app, rules, level)
        step, fields = "next", {"turn": game["turn"]}
        if "question" in game:
            step, fields["move"] = "move", some_move(game["question"])
            if len(taps) % TAPS_FOR_A_HINT == 0:
                start = time.perf_counter()
                assert "move" in app.ask(f"games/{game['id']}/hint", {})
                hints.append(time.perf_counter() - start)
        start = time.perf_counter()
        game = app.ask(f"games/{game['id']}/{step}", fields)
        taps.append(time.perf_counter() - start)
    return [taps, hints]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", default="expert")
    parser.add_argument("--taps", type=int, default=100)
    given = parser.parse_args()
    comparison = {"rules": "spardame", "other": "omnibus", "level": "expert", "games": 200_000}
    with tempfile.TemporaryDirectory() as folder, running_app(Path(folder)) as app:
        for rules in RULES:
            new_game(app, rules, given.level)
        for rules in RULES:
            alone = seconds_of_answers(app, rules, given.level, given.taps)
            study = f"studies/{app.ask('studies/compare', comparison)['id']}"
            while not app.ask(study)["done"]:
                time.sleep(0.2)
            beside = seconds_of_answers(app, rules, given.level, given.taps)
            assert app.ask(f"{study}/stop", {})["state"] == "stopped", "the comparison ended early"
            for name, *pair in zip(("tap", "hint"), alone, beside, strict=True):
                cells = (
                    f"median {np.median(n) * 1e3:.0f}, longest {max(n) * 1e3:.0f}" for n in pair
                )
                ratio = np.median(pair[1]) / np.median(pair[0])
                print(f"{rules}, ms a {name}:", "; comparing: ".join(cells), f"({ratio:.2f} times)")


if __name__ == "__main__":
    main()
