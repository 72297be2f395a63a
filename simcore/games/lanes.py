"""What each game shows of its standing in the lanes."""

from simcore.games.layouts import Lanes, Rulebook, Table
from simcore.games.spades.lanes import note_bids, show_bids
from simcore.tricks.lanes import clear_tricks, note_totals


def note_standing(lanes: Lanes, lane: int, table: Table) -> None:
    note_totals(lanes.standings, lane, table)
    if table.rules.is_spades:
        note_bids(lanes.standings, lane, table)


def clear_table(lanes: Lanes) -> None:
    """For a new hand in every lane, with the standings that were noted."""
    clear_tricks(lanes)
    show_bids(lanes.standings, lanes.table)


def passes_in_lanes(rules: Rulebook) -> bool:
    """Whether the lanes take a hand up at the deal. Otherwise they do at the first trick."""
    return not rules.is_spades
