"""The words and figures with which the page of `replay --html` explains a score in Hearts."""

from simcore.cards.sets import NO_CARD
from simcore.engine.state import NOBODY
from simcore.formats import Json
from simcore.games.hearts.state import HeartsRules
from simcore.text import counted
from simcore.tricks.notation.display import TrickDisplay
from simcore.tricks.view import points_in


class HeartsDisplay(TrickDisplay):
    def scoring(self, logged: Json, book: HeartsRules) -> Json:
        """Add `points`, whose entry n lists the points that each seat has taken after n tricks."""
        points = _points_by_trick(logged, book)
        return super().scoring(logged | {"points_taken": points[-1]}, book) | {"points": points}

    def outcome(self, logged: Json, book: HeartsRules, side: int) -> str:
        if logged["shooter"] == side:
            return "shot the moon"
        seats = range(side, book.players, book.sides)
        points = sum(logged["points_taken"][seat] for seat in seats)
        text = f"took {counted(points, 'point')}"
        if logged["kitty"][0] != NO_CARD and logged["kitty_winner"] in seats:
            kitty = sum(points_in(book, cards) for cards in logged["kitty"])
            text += f", and the kitty with {counted(kitty, 'point')}"
        return text


def _points_by_trick(logged: Json, book: HeartsRules) -> list[list[int]]:
    """Points in a trick that is held over go to the winner of the next."""
    taken, waiting = [[0] * book.players], 0
    for trick, winner in enumerate(logged["trick_winners"][: book.hand_size]):
        cards = logged["plays"][trick * book.players :][: book.players]
        waiting += sum(points_in(book, card) for card in cards)
        taken.append([total + waiting * (seat == winner) for seat, total in enumerate(taken[-1])])
        waiting *= winner == NOBODY
    return taken
