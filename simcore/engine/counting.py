"""What is counted as each hand and each game ends. Every estimate is made from these counters."""

from typing import Annotated, Any

from simcore.compiler.primitives import (
    add_record,
    count_bits,
    inline,
    lowest_index,
    out_of_line,
    where,
)
from simcore.compiler.structs import Array, Struct, Structs, struct
from simcore.engine.course import EVERY_SIDE, leading_sides
from simcore.engine.lineup import Lineup
from simcore.engine.state import (
    MAX_HANDS,
    NEVER,
    NOBODY,
    SCORE,
    BySeat,
    BySide,
    Events,
    Rules,
    State,
    each_seat,
    seat_after,
)

MAX_ENTRANTS = 10  # one for each of ten seats, or for each mix of two strategies at six
LEAD_BANDS = 8
BINS = 4096
# A score function may count in any unit, so its games are counted by each of these margins.
ROUND_MARGINS = tuple(step * 10**power for power in range(7) for step in (1, 2, 5))


class EntrantCounters(Struct):
    """Sums over an entrant's seats. Each seat has the result of its side."""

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


Chances = Annotated[Array[Cases], 5]  # in the order in which a game declares its chances


class SeatCounters(Struct):
    """These are counted only where a seat is given its cards. Otherwise all seats are alike."""

    points: int
    wins: int
    chances: Chances


class RivalCounters(Struct):
    """The breakdowns for one of a duel's two strategies, summed over its seats."""

    position_hands: BySeat
    position_points: BySeat
    position_games: BySeat
    position_wins: BySeat
    leads: Annotated[Array[Cases], LEAD_BANDS]


class Counters(Struct):
    games: int
    hands: int
    capped: int
    ties: int
    close_finishes: int
    won_within: Annotated[Array[int], len(ROUND_MARGINS)]
    floors: int
    margin: int
    points: int
    squared_points: int
    events: Events
    entrants: Annotated[Structs[EntrantCounters], MAX_ENTRANTS]
    rivals: Annotated[Structs[RivalCounters], 2]  # entrant n belongs to rival n % 2
    seats: Annotated[Structs[SeatCounters], each_seat]
    position_points: BySeat  # by the number of seats to the dealer's left
    position_wins: BySeat  # the same for the game's first dealer
    leads: Annotated[Array[Cases], LEAD_BANDS]  # games by the lead at halfway, and those it won


@struct
class Histogram(Struct):
    """Counts of `value >> shift`, with zero in the middle. The end bins take what lies beyond."""

    shift: int
    counts: Annotated[Array[int], BINS]


class Histograms(Struct):
    hand_scores: Annotated[Array[Histogram], each_seat]  # by strategy
    final_scores: Annotated[Array[Histogram], each_seat]
    game_length: Histogram
    winning_margin: Histogram


class CountedGame(Struct):
    """A game of a run: its state, its players and its counters.

    Each method is called after a hand is scored, and adds to the counters that the game declares.
    """

    state: State
    lineup: Lineup
    number: int  # within the run
    first_dealer: int
    counter_words: Array[int]  # `counters` as plain numbers
    counters: Counters
    history: Annotated[Array[BySide], MAX_HANDS]  # the totals after each hand

    def count_hand(self, histograms: Any, points: int) -> None:
        """Count what every run needs. `points` is the sum of the seats' scores."""

    def count_starting_hands(self) -> None:
        """Count what the dealt cards were worth, in a run that asks for that."""

    def count_by_rival(self) -> None:
        """Count the breakdowns for each of a duel's two strategies."""

    def count_seat(self, seat: int) -> None:
        """Count one seat's result, in a run where some seats are given their cards."""


def note_value(histogram: Histogram, value: int) -> None:
    histogram.counts[min(max((value >> histogram.shift) + BINS // 2, 0), BINS - 1)] += 1


def note_case(cases: Cases, hits: int, amount: int) -> None:
    cases.seen += 1
    cases.hits += hits
    cases.total += amount


def count_scores(game: CountedGame, histograms: Histograms) -> int:
    """Count a hand's scores and events. Returns the sum of the seats' scores."""
    rules = game.state.table.rules
    add_record(game.counters.events, game.state.events)
    if rules.players == 4:  # the usual table gets a copy of its own, with its loop unrolled
        return _count_seats(game, histograms, 4)
    return _count_seats(game, histograms, rules.players)


@inline
def _count_seats(game: CountedGame, histograms: Histograms, players: int) -> int:
    counters, table = game.counters, game.state.table
    points, squares, after_dealer = 0, 0, players - table.dealer
    for seat in range(players):
        player, side = game.lineup.players[seat], table.rules.side_of[seat]
        score, game.history[table.hand_number][side] = game.state.scores[side], table.totals[side]
        points += score
        squares += score * score
        counters.position_points[seat_after(seat, after_dealer, players)] += score
        counters.entrants[player.entrant].points += score
        note_value(histograms.hand_scores[player.strategy], score)
    counters.points += points
    counters.squared_points += squares
    return points


def lead_of(rules: Rules, totals: BySide, leader: int) -> int:
    """Return how far a leading side is ahead of the next."""
    lead = NEVER
    for side in range(rules.sides):
        lead = min(lead, where(side == leader, NEVER, rules.sign * (totals[leader] - totals[side])))
    return lead


def count_game(game: CountedGame, histograms: Histograms) -> None:
    table, rules, counters = game.state.table, game.state.table.rules, game.counters
    winners, hands = game.state.winners, table.hand_number + 1
    share = rules.whole_win // count_bits(winners)
    margin = lead_of(rules, table.totals, lowest_index(winners))
    counters.games += 1
    counters.hands += hands
    counters.ties += share != rules.whole_win
    counters.capped += game.state.is_capped and rules.target != NEVER
    counters.margin += margin
    counters.close_finishes += margin <= rules.close_margin
    if rules.has_hook[SCORE]:
        _count_round_margins(counters, margin)
    note_value(histograms.game_length, hands)
    note_value(histograms.winning_margin, margin)
    on_the_floor = False
    for position in range(rules.players):
        seat = seat_after(game.first_dealer, position, rules.players)
        player, side = game.lineup.players[seat], rules.side_of[seat]
        won, entrant = share * (winners >> side & 1), counters.entrants[player.entrant]
        counters.position_wins[position] += won
        entrant.games += 1
        entrant.hands += hands
        entrant.wins += won
        entrant.final_score += table.totals[side]
        on_the_floor |= table.totals[side] <= rules.floor
        note_value(histograms.final_scores[player.strategy], table.totals[side])
    counters.floors += on_the_floor
    leader, band = _halfway_lead(game)
    if leader != NOBODY:
        note_case(counters.leads[band], winners >> leader & 1, 0)


@out_of_line
def _count_round_margins(counters: Counters, margin: int) -> None:
    for place, most in enumerate(ROUND_MARGINS):
        counters.won_within[place] += margin <= most


@inline
def _halfway_lead(game: CountedGame) -> tuple[int, int]:
    """Return the side that led alone halfway through a finished game, and its lead's band."""
    rules, hands = game.state.table.rules, game.state.table.hand_number + 1
    if hands == 1:
        return NOBODY, 0
    return lead_and_band(rules, game.history[hands // 2 - 1])


@inline
def lead_and_band(rules: Rules, totals: BySide) -> tuple[int, int]:
    """Return the side that leads alone, or else NOBODY, and the band of its lead."""
    leader = lowest_index(leading_sides(rules, totals, EVERY_SIDE))
    lead = lead_of(rules, totals, leader)
    return leader if lead else NOBODY, min((lead - 1) // rules.lead_band_width, LEAD_BANDS - 1)


@inline
def rival_at(game: CountedGame, seat: int) -> int:
    return game.lineup.players[seat].entrant % 2


def count_positions_by_rival(game: CountedGame) -> None:
    """Count a duel's hand by position. After the last hand, count the game too."""
    state, rules, rivals = game.state, game.state.table.rules, game.counters.rivals
    for position in range(rules.players):
        seat = seat_after(state.table.dealer, position, rules.players)
        rivals[rival_at(game, seat)].position_hands[position] += 1
        rivals[rival_at(game, seat)].position_points[position] += state.scores[rules.side_of[seat]]
    if not state.winners:
        return
    for position in range(rules.players):
        seat = seat_after(game.first_dealer, position, rules.players)
        won = (
            (state.winners >> rules.side_of[seat] & 1)
            * rules.whole_win
            // count_bits(state.winners)
        )
        rivals[rival_at(game, seat)].position_games[position] += 1
        rivals[rival_at(game, seat)].position_wins[position] += won
    leader, band = _halfway_lead(game)
    if leader != NOBODY:  # a side's number is that of its first seat
        note_case(rivals[rival_at(game, leader)].leads[band], state.winners >> leader & 1, 0)


@out_of_line
def count_by_seat(game: CountedGame) -> None:
    """Count a hand with gifts, which is always a whole game."""
    state, rules = game.state, game.state.table.rules
    for seat in range(rules.players):
        counters, side = game.counters.seats[seat], rules.side_of[seat]
        counters.points += state.scores[side]
        counters.wins += (state.winners >> side & 1) * rules.whole_win // count_bits(state.winners)
        state.note_chances(seat, counters.chances)
        game.count_seat(seat)
