"""How strong is a player? Its edge is the sum of what its moves lose against those of `expert`.

Each loss is averaged over sampled deals that `expert` plays out. That removes most of the luck, so
a rating needs far fewer hands than a duel does.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.engine.state import State, copy_of, view_of
from simcore.errors import InputError, unknown
from simcore.formats import Json
from simcore.players.asking import AskedStrategy
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.records.following import Record, follow, start_of
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.rating import Rater, Trials
from simcore.text import as_name, joined

_DEALS = 128  # for each move that differs from expert's
# The moves that seem costliest are measured again on fresh deals, since the pick flatters them.
_SUSPECTS, _FRESH_DEALS, _COSTLIEST = 10, 512, 5
# The sampled deals follow the true odds only roughly, which biases a rating. An interval allows for
# a bias of this share of the edge. `benchmarks/ratings.py` measures the bias.
_BIAS_SHARE = 0.05


@dataclass(frozen=True)
class SeatHand:
    """One seat's decisions in one hand, each as the state before it and the move."""

    player: str
    number: int  # the hand's place among all that are rated, from 0
    where: Json  # names the hand in a result
    decisions: list[tuple[State, int]]


@dataclass(frozen=True)
class Fork:
    """A position in which a player made `move`, where another made `other`."""

    hand: SeatHand
    state: State
    move: int
    other: int


def seat_hands_in(
    games: Iterable[tuple[Json, Record]], wanted: str | None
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
        decisions = _decisions_by_hand_and_seat(record)
        for hand in range(len(record.hands) if seats else 0):
            place = where | {"hand": hand + 1}
            yield [SeatHand(names[seat], number, place, decisions[hand, seat]) for seat in seats]
            number += 1
    if wanted and as_name(wanted) not in spellings:
        raise unknown("player", wanted, spellings.values())
    if not number:
        raise InputError("these games have no hand that is over, so there is nothing to rate")


def _decisions_by_hand_and_seat(record: Record) -> dict[tuple[int, int], list[tuple[State, int]]]:
    stepper, decisions = start_of(record), defaultdict(list)
    for moves in follow(record, stepper):
        state = stepper.state
        decisions[state.table.hand_number, state.to_move].append((copy_of(state), moves[0]))
    return decisions


@dataclass
class _Account:
    """What one player's moves have lost so far. Losses are in fine parts of a point."""

    name: str
    seats: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by hand
    losses: dict[str, dict[int, int]] = field(default_factory=dict)  # by kind, then by hand
    suspects: list[tuple[float, Fork]] = field(default_factory=list)

    def edge(self, kinds: Iterable[str]) -> Estimate:
        """Return the points a hand that the player gained in decisions of these kinds."""
        parts = [self.losses[kind] for kind in kinds]
        gains = np.array([-sum(part.get(hand, 0) for part in parts) for hand in self.seats])
        seats = FINE * np.array(list(self.seats.values()))
        if len(seats) < 2:
            return intervals.mean_of_values(gains / seats)
        sampled = intervals.ratio_of_batches(gains, seats)
        value = sampled["value"] or 0.0
        reach = math.hypot(intervals.half_width(sampled), _BIAS_SHARE * value)
        return intervals.around(value, reach)


class Regrets:
    """Rates players under one rule set, as their hands come in. `expert` has its network."""

    def __init__(self, rules: RuleSet, expert: Strategy, seed: int, threads: int) -> None:
        self._rules, self._seed, self._notation = rules, seed, rules.family.notation
        self._rater = Rater(rules, expert, None, Adapter(threads))
        self._expert = AskedStrategy(expert, rules)
        self._accounts: dict[str, _Account] = {}

    def add(self, hands: Sequence[SeatHand]) -> None:
        forks = [fork for hand in hands for fork in self._forks(hand)]
        costs = self._costs(forks, _DEALS, "rating")
        for hand in hands:
            account = self._accounts.setdefault(hand.player, _Account(hand.player))
            account.seats[hand.number] += 1
            for state, _ in hand.decisions:
                account.losses.setdefault(self._kind(state), defaultdict(int))
        for fork, cost in zip(forks, costs, strict=True):
            account, loss = self._accounts[fork.hand.player], cost["value"] or 0.0
            account.losses[self._kind(fork.state)][fork.hand.number] += round(FINE * loss)
            suspects = [*account.suspects, (loss, fork)]
            account.suspects = heapq.nlargest(_SUSPECTS, suspects, key=lambda each: each[0])

    def edge_of(self, player: str) -> Estimate:
        return self._accounts[player].edge(self._accounts[player].losses)

    def players(self) -> list[Json]:
        """Return the rating of each player, in the order in which they first played."""
        return list(map(self._describe, self._accounts.values()))

    def measure(self, forks: Sequence[Fork], deals: int, other_name: str) -> list[Json]:
        """Describe each fork with what its move cost against the other, on fresh deals."""
        costs = zip(forks, self._costs(forks, deals, "fresh"), strict=True)
        return [self._describe_fork(fork, other_name) | {"cost": cost} for fork, cost in costs]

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

    def _costs(self, forks: Sequence[Fork], deals: int, purpose: str) -> list[Estimate]:
        def cost(fork: Fork) -> Estimate:
            state = fork.state
            place = fork.hand.number, state.to_move, state.decision
            name = f"{purpose} {place} {self._rater.positions.place(state)}"
            trials = Trials(self._rater, state, derive_seed(self._seed, name))
            trials.extend([fork.move, fork.other], deals)
            return trials.behind(fork.move, fork.other, "lead")

        with ThreadPoolExecutor(self._rater.threads) as pool:
            return list(pool.map(cost, forks))

    def _kind(self, state: State) -> str:
        place = state.table.kind_of(state.seats[state.to_move], state.decision)
        return list(self._notation.kinds)[place]

    def _describe(self, account: _Account) -> Json:
        kinds = [kind for kind in self._notation.kinds if kind in account.losses]
        suspects = self.measure([fork for _, fork in account.suspects], _FRESH_DEALS, "best")
        faults = (each for each in suspects if intervals.lies_above(each["cost"], 0))
        return {
            "name": account.name,
            "hands": sum(account.seats.values()),
            "edge": self.edge_of(account.name),
            "by_kind": {kind: account.edge([kind]) for kind in kinds},
            "costliest": costliest_first(faults)[:_COSTLIEST],
        }

    def _describe_fork(self, fork: Fork, other_name: str) -> Json:
        state, view, names = fork.state, view_of(fork.state), names_in(self._rules.book)
        decision, cards = self._notation.decisions[state.decision], self._notation.cards_in_view
        return fork.hand.where | {
            "seat": state.to_move,
            "ask": decision.ask,
            "kind": self._kind(state),
            "cards_played": self._rater.positions.place(state)[0],
            "cards": "; ".join(f"{n}: {joined(each)}" for n, each in cards(view).items() if each),
            "position": self._notation.question(view, state.decision),
            "move": decision.name(fork.move, names),
            other_name: decision.name(fork.other, names),
        }


def costliest_first(decisions: Iterable[Json]) -> list[Json]:
    return sorted(decisions, key=lambda decision: -decision["cost"]["value"])
