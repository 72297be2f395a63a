"""Strategies that play alone among `expert`, and the comparison of two of them on the same deals.

The comparison goes by the real scores. Regret would understate a fault, since it has `expert` play
on after each move, and `expert` repairs some of the damage.
"""

import contextlib
import heapq
import itertools
import statistics
import time
from dataclasses import dataclass, replace

from simcore.engine.state import SCORE, State, copy_of, edge
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.compiling import PlayerOptions
from simcore.players.networks import Adapter, adapting_players, starting_weights
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.judging import BiddingError, CostlyHabit, Verdict, Versions
from simcore.rules.linking import LinkedStepper
from simcore.rules.ruleset import RuleSet
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.judging.forks import Fork, SeatHand
from simcore.studies.judging.regret import Regrets, costliest_first

HANDS_AT_ONCE = 10  # their moves are rated side by side
_MARGIN_IN_UNITS = 0.1  # of the rules, of which a point in Hearts is one
_MARGIN_IN_DEVIATIONS = 0.015  # of a hand's score, which comes to the same in Hearts
# The hands after which a comparison may stop. Few looks keep its interval narrow.
_LOOKS = (100, 250, 500, 1000, 1500, 3000, 6000)
MOST_HANDS = 2 * _LOOKS[-1]
_CHANGES_KEPT, _CHANGE_DEALS = 40, 256


class LonePlayer:
    """A strategy that plays single hands, with `expert` in every other seat."""

    def __init__(
        self,
        strategy: Strategy,
        expert: Strategy,
        rules: RuleSet,
        seed: int,
        options: PlayerOptions,
    ) -> None:
        self.name, self._rules, self._seed = strategy.name, rules, seed
        self._own = AskedStrategy(strategy, rules, options)
        self._others = AskedStrategy(expert, rules)
        self._seconds, self._moves = 0.0, 0
        self._seats_taken: set[int] = set()

    def play(self, number: int) -> tuple[SeatHand, float]:
        """Play one deal of the seed. Returns the strategy's decisions and its side's edge."""
        stepper, book = LinkedStepper(self._rules, self._seed, number), self._rules.book
        state, memory = stepper.state, EMPTY_MEMORY
        state.cycle_start, seat = number, number // book.cycle_length % book.players

        def choose(state: State) -> int:
            nonlocal memory
            if state.to_move != seat:
                return self._others.move(state)[0]
            started = time.perf_counter()
            move, memory = self._own.move(state, memory)
            self._note_time(seat, time.perf_counter() - started)
            return move

        made = stepper.decisions(choose)
        decisions = [(copy_of(before), move) for before, move in made if before.to_move == seat]
        scores = state.scores[: book.sides]
        hand = SeatHand(self.name, number, {"hand": number + 1}, decisions, scores)
        return hand, edge(book, state.scores, book.side_of[seat])

    def _note_time(self, seat: int, seconds: float) -> None:
        """The first move at a seat is not timed, since an outside bot's program starts then."""
        if seat in self._seats_taken:
            self._seconds, self._moves = self._seconds + seconds, self._moves + 1
        self._seats_taken.add(seat)

    @property
    def ms_per_move(self) -> float | None:
        return 1000 * self._seconds / self._moves if self._moves else None

    def close(self) -> None:
        self._own.close()


def costly_habits(
    strategy: Strategy,
    rules: RuleSet,
    hands: int,
    seed: int,
    options: PlayerOptions,
    adapter: Adapter,
) -> tuple[list[CostlyHabit], list[BiddingError]]:
    """Return the habits of `expert` that would help this strategy most, and how its bids differ.

    The strategy plays the given number of hands with `expert` in every other seat. `expert` adapts
    to unusual rules only if the strategy does too, since adapting takes longer than most duels.
    """
    own, expert = adapter.equip(strategy, rules), read_strategy(LEARNED)
    if not adapting_players([strategy], rules):
        expert = replace(expert, network=starting_weights(expert, rules))
    expert = adapter.equip(expert, rules)
    single = rules.for_single_hands()
    regrets = Regrets(single, expert, seed, adapter.threads, is_rough=True)
    with contextlib.closing(LonePlayer(own, expert, single, seed, options)) as player:
        for start in range(0, hands, HANDS_AT_ONCE):
            regrets.add(
                [player.play(n)[0] for n in range(start, min(start + HANDS_AT_ONCE, hands))]
            )
            adapter.show("looking for costly habits", start / hands)
    return regrets.habits_of(player.name), regrets.bidding_of(player.name)


def usual_margin(rules: RuleSet, deviation: float) -> float:
    """Return the points a hand within which two players count as equal.

    A score function may count in any unit, so there it goes by the deviation of a hand's score.
    """
    if rules.book.has_hook[SCORE]:
        return float(f"{_MARGIN_IN_DEVIATIONS * deviation:.2g}")
    return float(_MARGIN_IN_UNITS * rules.book.unit_points)


def is_check_settled(edge: Estimate, least: float, margin: float) -> bool:
    """Whether more hands cannot be expected to change how `--fail-below` comes out.

    Equal players never get clear of a level of zero. So that check also passes once the edge is
    known to lose less than the margin.
    """
    lowest_passing = least if least else -margin
    return intervals.lies_below(edge, least) or intervals.lies_above(edge, lowest_passing)


@dataclass(frozen=True)
class _Change:
    fork: Fork
    gain: float  # of the first strategy, in the hand's real scores


class Comparison:
    """What the first of two strategies gains on the second, hand by hand.

    Without `least`, it has enough hands once it has a verdict. `are_same` says that the two are
    one strategy, which cannot differ from itself on a deal that has not come up.
    """

    def __init__(
        self,
        rules: RuleSet,
        most_hands: int,
        margin: float | None = None,
        least: float | None = None,
        are_same: bool = False,
    ) -> None:
        self._rules, self._given_margin = rules, margin
        self._least, self._are_same = least, are_same
        looks = itertools.chain(_LOOKS, (MOST_HANDS << n for n in itertools.count()))
        self._looks = [*itertools.takewhile(lambda hands: hands < most_hands, looks), most_hands]
        self._gains: list[float] = []
        self._scores: list[int] = []
        self._changes: list[_Change] = []
        self._changed_hands = 0

    def add(self, first: tuple[SeatHand, float], second: tuple[SeatHand, float]) -> None:
        (hand, own_edge), (other_hand, other_edge) = first, second
        self._gains.append(own_edge - other_edge)
        self._scores += hand.scores
        for (state, move), (_, other) in zip(hand.decisions, other_hand.decisions, strict=False):
            if move != other:
                self._changed_hands += 1
                changes = [*self._changes, _Change(Fork(hand, state, move, other), self._gains[-1])]
                self._changes = heapq.nlargest(_CHANGES_KEPT, changes, lambda each: abs(each.gain))
                break

    @property
    def _margin(self) -> float:
        return self._given_margin or usual_margin(self._rules, statistics.pstdev(self._scores))

    def has_enough(self) -> bool:
        if len(self._gains) not in self._looks:
            return False
        gain = self.difference()
        if self._least is None:
            return self._verdict(gain) != "undecided"
        return is_check_settled(gain, self._least, self._margin if self._is_equal(gain) else 0.0)

    def difference(self) -> Estimate:
        jump = intervals.jump_of(statistics.pstdev(self._scores), len(self._gains))
        return intervals.mean_of_values(
            self._gains, len(self._looks), 0.0 if self._are_same else jump
        )

    def _is_equal(self, gain: Estimate) -> bool:
        return intervals.lies_above(gain, -self._margin) and intervals.lies_below(
            gain, self._margin
        )

    def _verdict(self, gain: Estimate) -> Verdict:
        if intervals.lies_above(gain, 0) or intervals.lies_below(gain, 0):
            return "a" if intervals.lies_above(gain, 0) else "b"
        return "equal" if self._is_equal(gain) else "undecided"

    def describe(self, regrets: Regrets) -> Versions:
        gain = self.difference()
        changes = [
            each
            for each in self._changes
            if regrets.can_measure(each.fork.state, each.fork.move, each.fork.other)
        ]
        measured = regrets.measure([each.fork for each in changes], _CHANGE_DEALS, "other")
        for row, change in zip(measured, changes, strict=True):
            row["real_gain"] = change.gain
        return {
            "difference": gain,
            "verdict": self._verdict(gain),
            "margin": self._margin,
            "changed_hands": self._changed_hands,
            "changed": costliest_first(measured),
        }
