"""What is counted in every game. Each estimate is made from such counters, summed by block."""

from collections.abc import Iterable
from typing import Annotated

from simcore.cards.sets import each, index_of
from simcore.compiler.structs import Array, Records, Struct, struct
from simcore.tricks.lineup import Lineup
from simcore.tricks.rulebook import HOOKS, MAX_HANDS, MAX_SEATS, TrickRules
from simcore.tricks.state import TrickEvents, TrickState
from simcore.tricks.view import BySide

# A win shared by up to six sides is a whole number of these.
WHOLE_WIN = 60
# A duel keeps apart each mix of two strategies at six seats.
MAX_ENTRANTS = 10
LEAD_BANDS = 8
SUIT_LENGTHS = 17  # the last one stands for that many or more

BINS = 4096


class TrickEntrantCounters(Struct):
    """Summed over the entrant's seats, each of which has its side's result."""

    games: int
    hands: int
    wins: int
    points: int
    final_score: int


@struct
class Cases(Struct):
    """How often something came up, how often it went well, and a sum over those times."""

    seen: int
    hits: int
    total: int


# By the place of each in its game's CHANCES.
Chances = Annotated[Array[Cases], 5]


@struct
class SeatCounters(Struct):
    """Counted only where a seat is given its cards, since otherwise all seats are alike."""

    points: int
    tricks: int
    wins: int
    chances: Chances


class TrickRivalCounters(Struct):
    """The breakdowns for one of a duel's two strategies, summed over its seats."""

    position_hands: Annotated[Array[int], MAX_SEATS]
    position_points: Annotated[Array[int], MAX_SEATS]
    position_games: Annotated[Array[int], MAX_SEATS]
    position_wins: Annotated[Array[int], MAX_SEATS]
    leads: Annotated[Array[Cases], LEAD_BANDS]


class TrickCounters(Struct):
    games: int
    hands: int
    capped: int
    ties: int
    close_finishes: int
    floors: int
    margin: int
    points: int
    squared_points: int
    leader_points: int
    events: TrickEvents

    entrants: Annotated[Records[TrickEntrantCounters], MAX_ENTRANTS]
    rivals: Annotated[Records[TrickRivalCounters], 2]  # entrant n belongs to rival n % 2
    seats: Annotated[Array[SeatCounters], MAX_SEATS]
    position_points: Annotated[Array[int], MAX_SEATS]  # by seats to the dealer's left
    position_wins: Annotated[Array[int], MAX_SEATS]  # the same for the game's first dealer
    leads: Annotated[Array[Cases], LEAD_BANDS]  # games by the lead at halfway, and those it won

    # What a starting hand is worth. Each game says what the total is of.
    cards: Annotated[Array[Cases], 64]  # by `index_of`
    lengths: Annotated[Array[Cases], 4 * SUIT_LENGTHS]  # by suit, then by its length


@struct
class Histogram(Struct):
    """Counts of `value >> shift`, with zero in the middle. The end bins take what lies beyond."""

    shift: int
    counts: Annotated[Array[int], BINS]


class TrickHistograms(Struct):
    hand_scores: Annotated[Array[Histogram], MAX_SEATS]  # by strategy
    final_scores: Annotated[Array[Histogram], MAX_SEATS]
    game_length: Histogram
    winning_margin: Histogram


class TrickGame(Struct):
    """A game of a run: its state, its players, and what is counted."""

    state: TrickState
    lineup: Lineup
    number: int  # within the run
    first_dealer: int
    counter_words: Array[int]  # `counters` as plain numbers
    counters: TrickCounters
    history: Annotated[Array[BySide], MAX_HANDS]  # the totals after each hand


def counter_grid(name: str, indexes: Iterable[int], parts: str = "seen hits total") -> list[str]:
    return [f"{name}.{index}.{part}" for index in indexes for part in parts.split()]


def common_house_events(book: TrickRules) -> dict[str, object]:
    """Events that only a house rule brings, each with whether these rules have it."""
    return {
        "forced_beats": book.must_beat,
        "forced_trumps": book.must_trump,
        "forced_queens": book.forced_discards,
        "limited_passes": book.no_pass,
        **{f"python.{hook}": book.has_hook[hook] for hook in range(len(HOOKS))},
    }


def common_counters(book: TrickRules, starting_hands: bool) -> list[str]:
    """The names of those that these rules can move."""
    names = "games hands capped ties margin points squared_points leader_points".split()  # noqa: SIM905
    names += [f"position_{kind}.{n}" for kind in ("points", "wins") for n in range(book.players)]
    if book.max_hands > 1:
        names += [*counter_grid("leads", range(LEAD_BANDS), "seen hits"), "close_finishes"]
    if starting_hands:
        names += counter_grid("cards", map(index_of, each(book.deck)), "seen total")
        names += counter_grid("lengths", range(4 * SUIT_LENGTHS), "seen total")
    return names


def common_rival_counters(book: TrickRules) -> list[str]:
    kinds = ("hands", "points", "games", "wins")
    names = [f"position_{kind}.{n}" for kind in kinds for n in range(book.players)]
    return names + counter_grid("leads", range(LEAD_BANDS * (book.max_hands > 1)), "seen hits")
