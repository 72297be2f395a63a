"""A beginner's rules of thumb in the rummy: take every pile, lay at once, and keep the pairs."""

from simcore.cards.sets import index_of
from simcore.engine.routine import Routine
from simcore.engine.state import Seat
from simcore.games.rummy import moves
from simcore.games.rummy.reading import copies, wilds_short
from simcore.games.rummy.state import WILD, RummyTable, same_rank


class RummyRoutine(Routine):
    def margins(self, table: RummyTable, own: Seat) -> tuple[float, float]:
        return 19.0, 9.0

    def vagueness(self, decision: int) -> int:
        return 13

    def liking(self, table: RummyTable, own: Seat, decision: int, move: int) -> int:
        kind, cards = moves.kind_of(move), moves.cards_in(move)
        if kind == moves.DISCARD:
            is_cheap = table.rules.card_points[index_of(cards)] < table.rules.unit_points
            return -100 if cards & WILD else is_cheap - 10 * copies(own, same_rank(cards))
        if kind == moves.DRAW or not cards & WILD:
            return 0 if kind == moves.DRAW else 300
        if wilds_short(table, own) > 0:  # it keeps its wild cards until it can go out
            return -200
        return 100 + copies(own, same_rank(moves.card_in(move, 0))) if kind == moves.LAY else 50
