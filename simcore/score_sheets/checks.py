"""The rules as they apply to a score sheet, whose tables may have any number of players."""

import contextlib
from collections.abc import Collection, Sequence

from simcore.engine.score_checks import Bid, Numbers, ScoreCheck, Verdict
from simcore.engine.state import NEVER, Rules, reaches_limit
from simcore.errors import InputError
from simcore.rules.ruleset import RuleSet


def check_of(rules: RuleSet) -> ScoreCheck[Rules]:
    return rules.family.score_check(rules.book, rules.family.statistics.largest_score(rules.book))


class Checks:
    """`usual` is the check for the table that the rules name."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.usual = rules, check_of(rules)
        self._by_sides: dict[int, ScoreCheck[Rules] | None] = {rules.sides: self.usual}
        book = rules.book
        self._target, self._floor, self._plays_on = book.target, book.floor, book.play_on
        self.sign, self.has_target = book.sign, book.target != NEVER

    def rules_for(self, sides: int) -> RuleSet | None:
        """Return the rules for a table with so many sides, or None if it cannot be played."""
        with contextlib.suppress(InputError):
            return self.rules.changed([("players", sides * self.rules.book.team_size)]).checked()
        return None

    def of(self, sides: int) -> ScoreCheck[Rules] | None:
        """Return the check for so many sides. A loose one also serves a table that is too large."""
        if sides not in self._by_sides:
            rules = self.rules_for(sides)
            fallback = None if self.usual.is_strict or sides < 2 else self.usual
            self._by_sides[sides] = check_of(rules) if rules else fallback
        return self._by_sides[sides]

    def judge(self, scores: Numbers, bids: Sequence[Bid | None] = ()) -> Verdict:
        check = self.of(len(scores))
        if check is None:
            return Verdict(f"it has {len(scores)} scores, and these rules have no such table")
        return check.judge(scores, bids)

    def is_over(self, totals: Collection[int], hands: int) -> bool:
        """Whether the rules end a game at these totals after so many hands."""
        check = self.of(len(totals)) or self.usual
        if hands >= check.most_hands:
            return True
        if hands < check.usual_hands and not self.reaches_limit(totals):
            return False
        best = max(totals) if self.sign > 0 else min(totals)
        return not self._plays_on or sum(total == best for total in totals) == 1

    def reaches_limit(self, totals: Collection[int]) -> bool:
        return reaches_limit(max(totals), self._target, -NEVER) or min(totals) <= self._floor
