"""What a bidding card may count. Each function returns how often the hand has the thing.

A docstring has the words on the card. The functions are copied into `guide.py` as they stand, so
they use only names that `tricksim` offers.
"""

from simcore.cards.sets import (
    ACES,
    JACKS,
    KINGS,
    QUEENS,
    SUITS,
    Card,
    Cards,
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


def held(view: View, cards: Cards) -> int:
    """Return how many of these cards the hand has. One that it holds twice counts twice."""
    return count(view.hand & cards) + count(view.twice & cards)


def in_side_suits(view: View, fewest: int, most: int) -> Cards:
    """Return the hand's cards in the suits, other than trumps, of which it holds so many."""
    cards = 0
    for suit in SUITS:
        if fewest <= held(view, suit) <= most:
            cards |= view.hand & suit & ~view.trumps
    return cards


def first_trump(view: View) -> int:
    """{first}"""
    return held(view, trump_at(view, 0))


def second_trump(view: View) -> int:
    """{second}"""
    return held(view, trump_at(view, 1))


def third_trump(view: View) -> int:
    """{third}"""
    return held(view, trump_at(view, 2))


def fourth_trump(view: View) -> int:
    """{fourth}"""
    return held(view, trump_at(view, 3))


def fifth_trump(view: View) -> int:
    """{fifth}"""
    return held(view, trump_at(view, 4))


def lower_trumps(view: View) -> int:
    """lower"""
    return held(view, view.trumps & trump_at(view, 4) - 1)


def aces(view: View) -> int:
    """A"""
    return held(view, ACES & ~view.trumps)


def kings(view: View) -> int:
    """K"""
    return held(view, KINGS & ~view.trumps)


def queens(view: View) -> int:
    """Q"""
    return held(view, QUEENS & ~view.trumps)


def jacks(view: View) -> int:
    """J"""
    return held(view, JACKS & ~view.trumps)


def lower_cards(view: View) -> int:
    """lower"""
    return held(view, ~(ACES | KINGS | QUEENS | JACKS | view.trumps))


def trumps(view: View) -> int:
    """For each {trump}."""
    return held(view, view.trumps)


def trumps_beyond_two(view: View) -> int:
    """For each {trump} beyond two."""
    return max(trumps(view) - 2, 0)


def trumps_beyond_three(view: View) -> int:
    """For each {trump} beyond three."""
    return max(trumps(view) - 3, 0)


def trumps_beyond_four(view: View) -> int:
    """For each {trump} beyond four."""
    return max(trumps(view) - 4, 0)


def top_two_trumps(view: View) -> int:
    """For each {trump} from the {second} up."""
    return first_trump(view) + second_trump(view)


def top_three_trumps(view: View) -> int:
    """For each {trump} from the {third} up."""
    return top_two_trumps(view) + third_trump(view)


def top_five_trumps(view: View) -> int:
    """For each {trump} from the {fifth} up."""
    return trumps(view) - lower_trumps(view)


def short_suits(view: View) -> int:
    """With three or more {trump}s, for each suit in which you have one card or none."""
    short = 0
    for suit in SUITS:
        short += held(view, suit) <= 1
    return short if trumps(view) >= 3 else 0


def missing_cards(view: View) -> int:
    """With three or more {trump}s, for each card that a suit is short of three."""
    missing = 0
    for suit in SUITS:
        missing += max(3 - held(view, suit), 0)
    return missing if trumps(view) >= 3 else 0


def long_honours(view: View) -> int:
    """For each king or queen in a suit of five or more cards, outside {trump}s."""
    return held(view, in_side_suits(view, 5, 99) & (KINGS | QUEENS))


def bare_honours(view: View) -> int:
    """For each king or queen that is your only card in its suit, outside {trump}s."""
    return held(view, in_side_suits(view, 1, 1) & (KINGS | QUEENS))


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


def high_table(view: View) -> int:
    """If the bids so far average over three tricks."""
    return int(tricks_overbid(view) > 0)


def low_table(view: View) -> int:
    """If the bids so far average under three tricks."""
    return int(tricks_overbid(view) < 0)


def high_bids(view: View) -> int:
    """For each trick that the others have bid beyond eight in all."""
    return max(tricks_bid(view) - 8, 0)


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
        found += held(view, card) if rank_of(card) >= rank else 0
    return found


def high_side_cards(view: View) -> int:
    """For each card from the jack up outside {trump}s."""
    return side_cards_from(view, 11, 99)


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
            for _ in range(held(view, card)):
                unsafe += rank_of(card) > safe
                safe += 3
    return unsafe


def high_trumps(view: View) -> int:
    """For each {trump} from the {eighth} up."""
    return held(view, view.trumps & ~(trump_at(view, 7) - 1))


# The two rows of a card's table, each from the highest card down. A docstring is a cell's heading.
TRUMP_CELLS = first_trump, second_trump, third_trump, fourth_trump, fifth_trump, lower_trumps
SIDE_CELLS = aces, kings, queens, jacks, lower_cards
# fmt: off
CORRECTIONS = (
    trumps_beyond_two, trumps_beyond_three, trumps_beyond_four, short_suits, missing_cards,
    long_honours, bare_honours, tricks_overbid, tricks_bid, high_table, low_table, high_bids,
)
NIL_RISKS = (
    trumps, trumps_beyond_two, trumps_beyond_three, top_two_trumps, top_three_trumps,
    top_five_trumps, high_trumps, short_suits, missing_cards, high_side_cards, exposed_cards,
    unsafe_cards, tricks_overbid, tricks_bid, partners_tricks,
)
# fmt: on
