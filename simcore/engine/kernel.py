"""The engine's doors: play a range of games, or one hand that is already dealt."""

import functools
from typing import Annotated

from simcore.engine.cards import Card
from simcore.engine.counters import Histograms
from simcore.engine.deal import deal
from simcore.engine.game import pass_the_deal, play_dealt_hand, start_game, start_hand
from simcore.engine.rulebook import MAX_PLAYS, MAX_SEATS
from simcore.engine.state import Game, Holding, Player
from simcore.engine.streams import derive
from simcore.engine.tally import count_game, count_hand, count_starting_hands
from simcore.engine.view import BySeat, BySide
from simcore.native.primitives import copy
from simcore.native.structs import Array, Struct, struct
from simcore.native.units import Entry, Unit


@struct
class HandLog(Struct):
    """All that a record tells of one hand."""

    game: int
    hand_number: int
    dealer: int
    pass_offset: int
    winners: int
    dealt: Annotated[Array[Holding], MAX_SEATS]
    given: Annotated[Array[Holding], MAX_SEATS]
    face_up: BySeat
    bids: BySeat
    estimates: BySeat
    tricks: BySeat
    scores: BySide
    totals: BySide
    plays: Annotated[Array[Card], MAX_PLAYS]


@struct
class Job(Struct):
    """Games to play and where their counts go. Game n is seating n % S of block n // S."""

    next_game: int
    end_game: int
    deal_key: int
    choice_key: int
    seating_count: int
    block_offset: int  # these two shift the streams, to play one game of another run
    seating_offset: int
    lineups: Array[Player]  # by seating, then by seat
    cycles_by_block: bool  # for single hands, whose pass direction moves on with the deal
    counts_starting_hands: bool
    first_block: int
    column_count: int
    columns: Array[int]  # the places in `Counters` that go into a row
    rows: Array[int]  # by block, then by column
    histograms: Histograms
    log: Array[HandLog]
    log_size: int  # 0 for no log
    log_count: int
    game: Game


def seat_players(job: Job, game: Game) -> None:
    """Begin the job's next game."""
    game.number = job.next_game
    job.next_game += 1
    block, seating = divmod(game.number, job.seating_count)
    game.deal_key = derive(job.deal_key, block + job.block_offset)
    block_key = derive(job.choice_key, block + job.block_offset)
    game.choice_key = derive(block_key, seating + job.seating_offset)
    for seat in range(game.table.rules.players):
        copy(game.players[seat], job.lineups[seating * game.table.rules.players + seat])
    start_game(game)


def place_in_cycle(job: Job, game: Game) -> int:
    if job.cycles_by_block:
        return game.number // job.seating_count + job.block_offset
    return game.table.hand_number


def add_to_row(job: Job, game: Game) -> None:
    """Move a finished game's counters to its block's row."""
    start = (game.number // job.seating_count - job.first_block) * job.column_count
    columns, rows, words = job.columns, job.rows, game.counter_words
    for column in range(job.column_count):
        place = columns[column]
        rows[start + column] += words[place]
        words[place] = 0


def play_games(job: Job) -> int:
    """Play up to `end_game`, or until the log may not have room for another game."""
    game, table = job.game, job.game.table
    while job.next_game < job.end_game:
        if job.log_size and job.log_count + table.rules.max_hands > job.log_size:
            break
        seat_players(job, game)
        first_dealer = table.dealer
        while True:
            moons_before = game.counters.moons
            start_hand(game, place_in_cycle(job, game))
            deal(game)
            play_dealt_hand(game)
            count_hand(game, job.histograms, moons_before)
            if job.counts_starting_hands:
                count_starting_hands(game)
            if job.log_size:
                _log_hand(game, job.log[job.log_count])
                job.log_count += 1
            if game.winners:
                break
            pass_the_deal(game)
        count_game(game, job.histograms, first_dealer)
        add_to_row(job, game)
    return 0


def _log_hand(game: Game, log: HandLog) -> None:
    table = game.table
    log.game, log.hand_number, log.winners = game.number, table.hand_number, game.winners
    log.dealer, log.pass_offset = table.dealer, table.pass_offset
    copy(log.dealt, game.dealt)
    copy(log.given, game.given)
    copy(log.face_up, game.face_up)
    copy(log.bids, table.bids)
    copy(log.estimates, table.estimates)
    copy(log.tricks, table.tricks)
    copy(log.scores, game.scores)
    copy(log.totals, table.totals)
    copy(log.plays, table.plays)


def play_given_hand(game: Game) -> int:
    """Play the cards in `game.dealt`, passing in the direction that the table already shows."""
    pass_offset = game.table.pass_offset
    start_hand(game, 0)
    game.table.pass_offset = pass_offset
    play_dealt_hand(game)
    return 0


@functools.cache
def unit() -> Unit:
    entries = {
        "play_games": Entry(play_games, Job),
        "play_given_hand": Entry(play_given_hand, Game),
    }
    return Unit((f"{__name__}:unit",), entries)
