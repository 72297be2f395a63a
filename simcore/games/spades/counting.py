"""What is counted and logged after a hand of Spades, besides its scores and events."""

from simcore.cards.sets import SPADES, last, rank_of
from simcore.compiler.primitives import clear, copy
from simcore.games.spades.bidding import is_nil, is_unbid
from simcore.games.spades.layout import (
    BLIND_SIX,
    LOWEST_BID,
    NIL,
    SPADE_RANKS,
    TRICKS_PER_BID,
    SpadesGame,
    SpadesHistograms,
    SpadesLog,
    SpadesRules,
    SpadesTable,
)
from simcore.games.spades.scoring import (
    BIG_CONTRACT,
    TRICK_POINTS,
    contract_tricks,
    has_too_many,
)
from simcore.tricks.counters import counter_grid
from simcore.tricks.counting import count_starting_hand, note_case, note_value
from simcore.tricks.rulebook import NEVER


def count_hand(game: SpadesGame, histograms: SpadesHistograms) -> None:
    table, rules, counters = game.state.table, game.state.table.rules, game.counters
    for side in range(0 if is_unbid(table) else rules.sides):
        contract, taken = table.contracts[side], contract_tricks(table, side)
        overshoots = has_too_many(rules, contract, taken)
        has_failed = (taken < contract) | overshoots
        counters.tricks_bid += contract
        counters.contracts += contract > 0
        counters.sets += has_failed
        counters.big_contracts += rules.ten_for_200 and contract >= BIG_CONTRACT
        for member in range(rules.team_size):
            seat = side + member * rules.sides
            bid, tricks = table.bids[seat], table.tricks[seat]
            entrant = counters.entrants[game.lineup.players[seat].entrant]
            entrant.contracts += contract > 0
            entrant.sets += has_failed
            made = (tricks >= bid) & (not overshoots)
            if is_nil(bid):
                made = tricks == 0
                entrant.nils += 1
                entrant.nils_made += made
            elif bid == BLIND_SIX or rules.team_bidding:  # a bid for the whole side
                made, tricks = not has_failed, taken
            note_case(counters.bids[bid - LOWEST_BID], made, tricks)
            note_value(histograms.bid_tricks, (bid - LOWEST_BID) * TRICKS_PER_BID + tricks)


def count_starting_hands(game: SpadesGame) -> None:
    table = game.state.table
    for seat in range(table.rules.players):
        count_starting_hand(game.counters, game.state.dealt[seat], table.tricks[seat])
        if table.bids[seat] == NIL:
            spades = game.state.dealt[seat].cards & SPADES
            top = rank_of(last(spades)) - 1 if spades else 0
            note_case(game.counters.nil_tops[top], table.tricks[seat] == 0, 0)


def log_bids(table: SpadesTable, log: SpadesLog) -> None:
    copy(log.bids, table.bids)
    copy(log.estimates, table.estimates)
    copy(log.contracts, table.contracts)
    clear(log.nils)
    for seat in range(table.rules.players):
        log.nils[table.rules.side_of[seat]] += is_nil(table.bids[seat])


def house_events(book: SpadesRules) -> dict[str, object]:
    return {
        "unbid_hands": book.first_hand_bids_itself,
        "limited_bids": book.uneven_bids,
        "overtrick_sets": book.overtrick_limit != NEVER,
        "bostons": book.has_boston,
        "set_limit_endings": book.set_limit != NEVER,
        "misdeals": book.needed_spades | book.needed_faces,
    }


def counter_names(book: SpadesRules, starting_hands: bool) -> list[str]:
    names = ["floors", "tricks_bid", "contracts", "sets", "big_contracts"]
    tops = counter_grid("nil_tops", range(SPADE_RANKS), "seen hits") if starting_hands else []
    return names + counter_grid("bids", range(book.hand_size + 1 - LOWEST_BID)) + tops


def largest_score(book: SpadesRules) -> int:
    bonus = max(book.nil, book.blind_nil, book.blind_six) * book.team_size + book.boston
    return bonus + book.hand_size * (TRICK_POINTS + abs(book.bag_points)) + book.bag_penalty
