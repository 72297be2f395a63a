"""What a bidding card may count. Each function returns how often the hand has the thing.

A docstring has the words on the card. The functions are copied into `guide.py` as they stand, so
they use only names that `tricksim` offers.
"""

from simcore.cards.sets import (
    ACES,
    KINGS,
    QUEENS,
    SUITS,
    Card,
    Cards,
    above,
    count,
    each,
    last,
    rank_of,
)
from simcore.tricks.codes import NO_BID
from simcore.tricks.hand.bidding import is_nil
from simcore.tricks.view import TrickView as View


def trump_at(view: View, place: int) -> Card:
    """Return the highest trump of the deck, or the one so many places below it."""
    trumps = view.rules.deck & view.trumps
    for _ in range(place):
        trumps ^= last(trumps)
    return last(trumps)


def in_side_suits(view: View, fewest: int, most: int) -> Cards:
    """Return the hand's cards in the suits, other than trumps, of which it holds so many."""
    cards = 0
    for suit in SUITS:
        if fewest <= count(view.hand & suit) <= most:
            cards |= view.hand & suit & ~view.trumps
    return cards


def aces(view: View) -> int:
    """For each ace outside {trump}s."""
    return count(view.hand & ACES & ~view.trumps)


def kings(view: View) -> int:
    """For each king outside {trump}s."""
    return count(view.hand & KINGS & ~view.trumps)


def short_kings(view: View) -> int:
    """For each king outside {trump}s in a suit of two to four cards."""
    return count(in_side_suits(view, 2, 4) & KINGS)


def queens(view: View) -> int:
    """For each queen outside {trump}s."""
    return count(view.hand & QUEENS & ~view.trumps)


def short_queens(view: View) -> int:
    """For each queen outside {trump}s in a suit of two to four cards."""
    return count(in_side_suits(view, 2, 4) & QUEENS)


def trumps(view: View) -> int:
    """For each {trump}."""
    return count(view.hand & view.trumps)


def trumps_beyond_two(view: View) -> int:
    """For each {trump} beyond two."""
    return max(trumps(view) - 2, 0)


def trumps_beyond_three(view: View) -> int:
    """For each {trump} beyond three."""
    return max(trumps(view) - 3, 0)


def top_trump(view: View) -> int:
    """For {first}."""
    return count(view.hand & trump_at(view, 0))


def top_two_trumps(view: View) -> int:
    """For each {trump} from {second} up."""
    return count(view.hand & (trump_at(view, 0) | trump_at(view, 1)))


def top_three_trumps(view: View) -> int:
    """For each {trump} from {third} up."""
    return top_two_trumps(view) + count(view.hand & trump_at(view, 2))


def top_five_trumps(view: View) -> int:
    """For each {trump} from {fifth} up."""
    return top_three_trumps(view) + count(view.hand & (trump_at(view, 3) | trump_at(view, 4)))


def short_suits(view: View) -> int:
    """For each other suit of one card or none, if you have three or more {trump}s."""
    short = 0
    for suit in SUITS:
        short += suit & view.trumps == 0 and count(view.hand & suit) <= 1
    return short if trumps(view) >= 3 else 0


def tricks_overbid(view: View) -> int:
    """For each trick that has been bid beyond three for each bidder (do the opposite if fewer)."""
    excess = 0
    for seat in range(view.rules.players):
        if view.bids[seat] != NO_BID:
            excess += max(view.bids[seat], 0) + view.estimates[seat] - 3
    return excess


def tricks_bid(view: View) -> int:
    """For each trick that the others have bid."""
    tricks = 0
    for seat in range(view.rules.players):
        tricks += max(view.bids[seat], 0) + view.estimates[seat]
    return tricks


def cards_in_hand(view: View) -> int:
    """For each card in your hand."""
    return count(view.hand)


def leads_first(view: View) -> int:
    """If you sit to the dealer's left."""
    return int((view.dealer + 1) % view.rules.players == view.seat)


def deals(view: View) -> int:
    """If you are the dealer."""
    return int(view.dealer == view.seat)


def partners_tricks(view: View) -> int:
    """For each trick that your partner has bid."""
    tricks = 0
    for seat in range(view.side, view.rules.players, view.rules.sides):
        tricks += max(view.bids[seat], 0) + view.estimates[seat]
    return tricks


def partner_nil(view: View) -> int:
    """If your partner has bid nil."""
    nils = 0
    for seat in range(view.side, view.rules.players, view.rules.sides):
        nils += is_nil(view.bids[seat])
    return min(nils, 1)


def rival_nil(view: View) -> int:
    """If a rival has bid nil."""
    nils = 0
    for seat in range(view.rules.players):
        nils += is_nil(view.bids[seat]) and view.rules.side_of[seat] != view.side
    return min(nils, 1)


def near_bag_limit(view: View) -> int:
    """If three more bags would bring the penalty."""
    return int(view.bags[view.side] + 3 >= view.rules.bag_limit)


def side_cards_from(view: View, rank: int, most: int) -> int:
    found = 0
    for card in each(in_side_suits(view, 1, most)):
        found += rank_of(card) >= rank
    return found


def high_side_cards(view: View) -> int:
    """For each card from the jack up outside {trump}s."""
    return side_cards_from(view, 11, 13)


def exposed_cards(view: View) -> int:
    """For each card from the 10 up in a suit of three cards or fewer, outside {trump}s."""
    return side_cards_from(view, 10, 3)


def unsafe_cards(view: View) -> int:
    """For each unsafe card outside {trump}s (a suit's lowest card is unsafe above the 5, its second
    lowest above the 8, and its third lowest above the jack).
    """
    unsafe = 0
    for suit in SUITS:
        safe = 5
        for card in each(view.hand & suit & ~view.trumps):
            unsafe += rank_of(card) > safe
            safe += 3
    return unsafe


def high_trumps(view: View) -> int:
    """For each {trump} from {eighth} up."""
    return count(view.hand & (trump_at(view, 7) | above(trump_at(view, 7))))


# fmt: off
TERMS = (
    aces, kings, short_kings, queens, short_queens, trumps, trumps_beyond_two, trumps_beyond_three,
    top_trump, top_two_trumps, top_three_trumps, top_five_trumps, high_trumps, short_suits,
    tricks_overbid, tricks_bid, high_side_cards,
)
# fmt: on
