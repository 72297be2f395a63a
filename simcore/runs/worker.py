"""Plays chunks. A chunk's result depends on nothing but the experiment and its range of blocks."""

import ctypes
import functools
import itertools
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from simcore.cards.notation import as_holding, names_in
from simcore.cards.streams import derive_seed
from simcore.compiler.lanes import WIDTH
from simcore.compiler.loader import callables
from simcore.compiler.primitives import FAILED, clear
from simcore.compiler.structs import offsets, words_at
from simcore.engine import kernel
from simcore.engine.counting import BINS, CountedGame, Counters, Histogram
from simcore.engine.family import Family, family_named
from simcore.engine.kernel import Job
from simcore.engine.lineup import Player
from simcore.engine.state import MAX_HANDS, HandLog
from simcore.engine.stepping import log_type
from simcore.errors import StrategyError, TricksimError
from simcore.players.compiling import CompiledStrategies
from simcore.players.seating import SeatedPlayers
from simcore.rules.linking import link
from simcore.runs.batch_runner import BatchRunner, Decisions
from simcore.runs.commands import halted_game
from simcore.runs.experiment import Arm, Experiment, histogram_shifts
from simcore.runs.logs import Logs, Spool, decision_rows, hand_rows, record_lines
from simcore.runs.specialiser import LanePlayers, Specialised, Specialiser, users_of
from simcore.stats.tally import Bins, Integers, Tally

_LOG_SIZE = 2 * MAX_HANDS
_TRIAL_HANDS = 5000  # on which a user's lane form must match its scalar form
_USUAL_HANDS = 10  # in a game


def usual_hands(arm: Arm) -> int:
    """Return about how many hands a game has."""
    return int(min(arm.rules["max_hands"], _USUAL_HANDS))


def hands_logged_at_once(experiment: Experiment) -> int:
    """A hand's decisions have 300 kB of observations or more, and its other logs about 2 kB."""
    return 40 if experiment.decision_rows else 20_000


class StoppedError(TricksimError):
    """The chunk was abandoned because the run is over."""


@dataclass
class Chunk:
    tally: Tally
    seconds: float
    logs: Iterable[Logs] = ()
    lane_games: int = 0
    specialised_games: int = 0
    notices: list[str] = field(default_factory=list)


@functools.cache
def counter_places(game: str) -> dict[str, int]:
    """Return the place of each counter when a game's `Counters` are read as plain numbers."""
    found = offsets(family_named(game).layouts[Counters], of=ctypes.c_int64)
    return {path.removeprefix("events."): offset // 8 for path, offset in found}


class _Workspace:
    """The memory in which a worker plays the arms of one game."""

    def __init__(self, family: Family, stop: ctypes.c_bool, keeps_logs: bool) -> None:
        self._family = family
        job: Any = family.layouts[Job]()
        job.game.lineup.stop = ctypes.pointer(stop)
        job.game.counter_words = words_at(ctypes.addressof(job.game.counters))
        job.log_size = _LOG_SIZE * keeps_logs
        job.log = log = (family.layouts[HandLog] * job.log_size)()
        self.job, self.log = job, np.frombuffer(log, log_type(family.name))
        found = offsets(type(job.histograms), of=Histogram)
        self.histograms = {name: Histogram.from_buffer(job.histograms, at) for name, at in found}
        self.batches: BatchRunner | None = None

    def play_in_lanes(self, players: LanePlayers, entry: Any = None) -> bool:
        """Play the job, and return whether all went well. `entry` is a specialised engine's."""
        if not entry:
            (entry,) = callables(players.lanes.unit(self._family.name), "the engine").values()
        return self._lane_runner(players.plan, entry)

    @functools.cached_property
    def _lane_runner(self) -> Callable[[Any, Any], bool]:
        assert self._family.lanes
        return self._family.lanes.runner(self.job)

    def take_bins(self) -> Bins:
        bins: Bins = Counter()
        for name, histogram in self.histograms.items():
            counts = np.frombuffer(histogram.counts, np.int64)  # type: ignore[call-overload]
            (used,) = counts.nonzero()
            places = zip(itertools.repeat(name), (used - BINS // 2).tolist())
            bins.update(dict(zip(places, counts[used].tolist(), strict=True)))
            counts[used] = 0
        return bins


class Worker:
    """Plays the chunks of one experiment. One thread uses it at a time, except for `close`."""

    def __init__(
        self, experiment: Experiment, compiled: CompiledStrategies, specialiser: Specialiser
    ) -> None:
        self._experiment, self._seating = experiment, SeatedPlayers(compiled, batches=True)
        self._specialiser = specialiser
        self._stop = ctypes.c_bool()
        spaces = {
            game: _Workspace(family_named(game), self._stop, experiment.keeps_logs)
            for game in {arm.rules["game"] for arm in experiment.arms}
        }
        self._spaces = [spaces[arm.rules["game"]] for arm in experiment.arms]
        self._rows: list[Integers] = []
        self._lanes_agree: dict[int, bool] = {}  # by arm, once that is known
        self._specialised: dict[int, Specialised] = {}  # by arm, once it has switched
        self._notices: list[str] = []
        self._linked = [link(arm.rules) for arm in experiment.arms]
        self._tables = [self._prepare_arm(arm) for arm in experiment.arms]
        for space in spaces.values() if self._seating.choosers or experiment.decision_rows else ():
            size = experiment.batch_size(compiled)
            space.batches = BatchRunner(space.job, space.log, self._seating, size)

    def _prepare_arm(self, arm: Arm) -> tuple[Any, ...]:
        players = []
        for entrants, seats in itertools.product(arm.trained or [arm.entrants], arm.seatings):
            for seat, entrant in enumerate(seats):
                player = self._seating.player(entrants[entrant], seat, arm.rules)
                player.entrant = entrant
                player.strategy = arm.strategy_names.index(arm.entrants[entrant].name)
                players.append(player)
        places = [counter_places(arm.rules["game"])[name] for name in arm.columns]
        lineups = (Player * len(players))(*players)
        columns = (ctypes.c_int64 * len(places))(*places)
        return lineups, columns, histogram_shifts(arm.rules)

    def play(self, first_block: int, blocks: int) -> Chunk:
        started, experiment = time.perf_counter(), self._experiment
        rows, bins, logs = self._rows_for(blocks), [], Logs()
        spool = Spool() if experiment.keeps_logs else None
        chunk = Chunk(Tally(0, [], {}, [], []), 0.0, spool or ())
        for number, arm in enumerate(experiment.arms):
            arm_started = time.perf_counter()
            for games in self._portions(arm, first_block, blocks):
                self._play_arm(number, games, rows[number], chunk, logs)
                if spool and blocks == 1:  # otherwise the logs are yet to be put in order
                    spool.add(logs)
                    logs = Logs()
            bins.append(self._spaces[number].take_bins())
            seconds = time.perf_counter() - arm_started
            self._specialiser.note(number, first_block + blocks, blocks, seconds)
        if spool:
            spool.add(logs)
        chunk.tally, chunk.notices = experiment.tally(rows, first_block, bins), list(self._notices)
        chunk.seconds = time.perf_counter() - started
        return chunk

    def _portions(self, arm: Arm, first_block: int, blocks: int) -> list[range]:
        """Split the games of a single block where their logs would not fit in memory together."""
        games = range(first_block * len(arm.seatings), (first_block + blocks) * len(arm.seatings))
        if blocks > 1 or not self._experiment.keeps_logs:
            return [games]
        size = math.ceil(hands_logged_at_once(self._experiment) / usual_hands(arm))
        return [games[start : start + size] for start in range(0, len(games), size)]

    def _note(self, number: int, log: Any, decided: list[Decisions], logs: Logs) -> None:
        experiment, arm = self._experiment, self._experiment.arms[number]
        first_game = experiment.unlogged_blocks * len(arm.seatings)
        if decided:
            rows = decision_rows(experiment, number, log, decided)
            is_kept = rows["block"] >= experiment.unlogged_blocks
            kept = rows if is_kept.all() else {name: each[is_kept] for name, each in rows.items()}
            if is_kept.any():
                logs.decisions.append(kept)
        log = log[log["game"] >= first_game]
        if experiment.records:
            logs.lines += [(n // len(arm.seatings), line) for n, line in record_lines(arm, log)]
        if experiment.hand_rows and len(log):
            logs.hands.append(hand_rows(experiment, number, log))

    def _play_arm(
        self, number: int, games: range, rows: Integers, chunk: Chunk, logs: Logs
    ) -> None:
        """Play by the quickest path that is open."""
        arm, in_lanes = self._experiment.arms[number], self._specialiser.lane_players[number]
        entry = self._specialised_entry(number)
        if in_lanes and self._try_lanes(number, games, rows, in_lanes, entry):
            chunk.lane_games += len(games)
            chunk.specialised_games += len(games) if entry else 0
        elif batches := self._spaces[number].batches:
            self._set_up(number, games, rows)
            halt = functools.partial(self._halt, arm)
            hands, decided = batches.play(arm, self._experiment.decision_rows, halt)
            for log in hands:
                self._note(number, log, decided, logs)
        else:
            entry = None if in_lanes else entry
            chunk.specialised_games += len(games) if entry else 0
            for log in self._play_scalar(number, games, rows, entry):
                self._note(number, log, [], logs)

    def _specialised_entry(self, number: int) -> Any:
        """Return the arm's own engine once that is ready, and connect its players' own code too."""
        if number not in self._specialised and (found := self._specialiser.ready(number)):
            self._specialised[number] = found
            for player in self._tables[number][0]:
                found.connect(player, self._experiment.arms[number].rules.family.notation)
        return self._specialised[number].entry if number in self._specialised else None

    def _rows_for(self, blocks: int) -> list[Integers]:
        """Return a matrix for each arm. The engine clears each row as its block begins.

        The memory is used again, since fresh pages are slow.
        """
        if not self._rows or len(self._rows[0]) < blocks:
            self._rows = [
                np.empty((blocks, len(arm.columns)), np.int64) for arm in self._experiment.arms
            ]
        return [matrix[:blocks] for matrix in self._rows]

    def _try_lanes(
        self, number: int, games: range, rows: Integers, in_lanes: LanePlayers, entry: Any
    ) -> bool:
        """Whether the games were played in lanes. If not, nothing has been counted."""
        arm = self._experiment.arms[number]
        if len(games) < WIDTH // 2 and not self._experiment.is_all_in_lanes:
            return False
        if number not in self._lanes_agree:
            self._lanes_agree[number] = True
            if users_of(arm):
                self._hold_to_scalar(number, in_lanes)
        if not self._lanes_agree[number]:
            return False
        self._set_up(number, games, rows)
        if self._spaces[number].play_in_lanes(in_lanes, entry):
            return True
        if self._stop.value:
            raise StoppedError
        if not users_of(arm):
            raise TricksimError(
                "the vector lanes failed, which is a fault in tricksim; add --scalar"
            )
        # If its scalar form is at fault too, this raises the error that says where.
        list(self._play_scalar(number, games, rows))
        self._give_up_lanes(number)
        self._spaces[number].take_bins()
        return False

    def _hold_to_scalar(self, number: int, in_lanes: LanePlayers) -> None:
        """Play the arm's first blocks both ways. All workers find the same, whatever they play."""
        arm = self._experiment.arms[number]
        blocks = math.ceil(_TRIAL_HANDS / (usual_hands(arm) * len(arm.seatings)))
        games = range(blocks * len(arm.seatings))
        scalar, lanes = np.zeros((2, blocks, len(arm.columns)), np.int64)
        try:
            list(self._play_scalar(number, games, scalar))
        except StrategyError:  # the run reports it, if it comes to that game
            self._lanes_agree[number] = False
        scalar_bins = self._spaces[number].take_bins()
        if self._lanes_agree[number]:
            self._set_up(number, games, lanes)
            has_played = self._spaces[number].play_in_lanes(in_lanes)
            if not (
                self._spaces[number].take_bins() == scalar_bins
                and has_played
                and (lanes == scalar).all()
            ):
                self._give_up_lanes(number)

    def _give_up_lanes(self, number: int) -> None:
        self._lanes_agree[number] = False
        names = dict.fromkeys(each.name for each in users_of(self._experiment.arms[number]))
        self._notices.append(
            f"{' or '.join(names)} plays otherwise in lanes, so the games are played in scalar "
            "code. A function in LANES must answer as the plain one does, with 16-bit numbers."
        )

    def _set_up(self, number: int, games: range, rows: Integers) -> None:
        job, arm = self._spaces[number].job, self._experiment.arms[number]
        job.game.state.table.rules = self._linked[number].book
        job.lineups, job.columns, shifts = self._tables[number]
        for name, histogram in self._spaces[number].histograms.items():
            histogram.shift = shifts.get(name.partition(".")[0], 0)
        job.deal_key = derive_seed(arm.seed, "deals")
        job.choice_key = derive_seed(arm.seed, "choices")
        job.seating_count, job.column_count = len(arm.seatings), len(arm.columns)
        job.cycles_by_block, job.counts_starting_hands = arm.single_hands, arm.starting_hands
        job.counts_by_rival = arm.by_rival
        job.block_offset, job.seating_offset = arm.first_game
        job.trainings, job.game.state.has_gifts = arm.trainings, bool(arm.gifts)
        clear(job.game.state.gifts)
        for seat, cards in enumerate(arm.gifts):
            job.game.state.gifts[seat] = as_holding(names_in(arm.rules.book).parse_all(cards))
        job.next_game, job.end_game = games.start, games.stop
        job.first_block, job.rows = games.start // len(arm.seatings), words_at(rows.ctypes.data)
        clear(job.game.counters)

    def _play_scalar(
        self, number: int, games: range, rows: Integers, entry: Any = None
    ) -> Iterator[Any]:
        """Yields the log of hands each time it is full."""
        job, arm = self._spaces[number].job, self._experiment.arms[number]
        self._set_up(number, games, rows)
        while job.next_game < job.end_game:
            job.log_count = 0
            entry = entry or callables(kernel.unit(arm.rules["game"]), "the engine")["play_games"]
            if entry(ctypes.addressof(job), None) == FAILED:
                self._halt(arm, job.game)
            if job.log_count:
                yield self._spaces[number].log[: job.log_count]

    def _halt(self, arm: Arm, game: CountedGame, cause: str = "") -> NoReturn:
        if self._stop.value:
            raise StoppedError
        raise halted_game(arm, game, self._seating, self._experiment.options, cause) from None

    def close(self) -> None:
        self._stop.value = True
        self._seating.close()
