"""What a player would gain by keeping each of `expert`'s habits, and how its bids differ."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from simcore.engine.guides import Habits, Split
from simcore.engine.state import State
from simcore.results.judging import BiddingError
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.studies.judging.forks import Fork

_FEWEST_CASES = 8  # in which a situation has come up, before `expert` is said to have a habit there
_EXCEPTIONS_KEPT = 60  # of each habit; they stand for all its exceptions
Way = tuple[int, int]  # a situation, and one of the two ways to play in it


@dataclass
class HabitAccount:
    """One player's decisions, by the situations that they fall into.

    Whoever adopts a habit also follows it where `expert` would make an exception. So a habit's gain
    is what the player loses by breaking it, less what following it would lose in those exceptions.
    """

    habits: Habits
    _cases: Counter[Way] = field(default_factory=Counter)  # by the way that `expert` goes
    _losses: dict[Way, Counter[int]] = field(default_factory=dict)  # in fine parts, by hand
    _examples: dict[Way, tuple[float, Fork]] = field(default_factory=dict)  # the costliest
    # Where the player and `expert` both go the other way.
    _exception_counts: Counter[Way] = field(default_factory=Counter)
    _exceptions: dict[Way, list[tuple[Fork, Split]]] = field(default_factory=dict)
    _bids: dict[str, list[float]] = field(default_factory=dict)  # tricks over `expert`, by group

    def note(self, fork: Fork, loss: float) -> None:
        """Note one decision. The fork's two moves may be the same."""
        state, habits = fork.state, self.habits
        for split in habits.splits(state):
            own, usual = (habits.way_of(state, split, move) for move in (fork.move, fork.other))
            if own is None or usual is None:
                continue
            way, other_way = (split.situation, usual), (split.situation, 1 - usual)
            self._cases[way] += 1
            if own != usual:
                self._losses.setdefault(way, Counter())[fork.hand.number] += round(FINE * loss)
                if way not in self._examples or loss > self._examples[way][0]:
                    self._examples[way] = loss, fork
                continue
            self._exception_counts[other_way] += 1
            if self._exception_counts[other_way] <= _EXCEPTIONS_KEPT:
                self._exceptions.setdefault(other_way, []).append((fork, split))
        for when, excess in habits.bidding_errors(state, fork.move, fork.other):
            self._bids.setdefault(when, []).append(excess)

    def broken_habits(self) -> list[Way]:
        """Return the habits that `expert` mostly keeps and the player breaks, costliest first."""

        def is_habit(way: Way) -> bool:
            cases = self._cases[way] + self._cases[way[0], 1 - way[1]]
            return cases >= _FEWEST_CASES and 2 * self._cases[way] > cases

        return sorted(filter(is_habit, self._losses), key=lambda way: -self._losses[way].total())

    def example(self, way: Way) -> Fork:
        return self._examples[way][1]

    def gains(
        self,
        way: Way,
        ask_expert: Callable[[State], int],
        costs_of: Callable[[Sequence[Fork]], list[float]],
    ) -> Counter[int]:
        """Return what keeping a habit would gain in each hand, in fine parts."""
        forks = [
            Fork(n.hand, n.state, self.habits.best_move(n.state, split, way[1], ask_expert), n.move)
            for n, split in self._exceptions.get(way, ())
        ]
        gains = self._losses[way].copy()
        for fork, cost in zip(forks, costs_of(forks), strict=True):
            gains[fork.hand.number] -= round(FINE * cost * self._exception_counts[way] / len(forks))
        return gains

    def bidding_errors(self) -> Iterator[BiddingError]:
        """Yield by how many tricks the player bids over `expert`, in each group of its bids."""
        groups = [each for each in self.habits.bid_groups if len(self._bids.get(each, ())) > 1]
        for when in groups:
            excesses = self._bids[when]
            excess = intervals.mean_of_values(excesses, len(groups), jump=1 / len(excesses))
            yield {"when": when, "bids": len(excesses), "excess": excess}
