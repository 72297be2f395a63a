"""What is each choice worth here? `search` is asked about them one by one."""

import ctypes
import itertools
import math
import statistics
from dataclasses import dataclass
from typing import Any

from simcore.engine.cards import each
from simcore.engine.state import PASS, take_seat
from simcore.errors import InputError
from simcore.native.primitives import FAILED, call, clear
from simcore.players import protocol
from simcore.players.callbacks import copy_view
from simcore.players.probing import EDGE, MOVE, POINTS, PROBING, TRIED
from simcore.players.seating import Bench, PlayerOptions, Seating
from simcore.players.specs import read_strategy
from simcore.records.positions import Position
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import derive_seed
from simcore.studies.intervals import Estimate, multiplier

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


def rate_choices(position: Position, rules: RuleSet, samples: int, seed: int) -> list[Choice]:
    """Best first. All meet the same deals, so `behind` is known more exactly than `edge`."""
    adviser = read_strategy(_ADVISER)
    seating = Seating(Bench([adviser], PlayerOptions()))
    game: Any = position.game
    game.players[position.seat] = seating.player(adviser, position.seat, rules)
    take_seat(game, position.seat)
    moves, batches = _moves(position), max(math.ceil(samples / _BATCH), 2)
    first_round = min(max(_MOST_BATCHES // len(moves), 2), batches)
    tried = {move: [_probe(position, move, seed, n) for n in range(first_round)] for move in moves}

    def rank(move: int) -> tuple[int, float]:
        return -len(tried[move]), -statistics.fmean(edge for _, edge in tried[move])

    for move in sorted(moves, key=rank)[:_FINALISTS]:
        tried[move] += [_probe(position, move, seed, n) for n in range(first_round, batches)]
    moves.sort(key=rank)
    return [
        Choice(
            protocol.move_name(move, position.decision),
            _mean([points for points, _ in tried[move]]),
            _mean([edge for _, edge in tried[move]]),
            _mean(
                [best[1] - own[1] for best, own in zip(tried[moves[0]], tried[move], strict=False)]
            ),
            _BATCH * len(tried[move]),
        )
        for move in moves
    ]


def _moves(position: Position) -> list[int]:
    game, decision = position.game, position.decision
    view = copy_view(ctypes.addressof(game.table), ctypes.addressof(game.seats[position.seat]))
    if decision == PASS:
        return [sum(cards) for cards in itertools.combinations(each(view.legal), view.count)]
    answers = protocol.legal_answers(view, decision)
    return [protocol.read_move(answer, decision, view.rules.deck) for answer in answers]


def _probe(position: Position, move: int, seed: int, batch: int) -> tuple[float, float]:
    """The mean points and edge over one batch of deals."""
    game, own = position.game, position.game.seats[position.seat]
    clear(own.memory)
    own.memory[PROBING], own.memory[MOVE] = 1, move
    own.stream.state = derive_seed(seed, f"advice {batch}")
    answer = call(game.players[position.seat].functions[position.decision], game.table, own)
    tried = own.memory[TRIED]
    if answer == FAILED or not tried:
        raise InputError("no deal fits this position: the others cannot hold the unseen cards")
    return own.memory[POINTS] / tried, own.memory[EDGE] / tried / (game.table.rules.sides - 1)


def _mean(batches: list[float]) -> Estimate:
    value = statistics.fmean(batches)
    reach = multiplier(len(batches)) * statistics.stdev(batches) / math.sqrt(len(batches))
    return {"value": value, "low": value - reach, "high": value + reach}
