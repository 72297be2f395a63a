"""How strong is a player? Its edge is the sum of what its moves lose against those of `expert`.

Each loss is averaged over sampled deals that `expert` plays out. That removes most of the luck, so
a rating needs far fewer hands than a duel does.
"""

import heapq
import math
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from simcore.cards.streams import derive_seed
from simcore.engine.state import State
from simcore.errors import InputError, unknown
from simcore.players.asking import AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.records.following import Record, single_moves, start_of
from simcore.results.judging import (
    CostlyFork,
    CostlyHabit,
    GameName,
    HandName,
    Losses,
    OtherMove,
    RatedFork,
    ReviewedDecision,
)
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.judging.play_outs import Rater, Trials, describe_position, move_name
from simcore.text import as_name

_DEALS = 128  # for each move that differs from expert's
# The moves that seem costliest are measured again on fresh deals, since the pick flatters them.
_SUSPECTS, _FRESH_DEALS, _COSTLIEST = 10, 512, 5
_HABITS = 3
_BLUNDER = 0.5  # what one bad move loses, as a part of a large difference in a hand's scores


@dataclass(frozen=True)
class SeatHand:
    """One seat's decisions in one hand, each as the state before it and the move."""

    player: str
    number: int  # the hand's place among all that are rated, from 0
    where: HandName
    decisions: list[tuple[State, int]]
    scores: list[int]  # of every side


@dataclass(frozen=True)
class Fork:
    """A position in which a player made `move`, where another made `other`."""

    hand: SeatHand
    state: State
    move: int
    other: int


def seat_hands_in(
    games: Iterable[tuple[GameName, Record]], wanted: str | None
) -> Iterator[list[SeatHand]]:
    """Yield the seats of each recorded hand, or just those of the wanted player.

    A seat with no name is known by its number. Names that differ only in case are one player.
    """
    spellings: dict[str, str] = {}
    number = 0
    for where, record in games:
        typed = enumerate(record.players or [""] * record.rules.book.players)
        names = [name.strip() or f"seat {seat}" for seat, name in typed]
        names = [spellings.setdefault(as_name(name), name) for name in names]
        seats = [n for n, name in enumerate(names) if as_name(wanted or name) == as_name(name)]
        decisions, scores = _follow_hands(record)
        for hand in range(len(record.hands) if seats else 0):
            place: HandName = {**where, "hand": hand + 1}
            yield [
                SeatHand(names[seat], number, place, decisions[hand, seat], scores[hand])
                for seat in seats
            ]
            number += 1
    if wanted and as_name(wanted) not in spellings:
        raise unknown("player", wanted, spellings.values())
    if not number:
        raise InputError("these games have no hand that is over, so there is nothing to rate")


def _follow_hands(
    record: Record,
) -> tuple[dict[tuple[int, int], list[tuple[State, int]]], list[list[int]]]:
    """Return a game's decisions by hand and seat, and each hand's scores."""
    stepper, decisions = start_of(record), defaultdict(list)
    for state, move in single_moves(record, stepper):
        decisions[state.table.hand_number, state.to_move].append((state, move))
    return decisions, [hand["scores"][: record.rules.sides] for hand in stepper.finished_hands()]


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
    # By situation and expert's way: the losses by hand, and the costliest fork with its loss.
    habit_losses: dict[tuple[int, int], dict[int, int]] = field(default_factory=dict)
    habit_examples: dict[tuple[int, int], tuple[float, Fork]] = field(default_factory=dict)

    def note(self, fork: Fork, loss: float, kind: str, habits: Iterable[tuple[int, int]]) -> None:
        parts, number = round(FINE * loss), fork.hand.number
        self.losses[kind][number] += parts
        suspects = [*self.suspects, (loss, fork)]
        self.suspects = heapq.nlargest(_SUSPECTS, suspects, key=lambda each: each[0])
        for habit in habits:
            self.habit_losses.setdefault(habit, defaultdict(int))[number] += parts
            if habit not in self.habit_examples or loss > self.habit_examples[habit][0]:
                self.habit_examples[habit] = loss, fork

    def per_hand(self, parts: Collection[dict[int, int]], sign: int, picks: int = 1) -> Estimate:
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
        forks = [fork for hand in hands for fork in self._forks(hand)]
        costs = [cost for cost, _ in self._try_out(forks, self._deals, "rating")]
        for hand in hands:
            account = self._accounts.setdefault(
                hand.player,
                _Account(
                    hand.player, self._rules.book.unit_points, hand.player == self._expert_name
                ),
            )
            account.seats[hand.number] += 1
            account.scores += hand.scores
            for state, _ in hand.decisions:
                account.losses.setdefault(self._kind(state), defaultdict(int))
        for fork, cost in zip(forks, costs, strict=True):
            account, loss = self._accounts[fork.hand.player], cost["value"] or 0.0
            loss += self._rater.positions.flattery(fork.state)
            account.note(fork, loss, self._kind(fork.state), self._habits_broken(fork))

    def edge_of(self, player: str) -> Estimate:
        account = self._accounts[player]
        return account.per_hand(account.losses.values(), -1)

    def habits_of(self, player: str) -> list[CostlyHabit]:
        """Return those of expert's habits that it costs the player most to break."""
        if not self._habits:
            return []
        account = self._accounts[player]
        picks = len(account.habit_losses)
        habits: list[CostlyHabit] = [
            {
                **self._habits.describe(*habit),
                "cost": account.per_hand([losses], 1, picks),
                "example": self._describe_fork(account.habit_examples[habit][1], "best"),
            }
            for habit, losses in account.habit_losses.items()
            if sum(losses.values()) > 0
        ]
        return costliest_first(habits)[:_HABITS]

    def players(self) -> list[Losses]:
        """Return the rating of each player, in the order in which they first played."""
        return list(map(self._describe, self._accounts.values()))

    def measure(self, forks: Sequence[Fork], deals: int, other_name: OtherMove) -> list[CostlyFork]:
        """Describe each fork with what its move cost against the other, on fresh deals."""
        return [
            {
                **self._describe_fork(fork, other_name),
                "cost": cost,
                "chances": {
                    "move": trials.chances(fork.move),
                    other_name: trials.chances(fork.other),
                },
            }
            for fork, (cost, trials) in zip(
                forks, self._try_out(forks, deals, "fresh"), strict=True
            )
        ]

    def can_measure(self, state: State, *moves: int) -> bool:
        """Whether all are whole moves. A pass of both copies of a card comes in two parts."""
        return set(moves) <= self._rater.positions.moves(state).keys()

    def _forks(self, hand: SeatHand) -> Iterator[Fork]:
        """Yield the decisions in which the seat's move is neither expert's nor equal to it."""
        for state, move in hand.decisions:
            usual, _ = self._expert.move(state)
            if move != usual:
                stand_ins = self._rater.positions.moves(state)
                if {move, usual} <= stand_ins.keys() and stand_ins[move] != stand_ins[usual]:
                    yield Fork(hand, state, move, usual)

    def _habits_broken(self, fork: Fork) -> Iterator[tuple[int, int]]:
        """Yield each situation in which the two moves go different ways, with expert's way."""
        if habits := self._habits:
            for split in habits.splits(fork.state):
                own, usual = (habits.way_of(fork.state, split, m) for m in (fork.move, fork.other))
                if own is not None and usual is not None and own != usual:
                    yield split.situation, usual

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
            "costliest": costliest_first(faults)[:_COSTLIEST],
        }

    def _describe_fork(self, fork: Fork, other_name: OtherMove) -> RatedFork:
        position = describe_position(self._rules, fork.state, fork.move)
        described: RatedFork = {**fork.hand.where, "kind": self._kind(fork.state), **position}
        described[other_name] = move_name(self._rules, fork.state, fork.other)
        return described


Costly = TypeVar("Costly", CostlyFork, CostlyHabit, ReviewedDecision)


def costliest_first(entries: Iterable[Costly]) -> list[Costly]:
    return sorted(entries, key=lambda entry: -intervals.value_of(entry["cost"]))
