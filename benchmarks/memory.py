"""What advice loses if it is told only the cards that are gone, the voids and the points.

python -m benchmarks.memory RECORD [--positions 300]

The record has hands of Hearts. Advice that is told every earlier play judges the move.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.predictions import SEED, SMALL, Case, cases_in
from simcore.cards.notation import SUIT_LETTERS, names_in
from simcore.engine.state import view_of
from simcore.formats import Json
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.records.reading import read_records
from simcore.stats.intervals import mean_of_values, ratio_of_batches, value_of
from simcore.stats.metrics import RATE
from simcore.studies.judging.advice import SAMPLES, recall_position
from simcore.studies.judging.play_outs import Rater, Trials
from simcore.tricks.view import points_in
from tricksim._reports.wording.numbers import show


def from_memory(case: Case) -> Json:
    view = view_of(case.state)
    names, seats = names_in(view.rules), range(view.rules.players)
    suits = {n: "".join(s for s, own in SUIT_LETTERS.items() if own & view.voids[n]) for n in seats}
    on_the_table = range(view.play_count - view.position, view.play_count)
    return {
        "seat": view.seat,
        "hand": names.listed(view.hand),
        "trick": [names.of[view.plays[place]] for place in on_the_table],
        "gone": names.listed(view.played),
        "void": {seat: own for seat, own in suits.items() if own},
        "points": [points_in(view.rules, view.taken[seat]) for seat in seats],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("--positions", type=int, default=300)
    given = parser.parse_args()
    records = list(read_records(given.record, None))
    rules, losses, small = records[0].rules, [], []
    cases = random.Random(SEED).sample(list(cases_in(records)), given.positions)
    rater = Rater(rules, read_strategy("expert"), None, Adapter())
    for seed, case in enumerate(cases):
        state, *others = recall_position(from_memory(case), rules, seed, SAMPLES)
        stand_ins, trials = rater.positions.moves(case.state), Trials(rater, state, seed, others)
        moves = list(dict.fromkeys(stand_ins.values()))
        advised = trials.race(moves, SAMPLES, "edge")[0]
        chances = trials.chances(stand_ins[case.move]).items()
        settled = rater.positions.settled(case.state, case.move)
        small.append(
            [case.came_true[n] for n, c in chances if value_of(c) < SMALL and n not in settled]
        )
        # The best move is picked on some deals and measured on others, which cannot flatter it.
        best = Trials(rater, case.state, seed + 1).race(moves, SAMPLES, "edge")[0]
        fresh = Trials(rater, case.state, seed + 2)
        fresh.extend(list({best, advised}), SAMPLES * (best != advised))
        losses.append(value_of(fresh.behind(advised, best, "edge")))
    hands = [case.hand for case in cases]
    hits, seen = (np.bincount(hands, list(map(count, small))).astype(int) for count in (sum, len))
    came_true = ratio_of_batches(hits[seen > 0], seen[seen > 0], is_rate=True)
    print(f"advice from memory loses {show(mean_of_values(losses))} points a move")
    print(f"{show(came_true, RATE)} of {seen.sum():,} chances under 5% came true")


if __name__ == "__main__":
    main()
