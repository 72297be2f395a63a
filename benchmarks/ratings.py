"""Do the intervals of `rate` hold, and does `rate --against` catch a small fault and no other?

python -m benchmarks.ratings [coverage] [regressions]

Each part takes about a quarter of an hour on two cores.
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import tricksim
from simcore.players.compiling import PlayerOptions
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import SINGLE_HANDS, read_rules
from simcore.stats.intervals import lies_below, mean_of_values
from simcore.studies.judging.regret import Regrets
from simcore.studies.judging.versions import MOST_HANDS, Comparison, LonePlayer
from tricksim._reports.wording.numbers import show

FIRST_SEED = 3027
QUEEN_KEEPER, NOISY, RARE_BLUNDER = (
    str(Path(__file__).with_name(f"{name}.py"))
    for name in ("queen_keeper", "noisy", "rare_blunder")
)
PLAYERS = {
    "hearts": "expert:slips=0.5 casual heuristic shooter novice low high search",
    "spades-plain": "cautious heuristic bold",
}
RATINGS, HANDS = 20, 100


def _seated(preset: str, specs: list[str], seed: int) -> tuple[Regrets, list[LonePlayer]]:
    rules, adapter = read_rules(preset).changed(SINGLE_HANDS.items()).checked(), Adapter()
    expert, *own = (adapter.equip(read_strategy(spec), rules) for spec in ["expert", *specs])
    players = [LonePlayer(each, expert, rules, seed, PlayerOptions()) for each in own]
    return Regrets(rules, expert, seed, adapter.threads), players


def true_edge(preset: str, spec: str) -> float:
    hands = 12_000 if spec == "search" else 200_000
    run = tricksim.run(preset, [spec, *["expert"] * 3], hands=hands, seed=1).data
    own, others = (each["points_per_hand"]["value"] for each in run["strategies"])
    book = read_rules(preset).book
    all_sides = (own + 3 * others) / book.team_size
    return float(book.sign * (own - (all_sides - own) / (book.sides - 1)))


def _rating(preset: str, spec: str, seed: int) -> dict[str, Any]:
    """Return the edge that `rate` gives, without the time that the rest of its report takes."""
    regrets, (player,) = _seated(preset, [spec], seed)
    regrets.add([player.play(hand)[0] for hand in range(HANDS)])
    return dict(regrets.edge_of(player.name))


def coverage() -> None:
    for preset, specs in PLAYERS.items():
        for spec in specs.split():
            truth, started = true_edge(preset, spec), time.process_time()
            edges = [_rating(preset, spec, FIRST_SEED + n) for n in range(RATINGS)]
            seconds = (time.process_time() - started) / RATINGS / HANDS
            held = sum(each["low"] <= truth <= each["high"] for each in edges)
            mean = mean_of_values([each["value"] for each in edges])
            reach = statistics.mean(each["high"] - each["value"] for each in edges)
            print(
                f"{preset}, {spec}: true {truth:.2f}, rated {show(mean)}; {held} of {RATINGS} "
                f"intervals of ±{reach:.2f} hold; {seconds:.3f} s a hand",
                flush=True,
            )


def fails_after(first: str, second: str, seed: int, least: float, most_hands: int) -> int | None:
    """Return after how many hands `--fail-below` fails the first strategy, if it does."""
    _, players = _seated("hearts", [first, second], seed)
    comparison = Comparison(read_rules("hearts"), most_hands, least=least)
    for hand in range(most_hands):
        comparison.add(*(player.play(hand) for player in players))
        if comparison.has_enough():
            break
    return hand + 1 if lies_below(comparison.difference(), least) else None


def regressions() -> None:
    checks = {
        "the rare blunder": (RARE_BLUNDER, "heuristic", -0.1, MOST_HANDS, 200),
        "the queen keeper": (QUEEN_KEEPER, "heuristic", 0.0, 1500, 40),
        "an equal on another stream": (NOISY, f"{NOISY}:stream=7", 0.0, 1500, 60),
    }
    for name, (first, second, least, most_hands, runs) in checks.items():
        seeds = range(FIRST_SEED, FIRST_SEED + runs)
        found = Counter(fails_after(first, second, seed, least, most_hands) for seed in seeds)
        passed = found.pop(None, 0)
        print(f"{name} passes in {passed} of {runs} runs", flush=True)
        for hands, count in sorted(found.items()):
            print(f"  and fails in {count} after {hands} hands", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (coverage, regressions)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
