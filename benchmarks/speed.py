"""Hands a second, beside OpenSpiel and the C program in baseline.c, all in one run.

    python -m benchmarks.speed [--rounds 5] [--only TEXT] [--avx2]

The baseline needs `cc` and x86-64; `--baseline PROGRAM` names one that is built already. Every case
runs once in each round, by the wall clock. A ratio is the median of its rounds, so that a slow
spell of the machine changes both of its sides. `--only` takes a regular expression.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tricksim
from benchmarks.twins import TWINS
from simcore.learning.adapting import shipped
from simcore.learning.training import Training, continuing_recipe
from simcore.learning.weights import from_bytes
from simcore.rules.ruleset import preset, preset_descriptions

EXAMPLES = Path(__file__).parents[1] / "examples"
# If only NUMBA_CPU_NAME is set, tricksim sees no processor features and plays without vector lanes.
AVX2 = {"NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+fma,+lzcnt,+popcnt"}


def ours(
    rules: Any, players: object, threads: int = 1, seconds: float = 1.2, **options: Any
) -> Callable[[], float]:
    games, options = 40, {"specialise": "never"} | options

    def measure() -> float:
        nonlocal games
        while True:
            result = tricksim.run(rules, players, games=games, seed=1, threads=threads, **options)
            taken = result.data["timing"]["seconds"]
            if taken > seconds / 2:
                return result.hands / taken
            games = int(games * min(seconds / taken, 30))

    return measure


def self_play(name: str, hands: int = 8000) -> float:
    """Hands a second of training on one thread, from the shipped weights."""
    rules = preset(name)
    start, recipe = from_bytes(shipped(rules)), continuing_recipe(rules.family, hands)
    training = Training(start, [rules], hands, 1, recipe, threads=1)
    started = time.perf_counter()
    for _ in training.play_until(hands):
        pass
    return training.hands / (time.perf_counter() - started)


def open_spiel() -> float:
    """Random play of Hearts, wholly in C++."""
    import pyspiel

    game, hands = pyspiel.load_game("hearts"), 10_000
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    started = time.perf_counter()
    for seed in range(hands):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return hands / (time.perf_counter() - started)


def stepped(spec: str | None) -> float:
    """Steps a second of `tricksim.Game`, with the moves of a strategy or the first legal ones."""
    steps, started = 0, time.perf_counter()
    for seed in range(20):
        game = tricksim.Game(seed=seed)
        while not game.is_over:
            if spec:
                game.apply(game.move_of(spec))
            else:
                game.apply(game.legal[:3] if game.ask == "pass" else game.legal[0])
            steps += 1
    return steps / (time.perf_counter() - started)


def vector_environment() -> float:
    """A learner's steps a second, in 1,024 games against `heuristic`."""
    games, steps = tricksim.vector_env(n=1024), 300
    _, info = games.reset(seed=1)
    started = time.perf_counter()
    for _ in range(steps):
        *_, info = games.step(info["action_mask"].argmax(axis=1))
    return steps * games.num_envs / (time.perf_counter() - started)


def open_spiel_environment() -> float:
    """One seat's steps a second in Hearts, while the others take their first legal action."""
    from open_spiel.python import rl_environment

    game, steps, started = rl_environment.Environment("hearts"), 0, time.perf_counter()
    for _ in range(30):
        step = game.reset()
        while not step.last():
            seat = step.current_player()
            step, steps = (
                game.step(step.observations["legal_actions"][seat][:1]),
                steps + (seat == 0),
            )
    return steps / (time.perf_counter() - started)


def first_legal(_observations: Any, masks: Any) -> Any:
    return masks.argmax(axis=1)


def built_baseline(folder: str) -> str:
    program, source = str(Path(folder, "baseline")), Path(__file__).with_name("baseline.c")
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    return program


def baseline(program: str) -> float:
    found = re.search(
        r"hands_per_second\W+([\d.e+]+)", subprocess.check_output([program], text=True)
    )
    return float(found[1]) if found else sys.exit(f"{program} printed no hands_per_second")


def rules_in_python(folder: str) -> dict[str, Callable[[], float]]:
    """Keys beside the same rules in Python. `random` leaves the rules the most of the time."""
    found = {}
    for key, (base, value, _, code) in TWINS.items():
        file = Path(folder, f"{key}.py")
        file.write_text(f"import tricksim as ts\nRULES = {{'base': '{base}'}}\n{code}")
        found[f"{key}, the key"] = ours({"base": base, key: value}, "random", scalar=True)
        found[f"{key}, in Python"] = ours(str(file), "random")
    return found


def cases(presets: bool) -> dict[str, Callable[[], float]]:
    if presets:
        return {
            f"{name}, random, scalar": ours(name, "random", scalar=True)
            for name in preset_descriptions()
            if "play" in preset(name).asks
        }
    found = {"OpenSpiel hearts, random, C++": open_spiel}
    for rules in ("spardame", "spades-plain"):
        for player in ("random", "heuristic", "casual", "expert"):
            found[f"{rules}, {player}, specialised"] = ours(rules, player, specialise="always")
            found[f"{rules}, {player}"] = ours(rules, player)
            if player in ("random", "heuristic"):
                found[f"{rules}, {player}, scalar"] = ours(rules, player, scalar=True)
    low_file, others = EXAMPLES.parent / "strategies" / "low.py", ["random"] * 3
    return found | {
        "spardame, random, specialised, two threads": ours(
            "spardame", "random", 2, specialise="always"
        ),
        "spardame, expert, specialised, two threads": ours(
            "spardame", "expert", 2, specialise="always"
        ),
        "hearts, self-play": partial(self_play, "hearts"),
        "oh-hell, heuristic": ours("oh-hell", "heuristic"),
        "queen-of-spades, heuristic": ours("queen-of-spades", "heuristic"),
        "spardame, low": ours("spardame", "low"),
        "spardame, low as a user's file": ours("spardame", low_file),
        "Game, steps with the first legal move": partial(stepped, None),
        "Game, steps with move_of": partial(stepped, "low"),
        "spardame, one seat of plain Python": ours("spardame", [low_file, *others], python=True),
        "spardame, one seat of choose": ours("spardame", [first_legal, *others]),
        "vector_env, a learner's steps": vector_environment,
        "rl_environment of OpenSpiel, the same": open_spiel_environment,
        "spardame, one seat of JavaScript": ours(
            "spardame",
            [f"exec:node '{EXAMPLES / 'low_bot.js'}'", *others],
            seconds=6,  # Node.js takes a while to start and warm up
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", metavar="PROGRAM")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the cases with this in their name"
    )
    parser.add_argument("--presets", action="store_true", help="cards a second under every preset")
    parser.add_argument("--python-rules", action="store_true", help="keys beside rules in Python")
    parser.add_argument("--avx2", action="store_true", help="compile our code without AVX-512")
    given, folder = parser.parse_args(), tempfile.TemporaryDirectory()
    os.environ.update(AVX2 if given.avx2 else {})  # before anything asks for the processor
    found = rules_in_python(folder.name) if given.python_rules else cases(given.presets)
    measures = {"baseline": partial(baseline, given.baseline or built_baseline(folder.name))}
    measures |= {name: measure for name, measure in found.items() if re.search(given.only, name)}
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(given.rounds)]
    if given.presets:
        rounds = [
            {name: rate * cards_a_hand(name) for name, rate in each.items() if name != "baseline"}
            for each in rounds
        ]
    print_medians(rounds, "cards" if given.presets else "hands")


def cards_a_hand(case: str) -> int:
    book = preset(case.partition(",")[0]).book
    return int(book.players * book.hand_size)


def print_medians(rounds: list[dict[str, float]], unit: str) -> None:
    pattern = "baseline|OpenSpiel" if unit == "hands" else "spardame,"
    yardsticks = [name for name in rounds[0] if re.match(pattern, name)]
    print(f"{'':46}{unit:>10}/s  times {', times '.join(yardsticks)}")
    for name in rounds[0]:
        ratios = (statistics.median(each[name] / each[y] for each in rounds) for y in yardsticks)
        rate = statistics.median(each[name] for each in rounds)
        print(f"{name:46}{rate:12,.0f}" + "".join(f"{ratio:10.3g}" for ratio in ratios))


if __name__ == "__main__":
    main()
