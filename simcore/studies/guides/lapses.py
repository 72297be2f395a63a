"""What an ordinary player loses by breaking `expert`'s habits.

`casual` plays whole games at every seat. Each time that it breaks a habit, `expert` plays the hand
out twice on the real deal: after casual's move, and after its own best move that keeps the habit.
"""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from simcore.engine.guides import Habits, Split
from simcore.engine.state import State, copy_of
from simcore.players.specs import Strategy
from simcore.results.guides import Fork
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.guides.habits import Surveyor
from simcore.studies.judging.play_outs import describe_position, move_name

_EXAMPLES_WEIGHED = 40  # for each habit


class Lapses:
    """`ways` says which of the two ways to play `expert` prefers, in each watched situation."""

    def __init__(
        self,
        rules: RuleSet,
        habits: Habits,
        ways: Mapping[int, int],
        casual: Strategy,
        expert: Surveyor,
    ) -> None:
        self._rules, self._habits, self._ways = rules, habits, ways
        self._casual, self._expert = Surveyor(rules, casual, habits), expert
        # In fine parts, by game, and then by situation and whether `expert` keeps the habit there.
        self._losses: list[Counter[tuple[int, bool]]] = []
        self._seat_hands: list[int] = []  # by game
        self._examples: dict[int, list[tuple[float, State, int, int]]] = {n: [] for n in ways}

    def watch(self, seed: int, hands: int, show: Callable[[float], None]) -> None:
        """Watch whole games until there are so many hands, and two games at least."""
        played = 0
        while self._ways and (played < hands or len(self._losses) < 2):
            self._losses.append(Counter())
            for state, move in self._casual.decisions(seed, len(self._losses)):
                for split in self._habits.splits(state, self._ways):
                    self._note(state, split, move)
            played += state.table.hand_number + 1
            self._seat_hands.append((state.table.hand_number + 1) * self._rules.book.players)
            show(min(played / hands, 1))

    def _note(self, state: State, split: Split, move: int) -> None:
        way, examples = self._ways[split.situation], self._examples[split.situation]
        if self._habits.way_of(state, split, move) != 1 - way:
            return
        loss, usual = (
            self._expert.gain_of_other_way(state, split, 1 - way, move),
            self._expert.move(state),
        )
        is_lapse = self._habits.way_of(state, split, usual) == way
        self._losses[-1][split.situation, is_lapse] += round(FINE * loss)
        if is_lapse and loss > 0 and len(examples) < _EXAMPLES_WEIGHED:
            gap = self._expert.gaps(state).get(move, 0.0)
            examples.append((gap, copy_of(state), usual, move))

    def loss(self, situation: int) -> Estimate:
        """Return the points a hand that a player loses by breaking a habit that `expert` keeps."""
        return self._per_hand([game[situation, True] for game in self._losses])

    def gain_if_always_kept(self, situation: int) -> Estimate:
        """As `loss`, but with the cases too in which `expert` makes an exception."""
        return self._per_hand([n[situation, True] + n[situation, False] for n in self._losses])

    def _per_hand(self, by_game: list[int]) -> Estimate:
        return intervals.ratio_of_batches(np.array(by_game), FINE * np.array(self._seat_hands))

    def example(self, situation: int) -> Fork | None:
        """Return a lapse that cost points. `expert` finds it bad, but the worst are freak hands."""
        if not self._examples.get(situation):
            return None
        by_gap = sorted(self._examples[situation], key=lambda each: each[0])
        _, state, better, move = by_gap[2 * len(by_gap) // 3]
        position = describe_position(self._rules, state, better)
        return {**position, "other": move_name(self._rules, state, move)}
