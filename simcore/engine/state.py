"""One game in progress, hidden cards included, and the asking of its players."""

from typing import Annotated, NoReturn

from simcore.engine.cards import Cards
from simcore.engine.counters import Counters
from simcore.engine.rulebook import MAX_HANDS, MAX_SEATS
from simcore.engine.streams import Stream, branch_off
from simcore.engine.view import BySeat, BySide, Seat, Table
from simcore.native.primitives import call, clear, inline
from simcore.native.structs import Array, Struct, struct

# What a strategy decides, by the names of its functions.
DECISIONS = ("play", "pass_cards", "bid", "blind", "draw")
PLAY, PASS, BID, BLIND, DRAW = range(len(DECISIONS))

NOBODY = -1


class HaltError(Exception):
    """Leaves compiled code, which then returns FAILED."""


@struct
class Player(Struct):
    """The addresses of a strategy's functions and parameters."""

    functions: Annotated[Array[int], len(DECISIONS)]
    params: Annotated[Array[int], len(DECISIONS)]
    lane_play: int  # 0 if it has no lane form
    lane_pass: int
    stand_in_address: int  # of the player with which it may imagine the others
    padding: int  # to 128 bytes
    entrant: int  # whose counters it adds to
    strategy: int  # whose histograms


@struct
class Refusal(Struct):
    """The answer that halted a game."""

    happened: bool
    seat: int
    decision: int
    answer: int


@struct
class Holding(Struct):
    """Cards, and those of them that are there twice."""

    cards: Cards
    twice: Cards


@struct
class Game(Struct):
    table: Table
    seats: Annotated[Array[Seat], MAX_SEATS]
    players: Annotated[Array[Player], MAX_SEATS]
    refusal: Refusal
    stop: Array[bool]  # set from another thread
    number: int  # within the run
    deal_key: int
    choice_key: int
    shuffle: Stream
    choices: Stream
    dealt: Annotated[Array[Holding], MAX_SEATS]
    face_up: BySeat
    given: Annotated[Array[Holding], MAX_SEATS]
    hands: BySeat  # as dealt, then as play begins
    held: Holding  # the tricks that nobody has won yet
    held_tricks: int
    last_winner: int
    scores: BySide
    winners: int  # a bit for each side; 0 while the game goes on
    counter_words: Array[int]  # `counters` as plain numbers
    counters: Counters
    history: Annotated[Array[BySide], MAX_HANDS]  # the totals after each hand


def take_seat(game: Game, seat: int) -> None:
    own, player = game.seats[seat], game.players[seat]
    own.seat, own.side = seat, game.table.rules.side_of[seat]
    own.params_address, own.stand_in_address = player.params[PLAY], player.stand_in_address
    clear(own.memory)


@inline
def ask(game: Game, seat: int, decision: int) -> int:
    player, own = game.players[seat], game.seats[seat]
    branch_off(game.choices, own.stream)
    if decision == PLAY:
        return call(player.functions[PLAY], game.table, own)
    own.params_address = player.params[decision]  # another strategy may make this decision
    answer = call(player.functions[decision], game.table, own)
    own.params_address = player.params[PLAY]
    return answer


def refuse(game: Game, seat: int, decision: int, answer: int) -> NoReturn:
    game.refusal.happened = True
    game.refusal.seat = seat
    game.refusal.decision = decision
    game.refusal.answer = answer
    raise HaltError


def add_cards(seat: Seat, cards: Cards, twice: Cards) -> None:
    seat.twice |= twice | seat.hand & cards
    seat.hand |= cards


def remove_cards(seat: Seat, cards: Cards) -> None:
    """Take one copy of each from the hand."""
    seat.hand ^= cards & ~seat.twice
    seat.twice &= ~cards
