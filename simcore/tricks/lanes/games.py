"""Whole games in lanes, with the very results of `kernel.play_games`.

Each lane has an ordinary game, which bids and counts by the ordinary code. The deal, the pass and
the tricks are done for all lanes at once, and `lane_scores` scores most hands that way too.
"""

import ctypes
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from simcore.cards.sets import NO_CARD, only_if
from simcore.cards.streams import derive
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import (
    FAILED,
    clear,
    like,
    pack_masks,
    pack_numbers,
    pack_words,
    unpack,
)
from simcore.compiler.structs import Array, Struct, Structs, aligned, words_at
from simcore.compiler.units import Unit
from simcore.engine.course import pass_the_deal
from simcore.engine.family import family_named
from simcore.engine.kernel import Job, count_hand, finish_game, game_unit, start_next_game
from simcore.engine.lineup import HaltError
from simcore.engine.state import choice_stream, seat_after
from simcore.tricks.codes import PASS, PLAY
from simcore.tricks.hand.dealing import deal_one_deck, pass_of_cycle, set_pass_of_cycle
from simcore.tricks.hand.steps import finish_play, play_until_tricks
from simcore.tricks.lanes.hands import (
    SEAT_FIELDS,
    ByLane,
    BySeatAndLane,
    LanePlan,
    LanePlayer,
    Lanes,
    LaneSeat,
    LaneStream,
    LaneTable,
    NumberByLane,
    NumberBySeatAndLane,
    choose_opening_leaders,
    choose_pass,
    clear_lanes,
    hand_over_passes,
    note_standing,
    play_out,
    take_outcome,
)
from simcore.tricks.lanes.scores import Backlog, can_wait, catch_up, score_round, start_round
from simcore.tricks.statistics import TrickGame
from simcore.tricks.view import TrickRules


class LaneJob(Struct):
    lanes: Lanes
    backlog: Backlog
    shuffle: LaneStream
    deal_keys: ByLane
    choice_keys: ByLane
    hand_numbers: ByLane
    pass_offsets: NumberByLane
    is_busy: ByLane
    strategies: NumberBySeatAndLane
    cards: BySeatAndLane
    passed: BySeatAndLane
    job: Array[Job]
    games: Annotated[Structs[TrickGame], WIDTH]


def play_games_in_lanes(work: LaneJob) -> int:
    """A lane with no game left plays on with its last deal, and is ignored."""
    job, lanes, rules = work.job[0], work.lanes, work.lanes.table.rules
    busy = 0
    for lane in range(WIDTH):
        busy += _start_next_game(work, lane)
    while busy:
        if job.game.lineup.stop[0]:
            raise HaltError
        _deal(work)
        if not rules.passes_in_lanes:
            _play_until_tricks(work)
        clear_lanes(lanes)
        if rules.pass_cards:
            _pass(work)
        _start_choices(work, True)
        choose_opening_leaders(lanes)
        start_round(work.backlog, lanes.table.leader)
        play_out(lanes, NO_CARD)
        if rules.scores_in_lanes and not job.counts_starting_hands:
            score_round(work.backlog, lanes)
        for lane in range(WIDTH):
            if work.is_busy[lane] and not _put_off(work, lane) and _finish_hand(work, lane):
                busy -= 1 - _start_next_game(work, lane)
    return 0


def _start_next_game(work: LaneJob, lane: int) -> int:
    job, game = work.job[0], work.games[lane]
    work.is_busy[lane] = job.next_game < job.end_game
    if work.is_busy[lane]:
        start_next_game(job, game)
        work.deal_keys[lane], work.choice_keys[lane] = game.state.deal_key, game.state.choice_key
        for seat in range(game.state.table.rules.players):
            work.strategies[seat][lane] = game.lineup.players[seat].strategy
        _note_next_hand(work, lane)
    return work.is_busy[lane]


def _note_next_hand(work: LaneJob, lane: int) -> None:
    state, table = work.games[lane].state, work.games[lane].state.table
    set_pass_of_cycle(table, state.cycle_start + table.hand_number)
    clear(state.events)
    work.hand_numbers[lane], work.pass_offsets[lane] = table.hand_number, table.pass_offset
    note_standing(work.lanes.standings, lane, table)


def _deal(work: LaneJob) -> None:
    lanes, rules, shuffle = work.lanes, work.lanes.table.rules, work.shuffle
    shuffle.state = derive(pack_words(work.deal_keys), pack_words(work.hand_numbers))
    deal_one_deck(lanes.table, shuffle, lanes.hands)  # type: ignore[arg-type]
    for seat in range(rules.players):
        lanes.player_at[seat] = pack_numbers(work.strategies[seat])
        lanes.passed[seat] = NO_CARD
    if not rules.passes_in_lanes or work.job[0].counts_starting_hands:
        for seat in range(rules.players):
            unpack(lanes.hands[seat], work.cards[seat])
            for lane in range(WIDTH):
                work.games[lane].state.dealt[seat].cards = work.cards[seat][lane]


def _start_choices(work: LaneJob, in_play: bool) -> None:
    keys, numbers = pack_words(work.choice_keys), pack_words(work.hand_numbers)
    work.lanes.choices.state = choice_stream(keys, numbers, in_play)


def _play_until_tricks(work: LaneJob) -> None:
    """Bid in one lane at a time, since bids are few and branch a lot."""
    lanes, players = work.lanes, work.lanes.table.rules.players
    for lane in range(WIDTH):
        state = work.games[lane].state
        if work.is_busy[lane]:
            state.clear_hand()
            state.open_phases()
            play_until_tricks(state, work.games[lane].lineup)
            note_standing(lanes.standings, lane, state.table)
            for seat in range(players):
                own = state.seats[seat]
                work.cards[seat][lane], work.passed[seat][lane] = own.hand, own.passed
    for seat in range(players):
        lanes.hands[seat] = pack_masks(work.cards[seat])
        lanes.passed[seat] = pack_masks(work.passed[seat])


def _pass(work: LaneJob) -> None:
    lanes, offsets = work.lanes, pack_numbers(work.pass_offsets)
    _start_choices(work, False)
    for seat in range(lanes.table.rules.players):
        lanes.passed[seat] = only_if(offsets != 0, choose_pass(lanes, seat))
    hand_over_passes(lanes, offsets)


def _put_off(work: LaneJob, lane: int) -> bool:
    """Leave a plain hand in the backlog and go on to the next. Returns whether that was done."""
    rules, dealers = work.lanes.table.rules, work.lanes.standings.dealer
    next_hand = work.hand_numbers[lane] + 1
    if not can_wait(work.backlog, lane) or next_hand == rules.max_hands:
        return False
    work.backlog.waiting[lane] += 1
    work.hand_numbers[lane], dealers[lane] = next_hand, seat_after(dealers[lane], 1, rules.players)
    # Games of several hands begin at the start of the pass cycle. The lanes play no scatter or
    # mixer, so a direction's number is also the number of seats that the cards move.
    work.pass_offsets[lane] = pass_of_cycle(rules, next_hand)
    return True


def _finish_hand(work: LaneJob, lane: int) -> bool:
    """Score and count a lane's hand. Returns whether its game is over."""
    job, game, state = work.job[0], work.games[lane], work.games[lane].state
    catch_up(work.backlog, lane, job, game)
    take_outcome(work.lanes, lane, state.table)
    finish_play(state)
    count_hand(job, game)
    if state.winners:
        finish_game(job, game)
    else:
        pass_the_deal(state.table)
        _note_next_hand(work, lane)
    return state.winners != 0


@functools.cache
def unit(game: str) -> Unit:
    lanes: Any = family_named(game).lanes
    plain = game_unit(f"{__name__}:unit", game, {play_games_in_lanes: LaneJob})
    return replace(plain, assumed=lanes.assumed)


class TrickLaneEngine:
    """The lanes of a game whose hands all have the same size and trumps.

    Whole games are played in lanes only under rules without some house rules, and the compiler
    drops the code for those. `assumed` has the further fields that are the same in all such rules.
    """

    view_parts: tuple[type[Struct], ...] = (LaneTable, LaneSeat)
    functions: tuple[str, ...] = ("play", "pass_cards")

    def __init__(self, **assumed: int) -> None:
        absent = ("deck_twice", "narrows_passes", "redeals", "has_gifts")
        self.assumed = dict.fromkeys(absent, 0) | assumed

    def unit(self, game: str) -> Unit:
        return unit(game)

    def decisions_in_lanes(self, book: TrickRules) -> set[int]:
        return set() if not book.fits_lanes else {PLAY, PASS} if book.pass_cards else {PLAY}

    def plan(
        self, forms: Sequence[Mapping[str, int]], read: set[str], by_users: set[str] | None
    ) -> Struct:
        plan = LanePlan(player_count=len(forms), uses_streams="stream" in read)
        plan.reads_seat_fields = bool(read & SEAT_FIELDS)
        plan.is_trusted, by_users = by_users is None, by_users or set()
        plan.clears_plays, plan.needs_exact_totals = "plays" in by_users, "totals" in by_users
        for index, addresses in enumerate(forms):
            plan.players[index] = LanePlayer(addresses["play"], addresses.get("pass_cards", 0))
        return plan

    def runner(self, job: Any) -> Callable[[Any, Any], bool]:
        work: Any = aligned(like(job, LaneJob))
        work.job = ctypes.pointer(job)
        for game in work.games:
            game.counter_words = words_at(ctypes.addressof(game.counters))

        def play(plan: LanePlan, entry: Any) -> bool:
            rules = job.game.state.table.rules
            for part in (work.lanes, work.backlog, work.strategies, work.pass_offsets):
                clear(part)
            work.lanes.table.rules, work.lanes.plan = rules, plan
            for player in job.lineups[: job.seating_count * rules.players]:
                work.lanes.plan.players[player.strategy].params_address = player.params[PLAY]
            for game in work.games:
                game.state.table.rules = rules
                clear(game.counters)
            return bool(entry(ctypes.addressof(work), None) != FAILED)

        return play
