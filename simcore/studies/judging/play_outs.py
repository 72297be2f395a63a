"""Plays moves out on sampled deals, by asking `search` to rate them.

The deals of a batch come from one Markov chain, and the batches are independent.
"""

import ctypes
import math
import statistics
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import FAILED, call
from simcore.compiler.structs import offsets, words_at
from simcore.engine import kernel
from simcore.engine.course import raise_kept
from simcore.engine.lineup import take_seat
from simcore.engine.state import State, copy_of, view_of
from simcore.errors import InputError, StrategyError
from simcore.players import sources
from simcore.players.levels import at_level, is_weakened
from simcore.players.networks import Adapter
from simcore.players.seating import seat_at_one_table
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.common import Answer, Estimates
from simcore.results.guides import Example, Position
from simcore.results.judging import Outlooks, Prospects
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.search.choosing import FINE, Rating, Ratings
from simcore.stats.intervals import Estimate, jump_of, ratio_of_batches
from simcore.stats.tally import Integers
from simcore.text import joined

SEARCH = "search"
# A race: up to so many deals, so many of the moves are tried.
_STAGES = ((256, 24), (1024, 8), (math.inf, 4))
_UNFAVOURED_KEPT = 6
_PLAY_OUTS_UNSHARED = 256  # so few are not worth starting threads for

_COLUMNS = {name: offset // 8 for name, offset in offsets(Rating, of=ctypes.c_int64)}


class Rater:
    """Rates moves under one rule set. The seat plays on as `own`, and the others as `others`."""

    def __init__(
        self, rules: RuleSet, others: Strategy, own: Strategy | None, adapter: Adapter
    ) -> None:
        search = adapter.equip(
            replace(read_strategy(SEARCH), name=f"with {others.name}", policy=others), rules
        )
        own = own and adapter.equip(own, rules)
        self.rules, self._others, self.positions = rules, others, rules.family.positions
        engines = [kernel.unit(rules["game"])]
        self._seated = seat_at_one_table([search, *filter(None, [own])], rules, engines)
        self._search = self._seated.player(search, 0, rules)
        self._own = own and self._seated.player(own, 0, rules)
        self._rate = (self._seated.compiled.addresses[search.origin, rules["game"]] or {})["rate"]
        self.threads = 1 if link(rules).is_plain else adapter.threads

    def try_out(self, states: Sequence[State], moves: list[int], seeds: list[int]) -> Integers:
        """Play out the moves in batches. Batch i starts from `states[i]` and uses `seeds[i]`.

        The sums go by move, then by batch, then as in `Rating`.
        """
        sums = np.zeros((len(seeds), len(moves), len(_COLUMNS)), np.int64)
        sums[:, :, _COLUMNS["move"]] = moves
        if not seeds:
            return sums.swapaxes(0, 1)
        state = states[0]

        def work(batches: range) -> None:
            address = ctypes.addressof(self._own) if self._own else 0
            asked: Any = Ratings(
                state.decision, self.positions.batch_size(state), address, len(moves)
            )
            for batch in batches:
                asked.moves = sums[batch].ctypes.data_as(ctypes.POINTER(Rating))
                self._ask(states[batch], asked, seeds[batch])

        if len(seeds) * len(moves) * self.positions.batch_size(state) <= _PLAY_OUTS_UNSHARED:
            work(range(len(seeds)))
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                shares = (range(n, len(seeds), self.threads) for n in range(self.threads))
                list(pool.map(work, shares))
        return sums.swapaxes(0, 1)

    def sampled_hands(self, state: State, seed: int) -> Integers:
        """Return the cards of one batch of sampled deals, by deal and then by seat."""
        hands = np.zeros((self.positions.batch_size(state), self.rules.book.players), np.int64)
        asked: Any = Ratings(state.decision, len(hands), hands=words_at(hands.ctypes.data))
        self._ask(state, asked, seed)
        return hands

    def _ask(self, state: State, asked: Ratings, seed: int) -> None:
        own = copy_of(state.seats[state.to_move])
        take_seat(own, self._search)
        own.ratings_address, own.stream.state = ctypes.addressof(asked), seed
        outcome = call(self._rate, state.table, own)
        if outcome == FAILED:
            raise_kept()
            raise StrategyError(
                f"{self._others.name} failed in a play-out; seat it itself to see why"
            )
        if not outcome:
            raise InputError("no deal fits this position: the others cannot hold the unseen cards")


class Trials:
    """The moves of one position, all tried on the same sequence of deals.

    A position from memory has `other_ways` in which it may have come about, which the batches take
    in turn.
    """

    def __init__(
        self, rater: Rater, state: State, seed: int, other_ways: Sequence[State] = ()
    ) -> None:
        self._rater, self._states, self._seed = rater, [state, *other_ways], seed
        self._sums: dict[int, Integers] = {}
        self._batch_size = rater.positions.batch_size(state)

    def extend(self, moves: list[int], deals: float) -> None:
        """Try the moves on up to so many deals. They have all been tried equally often so far."""
        done = len(self._sums.get(moves[0], ()))
        batches = range(done, max(math.ceil(deals / self._batch_size), 2))
        seeds = [derive_seed(self._seed, f"advice {batch}") for batch in batches]
        states = [self._states[batch % len(self._states)] for batch in batches]
        for move, sums in zip(moves, self._rater.try_out(states, moves, seeds), strict=True):
            self._sums[move] = np.concatenate([self._sums[move], sums]) if done else sums

    def race(self, moves: list[int], samples: int, measure: str) -> list[int]:
        """Return the moves, the best first. Those that fall behind are tried on fewer deals."""

        def rank(move: int) -> tuple[float, ...]:
            sums = self._sums[move]
            return -len(sums), *(-sums[:, _COLUMNS[name]].sum() for name in (measure, "edge"))

        self.extend(moves, 0)
        # The first few deals say little, so the policy has a say in which moves go on.
        favoured = list(filter(self.is_favoured, moves))
        others = sorted(set(moves) - set(favoured), key=lambda move: (rank(move), move))
        running = favoured[: _STAGES[0][1] - _UNFAVOURED_KEPT] + others
        for deals, most in _STAGES:
            running = running[:most]
            self.extend(running, min(deals, samples))
            running.sort(key=rank)
            if deals >= samples:
                break
        return sorted(moves, key=rank)

    def samples(self, move: int) -> int:
        return len(self._sums[move]) * self._batch_size

    def _cases(self, measure: str) -> int:
        """Return what a batch's sum of this measure is divided by, to give a mean."""
        rivals = self._rater.rules.sides - 1
        parts = {"points": 1, "edge": rivals, "lead": rivals * FINE, "wins": FINE}
        return self._batch_size * parts[measure]

    def _mean(
        self, sums: Integers, measure: str, is_rate: bool = False, jump: float = 0.0
    ) -> Estimate:
        cases = np.full(len(sums), self._cases(measure))
        return ratio_of_batches(sums[:, _COLUMNS[measure]], cases, is_rate, jump)

    def estimates(self, move: int) -> Prospects:
        """Return a move's figures. One that the rest of the hand cannot change has no margin."""
        sums, chances = self._sums[move], {}
        settled = self._rater.positions.settled(self._states[0], move)
        for place, name in enumerate(self._rater.rules.family.statistics.chances):
            hits, seen = (sums[:, _COLUMNS[f"chances.{place}.{part}"]] for part in ("hits", "seen"))
            if seen.any():
                chances[name] = ratio_of_batches(hits, seen, is_rate=name not in settled)
        wins = self._mean(sums, "wins")
        # Only a chance of 0 or 1 is a count of outcomes, which may have missed a rare one.
        is_constant = wins["low"] == wins["high"] and (
            "wins" in settled or wins["value"] not in (0, 1)
        )
        wins = wins if is_constant else self._mean(sums, "wins", is_rate=True)
        points, edge = self._mean(sums, "points"), self._mean(sums, "edge")
        return Prospects(points=points, edge=edge, win_chance=wins, chances=chances)

    def chances(self, move: int) -> Estimates:
        return self.estimates(move)["chances"]

    def outlooks(self, moves: Mapping[str, int]) -> Outlooks:
        """Return how the hand goes after each of some moves, by the names of their fields."""
        found = {name: self.estimates(move) for name, move in moves.items()}
        return {
            "chances": {name: own["chances"] for name, own in found.items()},
            "scores": {
                n: {"points": own["points"], "edge": own["edge"]} for n, own in found.items()
            },
        }

    def is_favoured(self, move: int) -> bool:
        """Whether the seat's own policy finds the move worth a thought."""
        return bool(self._sums[move][0, _COLUMNS["is_favoured"]])

    def behind(self, move: int, best: int, measure: str) -> Estimate:
        """Return how far a move is behind the best, on the deals that both met."""
        ours = self._sums[move]
        means = ours[:, _COLUMNS[measure]] / self._cases(measure)
        deviation = statistics.pstdev(means.tolist()) * math.sqrt(self._batch_size)  # of one deal
        jump = 0.0 if move == best else jump_of(deviation, self.samples(move))
        return self._mean(self._sums[best][: len(ours)] - ours, measure, jump=jump)

    def gains_by_batch(self, move: int, best: int, measure: str) -> Integers:
        """Return by how much a move beats the best in each batch that both met."""
        ours = self._sums[move][:, _COLUMNS[measure]]
        gains: Integers = ours - self._sums[best][: len(ours), _COLUMNS[measure]]
        return gains


def describe_example(rules: RuleSet, state: State, move: Answer) -> Example:
    notation, view = rules.family.notation, view_of(state)
    lists = notation.cards_in_view(view).items()
    return {
        "cards": "; ".join(f"{label}: {joined(items)}" for label, items in lists if items),
        "position": notation.question(view, state.decision),
        "taken": rules.family.display.taken(view),
        "move": move,
    }


def describe_position(rules: RuleSet, state: State, move: int) -> Position:
    return {
        "seat": state.to_move,
        "ask": rules.family.notation.decisions[state.decision].ask,
        "cards_played": rules.family.positions.place(state)[0],
        **describe_example(rules, state, move_name(rules, state, move)),
    }


def move_name(rules: RuleSet, state: State, move: int) -> Answer:
    return rules.family.notation.decisions[state.decision].name(move, names_in(rules.book))


def read_players(others: Strategy) -> tuple[Strategy, Strategy | None]:
    """Return the others, and the seat's own policy if that differs: the best learned player."""
    if any(part.command or part.policy for part in others.parts):
        raise InputError("--others takes a compiled strategy that does not search, such as casual")
    if not sources.uses_network(others.origin):
        return others, read_strategy(LEARNED)
    return others, at_level(others, LEARNED) if is_weakened(others) else None
