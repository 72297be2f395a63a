"""What a game can tell of a hand from its line on a score sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeAlias

from simcore.engine.state import HAS_LOST, IS_OVER, SCORE, Book
from simcore.text import listed

Numbers: TypeAlias = tuple[int, ...]  # by side
Contracts: TypeAlias = tuple[tuple[int, int], ...]  # by side, the tricks bid and those taken


@dataclass(frozen=True)
class Verdict:
    """Why the rules cannot produce a hand, or else what the hand adds to the game's counters."""

    fault: str = ""
    counts: Mapping[str, int] = field(default_factory=dict)


class ScoreCheck(Generic[Book]):
    """Checks the hands of a score sheet under one rulebook. A game overrides `_judge`."""

    blank_is_zero = False  # whether the check is strict enough to take an empty cell for a 0
    has_bids = False

    def __init__(self, book: Book, largest_score: int) -> None:
        self.book, self.largest_score = book, largest_score
        self._verdicts: dict[object, Verdict] = {}

    def judge(self, scores: Numbers, contracts: Contracts = ()) -> Verdict:
        """A rule in Python may give any score, so under one every hand passes."""
        if (scores, contracts) not in self._verdicts:
            verdict = Verdict() if self.book.has_hook[SCORE] else self._judge(scores, contracts)
            self._verdicts[scores, contracts] = verdict
        return self._verdicts[scores, contracts]

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        is_too_large = max(map(abs, scores)) > 2 * self.largest_score
        return impossible(scores) if is_too_large else Verdict()

    @property
    def resets(self) -> Mapping[int, int]:
        """The totals that fall back when a side reaches them exactly, and what they fall to."""
        return {}

    @property
    def has_unseen_endings(self) -> bool:
        """Whether a game can end for a reason that its totals do not show."""
        return bool(self.book.has_hook[IS_OVER] or self.book.has_hook[HAS_LOST])


def impossible(scores: Numbers) -> Verdict:
    return Verdict(f"no hand gives the scores {listed([str(score) for score in scores])}")
