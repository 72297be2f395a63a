"""Which way does `expert` go in each situation, and what does the other way cost?

`expert` plays whole games at every seat. In some of a situation's cases the hand is played out
twice on the real deal: after its own move, and after its best move the other way.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simcore.engine.guides import Guide, Habits, Split
from simcore.engine.state import State, edge, standing_edge
from simcore.players.asking import AskedStrategy
from simcore.players.specs import Strategy
from simcore.results.guides import HabitChange
from simcore.rules.linking import LinkedStepper
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.stats.intervals import Estimate

# Two trainings for the same rules differ by a few points of a rate, so a smaller change is no news.
_LEAST_CHANGE = 0.08
_FEWEST_CASES = 20
_CASES, _FIRST_WAY, _SEATS, _TRIED, _GAIN = range(5)


def guide_in(rules: RuleSet) -> Guide:
    return rules.family.needs(rules.family.guide, "a guide")


def gain_in_hand(start: State, ending: State, side: int) -> float:
    """Return the edge that a side gained in a hand, less any debts that the hand has brought."""
    if ending.winners:
        return edge(ending.table.rules, ending.scores, side)
    return standing_edge(ending.table, side) - standing_edge(start.table, side)


@dataclass
class Survey:
    """The sums of some games, by game and then by situation."""

    habits: Habits
    sums: list[Any] = field(default_factory=list)
    seat_hands: list[int] = field(default_factory=list)  # by game
    hands: int = 0
    scores: list[int] = field(default_factory=list)  # of the sides in each game's last hand

    def _column(self, situation: int, part: int) -> Any:
        return np.array([game[situation][part] for game in self.sums])

    def cases(self, situation: int) -> int:
        return int(self._column(situation, _CASES).sum())

    def common_situations(self) -> list[int]:
        """Return those that came up often enough to be measured."""
        return [n for n in range(len(self.habits.situations)) if self.cases(n) >= _FEWEST_CASES]

    def rate(self, situation: int, way: int) -> Estimate:
        cases, first = self._column(situation, _CASES), self._column(situation, _FIRST_WAY)
        return intervals.ratio_of_batches(cases - first if way else first, cases, is_rate=True)

    def usual_way(self, situation: int) -> int:
        return int(2 * self._column(situation, _FIRST_WAY).sum() < self.cases(situation))

    def frequency(self, situation: int) -> Estimate:
        """Return the share of a player's hands in which the situation comes up."""
        seats = self._column(situation, _SEATS)
        return intervals.ratio_of_batches(seats, np.array(self.seat_hands), is_rate=True)

    def times_a_hand(self, situation: int) -> float:
        return self.cases(situation) / sum(self.seat_hands)

    def worth(self, situation: int, way: int) -> Estimate:
        """Return what this way gains on the other, each time that the situation comes up."""
        gains, tried = self._column(situation, _GAIN), self._column(situation, _TRIED)
        if np.count_nonzero(tried) < 2:
            return intervals.UNKNOWN_ESTIMATE
        jump = intervals.jump_of(statistics.pstdev(self.scores), int(tried.sum()))
        return intervals.ratio_of_batches(-gains if way else gains, FINE * tried, jump=jump)


class Surveyor:
    """Watches a learned player, which has its network, under one rule set."""

    def __init__(self, rules: RuleSet, player: Strategy, habits: Habits) -> None:
        self._rules, self._habits, self._player = rules, habits, AskedStrategy(player, rules)

    def survey(
        self,
        seed: int,
        hands: int,
        budgets: Mapping[int, float],
        show: Callable[[float], None] = lambda _: None,
    ) -> Survey:
        """Watch whole games until there are so many hands, and two games at least.

        `budgets` says in about how many cases a hand the worth of a situation is measured.
        """
        survey, seen = Survey(self._habits), defaultdict[int, int](int)
        while survey.hands < hands or len(survey.sums) < 2:
            strides = {
                n: max(round(seen[n] / max(survey.hands, 1) / budget), 1)
                for n, budget in budgets.items()
            }
            self._watch_game(seed, survey, seen, strides)
            show(min(survey.hands / max(hands, 1), 1))
        return survey

    def _watch_game(
        self, seed: int, survey: Survey, seen: dict[int, int], strides: Mapping[int, int]
    ) -> None:
        sums, met = [[0] * (_GAIN + 1) for _ in self._habits.situations], set()
        for state, move in self.decisions(seed, len(survey.sums)):
            for split in self._habits.splits(state):
                number, way = split.situation, self._habits.way_of(state, split, move)
                if way is None:
                    continue
                met.add((number, state.table.hand_number, state.to_move))
                seen[number] += 1
                sums[number][_CASES] += 1
                sums[number][_FIRST_WAY] += way == 0
                if number in strides and seen[number] % strides[number] == 0:
                    gain = -self.gain_of_other_way(state, split, way, move)
                    sums[number][_TRIED] += 1
                    sums[number][_GAIN] += round(FINE * (-gain if way else gain))
        for number, _, _ in met:
            sums[number][_SEATS] += 1
        survey.sums.append(sums)
        survey.scores += state.scores[: self._rules.sides]
        survey.hands += state.table.hand_number + 1
        survey.seat_hands.append((state.table.hand_number + 1) * self._rules.book.players)

    def decisions(self, seed: int, game: int) -> Iterator[tuple[State, int]]:
        """Yield the state before each move of one game of the seed, and that move."""
        stepper = LinkedStepper(self._rules, seed, game)
        stepper.state.cycle_start = game * self._rules.is_single_hand
        return stepper.decisions(self.move)

    def gaps(self, state: State) -> dict[int, float]:
        return self._player.gaps(state)

    def move(self, state: State) -> int:
        return self._player.move(state)[0]

    def gain_of_other_way(self, state: State, split: Split, way: int, move: int) -> float:
        """Return what the player's best move the other way gains on its move, on the real deal."""
        other = self._habits.best_move(state, split, 1 - way, self.move)
        side = state.seats[state.to_move].side
        own, theirs = (
            gain_in_hand(state, self._player.hand_after(state, m), side) for m in (move, other)
        )
        return theirs - own


def changes_between(before: Sequence[Survey], after: Sequence[Survey]) -> list[HabitChange]:
    """Return the situations in which play has clearly changed, the largest change first.

    Each rule set has a survey for each training of its player. With several trainings, a change
    must also stand out from how much those differ.
    """
    old, new = _joined(before), _joined(after)
    common = sorted(set(old.common_situations()) & set(new.common_situations()))
    found, p_values = [], []
    for number in common:
        way = int((new.rate(number, 0)["value"] or 0) < (old.rate(number, 0)["value"] or 0))
        rates = old.rate(number, way), new.rate(number, way)
        rise = (rates[1]["value"] or 0) - (rates[0]["value"] or 0)
        reach = math.hypot(*map(intervals.half_width, rates))
        of_games = intervals.p_value(intervals.around(rise, reach), len(new.sums))
        of_trainings = math.hypot(
            *(_reach_of_trainings(each, number, way) for each in (before, after))
        )
        p_values.append(of_games if rise > of_trainings else 1.0)
        entry: HabitChange = {
            **new.habits.describe(number, way),
            "before": rates[0],
            "after": rates[1],
            "rise": intervals.around(rise, max(reach, of_trainings)),
            "frequency": new.frequency(number),
        }
        found.append((rise**2 * math.sqrt(new.times_a_hand(number)), rise, number, way, entry))
    clear = [
        each for each, is_clear in zip(found, intervals.holm(p_values), strict=True) if is_clear
    ]
    ranked = sorted((each for each in clear if each[1] >= _LEAST_CHANGE), key=lambda each: -each[0])
    return [entry for *_, entry in ranked]


def _joined(surveys: Sequence[Survey]) -> Survey:
    sums = [game for each in surveys for game in each.sums]
    return Survey(surveys[0].habits, sums, [n for each in surveys for n in each.seat_hands])


def _reach_of_trainings(surveys: Sequence[Survey], situation: int, way: int) -> float:
    rates = [each.rate(situation, way)["value"] or 0 for each in surveys if each.cases(situation)]
    return intervals.half_width(intervals.mean_of_values(rates)) if len(rates) > 1 else 0.0
