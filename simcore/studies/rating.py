"""Plays moves out on sampled deals, by asking `search` to rate them."""

import ctypes
import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.cards.notation import names_in
from simcore.cards.sets import below, each, last
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import FAILED, call
from simcore.compiler.structs import offsets
from simcore.errors import InputError, StrategyError
from simcore.formats import Json
from simcore.games import kernel, step
from simcore.games.catalog import DECISIONS
from simcore.games.features import distinct_cards
from simcore.games.layouts import Seat, State, view_of
from simcore.players import ratings, sources
from simcore.players.compiling import CompiledStrategies, Needs, PlayerOptions
from simcore.players.networks import Adapter
from simcore.players.ratings import Rating, Ratings
from simcore.players.seating import SeatedPlayers
from simcore.players.specs import Strategy, read_strategy
from simcore.rules.faults import raise_kept
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.stats.intervals import Estimate, ratio_of_batches
from simcore.stats.tally import Integers
from simcore.tricks.counters import SeatCounters
from simcore.tricks.kit import unseen
from simcore.tricks.lineup import take_seat
from simcore.tricks.state import PASS, PLAY

LEARNED = "expert"
# The deals of a batch come from one Markov chain, and the batches are independent. Nothing is
# known of the others at a pass, which has many moves, so its batches can be small.
_BATCH, _BATCH_FOR_A_PASS = 32, 8
# A race: up to so many deals, so many of the moves are tried.
_STAGES = ((256, 24), (1024, 8), (math.inf, 4))
_UNFAVOURED_KEPT = 6
WINS = "wins"

_COLUMNS = {name: offset // 8 for name, offset in offsets(Rating, of=ctypes.c_int64)}


class Rater:
    """For one rule set. The seat itself plays on as `own`, and the others as `others`."""

    def __init__(
        self, rules: RuleSet, others: Strategy, own: Strategy | None, adapter: Adapter
    ) -> None:
        search = adapter.equip(
            replace(read_strategy("search"), name=f"with {others.name}", policy=others), rules
        )
        own = own and adapter.equip(own, rules)
        compiled = CompiledStrategies(
            [search, *filter(None, [own])], PlayerOptions(), Needs([kernel.unit()], [rules["game"]])
        )
        self.rules, self._others = rules, others
        self._seated = SeatedPlayers(compiled)
        self._search = self._seated.player(search, 0, rules)
        self._own = own and self._seated.player(own, 0, rules)
        self._rate = (compiled.addresses[search.origin] or {})["rate"]
        self._threads = 1 if link(rules).is_plain else adapter.threads

    def try_out(self, state: State, moves: list[int], seeds: list[int]) -> Integers:
        """A batch for each seed. The sums go by move, then by batch, then as `Rating` has them."""
        sums = np.zeros((len(seeds), len(moves), len(_COLUMNS)), np.int64)
        sums[:, :, _COLUMNS["move"]] = moves

        def work(batches: range) -> None:
            own = Seat.from_buffer_copy(state.seats[state.to_move])
            take_seat(own, self._search)
            address = ctypes.addressof(self._own) if self._own else 0
            asked: Any = Ratings(state.decision, batch_size(state), address, len(moves))
            own.ratings_address = ctypes.addressof(asked)
            for batch in batches:
                asked.moves = sums[batch].ctypes.data_as(ctypes.POINTER(Rating))
                own.stream.state = seeds[batch]
                self._check(call(self._rate, state.table, own))

        with ThreadPoolExecutor(self._threads) as pool:
            list(
                pool.map(work, (range(n, len(seeds), self._threads) for n in range(self._threads)))
            )
        return sums.swapaxes(0, 1)

    def _check(self, outcome: int) -> None:
        if outcome == FAILED:
            raise_kept()
            raise StrategyError(
                f"{self._others.name} failed in a play-out; seat it itself to see why"
            )
        if not outcome:
            raise InputError("no deal fits this position: the others cannot hold the unseen cards")


def batch_size(state: State) -> int:
    return _BATCH_FOR_A_PASS if state.decision == PASS else _BATCH


class Trials:
    """The moves of one position, all tried on the same sequence of deals."""

    def __init__(self, rater: Rater, state: State, seed: int) -> None:
        self._rater, self._state, self._seed = rater, state, seed
        self._sums: dict[int, Integers] = {}

    def extend(self, moves: list[int], deals: float) -> None:
        """The moves have all been tried equally often so far."""
        done = len(self._sums.get(moves[0], ()))
        batches = range(done, max(math.ceil(deals / batch_size(self._state)), 2))
        seeds = [derive_seed(self._seed, f"advice {batch}") for batch in batches]
        for move, sums in zip(moves, self._rater.try_out(self._state, moves, seeds), strict=True):
            self._sums[move] = np.concatenate([self._sums[move], sums]) if done else sums

    def race(self, moves: list[int], samples: int, measure: str) -> list[int]:
        """Best first. Those that fall behind are tried on fewer deals, and are listed later."""

        def rank(move: int) -> tuple[float, ...]:
            sums = self._sums[move]
            return -len(sums), *(-sums[:, _COLUMNS[name]].sum() for name in (measure, "edge"))

        self.extend(moves, 0)
        # The first few deals say little, so the policy has a say in which moves go on.
        favoured = [move for move in moves if self._sums[move][0, _COLUMNS["is_favoured"]]]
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
        return len(self._sums[move]) * batch_size(self._state)

    def _mean(self, sums: Integers, measure: str, is_rate: bool = False) -> Estimate:
        rivals = self._rater.rules.sides - 1
        parts = {"points": 1, "edge": rivals, "lead": rivals * ratings.FINE, "wins": ratings.FINE}
        cases = np.full(len(sums), batch_size(self._state) * parts[measure])
        return ratio_of_batches(sums[:, _COLUMNS[measure]], cases, is_rate)

    def estimates(self, move: int) -> Json:
        """A figure that the rest of the hand cannot change gets no margin."""
        sums, chances = self._sums[move], {}
        settled = settled_figures(self._state, move, self._rater.rules)
        for place, name in enumerate(self._rater.rules.family.chances.CHANCES):
            hits, seen = (sums[:, _COLUMNS[f"chances.{place}.{part}"]] for part in ("hits", "seen"))
            if seen.any():
                chances[name] = ratio_of_batches(hits, seen, is_rate=name not in settled)
        wins = self._mean(sums, "wins")
        # Only a chance of 0 or 1 is a count of outcomes, which may have missed a rare one.
        is_constant = wins["low"] == wins["high"] and (
            WINS in settled or wins["value"] not in (0, 1)
        )
        return {
            "points": self._mean(sums, "points"),
            "edge": self._mean(sums, "edge"),
            "win_chance": wins if is_constant else self._mean(sums, "wins", is_rate=True),
            "chances": chances,
        }

    def behind(self, move: int, best: int, measure: str) -> Estimate:
        """On the deals that both met, which is more exact than either's own figure."""
        ours = self._sums[move]
        return self._mean(self._sums[best][: len(ours)] - ours, measure)


def settled_figures(position: State, move: int, rules: RuleSet) -> set[str]:
    """Return the chances, and perhaps WINS, that are certain once this move is made."""
    if position.decision != PLAY:
        return set()
    seat, book, hidden = position.to_move, rules.book, unseen(view_of(position))
    state, waiting = State.from_buffer_copy(position), book.players - 1 - position.table.position
    step.apply(state, move)
    settled = rules.family.chances.settled_chances(state, seat)
    if position.table.trick_number + 1 < book.hand_size or book.kitty_size:
        return settled
    # In the last trick, every way for the unseen cards to lie can be tried.
    outcomes = []
    for cards in itertools.permutations([*each(hidden), *each(hidden & book.deck_twice)], waiting):
        ending, counted = State.from_buffer_copy(state), SeatCounters()
        for card in cards:
            if card & ending.table.voids[ending.to_move]:
                break
            ending.seats[ending.to_move].hand = ending.seats[ending.to_move].legal = card
            step.apply(ending, card)
        else:
            step.note_chances(ending, seat, counted.chances)
            hits = (counted.chances[n].hits for n in range(len(rules.family.chances.CHANCES)))
            outcomes.append((*hits, ending.winners))
    columns = zip([*rules.family.chances.CHANCES, WINS], zip(*outcomes, strict=True), strict=False)
    return settled | {name for name, found in columns if len(set(found)) == 1}


def legal_moves(state: State) -> dict[int, int]:
    """Each legal move, and the one that stands for it, since equal cards need only one trial."""
    view, decision = view_of(state), DECISIONS[state.decision]
    if state.decision == PASS:
        moves = [sum(cards) for cards in itertools.combinations(each(view.legal), view.count)]
    else:
        moves = [decision.read(answer, names_in(view.rules)) for answer in decision.answers(view)]
    if state.decision != PLAY:
        return {move: move for move in moves}
    distinct = distinct_cards(state.table, view.legal, unseen(view) | view.trick)
    return {card: last(distinct & (card | below(card))) for card in moves}


def read_players(others: Strategy) -> tuple[Strategy, Strategy | None]:
    """The others, and the seat's own policy where that is another: the learned player's best."""
    if any(part.command or part.policy for part in others.parts):
        raise InputError("--others takes a compiled strategy that does not search, such as casual")
    if not sources.uses_network(others.origin):
        return others, read_strategy(LEARNED)
    return others, with_slips(others, 0.0) if others.values["slips"] else None


def with_slips(learned: Strategy, slips: float) -> Strategy:
    return replace(
        learned, name=f"{learned.name} at {slips}", values={**learned.values, "slips": slips}
    )
