"""Does `review` find a blunder, and how long do it and `advise` take?

python benchmarks/reviews.py [--hands 200]
"""

import argparse
import itertools
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import tricksim
from simcore.cards.notation import names_in
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.stats.intervals import ratio_of_batches
from simcore.stats.metrics import RATE
from simcore.studies.judging.play_outs import Rater, Trials
from tricksim._reports.wording.numbers import show

SINGLE_HAND = {"max_hands": 1, "target": "none"}
LEAST_COST = 3


def _blunder(game: tricksim.Game, chance: random.Random) -> str | None:
    """A card that costs enough against expert's own, on other deals than review's.

    A few deals find the candidates. Some of those are only unlucky, so many more confirm one.
    """
    state, rules = game._state, game._stepper.rules
    rater, names = Rater(rules, read_strategy("expert"), None, Adapter()), names_in(rules.book)
    usual, cards = names.parse(game.move_of("expert")), list(map(names.parse, game.legal))

    def costly(tried: list[int], deals: int, seed: int) -> list[int]:
        trials = Trials(rater, state, seed)
        trials.extend(sorted({usual, *tried}), deals)
        return [card for card in tried if trials.behind(card, usual, "edge")["value"] >= LEAST_COST]

    candidates = costly(cards, 256, 98) if len(cards) > 1 else []
    confirmed = costly([chance.choice(candidates)], 8000, 99) if candidates else []
    return names.of[confirmed[0]] if confirmed else None


def planted(rules: str, seed: int) -> tuple[dict[str, Any], int] | None:
    """A hand of expert's in which seat 0 blunders once, and the cards played before that."""
    game, chance, place = (
        tricksim.Game(rules, set=SINGLE_HAND, seed=seed),
        random.Random(seed),
        None,
    )
    earliest = chance.randrange(9)
    while not game.is_over:
        view, move = game.view(), game.move_of("expert")
        may_blunder = view.seat == 0 and game.ask == "play" and view.trick_number >= earliest
        if place is None and may_blunder and (card := _blunder(game, chance)):
            move, place = card, view.play_count
        game.apply(move)
    return None if place is None else (game.record(), place)


def places_of_blunders(rules: str, hands: int) -> list[int]:
    """Where each stands in its review, from 0. expert's own errors are sometimes costlier."""
    cases, places = filter(None, (planted(rules, seed) for seed in itertools.count(1))), []
    for record, played in itertools.islice(cases, hands):
        decisions = tricksim.review(record, seat=0, seed=1).data["decisions"]
        places.append([(d["ask"], d["cards_played"]) for d in decisions].index(("play", played)))
    return places


def share(hits: list[bool]) -> str:
    rate = ratio_of_batches(np.array(hits, np.int64), np.ones(len(hits), np.int64), is_rate=True)
    return show(rate, RATE)


def seconds(*words: str) -> float:
    """The best of three runs of the command."""
    command, times = [str(Path(sys.executable).with_name("tricksim")), *words], []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=200)
    hands = parser.parse_args().hands
    for rules in ("spardame", "spades-plain") if hands else ():
        places = places_of_blunders(rules, hands)
        first, first_two = (share([place < most for place in places]) for most in (1, 2))
        print(f"{rules}: of {hands} blunders, {first} come first and {first_two} first or second")
    hand = "AQ52.AK83.J4.K92"
    print(f"advise, a pass: {seconds('advise', '--hand', hand):.1f} s")
    print(f"advise, a bid: {seconds('advise', '--rules', 'spades-plain', '--hand', hand):.1f} s")
    print(f"advise, a card: {seconds('advise', '--hand', hand[:-1] + '3', '--plays', '2C'):.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "hand.jsonl")
        tricksim.run(players="casual", hands=1, seed=1, record=record)
        print(f"review, one seat's hand: {seconds('review', str(record), '--seat', '0'):.1f} s")


if __name__ == "__main__":
    main()
