"""What is counted and logged after a hand of Spades, besides its scores and events."""

from simcore.cards.sets import SPADES, last, rank_of
from simcore.compiler.primitives import clear, copy, inline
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
from simcore.tricks.counting import count_starting_hand, note_case, note_value, rival_at
from simcore.tricks.rulebook import NEVER


def count_hand(game: SpadesGame, histograms: SpadesHistograms) -> None:
    table, rules, counters = game.state.table, game.state.table.rules, game.counters
    for side in range(0 if is_unbid(table) else rules.sides):
        contract, taken = table.contracts[side], contract_tricks(table, side)
        has_failed = _has_failed(table, side, taken)
        counters.tricks_bid += contract
        counters.contracts += contract > 0
        counters.sets += has_failed
        counters.big_contracts += rules.ten_for_200 and contract >= BIG_CONTRACT
        for member in range(rules.team_size):
            seat = side + member * rules.sides
            bid, (made, tricks) = table.bids[seat], _outcome_of_bid(table, seat, side, taken)
            entrant = counters.entrants[game.lineup.players[seat].entrant]
            entrant.contracts += contract > 0
            entrant.sets += has_failed
            entrant.nils += is_nil(bid)
            entrant.nils_made += is_nil(bid) & made
            note_case(counters.bids[bid - LOWEST_BID], made, tricks)
            note_value(histograms.bid_tricks, (bid - LOWEST_BID) * TRICKS_PER_BID + tricks)


@inline
def _has_failed(table: SpadesTable, side: int, taken: int) -> bool:
    return (taken < table.contracts[side]) | has_too_many(table.rules, table.contracts[side], taken)


@inline
def _outcome_of_bid(table: SpadesTable, seat: int, side: int, taken: int) -> tuple[bool, int]:
    """Whether it was made, and with how many tricks. `taken` count toward the side's contract."""
    bid, tricks = table.bids[seat], table.tricks[seat]
    if is_nil(bid):
        return tricks == 0, tricks
    if bid == BLIND_SIX or table.rules.team_bidding:  # a bid for the whole side
        return not _has_failed(table, side, taken), taken
    return (tricks >= bid) & (not has_too_many(table.rules, table.contracts[side], taken)), tricks


def count_by_rival(game: SpadesGame) -> None:
    table = game.state.table
    for seat in range(0 if is_unbid(table) else table.rules.players):
        side, bids = table.rules.side_of[seat], game.counters.rivals[rival_at(game, seat)].bids
        made, tricks = _outcome_of_bid(table, seat, side, contract_tricks(table, side))
        note_case(bids[table.bids[seat] - LOWEST_BID], made, tricks)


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
    return names + breakdown_counter_names(book) + tops


def breakdown_counter_names(book: SpadesRules) -> list[str]:
    return counter_grid("bids", range(book.hand_size + 1 - LOWEST_BID))


def largest_score(book: SpadesRules) -> int:
    bonus = max(book.nil, book.blind_nil, book.blind_six) * book.team_size + book.boston
    return bonus + book.hand_size * (TRICK_POINTS + abs(book.bag_points)) + book.bag_penalty
