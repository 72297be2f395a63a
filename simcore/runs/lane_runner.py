"""Plays a job in vector lanes, where the rules and every player allow it."""

import ctypes
import functools
from collections.abc import Iterable
from typing import Any

from simcore.compiler import target
from simcore.compiler.lanes import WIDTH
from simcore.compiler.loader import load_built_in
from simcore.compiler.primitives import FAILED, Callback, clear
from simcore.compiler.structs import aligned, words_at
from simcore.games import lane_kernel
from simcore.games.lane_kernel import LaneJob
from simcore.players import sources
from simcore.players.compiling import CompiledStrategies
from simcore.players.specs import Strategy
from simcore.runs.experiment import Arm
from simcore.tricks.lanes import SEAT_FIELDS, LanePlayer
from simcore.tricks.state import PLAY


def users_of(arm: Arm) -> list[Strategy]:
    """The strategies whose lane forms the project's own tests do not hold to their scalar forms."""
    return [each for each in arm.entrants if not sources.is_built_in(each.origin)]


class LaneRunner:
    """The job is set up for the arm before either method is called."""

    def __init__(self, job: Any, compiled: CompiledStrategies) -> None:
        self._job, self._compiled = job, compiled

    def suits(self, arm: Arm, games: int) -> bool:
        rules = arm.rules.book
        players = self._players(arm).values()
        have_forms = all(p.lane_play and (p.lane_pass or not rules.pass_cards) for p in players)
        fits = rules.fits_lanes and not arm.gifts
        return fits and have_forms and games >= WIDTH // 2 and target.has_wide_vectors()

    def play(self, arm: Arm) -> bool:
        """Whether all went well."""
        work, entry = self._kernel
        rules, players = arm.rules.book, self._players(arm)
        read, read_by_users = self._fields_read(arm.entrants), self._fields_read(users_of(arm))
        for part in (work.lanes, work.strategies, work.pass_offsets):
            clear(part)
        work.lanes.table.rules, work.lanes.player_count = rules, len(players)
        work.lanes.uses_streams, work.lanes.reads_seat_fields = (
            "stream" in read,
            bool(read & SEAT_FIELDS),
        )
        work.lanes.clears_plays = "plays" in read_by_users
        work.lanes.needs_exact_totals = "totals" in read_by_users
        for index, player in players.items():
            work.lanes.players[index] = LanePlayer(
                player.lane_play, player.lane_pass, player.params[PLAY]
            )
        for game in work.games:
            game.state.table.rules = rules
            clear(game.counters)
        return bool(entry(ctypes.addressof(work), None) != FAILED)

    def _fields_read(self, strategies: Iterable[Strategy]) -> set[str]:
        forms = (self._compiled.lane_forms[each.origin] for each in strategies)
        return {name for form in forms if form for name in form.fields_read}

    def _players(self, arm: Arm) -> dict[int, Any]:
        seats = self._job.lineups[: len(arm.seatings) * arm.rules["players"]]
        return {player.strategy: player for player in seats}

    @functools.cached_property
    def _kernel(self) -> tuple[Any, Any]:
        work: Any = aligned(LaneJob)
        work.job = ctypes.pointer(self._job)
        for game in work.games:
            game.counter_words = words_at(ctypes.addressof(game.counters))
        (address,) = load_built_in(lane_kernel.unit(), "the engine").values()
        return work, Callback(address)
