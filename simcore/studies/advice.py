"""What is each choice worth here? `search` is asked to rate them."""

import collections
import ctypes
import itertools
import math
import statistics
from dataclasses import dataclass

from simcore.cards.notation import names_in
from simcore.cards.sets import each
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import call
from simcore.errors import InputError
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import State, view_of
from simcore.players.ratings import Rating, Ratings
from simcore.players.seating import CompiledStrategies, PlayerOptions, SeatedPlayers
from simcore.players.specs import read_strategy
from simcore.rules.faults import raise_kept
from simcore.rules.ruleset import RuleSet
from simcore.stats.intervals import Estimate, multiplier
from simcore.tricks.lineup import take_seat
from simcore.tricks.state import PASS

SAMPLES = 4000
_ADVISER = "search:samples=32"
_BATCH = 32  # deals of one Markov chain; the batches are independent
_MOST_BATCHES = 20_000  # over all choices; beyond it only the best get the full number
_FINALISTS = 20


@dataclass(frozen=True)
class Choice:
    move: int | str | list[str]
    points: Estimate
    edge: Estimate
    behind: Estimate
    samples: int


def rate_choices(state: State, rules: RuleSet, samples: int, seed: int) -> list[Choice]:
    """Best first. All meet the same deals, so `behind` is known more exactly than `edge`."""
    moves, batches = _moves(state), max(math.ceil(samples / _BATCH), 2)
    adviser = _Adviser(state, rules, seed)
    first_round = min(max(_MOST_BATCHES // len(moves), 2), batches)
    adviser.try_out(moves, range(first_round))
    points, edges = adviser.points, adviser.edges

    def rank(move: int) -> tuple[int, float]:
        return -len(edges[move]), -statistics.fmean(edges[move])

    adviser.try_out(sorted(moves, key=rank)[:_FINALISTS], range(first_round, batches))
    moves.sort(key=rank)
    return [
        Choice(
            DECISIONS[state.decision].name(move, names_in(rules.book)),
            _mean(points[move]),
            _mean(edges[move]),
            _mean([best - own for best, own in zip(edges[moves[0]], edges[move], strict=False)]),
            _BATCH * len(edges[move]),
        )
        for move in moves
    ]


def _moves(state: State) -> list[int]:
    view, decision = view_of(state), DECISIONS[state.decision]
    if state.decision == PASS:
        return [sum(cards) for cards in itertools.combinations(each(view.legal), view.count)]
    return [decision.read(answer, names_in(view.rules)) for answer in decision.answers(view)]


class _Adviser:
    """Keeps each move's mean points and edge in every batch of deals."""

    def __init__(self, state: State, rules: RuleSet, seed: int) -> None:
        strategy = read_strategy(_ADVISER)
        compiled = CompiledStrategies([strategy], PlayerOptions())
        self._players = SeatedPlayers(compiled)
        take_seat(state.seats[state.to_move], self._players.player(strategy, state.to_move, rules))
        self._rate = (compiled.addresses[strategy.origin] or {})["rate"]
        self._state, self._seed = state, seed
        self.points: dict[int, list[float]] = collections.defaultdict(list)
        self.edges: dict[int, list[float]] = collections.defaultdict(list)

    def try_out(self, moves: list[int], batches: range) -> None:
        state, own = self._state, self._state.seats[self._state.to_move]
        for batch in batches:
            rated = (Rating * len(moves))(*map(Rating, moves))
            ratings = Ratings(state.decision, len(moves), rated)
            own.ratings_address = ctypes.addressof(ratings)
            own.stream.state = derive_seed(self._seed, f"advice {batch}")
            deals = call(self._rate, state.table, own)
            if deals <= 0:
                raise_kept()
                raise InputError(
                    "no deal fits this position: the others cannot hold the unseen cards"
                )
            for rating in rated:
                self.points[rating.move].append(rating.points / deals)
                self.edges[rating.move].append(rating.edge / deals / (state.table.rules.sides - 1))


def _mean(batches: list[float]) -> Estimate:
    value = statistics.fmean(batches)
    reach = multiplier(len(batches)) * statistics.stdev(batches) / math.sqrt(len(batches))
    return {"value": value, "low": value - reach, "high": value + reach}
