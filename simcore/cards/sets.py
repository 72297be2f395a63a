"""Cards as bits. A set of cards is an integer of four 16-bit planes; a card is a set of one.

Bit 0 of a plane is the two and bit 12 the ace. Above the ace of spades come the high deuce and
the jokers, so spades stay out of the plane that holds the sign bit.
"""

from collections.abc import Iterator
from typing import TypeAlias

from simcore.compiler.primitives import (
    count_bits,
    each_bit,
    fold_planes,
    highest_bit,
    is_one_bit,
    keep_if,
    lower_in_plane,
    lowest_bit,
    lowest_index,
    plane_of,
    repeat_plane,
    where,
)
from simcore.compiler.structs import Struct, struct

Card: TypeAlias = int
Cards: TypeAlias = int

PLANE = 16
NO_CARD = 0

CLUBS = 0x1FFF
DIAMONDS = CLUBS << PLANE
SPADES = 0xFFFF << 2 * PLANE
HEARTS = CLUBS << 3 * PLANE
SUITS = (CLUBS, DIAMONDS, SPADES, HEARTS)
ALL_CARDS = CLUBS | DIAMONDS | SPADES | HEARTS

TWOS = 0x0001_0001_0001_0001
THREES, FOURS, FIVES, SIXES, SEVENS, EIGHTS, NINES, TENS, JACKS, QUEENS, KINGS, ACES = (
    TWOS << step for step in range(1, 13)
)
HIGH_DEUCE, LITTLE_JOKER, BIG_JOKER = ((ACES & SPADES) << step for step in (1, 2, 3))
JOKERS = LITTLE_JOKER | BIG_JOKER


@struct
class Holding(Struct):
    """Cards, and those of them that are there twice."""

    cards: Cards
    twice: Cards


def count(cards: Cards) -> int:
    """How many cards there are."""
    return count_bits(cards)


def each(cards: Cards) -> Iterator[Card]:
    """The cards one by one, suit by suit and from low to high: `for card in each(hand)`."""
    return each_bit(cards)


def prefer(wanted: Cards, otherwise: Cards) -> Cards:
    """`wanted`, unless it is empty."""
    return where(wanted != 0, wanted, otherwise)


def narrow(cards: Cards, wanted: Cards) -> Cards:
    """Those of the cards that are wanted, or all of them if none is."""
    return prefer(cards & wanted, cards)


def only_if(condition: int, cards: Cards) -> Cards:
    """The cards if the condition holds, otherwise none."""
    return keep_if(condition, cards)


def first(cards: Cards) -> Card:
    """The first card that `each` gives. Within one suit, the quickest way to the lowest."""
    return lowest_bit(cards)


def last(cards: Cards) -> Card:
    """The last card that `each` gives. Within one suit, the quickest way to the highest."""
    return highest_bit(cards)


def is_one_card(cards: Cards) -> bool:
    return is_one_bit(cards)


def index_of(card: Card) -> int:
    """A number from 0 to 63 for each card."""
    return lowest_index(card)


def rank_of(card: Card) -> int:
    """2 to 14 for the two to the ace; 15 for a high deuce, 16 and 17 for the jokers."""
    return count_bits(lower_in_plane(card)) + 2


def suit_of(card: Card) -> Cards:
    """Every card of this card's suit."""
    return plane_of(card) & ALL_CARDS


def lowest(cards: Cards) -> Card:
    """The card of lowest rank (clubs, diamonds, spades, hearts among equals), or NO_CARD."""
    return first(cards & repeat_plane(first(fold_planes(cards))))


def highest(cards: Cards) -> Card:
    """The card of highest rank (hearts, spades, diamonds, clubs among equals), or NO_CARD."""
    return last(cards & repeat_plane(last(fold_planes(cards))))


def above(card: Card) -> Cards:
    """The higher cards of this card's suit."""
    return suit_of(card) & ~(lower_in_plane(card) | card)


def below(card: Card) -> Cards:
    """The lower cards of this card's suit."""
    return lower_in_plane(card)


def size_of(holding: Holding) -> int:
    return count(holding.cards) + count(holding.twice)


def put_in(holding: Holding, added: Holding) -> None:
    holding.twice |= added.twice | holding.cards & added.cards
    holding.cards |= added.cards


def take_out(holding: Holding, cards: Cards) -> None:
    """One copy of each."""
    holding.cards ^= cards & ~holding.twice
    holding.twice &= ~cards


def lowest_cards(cards: Cards, wanted: int) -> Cards:
    """So many cards, from the lowest rank up."""
    rest = cards
    for _ in range(wanted):
        rest ^= lowest(rest)
    return cards ^ rest


def highest_cards(cards: Cards, wanted: int) -> Cards:
    """So many cards, from the highest rank down."""
    rest = cards
    for _ in range(wanted):
        rest ^= highest(rest)
    return cards ^ rest
