"""What `search` assumes of Hearts players."""

from simcore.games.layouts import Rulebook
from tricksim import NEVER, NO_CARD, Card, Cards, above, below, only_if, suit_of


def hand_scale(rules: Rulebook) -> float:
    return 7.0 if rules.moon_value == NEVER else 1.15 * rules.moon_value / rules.sides


def passed_over(rules: Rulebook, card: Card, best: Card, is_first_trick: bool) -> Cards:
    """Players lead low, duck as high as they can, and are rid of the queen at the first chance."""
    if best == NO_CARD:
        return only_if(not is_first_trick, below(card)) & ~rules.bonus_cards
    queens = only_if(not (is_first_trick or card & rules.heavy_cards), rules.heavy_cards)
    higher = only_if(not card & rules.heavy_cards, above(card) & ~rules.bonus_cards)
    if not card & suit_of(best):
        return queens | higher
    if is_first_trick and rules.barred:
        return higher
    return only_if(card < best, higher & below(best))
