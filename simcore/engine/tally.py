"""Counting each hand and each game as it ends."""

from simcore.engine.bidding import is_nil
from simcore.engine.cards import QUEENS, SPADES, SUITS, count, each, index_of, last, rank_of
from simcore.engine.counters import (
    BINS,
    LEAD_BANDS,
    LOWEST_BID,
    TRICKS_PER_BID,
    WHOLE_WIN,
    Cases,
    Histogram,
    Histograms,
)
from simcore.engine.game import leading_sides, merit
from simcore.engine.rulebook import NEVER, Rulebook
from simcore.engine.seats import seat_after
from simcore.engine.spades import BIG_CONTRACT, contract_tricks
from simcore.engine.state import Game
from simcore.engine.view import BLIND_SIX, NIL, BySide
from simcore.native.primitives import copy, count_bits, inline, lowest_index, where


def _note(histogram: Histogram, value: int) -> None:
    histogram.counts[min(max((value >> histogram.shift) + BINS // 2, 0), BINS - 1)] += 1


def _add(cases: Cases, hits: int, amount: int) -> None:
    cases.seen += 1
    cases.hits += hits
    cases.total += amount


def count_hand(game: Game, histograms: Histograms, moons_before: int) -> None:
    table, rules, counters = game.table, game.table.rules, game.counters
    if rules.players == 4:  # as in `play_tricks`
        points = _count_scores(game, histograms, 4)
    else:
        points = _count_scores(game, histograms, rules.players)
    counters.leader_points += game.scores[rules.side_of[table.leaders[0]]]
    copy(game.history[table.hand_number], table.totals)
    if rules.is_spades:
        _count_bids(game, histograms)
    else:
        _add(counters.passes[table.pass_offset], counters.moons - moons_before, points)


@inline
def _count_scores(game: Game, histograms: Histograms, players: int) -> int:
    counters, after_dealer = game.counters, players - game.table.dealer
    points = squares = 0
    for seat in range(players):
        player, score = game.players[seat], game.scores[game.table.rules.side_of[seat]]
        points += score
        squares += score * score
        counters.position_points[seat_after(seat, after_dealer, players)] += score
        counters.entrants[player.entrant].points += score
        _note(histograms.hand_scores[player.strategy], score)
    counters.points += points
    counters.squared_points += squares
    return points


def _count_bids(game: Game, histograms: Histograms) -> None:
    table, rules, counters = game.table, game.table.rules, game.counters
    for side in range(rules.sides):
        contract = table.contracts[side]
        is_set = contract_tricks(table, side) < contract
        counters.tricks_bid += contract
        counters.contracts += contract > 0
        counters.sets += is_set
        counters.big_contracts += rules.ten_for_200 and contract >= BIG_CONTRACT
        for member in range(rules.team_size):
            seat = side + member * rules.sides
            bid, tricks = table.bids[seat], table.tricks[seat]
            entrant = counters.entrants[game.players[seat].entrant]
            entrant.contracts += contract > 0
            entrant.sets += is_set
            made = tricks >= bid
            if is_nil(bid):
                made = tricks == 0
                entrant.nils += 1
                entrant.nils_made += made
            elif bid == BLIND_SIX or rules.team_bidding:  # a bid for the whole side
                made, tricks = not is_set, contract_tricks(table, side)
            _add(counters.bids[bid - LOWEST_BID], made, tricks)
            _note(histograms.bid_tricks, (bid - LOWEST_BID) * TRICKS_PER_BID + tricks)


def count_starting_hands(game: Game) -> None:
    table, rules, counters = game.table, game.table.rules, game.counters
    for seat in range(rules.players):
        hand = game.dealt[seat].cards
        outcome = table.tricks[seat] if rules.is_spades else game.scores[rules.side_of[seat]]
        for card in each(hand):
            _add(counters.cards[index_of(card)], 0, outcome)
        for suit in range(4):
            length = count(hand & SUITS[suit]) + count(game.dealt[seat].twice & SUITS[suit])
            _add(counters.lengths[suit * 17 + min(length, 16)], 0, outcome)
        if table.bids[seat] == NIL:
            top = rank_of(last(hand & SPADES)) - 1 if hand & SPADES else 0
            _add(counters.nil_tops[top], table.tricks[seat] == 0, 0)
        elif not rules.is_spades and hand & QUEENS & SPADES:
            _add(counters.guards[count(hand & SPADES) - 1], 0, outcome)


def lead_band_width(rules: Rulebook) -> int:
    scale = (500 if rules.is_spades else 100) if rules.target == NEVER else rules.target
    return max(scale // (10 if rules.is_spades else 25), 1)


def _lead(rules: Rulebook, totals: BySide, leader: int) -> int:
    """How far a leading side is ahead of the next."""
    lead = NEVER
    for side in range(rules.sides):
        lead = min(lead, where(side == leader, NEVER, merit(rules, totals[leader] - totals[side])))
    return lead


def count_game(game: Game, histograms: Histograms, first_dealer: int) -> None:
    table, rules, counters = game.table, game.table.rules, game.counters
    hands, share = table.hand_number + 1, WHOLE_WIN // count_bits(game.winners)
    margin = _lead(rules, table.totals, lowest_index(game.winners))
    counters.games += 1
    counters.hands += hands
    counters.ties += share != WHOLE_WIN
    counters.margin += margin
    _note(histograms.game_length, hands)
    _note(histograms.winning_margin, margin)
    on_the_floor = False
    for position in range(rules.players):
        seat = seat_after(first_dealer, position, rules.players)
        player, side = game.players[seat], rules.side_of[seat]
        won, entrant = share * (game.winners >> side & 1), counters.entrants[player.entrant]
        counters.position_wins[position] += won
        entrant.games += 1
        entrant.hands += hands
        entrant.wins += won
        entrant.final_score += table.totals[side]
        on_the_floor |= table.totals[side] <= rules.floor
        _note(histograms.final_scores[player.strategy], table.totals[side])
    counters.floors += on_the_floor
    if hands > 1:
        halfway = game.history[hands // 2 - 1]
        leader = lowest_index(leading_sides(rules, halfway))
        lead = _lead(rules, halfway, leader)
        if lead:
            band = min((lead - 1) // lead_band_width(rules), LEAD_BANDS - 1)
            _add(counters.leads[band], game.winners >> leader & 1, 0)
