"""Bids and bags on their way between plain tables and the lanes."""

from simcore.compiler.primitives import pack_numbers
from simcore.games.spades.layout import NO_BID, SpadesLaneTable, SpadesStandings, SpadesTable
from simcore.tricks.lanes import TOTAL_LIMIT
from simcore.tricks.rulebook import MAX_SEATS


def note_bids(standings: SpadesStandings, lane: int, table: SpadesTable) -> None:
    for seat in range(table.rules.players):
        standings.bids[seat][lane] = table.bids[seat]
        standings.contracts[seat][lane] = table.contracts[seat]
        standings.bags[seat][lane] = min(table.bags[seat], TOTAL_LIMIT)


def recall_bids(standings: SpadesStandings, lane: int, table: SpadesTable) -> None:
    for seat in range(table.rules.players):
        table.bids[seat] = standings.bids[seat][lane]
        table.contracts[seat] = standings.contracts[seat][lane]


def show_bids(standings: SpadesStandings, table: SpadesLaneTable) -> None:
    for seat in range(MAX_SEATS):
        table.bids[seat] = NO_BID
    for seat in range(table.rules.players if table.rules.is_spades else 0):
        table.bids[seat] = pack_numbers(standings.bids[seat])
        table.contracts[seat] = pack_numbers(standings.contracts[seat])
        table.bags[seat] = pack_numbers(standings.bags[seat])
