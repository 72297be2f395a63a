"""The lines that a passing card may have. Each returns the cards that it would pass, or keep.

A docstring has the line's words. The functions are copied into `guide.py` as they stand, so they
use only names that `tricksim` offers.
"""

from simcore.cards.sets import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    SUITS,
    TENS,
    TWOS,
    Cards,
    above,
    below,
    count,
    last,
    only_if,
)
from simcore.tricks.view import TrickView as View


def held(view: View, cards: Cards) -> int:
    """Return how many of these cards the hand has. One that it holds twice counts twice."""
    return count(view.hand & cards) + count(view.twice & cards)


def low_spades(view: View) -> int:
    return held(view, below(QUEENS & SPADES))


def from_rank(cards: Cards, rank: Cards) -> Cards:
    """Return those of the cards that are of this rank or higher."""
    higher = above(rank & CLUBS) | above(rank & DIAMONDS) | above(rank & HEARTS)
    return cards & (rank | higher | above(rank & SPADES))


def short_minor(view: View, most: int) -> Cards:
    """Return the clubs or the diamonds, whichever are fewer, if there are one to `most`."""
    clubs, diamonds = view.hand & CLUBS, view.hand & DIAMONDS
    cards = (
        clubs if clubs and (held(view, CLUBS) <= held(view, DIAMONDS) or not diamonds) else diamonds
    )
    return only_if(held(view, cards) <= most, cards)


def unguarded(view: View, suit: Cards) -> Cards:
    """Return the cards of a suit, if none of them is below the 6."""
    return only_if(not view.hand & below((TWOS & suit) << 4), view.hand & suit)


def bare_queen(view: View) -> Cards:
    """The queen of spades, if you have at most two lower spades."""
    return only_if(low_spades(view) <= 2, QUEENS & SPADES)


def thin_queen(view: View) -> Cards:
    """The queen of spades, if you have at most three lower spades."""
    return only_if(low_spades(view) <= 3, QUEENS & SPADES)


def queen(view: View) -> Cards:
    """The queen of spades."""
    return QUEENS & SPADES


def bare_top_spades(view: View) -> Cards:
    """The ace and king of spades, if you have at most two spades below the queen."""
    return only_if(low_spades(view) <= 2, (ACES | KINGS) & SPADES)


def thin_top_spades(view: View) -> Cards:
    """The ace and king of spades, if you have at most three spades below the queen."""
    return only_if(low_spades(view) <= 3, (ACES | KINGS) & SPADES)


def top_spades(view: View) -> Cards:
    """The ace and king of spades."""
    return (ACES | KINGS) & SPADES


def single_minor(view: View) -> Cards:
    """Your only club, or else your only diamond."""
    return short_minor(view, 1)


def two_card_minor(view: View) -> Cards:
    """All your clubs or diamonds, whichever are fewer (clubs if equal), if that is one or two."""
    return short_minor(view, 2)


def three_card_minor(view: View) -> Cards:
    """All your clubs or diamonds, whichever are fewer (clubs if equal), if that is one to three."""
    return short_minor(view, 3)


def unguarded_hearts(view: View) -> Cards:
    """Hearts from the 10 up, if you have no heart below the 6."""
    return from_rank(unguarded(view, HEARTS), TENS)


def unguarded_minors(view: View) -> Cards:
    """Clubs or diamonds from the 10 up, in a suit with no card below the 6."""
    return from_rank(unguarded(view, CLUBS) | unguarded(view, DIAMONDS), TENS)


def ace_of_hearts(view: View) -> Cards:
    """The ace of hearts."""
    return ACES & HEARTS


def high_hearts(view: View) -> Cards:
    """Hearts from the queen up."""
    return from_rank(HEARTS, QUEENS)


def middle_hearts(view: View) -> Cards:
    """Hearts from the 10 up."""
    return from_rank(HEARTS, TENS)


def best_heart(view: View) -> Cards:
    """Your highest heart."""
    return last(view.hand & HEARTS)


def high_diamonds(view: View) -> Cards:
    """Diamonds from the queen up."""
    return from_rank(DIAMONDS, QUEENS)


def high_clubs(view: View) -> Cards:
    """Clubs from the queen up."""
    return from_rank(CLUBS, QUEENS)


def two_of_clubs(view: View) -> Cards:
    """The 2 of clubs."""
    return TWOS & CLUBS


def jack_of_diamonds(view: View) -> Cards:
    """The jack of diamonds."""
    return JACKS & DIAMONDS


def clubs_and_hearts(view: View) -> Cards:
    """Any clubs or hearts."""
    return CLUBS | HEARTS


def outside_spades(view: View) -> Cards:
    """Any cards but spades."""
    return CLUBS | DIAMONDS | HEARTS


def kept_jack(view: View) -> Cards:
    """In the lines below, skip the jack of diamonds."""
    return JACKS & DIAMONDS


def kept_diamonds(view: View) -> Cards:
    """In the lines below, skip diamonds from the jack up."""
    return from_rank(DIAMONDS, JACKS)


def kept_spades(view: View) -> Cards:
    """In the lines below, skip spades under the queen."""
    return below(QUEENS & SPADES)


def kept_hearts(view: View) -> Cards:
    """In the lines below, skip hearts under the 6."""
    return below((TWOS & HEARTS) << 4)


def kept_long_suits(view: View) -> Cards:
    """In the lines below, skip any suit of five or more cards."""
    cards = NO_CARD
    for suit in SUITS:
        cards |= only_if(held(view, suit) >= 5, suit)
    return cards


KEEPING = kept_jack, kept_diamonds, kept_spades, kept_hearts, kept_long_suits
# fmt: off
TERMS = (
    bare_queen, thin_queen, queen, bare_top_spades, thin_top_spades, top_spades, single_minor,
    two_card_minor, three_card_minor, unguarded_hearts, unguarded_minors, ace_of_hearts,
    high_hearts, middle_hearts, best_heart, high_diamonds, high_clubs, two_of_clubs,
    jack_of_diamonds, clubs_and_hearts, outside_spades, *KEEPING,
)
# fmt: on
