"""The engine's entry points: play a range of games, or move one game by a step."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any

from simcore.compiler.primitives import copy, inline, like, local, out_of_line
from simcore.compiler.structs import Array, Struct
from simcore.compiler.units import Entry, Unit
from simcore.engine import counting
from simcore.engine.course import log_hand, pass_the_deal, set_keys, start_game, start_hand
from simcore.engine.family import family_named
from simcore.engine.lineup import HaltError, Lineup, Player, answer, make_move, take_seat
from simcore.engine.state import MEMORY_SIZE, NO_DECISION, HandLog, State


class Job(Struct):
    """Games to play and where their counts go. Game n is seating n % S of block n // S."""

    next_game: int
    end_game: int
    deal_key: int
    choice_key: int
    seating_count: int
    block_offset: int  # these two shift the streams, to play one game of another run
    seating_offset: int
    trainings: int  # block b is played by the networks of training b % trainings
    lineups: Array[Player]  # by training, then by seating, then by seat
    cycles_by_block: bool  # for single hands, which move through the rules' cycle with the deal
    counts_starting_hands: bool
    counts_by_rival: bool
    first_block: int
    column_count: int
    columns: Array[int]  # the places in `Counters` that go into a row
    rows: Array[int]  # by block, then by column
    histograms: counting.Histograms
    log: Array[HandLog]
    log_size: int  # 0 for no log
    log_count: int
    game: counting.CountedGame


@inline
def _row_start(job: Job, game: counting.CountedGame) -> int:
    """Return the place in `job.rows` at which the row of this game's block begins."""
    return (game.number // job.seating_count - job.first_block) * job.column_count


def start_next_game(job: Job, game: counting.CountedGame) -> None:
    state, players = game.state, game.state.table.rules.players
    game.number = job.next_game
    job.next_game += 1
    block, seating = divmod(game.number, job.seating_count)
    if seating == 0:  # clearing the block's row now also brings it into the processor's cache
        start = _row_start(job, game)
        for column in range(job.column_count):
            job.rows[start + column] = 0
    block += job.block_offset
    set_keys(state, job.deal_key, job.choice_key, block, seating + job.seating_offset)
    state.cycle_start = block if job.cycles_by_block else 0
    start_game(state)
    game.first_dealer = state.table.dealer
    if job.trainings > 1:
        seating += block % job.trainings * job.seating_count
    for seat in range(players):
        copy(game.lineup.players[seat], job.lineups[seating * players + seat])
        take_seat(state.seats[seat], game.lineup.players[seat])


def count_hand(job: Job, game: counting.CountedGame) -> None:
    game.count_hand(job.histograms, counting.count_scores(game, job.histograms))
    if job.counts_starting_hands:
        game.count_starting_hands()
    if job.counts_by_rival:
        _count_by_rival(game)


@out_of_line
def _count_by_rival(game: counting.CountedGame) -> None:
    counting.count_positions_by_rival(game)
    game.count_by_rival()


@inline
def finish_hand(job: Job, game: counting.CountedGame) -> None:
    count_hand(job, game)
    if game.state.has_gifts:
        counting.count_by_seat(game)
    if job.log_size:
        log_hand(game.state, job.log[job.log_count])
        job.log[job.log_count].game = game.number
        job.log_count += 1


def finish_game(job: Job, game: counting.CountedGame) -> None:
    """Count the game, and move its counters to its block's row."""
    counting.count_game(game, job.histograms)
    start = _row_start(job, game)
    columns, rows, words = job.columns, job.rows, game.counter_words
    for column in range(job.column_count):
        place = columns[column]
        rows[start + column] += words[place]
        words[place] = 0


def play_games(job: Job) -> int:
    """Play up to `end_game`, or until the log may not have room for another game."""
    game, state = job.game, job.game.state
    while job.next_game < job.end_game:
        if job.log_size and job.log_count + state.table.rules.max_hands > job.log_size:
            break
        start_next_game(job, game)
        while True:
            if game.lineup.stop[0]:
                raise HaltError
            start_hand(state)
            state.play_hand(game.lineup)
            finish_hand(job, game)
            if state.winners:
                break
            pass_the_deal(state.table)
        finish_game(job, game)
    return 0


class Stepping(Struct):
    """A game that Python moves one decision at a time."""

    move: int
    state: State
    log: HandLog


ILLEGAL, GOES_ON, HAND_OVER = range(3)


def apply_move(stepping: Stepping) -> int:
    """Make the move. If it ends the hand, `log` then holds that hand."""
    if not stepping.state.apply(stepping.move):
        return ILLEGAL
    if stepping.state.decision != NO_DECISION:
        return GOES_ON
    log_hand(stepping.state, stepping.log)
    return HAND_OVER


def deal_hand(stepping: Stepping) -> int:
    start_hand(stepping.state)
    return GOES_ON


def open_given_hand(stepping: Stepping) -> int:
    """Start a hand with the cards that Python has put in the state."""
    stepping.state.clear_hand()
    if stepping.state.is_misdeal():
        return ILLEGAL
    stepping.state.open_hand()
    return GOES_ON


class Asking(Struct):
    """A player, and a copy of a game in which it is to move."""

    player: Player
    state: State
    memory: Annotated[Array[int], MEMORY_SIZE]
    move: int


def ask_player(asking: Asking) -> int:
    """Ask the player for its move, and make that move in the copy."""
    state, own = asking.state, asking.state.seats[asking.state.to_move]
    take_seat(own, asking.player)
    copy(own.memory, asking.memory)
    asking.move = answer(state, asking.player, state.to_move, state.decision)
    copy(asking.memory, own.memory)
    return GOES_ON if state.apply(asking.move) else ILLEGAL


def play_out(asking: Asking) -> int:
    """Make `move` in the copy, and let the player make every later move of the hand."""
    state, lineup = asking.state, local(like(asking.state, Lineup))
    for seat in range(state.table.rules.players):
        copy(lineup.players[seat], asking.player)
        take_seat(state.seats[seat], asking.player)
    make_move(state, lineup, asking.move)
    lineup.play_hand(state)
    return HAND_OVER


def game_unit(factory: str, game: str, arguments: Mapping[Any, type[Struct]]) -> Unit:
    """Return these functions as a unit for one game. Each comes with the struct that it takes.

    `factory` names the function that makes this unit from the game's name.
    """
    layouts = family_named(game).layouts
    entries = {each.__name__: Entry(each, layouts[kind]) for each, kind in arguments.items()}
    return Unit((factory, game), entries)


@functools.cache
def unit(game: str) -> Unit:
    arguments: dict[Any, type[Struct]] = {play_games: Job, ask_player: Asking, play_out: Asking}
    arguments |= dict.fromkeys((apply_move, deal_hand, open_given_hand), Stepping)
    return game_unit(f"{__name__}:unit", game, arguments)
