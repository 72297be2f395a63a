"""Plays a worker's games in vector lanes, when the rules and all the strategies allow it."""

import ctypes
import functools
from collections.abc import Iterable
from typing import Any

from simcore.compiler.primitives import FAILED, clear
from simcore.compiler.structs import aligned, words_at
from simcore.games.lane_kernel import LaneJob
from simcore.players import sources
from simcore.players.compiling import CompiledStrategies, lane_engine
from simcore.players.specs import Strategy
from simcore.runs.experiment import Arm
from simcore.tricks.lanes import SEAT_FIELDS, LanePlan, LanePlayer
from simcore.tricks.state import PLAY


def users_of(arm: Arm) -> list[Strategy]:
    """The strategies whose lane forms the project's own tests do not hold to their scalar forms."""
    return [each for each in arm.entrants if not sources.is_built_in(each.origin)]


def lane_plan(arm: Arm, compiled: CompiledStrategies) -> LanePlan | None:
    """For an arm that may use lanes, but without the parameters. None if a form is lacking."""
    found = {
        each.name: compiled.lane_forms[each.origin, arm.rules["game"]] for each in arm.entrants
    }
    forms = {name: form for name, form in found.items() if form}
    if len(forms) < len(found):
        return None

    def fields_read(strategies: Iterable[Strategy]) -> set[str]:
        return {name for each in strategies for name in forms[each.name].fields_read}

    read, read_by_users = fields_read(arm.entrants), fields_read(users_of(arm))
    plan = LanePlan(
        player_count=len(forms),
        uses_streams="stream" in read,
        reads_seat_fields=bool(read & SEAT_FIELDS),
        clears_plays="plays" in read_by_users,
        needs_exact_totals="totals" in read_by_users,
    )
    for index, name in enumerate(arm.strategy_names):
        addresses = forms[name].addresses
        plan.players[index] = LanePlayer(addresses["play"], addresses.get("pass_cards", 0))
    return plan


class LaneRunner:
    """The job is set up for the arm before `play` is called."""

    def __init__(self, job: Any) -> None:
        self._job = job

    def play(self, arm: Arm, plan: LanePlan, entry: Any = None) -> bool:
        """Whether all went well. `entry` is that of a specialised engine."""
        work, rules = self._work, arm.rules.book
        for part in (work.lanes, work.strategies, work.pass_offsets):
            clear(part)
        work.lanes.table.rules, work.lanes.plan = rules, plan
        for player in self._job.lineups[: len(arm.seatings) * rules.players]:
            work.lanes.plan.players[player.strategy].params_address = player.params[PLAY]
        for game in work.games:
            game.state.table.rules = rules
            clear(game.counters)
        entry = entry or lane_engine(arm.rules["game"])["play_games_in_lanes"]
        return bool(entry(ctypes.addressof(work), None) != FAILED)

    @functools.cached_property
    def _work(self) -> Any:
        work: Any = aligned(LaneJob)
        work.job = ctypes.pointer(self._job)
        for game in work.games:
            game.counter_words = words_at(ctypes.addressof(game.counters))
        return work
