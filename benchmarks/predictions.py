"""How well do advice's sampled deals and chances predict what is real?

python -m benchmarks.predictions [--rules hearts] [RECORD…]

It measures tables of three built-in players, and then the games of each record.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np

import tricksim
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import like
from simcore.engine.counting import SeatCounters
from simcore.engine.state import State, copy_of
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.records.following import Record, follow_hand, start_of
from simcore.records.reading import read_records
from simcore.stats.intervals import mean_of_values, ratio_of_batches
from simcore.stats.metrics import RATE
from simcore.studies.judging.play_outs import Rater, Trials
from tricksim._reports.wording.numbers import show

SEED, HANDS, POSITIONS, DEALS = 2027, 400, 1200, 192
SMALL = 0.05


@dataclass(frozen=True)
class Case:
    hand: int
    state: State
    move: int
    came_true: dict[str, int]  # for each chance, once the hand is over


def cases_in(records: list[Record]) -> Iterator[Case]:
    """Yield each position in which a card was chosen, after the first trick."""
    chances, number = list(records[0].rules.family.statistics.chances), 0
    for record in records:
        stepper = start_of(record)
        for hand in record.hands:
            seen = [(copy_of(stepper.state), moves[0]) for moves in follow_hand(hand, stepper)]
            number += 1
            for state, move in seen:
                if state.table.trick_number and state.seats[state.to_move].legal != move:
                    counted = like(state, SeatCounters)()
                    stepper.state.note_chances(state.to_move, counted.chances)
                    hits = {name: counted.chances[n].hits for n, name in enumerate(chances)}
                    yield Case(number, state, move, hits)


def _brier_score(rater: Rater, case: Case, seed: int) -> float:
    """Return the squared error of the chances that each seat holds each card, per hidden card.

    Multiplying the errors of two chains leaves out the noise of the sampling.
    """
    bits, state = np.arange(63), case.state
    real = (
        np.array([state.seats[n].hand for n in range(rater.rules.book.players)])[:, None] >> bits
        & 1
    )
    chains = (rater.sampled_hands(state, derive_seed(seed, name)) for name in "ab")
    first, second = ((hands[:, :, None] >> bits & 1).mean(axis=0) - real for hands in chains)
    return float((first * second).sum() / (real.sum() - real[state.to_move].sum()))


def _small_chances(rater: Rater, case: Case, seed: int) -> list[int]:
    """Return whether each came true, of the open chances that advice puts under 5%."""
    trials, settled = (
        Trials(rater, case.state, seed),
        rater.positions.settled(case.state, case.move),
    )
    trials.extend([case.move], DEALS)
    chances = trials.estimates(case.move)["chances"].items()
    return [case.came_true[n] for n, each in chances if each["value"] < SMALL and n not in settled]


def measure(name: str, path: Path) -> None:
    records = list(read_records(path, None))
    rules, cases = records[0].rules, list(cases_in(records))
    cases = random.Random(SEED).sample(cases, min(len(cases), POSITIONS))
    advice = Rater(rules, read_strategy("expert"), None, Adapter())
    with mock.patch("simcore.studies.judging.play_outs.SEARCH", "search:inference=0,trust_bids=0"):
        by_cards_alone = Rater(rules, read_strategy("random"), None, Adapter())
    seeds = [derive_seed(SEED, str(n)) for n in range(len(cases))]
    with ThreadPoolExecutor(advice.threads) as pool:
        ours, plain = (
            np.array(list(pool.map(_brier_score, [rater] * len(cases), cases, seeds)))
            for rater in (advice, by_cards_alone)
        )
        small = list(pool.map(_small_chances, [advice] * len(cases), cases, seeds))
    gain = mean_of_values(((plain - ours) / plain.mean()).tolist())
    hands = [case.hand for case in cases]
    hits, seen = (np.bincount(hands, list(map(count, small))).astype(int) for count in (sum, len))
    came_true = ratio_of_batches(hits[seen > 0], seen[seen > 0], is_rate=True)
    print(
        f"{name}: the deals' error is {show(gain, RATE)} less than by the cards alone; "
        f"{show(came_true, RATE)} of {seen.sum():,} chances under 5% came true",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="hearts")
    parser.add_argument("records", nargs="*", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for player in ("heuristic", "casual", "expert"):
            path = Path(folder, f"{player}.jsonl")
            tricksim.run(given.rules, player, hands=HANDS, seed=SEED, record=path)
            measure(player, path)
    for path in given.records:
        measure(path.name, path)


if __name__ == "__main__":
    main()
