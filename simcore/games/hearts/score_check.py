"""Which scores a hand of Hearts can give, for checking a score sheet."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from simcore.cards.sets import Cards, each, index_of
from simcore.engine.score_checks import Contracts, Numbers, ScoreCheck, Verdict, impossible
from simcore.engine.state import NEVER
from simcore.games.hearts.state import MOON_CHOOSE, MOON_NONE, MOON_SUBTRACT, MOON_WIN, HeartsRules

_MOST_CARDS_TRIED = 4  # with more, there are too many ways to share them out


class HeartsScoreCheck(ScoreCheck[HeartsRules]):
    """It takes the bonuses out of the scores in every way, and looks at the points that remain."""

    is_strict = blank_is_zero = True
    evidence_of_passing = 7.0

    @property
    def resets(self) -> Mapping[int, int]:
        return {each.total: each.falls_to for each in self.book.resets[: self.book.reset_count]}

    @property
    def has_unseen_endings(self) -> bool:
        return super().has_unseen_endings or self.book.moon == MOON_WIN

    def _judge(self, scores: Numbers, contracts: Contracts) -> Verdict:
        book, bonuses = self.book, self._values(self.book.bonus_cards)
        if len(bonuses) > _MOST_CARDS_TRIED:
            return super()._judge(scores, contracts)
        readings = {rest for each in self._before_extras(scores) for rest in _less(each, bonuses)}
        if any(map(self._is_share_of_points, readings)):
            # Between two sides, a moon that lacks a needed card scores as a moon does.
            hides_moons = book.sides == 2 and book.moon_needs
            return Verdict(counts={} if hides_moons else {"moons": 0, "suns": 0})
        for has_sun in range(1 + book.sun):
            if any(self._is_moon(points, book.moon_points << has_sun) for points in readings):
                return Verdict(counts={"moons": 1, "suns": has_sun})
        total = book.moon_value % NEVER + sum(bonuses)
        if sum(scores) == total or book.doubler or book.no_tricks_bonus:
            return impossible(scores)
        return Verdict(f"the scores add up to {sum(scores)}, but a hand has {total} points")

    def _values(self, cards: Cards) -> list[int]:
        book = self.book
        return [
            book.values[index_of(card)] for card in (*each(cards), *each(cards & book.deck_twice))
        ]

    def _before_extras(self, scores: Numbers) -> Iterator[Numbers]:
        """Yield what the scores may have been before the doubler and the no-tricks bonus."""
        book = self.book
        ways = [
            {
                score,
                0 if score == -book.no_tricks_bonus else score,
                score // 2 if book.doubler and score % 2 == 0 else score,
            }
            for score in scores
        ]
        return itertools.product(*ways)

    def _is_share_of_points(self, points: Numbers) -> bool:
        book, heavy = self.book, self._values(self.book.heavy_cards)
        is_moon = book.moon_value in points and book.moon != MOON_NONE and not book.moon_needs
        if is_moon or sum(points) != book.moon_value % NEVER:
            return False
        return any(min(rest) >= 0 for rest in _less(points, heavy[:_MOST_CARDS_TRIED]))

    def _is_moon(self, points: Numbers, value: int) -> bool:
        moon, others = self.book.moon, len(points) - 1
        adds = moon not in (MOON_SUBTRACT, MOON_NONE) and sorted(points) == [0, *[value] * others]
        subtracts = moon in (MOON_SUBTRACT, MOON_CHOOSE)
        return adds or (subtracts and sorted(points) == [-value, *[0] * others])


def _less(scores: Numbers, values: Iterable[int]) -> set[Numbers]:
    """Return the scores without cards of these values, for each way to share those cards out."""
    rests = {scores}
    for value in values:
        sides = range(len(scores))
        rests = {(*rest[:n], rest[n] - value, *rest[n + 1 :]) for rest in rests for n in sides}
    return rests
