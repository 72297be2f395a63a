"""Whole games in lanes, with the very results of `kernel.play_games`.

Each lane is an ordinary `Game`, which bids, scores and counts by the ordinary code. Dealing,
passing in Hearts and the tricks are done for all lanes at once.
"""

import functools
from typing import Annotated

from simcore.engine.cards import NO_CARD, only_if
from simcore.engine.deal import deal_one_deck
from simcore.engine.game import (
    choice_stream,
    pass_offset,
    pass_the_deal,
    prepare_hand,
    score_hand,
    start_hand,
)
from simcore.engine.kernel import Job, add_to_row, place_in_cycle, seat_players
from simcore.engine.lane_play import (
    ByLane,
    BySeatAndLane,
    Lanes,
    LaneStream,
    Standings,
    choose_opening_leaders,
    choose_pass,
    clear_table,
    hand_over_passes,
    note_standing,
    play_out,
)
from simcore.engine.state import Game, HaltError
from simcore.engine.streams import derive
from simcore.engine.tally import count_game, count_hand, count_starting_hands
from simcore.native.lanes import WIDTH
from simcore.native.primitives import (
    pack_masks,
    pack_numbers,
    pack_words,
    unpack,
)
from simcore.native.structs import Array, Struct, struct
from simcore.native.units import Entry, Unit


@struct
class LaneJob(Struct):
    lanes: Lanes
    shuffle: LaneStream
    standings: Standings
    deal_keys: ByLane
    choice_keys: ByLane
    hand_numbers: ByLane
    pass_offsets: ByLane
    first_dealers: ByLane
    leaders: ByLane
    last_winners: ByLane
    is_busy: ByLane
    strategies: BySeatAndLane
    cards: BySeatAndLane
    passed: BySeatAndLane
    tricks: BySeatAndLane
    job: Array[Job]
    games: Annotated[Array[Game], WIDTH]


def play_games_in_lanes(work: LaneJob) -> int:
    """A lane with no game left plays on with its last deal, and is ignored."""
    job, rules = work.job[0], work.lanes.table.rules
    busy = 0
    for lane in range(WIDTH):
        busy += _start_next_game(work, lane)
    while busy:
        if job.game.stop[0]:
            raise HaltError
        _deal(work)
        if rules.is_spades:
            _bid(work)
        clear_table(work.lanes, work.standings)
        if not rules.is_spades and rules.pass_cards:
            _pass(work)
        _play(work)
        for lane in range(WIDTH):
            if work.is_busy[lane] and _finish_hand(work, lane):
                busy -= 1 - _start_next_game(work, lane)
    return 0


def _start_next_game(work: LaneJob, lane: int) -> int:
    job, game = work.job[0], work.games[lane]
    work.is_busy[lane] = job.next_game < job.end_game
    if work.is_busy[lane]:
        seat_players(job, game)
        work.deal_keys[lane], work.choice_keys[lane] = game.deal_key, game.choice_key
        work.first_dealers[lane] = game.table.dealer
        for seat in range(game.table.rules.players):
            work.strategies[seat][lane] = game.players[seat].strategy
        _note_next_hand(work, lane)
    return work.is_busy[lane]


def _note_next_hand(work: LaneJob, lane: int) -> None:
    game, table = work.games[lane], work.games[lane].table
    table.pass_offset = pass_offset(table.rules, place_in_cycle(work.job[0], game))
    work.hand_numbers[lane], work.pass_offsets[lane] = table.hand_number, table.pass_offset
    note_standing(work.standings, lane, table)


def _deal(work: LaneJob) -> None:
    lanes, rules, shuffle = work.lanes, work.lanes.table.rules, work.shuffle
    numbers = pack_words(work.hand_numbers)
    shuffle.state = derive(pack_words(work.deal_keys), numbers)
    deal_one_deck(rules, shuffle, lanes.hands)  # type: ignore[arg-type]
    for seat in range(rules.players):
        lanes.player_at[seat] = pack_numbers(work.strategies[seat])
        lanes.passed[seat] = NO_CARD
    if rules.is_spades or work.job[0].counts_starting_hands:
        for seat in range(rules.players):
            unpack(lanes.hands[seat], work.cards[seat])
            for lane in range(WIDTH):
                work.games[lane].dealt[seat].cards = work.cards[seat][lane]


def _start_choices(work: LaneJob, in_play: bool) -> None:
    keys, numbers = pack_words(work.choice_keys), pack_words(work.hand_numbers)
    work.lanes.choices.state = choice_stream(keys, numbers, in_play)


def _bid(work: LaneJob) -> None:
    """One lane at a time, since bids are few and branch a lot."""
    lanes, players = work.lanes, work.lanes.table.rules.players
    for lane in range(WIDTH):
        game = work.games[lane]
        if work.is_busy[lane]:
            start_hand(game, 0)
            prepare_hand(game)
            note_standing(work.standings, lane, game.table)
            for seat in range(players):
                own = game.seats[seat]
                work.cards[seat][lane], work.passed[seat][lane] = own.hand, own.passed
                own.hand = NO_CARD
    for seat in range(players):
        lanes.hands[seat], lanes.passed[seat] = (
            pack_masks(work.cards[seat]),
            pack_masks(work.passed[seat]),
        )


def _pass(work: LaneJob) -> None:
    lanes, offsets = work.lanes, pack_numbers(work.pass_offsets)
    _start_choices(work, False)
    for seat in range(lanes.table.rules.players):
        lanes.passed[seat] = only_if(offsets != 0, choose_pass(lanes, seat))
    hand_over_passes(lanes, offsets)


def _play(work: LaneJob) -> None:
    lanes, table = work.lanes, work.lanes.table
    _start_choices(work, True)
    choose_opening_leaders(lanes)
    unpack(table.leader, work.leaders)
    play_out(lanes, NO_CARD)
    unpack(lanes.last_winner, work.last_winners)
    for seat in range(table.rules.players):
        unpack(table.taken[seat], work.cards[seat])
        unpack(table.tricks[seat], work.tricks[seat])


def _finish_hand(work: LaneJob, lane: int) -> bool:
    """Whether the game is over."""
    job, game, table = work.job[0], work.games[lane], work.games[lane].table
    for seat in range(table.rules.players):
        table.taken[seat], table.tricks[seat] = work.cards[seat][lane], work.tricks[seat][lane]
    table.leaders[0], game.last_winner = work.leaders[lane], work.last_winners[lane]
    moons_before = game.counters.moons
    score_hand(game)
    count_hand(game, job.histograms, moons_before)
    if job.counts_starting_hands:
        count_starting_hands(game)
    if game.winners:
        count_game(game, job.histograms, work.first_dealers[lane])
        add_to_row(job, game)
    else:
        pass_the_deal(game)
        _note_next_hand(work, lane)
    return game.winners != 0


@functools.cache
def unit() -> Unit:
    return Unit((f"{__name__}:unit",), {"play_games_in_lanes": Entry(play_games_in_lanes, LaneJob)})
