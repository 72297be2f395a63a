"""Which scores a hand of the rummy can give, for checking a score sheet."""

import functools
import math

from simcore.engine.score_checks import Contracts, Numbers, ScoreCheck, Verdict
from simcore.games.rummy.state import RummyRules


class RummyScoreCheck(ScoreCheck[RummyRules]):
    """Where all the cards are worth a multiple of five, say, so is every score."""

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        if odd := [score for score in scores if score % self._step]:
            return Verdict(
                f"no hand gives {odd[0]}, since every score is a multiple of {self._step}"
            )
        return super()._judge(scores, contracts)

    @functools.cached_property
    def _step(self) -> int:
        return math.gcd(*self.book.card_points[:], self.book.going_out)
