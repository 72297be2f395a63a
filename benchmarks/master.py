"""What `master` gains on a rival beyond what `expert` gains, in points a single hand.

python -m benchmarks.master RULES RIVAL [--hands 2000] [--player master] [--seed 2027]

In a trick game, each of the two plays the same deals with one side against the rival. In the rummy
such scores are too noisy. There each move that differs from `expert`'s is played out both ways, on
the real hands and on many orders of the stock. The sum of those gains has the same mean.
"""

import argparse
import functools
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import tricksim
from simcore.engine.state import State, copy_of, edge
from simcore.machine import usable_cores
from simcore.players.asking import AskedStrategy
from simcore.players.specs import LEARNED, read_strategy
from simcore.rules.linking import LinkedStepper
from simcore.rules.ruleset import RuleSet, read_rules
from simcore.stats import intervals
from tricksim._reports.wording.numbers import show

STOCKS = 64


def edges_by_deal(rules: RuleSet, player: str, given: argparse.Namespace) -> np.ndarray:
    """Return the player's mean edge in each block, which has it at every side in turn."""
    lineup = [player, *[given.rival] * (rules.sides - 1)]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "hands.parquet")
        tricksim.run(given.rules, lineup, hands=given.hands, seed=given.seed, hands_table=table)
        rows = pd.read_parquet(table)
    means = rows.groupby([rows["strategy"] == player, "block"])["score"].mean()
    return rules.book.sign * (means[True] - means[False]).to_numpy()


def gain_over_stocks(expert: AskedStrategy, state: State, own: int, usual: int) -> float:
    state, book, chance = copy_of(state), state.table.rules, random.Random(state.table.move_count)
    stock, total = slice(book.stock_size - state.table.stock_size, book.stock_size), 0.0
    for _ in range(STOCKS):
        state.stock[stock] = chance.sample(state.stock[stock], state.table.stock_size)
        ends = [expert.hand_after(state, move).scores for move in (own, usual)]
        total += edge(book, ends[0], state.to_move) - edge(book, ends[1], state.to_move)
    return total / STOCKS


def gain_in_rummy(rules: RuleSet, given: argparse.Namespace, number: int) -> float:
    player, expert = (AskedStrategy(read_strategy(n), rules) for n in (given.player, LEARNED))
    seat, gain = number % rules.sides, 0.0

    def choose(state: State) -> int:
        return (player if state.to_move == seat else expert).move(state)[0]

    for state, move in LinkedStepper(rules, given.seed, number).decisions(choose):
        if state.to_move == seat and move != (usual := expert.move(state)[0]):
            gain += gain_over_stocks(expert, state, move, usual)
    return gain


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("rules")
    parser.add_argument("rival")
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--player", default="master")
    parser.add_argument("--seed", type=int, default=2027)
    given, started = parser.parse_args(), time.process_time()
    rules = read_rules(given.rules).checked().for_single_hands()
    if rules["game"] == "rummy":
        if given.rival != LEARNED:
            parser.error(f"in the rummy the rival is {LEARNED}")
        with ThreadPoolExecutor(usable_cores()) as pool:
            gain = functools.partial(gain_in_rummy, rules, given)
            gains, of_expert = list(pool.map(gain, range(given.hands))), intervals.exactly(0.0)
    else:
        own, usual = (edges_by_deal(rules, each, given) for each in (given.player, LEARNED))
        gains, of_expert = (own - usual).tolist(), intervals.mean_of_values(usual.tolist())
    print(
        f"{given.rules}, against {given.rival}: expert {show(of_expert, signed=True)}, and "
        f"{given.player} {show(intervals.mean_of_values(gains), signed=True)} more; "
        f"{1000 * (time.process_time() - started) / given.hands:.0f} ms a hand"
    )


if __name__ == "__main__":
    main()
