"""A beginner's rules of thumb in Oh Hell: count honours, play high for tricks and then duck."""

from simcore.cards.sets import rank_of
from simcore.engine.routine import BLUNDER, Routine
from simcore.games.oh_hell.features import strength_at_table
from simcore.games.oh_hell.steps import OhHellTable
from simcore.tricks.codes import BID
from simcore.tricks.hand.play import cards_that_win
from simcore.tricks.view import TrickSeat


class OhHellRoutine(Routine):
    def margins(self, table: OhHellTable, own: TrickSeat) -> tuple[float, float]:
        return 30.0, 22.0

    def vagueness(self, decision: int) -> int:
        return 10 if decision == BID else 14

    def liking(self, table: OhHellTable, own: TrickSeat, decision: int, move: int) -> int:
        if decision == BID:
            return -abs(4 * move + 1 - strength_at_table(table, own))
        needed = table.bids[own.seat] - table.tricks[own.seat]
        height = rank_of(move) + 20 * (move & table.trumps != 0)
        if table.leading:
            return height if needed else -height
        winners, is_last = cards_that_win(table), table.position == table.rules.players - 1
        if not move & winners:
            return -height if needed else 100 + height
        if needed:
            return 100 - height if is_last else 100 + height
        return BLUNDER if is_last and own.legal & ~winners else -height
