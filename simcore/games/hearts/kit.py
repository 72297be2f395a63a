"""What a strategy can work out from its view in Hearts."""

from simcore.cards.sets import Cards
from simcore.games.hearts.layout import HeartsView
from simcore.games.hearts.scoring import points_in


def points(view: HeartsView, cards: Cards) -> int:
    """What these cards are worth in Hearts."""
    return points_in(view.rules, cards)


def points_on_table(view: HeartsView) -> int:
    """What the trick is worth so far in Hearts."""
    total = points_in(view.rules, view.trick)
    return total + points_in(view.rules, view.trick_twice) if view.rules.deck_twice else total
