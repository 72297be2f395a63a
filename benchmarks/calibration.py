"""Do the intervals mean what they say, and what does duplicate play save?

python benchmarks/calibration.py [--seeds 1000]
"""

import argparse
import collections
import random
from collections.abc import Callable
from typing import Any
from unittest import mock

import tricksim
from simcore.players import networks

Estimate = dict[str, float]
PAIR = ["low", "random"]
TRUTH_SEED = 10**9


def _run(games: int, seed: int) -> dict[str, Estimate]:
    data = tricksim.run("spardame", PAIR, games=games, seed=seed, threads=1).data
    first = data["strategies"][0]
    return {
        "win rate": first["win_rate"],
        "points a hand": first["points_per_hand"],
        "moon rate": data["metrics"]["moon_rate"],
    }


def _compare(games: int, seed: int) -> dict[str, Estimate]:
    data = tricksim.compare(
        "spardame", PAIR, vary=["moon=add,subtract"], games=games, seed=seed, threads=1
    ).data
    return {"paired difference": data["variants"][1]["difference"]["metrics"]["hands_per_game"]}


def _tournament(games: int, seed: int) -> dict[str, Estimate]:
    data = tricksim.tournament([*PAIR, "high"], games=games, seed=seed, threads=1).data
    return {"rating": next(each["elo"] for each in data["ratings"] if each["name"] == "low")}


def coverage(seeds: int, truth_games: int, games: int = 1000) -> dict[str, float]:
    """How often a short study's interval holds the value of a very long one."""
    shares = {}
    study: Callable[[int, int], dict[str, Estimate]]
    for study in (_run, _compare, _tournament):
        trials = [study(games, seed) for seed in range(seeds)]
        for name, truth in study(truth_games, TRUTH_SEED).items():
            shares[name] = (
                sum(t[name]["low"] <= truth["value"] <= t[name]["high"] for t in trials) / seeds
            )
    return shares


def false_winners(seeds: int, max_games: int) -> float:
    duels = (
        tricksim.duel("random", "random", max_games=max_games, seed=seed, threads=1)
        for seed in range(seeds)
    )
    return sum(duel.verdict in ("a", "b") for duel in duels) / seeds


def false_effects_of_training(trials: int, trainings: int, pool: int = 24) -> float:
    """How often two identical variants, trained independently, differ clearly in any figure.

    To save time, each trial draws its players from one pool of independent adaptations.
    """
    rules, chance, found = {"base": "spardame", "moon": "subtract"}, random.Random(1), 0
    adapted = networks.adapted
    for seed in range(trials):
        members = iter(chance.sample(range(pool), 2 * trainings))
        drawn: dict[int, int] = collections.defaultdict(members.__next__)

        def from_pool(weights: bytes, rules: Any, hands: int, seed: int, *rest: Any) -> bytes:
            return adapted(weights, rules, hands, drawn[seed], *rest)  # noqa: B023

        with mock.patch.object(networks, "adapted", from_pool):
            result = tricksim.compare(
                [rules, rules], "expert:adapt=20k", games=1200, trainings=trainings, seed=seed
            )
        found += any(effect["clear"] for effect in result.data["effects"])
    return found / trials


def _width(estimate: Estimate) -> float:
    return estimate["high"] - estimate["low"]


def seating_saves(rules: str, players: list[str], key: str, **length: Any) -> float:
    """How many times more games one seating needs for the same interval."""
    fixed, duplicate = (
        _width(
            tricksim.run(rules, players, seating=seating, seed=1, **length).data["strategies"][0][
                key
            ]
        )
        for seating in ("fixed", "rotate")
    )
    return (fixed / duplicate) ** 2


def shared_deals_save(rules: str, vary: str) -> float:
    base, other = tricksim.compare(
        rules, vary=[vary], games="40k", seed=1, players="heuristic"
    ).data["variants"]
    apart = sum(
        _width(variant["run"]["metrics"]["hands_per_game"]) ** 2 for variant in (base, other)
    )
    return apart / _width(other["difference"]["metrics"]["hands_per_game"]) ** 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    seeds = parser.parse_args().seeds
    for name, share in coverage(seeds, truth_games=3_000_000).items():
        print(f"coverage over {seeds} seeds, {name}: {share:.1%}")
    print(f"false winners in {seeds} duels of equals: {false_winners(seeds, 1_000_000):.1%}")
    for trainings, trials in ((3, seeds // 5), (1, seeds // 20)):
        share = false_effects_of_training(trials, trainings)
        print(f"false effects in {trials} comparisons with --trainings {trainings}: {share:.1%}")
    for rules, rival in (("spardame", "cautious"), ("spades", "cautious"), ("spardame", "random")):
        wins = seating_saves(rules, ["heuristic", rival], "win_rate", games="40k")
        points = seating_saves(rules, ["heuristic", rival], "points_per_hand", hands="200k")
        print(
            f"duplicate seating, {rules} against {rival}: "
            f"{wins:.1f}x fewer games, {points:.1f}x fewer hands"
        )
    for rules, vary in (("spardame", "moon=add,subtract"), ("spades", "set_penalty=bid,short")):
        print(f"shared deals, {rules} {vary}: {shared_deals_save(rules, vary):.1f}x fewer games")


if __name__ == "__main__":
    main()
