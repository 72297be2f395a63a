"""How strong is a player? Its edge is the sum of what its moves lose against those of `expert`.

Each loss is averaged over sampled deals that `expert` plays out. That removes most of the luck, so
a rating needs far fewer hands than a duel does.
"""

import heapq
import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.engine.state import State
from simcore.players.asking import AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.results.judging import (
    BiddingError,
    CostlyFork,
    CostlyHabit,
    Losses,
    OtherMove,
    RatedFork,
    ReviewedDecision,
)
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.judging.forks import Fork, SeatHand
from simcore.studies.judging.habit_costs import HabitAccount
from simcore.studies.judging.play_outs import Rater, Trials, describe_position, move_name

_DEALS = 128  # for each move that differs from expert's
# The moves that seem costliest are measured again on fresh deals, since the pick flatters them.
_SUSPECTS, _FRESH_DEALS, _COSTLIEST = 10, 512, 5
_HABITS_TRIED, _HABITS = 6, 3
_BLUNDER = 0.5  # what one bad move loses, as a part of a large difference in a hand's scores


def _likely_bias(edge: float, unit: float) -> float:
    """Return the bias that an interval allows for, since the sampled deals are not exact.

    It is 5% of a small edge, and 10% of an edge of ten points in Hearts. `benchmarks/ratings.py`
    measures the bias.
    """
    return abs(edge) * (0.05 + 0.005 * abs(edge) / unit)


@dataclass
class _Account:
    """What one player's moves have lost so far. Losses are in fine parts of a point."""

    name: str
    unit: float  # of the rules, in points
    is_expert: bool  # then no move of its own can differ from expert's
    seats: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by hand
    losses: dict[str, dict[int, int]] = field(default_factory=dict)  # by kind, then by hand
    scores: list[int] = field(default_factory=list)  # of every side in those hands
    suspects: list[tuple[float, Fork]] = field(default_factory=list)
    habits: HabitAccount | None = None

    def note(self, fork: Fork, loss: float, kind: str) -> None:
        self.losses[kind][fork.hand.number] += round(FINE * loss)
        suspects = [*self.suspects, (loss, fork)]
        self.suspects = heapq.nlargest(_SUSPECTS, suspects, key=lambda each: each[0])

    def per_hand(self, parts: Collection[Mapping[int, int]], sign: int, picks: int = 1) -> Estimate:
        """Return the sum of these losses a hand, times the sign.

        The interval holds even if the sum is the largest of so many `picks`. It reaches further
        toward a larger loss, since a rare blunder may not have come up.
        """
        sums = np.array([sign * sum(part.get(hand, 0) for part in parts) for hand in self.seats])
        seats = FINE * np.array(list(self.seats.values()))
        if len(seats) < 2:
            return intervals.mean_of_values((sums / seats).tolist())
        value, widening = int(sums.sum()) / int(seats.sum()), intervals.widening(len(seats), picks)

        def reach(jump: float) -> float:
            sampled = intervals.half_width(intervals.ratio_of_batches(sums, seats, jump=jump))
            return math.hypot(widening * sampled, _likely_bias(value, self.unit))

        large = intervals.jump_of(statistics.pstdev(self.scores), sum(self.seats.values()))
        blunder = 0.0 if self.is_expert else _BLUNDER * large
        below, above = (0.0, blunder) if sign > 0 else (blunder, 0.0)
        return {"value": value, "low": value - reach(below), "high": value + reach(above)}


class Regrets:
    """Rates players under one rule set, as their hands come in. `expert` has its network."""

    def __init__(
        self, rules: RuleSet, expert: Strategy, seed: int, threads: int, is_rough: bool = False
    ) -> None:
        """A rough rating takes a quarter of the deals, which is enough to find costly habits."""
        self._deals = _DEALS // 4 if is_rough else _DEALS
        self._habits = rules.family.guide and rules.family.guide.habits(rules.book)
        self._rules, self._seed, self._notation = rules, seed, rules.family.notation
        self._rater = Rater(rules, expert, None, Adapter(threads))
        self._expert, self._expert_name = AskedStrategy(expert, rules), expert.name
        self._accounts: dict[str, _Account] = {}

    def add(self, hands: Sequence[SeatHand]) -> None:
        for hand in hands:
            account = self._account_of(hand.player)
            account.seats[hand.number] += 1
            account.scores += hand.scores
            for state, _ in hand.decisions:
                account.losses.setdefault(self._kind(state), defaultdict(int))
        decisions = [
            Fork(hand, state, move, self._experts_move(state))
            for hand in hands
            for state, move in hand.decisions
        ]
        are_apart = list(map(self._are_apart, decisions))
        losses = iter(self._losses_of(list(itertools.compress(decisions, are_apart))))
        for fork, is_apart in zip(decisions, are_apart, strict=True):
            account, loss = self._accounts[fork.hand.player], next(losses) if is_apart else 0.0
            if is_apart:
                loss += self._rater.positions.flattery(fork.state)
                account.note(fork, loss, self._kind(fork.state))
            if account.habits:
                account.habits.note(fork, loss)

    def _account_of(self, player: str) -> _Account:
        if player not in self._accounts:
            unit, habits = self._rules.book.unit_points, self._habits and HabitAccount(self._habits)
            is_expert = player == self._expert_name
            self._accounts[player] = _Account(player, unit, is_expert, habits=habits or None)
        return self._accounts[player]

    def edge_of(self, player: str) -> Estimate:
        account = self._accounts[player]
        return account.per_hand(account.losses.values(), -1)

    def habits_of(self, player: str) -> list[CostlyHabit]:
        """Return those of expert's habits that would gain the player most."""
        account, found = self._accounts[player], list[CostlyHabit]()
        if not (habits := account.habits):
            return []
        broken = habits.broken_habits()
        for way in broken[:_HABITS_TRIED]:
            gains = habits.gains(way, self._experts_move, self._losses_of)
            found.append(
                {
                    **habits.habits.describe(*way),
                    "cost": account.per_hand([gains], 1, len(broken)),
                    "example": self._describe_fork(habits.example(way), "best"),
                }
            )
        return [each for each in costliest_first(found) if (each["cost"]["value"] or 0) > 0][
            :_HABITS
        ]

    def bidding_of(self, player: str) -> list[BiddingError]:
        habits = self._accounts[player].habits
        return list(habits.bidding_errors()) if habits else []

    def players(self) -> list[Losses]:
        """Return the rating of each player, in the order in which they first played."""
        return list(map(self._describe, self._accounts.values()))

    def measure(self, forks: Sequence[Fork], deals: int, other_name: OtherMove) -> list[CostlyFork]:
        """Describe each fork with what its move cost against the other, on fresh deals."""
        return [
            {
                **self._describe_fork(fork, other_name),
                "cost": cost,
                **trials.outlooks({"move": fork.move, other_name: fork.other}),
            }
            for fork, (cost, trials) in zip(
                forks, self._try_out(forks, deals, "fresh"), strict=True
            )
        ]

    def can_measure(self, state: State, *moves: int) -> bool:
        """Whether all are whole moves. A pass of both copies of a card comes in two parts."""
        return set(moves) <= self._rater.positions.moves(state).keys()

    def _experts_move(self, state: State) -> int:
        return self._expert.move(state)[0]

    def _are_apart(self, fork: Fork) -> bool:
        """Whether the two moves are whole moves that are neither the same nor equal."""
        if fork.move == fork.other:
            return False
        stand_ins = self._rater.positions.moves(fork.state)
        are_whole = {fork.move, fork.other} <= stand_ins.keys()
        return are_whole and stand_ins[fork.move] != stand_ins[fork.other]

    def _losses_of(self, forks: Sequence[Fork]) -> list[float]:
        return [intervals.value_of(cost) for cost, _ in self._try_out(forks, self._deals, "rating")]

    def _try_out(
        self, forks: Sequence[Fork], deals: int, purpose: str
    ) -> list[tuple[Estimate, Trials]]:
        """Return what each fork's move costs, with the trials that show it."""

        def cost(fork: Fork) -> tuple[Estimate, Trials]:
            state = fork.state
            place = fork.hand.number, state.to_move, state.decision
            name = f"{purpose} {place} {self._rater.positions.place(state)}"
            trials = Trials(self._rater, state, derive_seed(self._seed, name))
            trials.extend([fork.move, fork.other], deals)
            return trials.behind(fork.move, fork.other, "lead"), trials

        with ThreadPoolExecutor(self._rater.threads) as pool:
            return list(pool.map(cost, forks))

    def _kind(self, state: State) -> str:
        place = state.table.kind_of(state.seats[state.to_move], state.decision)
        return list(self._notation.kinds)[place]

    def _describe(self, account: _Account) -> Losses:
        kinds = [kind for kind in self._notation.kinds if kind in account.losses]
        suspects = self.measure([fork for _, fork in account.suspects], _FRESH_DEALS, "best")
        faults = (each for each in suspects if intervals.lies_above(each["cost"], 0))
        return {
            "name": account.name,
            "hands": sum(account.seats.values()),
            "edge": self.edge_of(account.name),
            "by_kind": {kind: account.per_hand([account.losses[kind]], -1) for kind in kinds},
            "habits": self.habits_of(account.name),
            "bidding": self.bidding_of(account.name),
            "costliest": costliest_first(faults)[:_COSTLIEST],
        }

    def _describe_fork(self, fork: Fork, other_name: OtherMove) -> RatedFork:
        position = describe_position(self._rules, fork.state, fork.move)
        described: RatedFork = {**fork.hand.where, "kind": self._kind(fork.state), **position}
        if fork.hand.seat_names:
            described["seat_names"] = fork.hand.seat_names
        described[other_name] = move_name(self._rules, fork.state, fork.other)
        return described


Costly = TypeVar("Costly", CostlyFork, CostlyHabit, ReviewedDecision)


def costliest_first(entries: Iterable[Costly]) -> list[Costly]:
    return sorted(entries, key=lambda entry: -intervals.value_of(entry["cost"]))
