"""Has a stage of self-play made a player stronger? A short duel with its earlier self tells."""

import math
from dataclasses import replace

from simcore.players.specs import LEARNED, read_strategy
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import NEVER, Experiment
from simcore.runs.specialiser import Specialiser
from simcore.runs.worker import Worker, usual_hands
from simcore.stats.intervals import lies_above
from simcore.studies.strength.match import Match

_DUEL_HANDS = 15_000  # so many hands can show a gain of about 0.15 points a hand in Hearts


def has_gained(before: bytes, after: bytes, rules: RuleSet, seed: int) -> bool:
    """Whether the later weights are clearly ahead, in points or in wins."""
    learned = read_strategy(LEARNED)
    match = Match(
        replace(learned, name="after", network=after),
        replace(learned, name="before", network=before),
    )
    arm = match.arm(rules, seed, rules.is_single_hand)
    experiment = Experiment((arm,), specialise=NEVER)
    compiled, _ = experiment.compile()
    worker = Worker(experiment, compiled, Specialiser(experiment, compiled))
    blocks = math.ceil(_DUEL_HANDS / usual_hands(arm) / len(arm.seatings))
    found = match.estimates(experiment.counts(worker.play(0, blocks).tally, 0))
    return lies_above(found["advantage"], 0) or lies_above(found["win_share"], 0.5)
