"""Counting each hand and each game as it ends."""

from simcore.cards.sets import SUITS, Holding, count, each, index_of
from simcore.compiler.primitives import add_record, copy, count_bits, inline, lowest_index, where
from simcore.tricks.counters import (
    BINS,
    LEAD_BANDS,
    SUIT_LENGTHS,
    WHOLE_WIN,
    Cases,
    Histogram,
    TrickCounters,
    TrickGame,
    TrickHistograms,
)
from simcore.tricks.course import EVERY_SIDE, leading_sides
from simcore.tricks.rulebook import NEVER, TrickRules
from simcore.tricks.seats import seat_after
from simcore.tricks.state import NOBODY
from simcore.tricks.view import BySide


def note_value(histogram: Histogram, value: int) -> None:
    histogram.counts[min(max((value >> histogram.shift) + BINS // 2, 0), BINS - 1)] += 1


def note_case(cases: Cases, hits: int, amount: int) -> None:
    cases.seen += 1
    cases.hits += hits
    cases.total += amount


def count_scores(game: TrickGame, histograms: TrickHistograms) -> int:
    """Returns the sum of the seats' scores."""
    state, table, rules = game.state, game.state.table, game.state.table.rules
    add_record(game.counters.events, state.events)
    game.counters.leader_points += state.scores[rules.side_of[table.leaders[0]]]
    copy(game.history[table.hand_number], table.totals)
    if rules.players == 4:  # the usual table gets a copy of its own, with its loop unrolled
        return _count_seats(game, histograms, 4)
    return _count_seats(game, histograms, rules.players)


@inline
def _count_seats(game: TrickGame, histograms: TrickHistograms, players: int) -> int:
    counters, table = game.counters, game.state.table
    points, squares, after_dealer = 0, 0, players - table.dealer
    for seat in range(players):
        player, score = game.lineup.players[seat], game.state.scores[table.rules.side_of[seat]]
        points += score
        squares += score * score
        counters.position_points[seat_after(seat, after_dealer, players)] += score
        counters.entrants[player.entrant].points += score
        note_value(histograms.hand_scores[player.strategy], score)
    counters.points += points
    counters.squared_points += squares
    return points


def count_starting_hand(counters: TrickCounters, dealt: Holding, outcome: int) -> None:
    for card in each(dealt.cards):
        note_case(counters.cards[index_of(card)], 0, outcome)
    for suit in range(4):
        length = count(dealt.cards & SUITS[suit]) + count(dealt.twice & SUITS[suit])
        note_case(counters.lengths[suit * SUIT_LENGTHS + min(length, SUIT_LENGTHS - 1)], 0, outcome)


def _lead(rules: TrickRules, totals: BySide, leader: int) -> int:
    """How far a leading side is ahead of the next."""
    lead = NEVER
    for side in range(rules.sides):
        lead = min(lead, where(side == leader, NEVER, rules.sign * (totals[leader] - totals[side])))
    return lead


def count_game(game: TrickGame, histograms: TrickHistograms) -> None:
    table, rules, counters = game.state.table, game.state.table.rules, game.counters
    winners, hands = game.state.winners, table.hand_number + 1
    share, margin = (
        WHOLE_WIN // count_bits(winners),
        _lead(rules, table.totals, lowest_index(winners)),
    )
    counters.games += 1
    counters.hands += hands
    counters.ties += share != WHOLE_WIN
    counters.capped += game.state.is_capped and rules.target != NEVER
    counters.margin += margin
    counters.close_finishes += margin <= rules.close_margin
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


@inline
def _halfway_lead(game: TrickGame) -> tuple[int, int]:
    """The side that led alone halfway through a game that is over, and the band of its lead."""
    rules, hands = game.state.table.rules, game.state.table.hand_number + 1
    if hands == 1:
        return NOBODY, 0
    halfway = game.history[hands // 2 - 1]
    leader = lowest_index(leading_sides(rules, halfway, EVERY_SIDE))
    lead = _lead(rules, halfway, leader)
    return leader if lead else NOBODY, min((lead - 1) // rules.lead_band_width, LEAD_BANDS - 1)


@inline
def rival_at(game: TrickGame, seat: int) -> int:
    return game.lineup.players[seat].entrant % 2


def count_positions_by_rival(game: TrickGame) -> None:
    """After every hand. After the last, also the game."""
    state, rules, rivals = game.state, game.state.table.rules, game.counters.rivals
    for position in range(rules.players):
        seat = seat_after(state.table.dealer, position, rules.players)
        rivals[rival_at(game, seat)].position_hands[position] += 1
        rivals[rival_at(game, seat)].position_points[position] += state.scores[rules.side_of[seat]]
    if not state.winners:
        return
    for position in range(rules.players):
        seat = seat_after(game.first_dealer, position, rules.players)
        won = (state.winners >> rules.side_of[seat] & 1) * WHOLE_WIN // count_bits(state.winners)
        rivals[rival_at(game, seat)].position_games[position] += 1
        rivals[rival_at(game, seat)].position_wins[position] += won
    leader, band = _halfway_lead(game)
    if leader != NOBODY:  # a side's number is that of its first seat
        note_case(rivals[rival_at(game, leader)].leads[band], state.winners >> leader & 1, 0)
