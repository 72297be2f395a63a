"""Time and memory of the command as runs grow, its start-up, and its speed on a local cluster.

    python benchmarks/scale.py [start first memory replay cluster]

It needs a system with `wait4`, such as Linux or macOS.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("tricksim"))


def measure(label: str, *words: object, **env: str) -> str:
    started = time.perf_counter()
    with subprocess.Popen(
        [COMMAND, *map(str, words)], stdout=subprocess.PIPE, text=True, env=os.environ | env
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{label:40}{time.perf_counter() - started:8.2f} s{megabytes:7.0f} MB", flush=True)
    if status:
        sys.exit("it failed")
    return output


def warm_up(*words: object) -> None:
    """So that compiling is not timed."""
    subprocess.run([COMMAND, "run", *map(str, words)], check=True, capture_output=True)


def start(scratch: Path) -> None:
    cache = str(scratch / "cache")
    demo = ("run", "spardame", "-p", "heuristic", "-p", "random", "--games", "100k", "--seed", 1)
    measure("the demo, with an empty cache", *demo, TRICKSIM_CACHE=cache)
    measure("the demo again", *demo, TRICKSIM_CACHE=cache)
    measure(
        "then the first run of Spades", "run", "spades-plain", "--games", 100, TRICKSIM_CACHE=cache
    )
    search = ("run", "spades-plain", "-p", "search", "-p", "low", "--hands", 2)
    measure("then the first run of search", *search, TRICKSIM_CACHE=cache)
    measure("the same again", *search, TRICKSIM_CACHE=cache)
    measure("--help", "--help")
    measure("a new strategy file", "strategies", "--new", scratch / "bot")
    measure("its first run", "run", "-p", scratch / "bot.py", "--games", 100, TRICKSIM_CACHE=cache)
    measure(
        "a run with --out", "run", "--games", 1000, "--out", scratch / "out", TRICKSIM_CACHE=cache
    )
    measure("its report again", "report", scratch / "out")


def first(scratch: Path) -> None:
    """A new user's first three commands. Nothing trains, so nearly all the time is compiling."""
    for words in (
        "run --games 100k",
        "compare spardame --vary target=75,100 -p casual --games 200",
        "advise --hand AQ52.AK83.J4.K92 --pass left",
    ):
        measure(
            f"the first {words.split()[0]}", *words.split(), TRICKSIM_CACHE=str(scratch / "new")
        )


def memory(_scratch: Path) -> None:
    warm_up("-p", "random", "--games", "1M", "--specialise", "always")
    for games in ("1M", "10M", "100M"):
        measure(f"{games} games", "run", "-p", "random", "--games", games)


def replay(scratch: Path) -> None:
    record = scratch / "games.jsonl"
    warm_up("--games", 100, "--record", record)
    for games in ("1.5k", "140k"):
        measure(f"recording {games} games", "run", "--games", games, "--record", record, "--force")
        measure(f"checking {record.stat().st_size / 1e6:.0f} MB", "replay", record, "--check")


def cluster(_scratch: Path) -> None:
    players, seconds = ("-p", "search", "-p", "heuristic"), []
    warm_up(*players, "--games", 2)
    for size in (1, 2):
        words = ("run", *players, "--games", 300, "--seed", 1, "--json")
        output = measure(f"local:{size}", *words, "--cluster", f"local:{size}")
        seconds.append(json.loads(output)["timing"]["seconds"])
    print(f"two workers play {seconds[0] / seconds[1]:.2f} times as fast as one")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, first, memory, replay, cluster)}
    with tempfile.TemporaryDirectory() as folder:
        for chosen in sys.argv[1:] or parts:
            parts[chosen](Path(folder))
