"""The engine's entry points: play a range of games, or move one game by a step."""

import functools
from typing import Annotated, Any

from simcore.compiler.primitives import copy, count_bits, inline, out_of_line
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Entry, Unit
from simcore.games import step
from simcore.games.hearts import counting as hearts_counting
from simcore.games.layouts import CountedGame, HandLog, Histograms, State
from simcore.games.playing import play_hand
from simcore.games.spades import counting as spades_counting
from simcore.tricks.counters import WHOLE_WIN
from simcore.tricks.counting import count_game, count_positions_by_rival, count_scores
from simcore.tricks.course import pass_the_deal, set_keys
from simcore.tricks.lineup import Player, answer, take_seat
from simcore.tricks.state import NO_DECISION, NOBODY
from simcore.tricks.view import MEMORY_SIZE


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
    trainings: int  # block b is played by the networks of training b % trainings
    lineups: Array[Player]  # by training, then by seating, then by seat
    cycles_by_block: bool  # for single hands, whose pass direction moves on with the deal
    counts_starting_hands: bool
    counts_by_rival: bool
    first_block: int
    column_count: int
    columns: Array[int]  # the places in `Counters` that go into a row
    rows: Array[int]  # by block, then by column
    histograms: Histograms
    log: Array[HandLog]
    log_size: int  # 0 for no log
    log_count: int
    game: CountedGame


def start_next_game(job: Job, game: CountedGame) -> None:
    state, players = game.state, game.state.table.rules.players
    game.number = job.next_game
    job.next_game += 1
    block, seating = divmod(game.number, job.seating_count)
    block += job.block_offset
    set_keys(state, job.deal_key, job.choice_key, block, seating + job.seating_offset)
    state.cycle_start = block if job.cycles_by_block else 0
    step.start_game(state)
    game.first_dealer = state.table.dealer
    if job.trainings > 1:
        seating += block % job.trainings * job.seating_count
    for seat in range(players):
        copy(game.lineup.players[seat], job.lineups[seating * players + seat])
        take_seat(state.seats[seat], game.lineup.players[seat])


def count_hand(job: Job, game: CountedGame) -> None:
    points = count_scores(game, job.histograms)
    if game.state.table.rules.is_spades:
        spades_counting.count_hand(game, job.histograms)
        if job.counts_starting_hands:
            spades_counting.count_starting_hands(game)
    else:
        hearts_counting.count_hand(game, points)
        if job.counts_starting_hands:
            hearts_counting.count_starting_hands(game)
    if job.counts_by_rival:
        _count_by_rival(game)


@out_of_line
def _count_by_rival(game: CountedGame) -> None:
    count_positions_by_rival(game)
    if game.state.table.rules.is_spades:
        spades_counting.count_by_rival(game)
    else:
        hearts_counting.count_by_rival(game)


@out_of_line
def _count_by_seat(game: CountedGame) -> None:
    """A hand with gifts is a whole game."""
    state, rules = game.state, game.state.table.rules
    for seat in range(rules.players):
        counters, side = game.counters.seats[seat], rules.side_of[seat]
        counters.points += state.scores[side]
        counters.tricks += state.table.tricks[seat]
        counters.wins += (state.winners >> side & 1) * WHOLE_WIN // count_bits(state.winners)
        step.note_chances(state, seat, counters.chances)


@inline
def finish_hand(job: Job, game: CountedGame) -> None:
    count_hand(job, game)
    if game.state.has_gifts:
        _count_by_seat(game)
    if job.log_size:
        step.log_hand(game.state, job.log[job.log_count])
        job.log[job.log_count].game = game.number
        job.log_count += 1


def finish_game(job: Job, game: CountedGame) -> None:
    """Count the game, and move its counters to its block's row."""
    count_game(game, job.histograms)
    start = (game.number // job.seating_count - job.first_block) * job.column_count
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
            step.start_hand(state)
            step.deal(state)
            step.open_hand(state)
            play_hand(state, game.lineup)
            finish_hand(job, game)
            if state.winners:
                break
            pass_the_deal(state.table)
        finish_game(job, game)
    return 0


@struct
class Stepping(Struct):
    """A game that Python moves one decision at a time."""

    move: int
    state: State
    log: HandLog


ILLEGAL, GOES_ON, HAND_OVER = range(3)


def apply_move(stepping: Stepping) -> int:
    """After a hand's last card, `log` holds that hand."""
    if not step.apply(stepping.state, stepping.move):
        return ILLEGAL
    if stepping.state.decision != NO_DECISION:
        return GOES_ON
    step.log_hand(stepping.state, stepping.log)
    return HAND_OVER


def deal_hand(stepping: Stepping) -> int:
    step.start_hand(stepping.state)
    step.deal(stepping.state)
    step.open_hand(stepping.state)
    return GOES_ON


def open_given_hand(stepping: Stepping) -> int:
    """With the cards that are in `state.dealt`."""
    step.start_hand(stepping.state)
    if step.misdealt_seat(stepping.state) != NOBODY:
        return ILLEGAL
    step.open_hand(stepping.state)
    return GOES_ON


@struct
class Asking(Struct):
    """A player, and a copy of a game in which it is to move."""

    player: Player
    state: State
    memory: Annotated[Array[int], MEMORY_SIZE]
    move: int


def ask_player(asking: Asking) -> int:
    """Makes the player's move in the copy."""
    state, own = asking.state, asking.state.seats[asking.state.to_move]
    take_seat(own, asking.player)
    copy(own.memory, asking.memory)
    asking.move = answer(state, asking.player, state.to_move, state.decision)
    copy(asking.memory, own.memory)
    return GOES_ON if step.apply(state, asking.move) else ILLEGAL


@functools.cache
def unit() -> Unit:
    arguments: dict[Any, type[Struct]] = {play_games: Job, ask_player: Asking}
    arguments |= dict.fromkeys((apply_move, deal_hand, open_given_hand), Stepping)
    entries = {each.__name__: Entry(each, argument) for each, argument in arguments.items()}
    return Unit((f"{__name__}:unit",), entries)
