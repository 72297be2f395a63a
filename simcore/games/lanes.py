"""What each game shows of its standing in the lanes."""

from simcore.games.layouts import Lanes, Table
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


def assumed_by_strategies(game: str) -> dict[str, int]:
    """Lane forms are compiled for one game at a time, which halves the wait for a first run."""
    return {"is_spades": game == "spades"}


def assumed_by_engine(game: str) -> dict[str, int]:
    """Whole games are played in lanes only under rules that have none of these."""
    absent = ("deck_twice", "kitty_size", "narrows_passes", "redeals", "has_gifts")
    own = {"passes_in_lanes": game != "spades"}
    return assumed_by_strategies(game) | own | dict.fromkeys(absent, 0)
