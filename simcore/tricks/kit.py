"""What a strategy can work out from its view. All of it runs compiled or as plain Python."""

from simcore.cards.sets import NO_CARD, Card, Cards, above, count, highest, lowest, only_if, suit_of
from simcore.cards.streams import draw_below, draw_card, draw_cards
from simcore.tricks import play
from simcore.tricks.rulebook import IDENTICAL_CANCEL, IDENTICAL_LAST
from simcore.tricks.seats import seat_after
from simcore.tricks.state import NOBODY
from simcore.tricks.view import TrickView


def winning_card(view: TrickView) -> Card:
    """The card that is taking the trick so far; NO_CARD if none is."""
    return play.winning_card(view)


def winning_seat(view: TrickView) -> int:
    """The seat that is taking the trick so far; NOBODY if none is."""
    return play.trick_winner(view, view.position, view.rules.players, view.rules.deck_twice != 0)


def winners(view: TrickView) -> Cards:
    """The legal cards that would be taking the trick once played."""
    rules, best = view.rules, winning_card(view)
    if view.leading:
        return view.legal
    stronger = above(best) | only_if(best & rules.trumps == 0, rules.trumps)
    if rules.deck_twice:
        stronger |= only_if(best == NO_CARD, view.suit_led)
        stronger |= only_if(rules.identical == IDENTICAL_LAST, best)
        stronger &= ~only_if(rules.identical == IDENTICAL_CANCEL, view.trick)
    return view.legal & stronger


def is_last_to_play(view: TrickView) -> bool:
    return view.position == view.rules.players - 1


def unseen(view: TrickView) -> Cards:
    """The cards that another player may still hold, those that this seat passed included."""
    seen = view.hand | view.played | view.trick | view.discarded
    if not view.rules.deck_twice:
        return view.rules.deck & ~seen
    twice = view.twice | view.played_twice | view.trick_twice
    twice |= view.hand & (view.played | view.trick) | view.played & view.trick
    return view.rules.deck & ~seen | view.rules.deck_twice & ~twice


def is_void(view: TrickView, seat: int, suit: Cards) -> bool:
    """Whether a seat has failed to follow this suit."""
    return view.voids[seat] & suit != 0


def seat_to_left(view: TrickView, steps: int) -> int:
    """The seat this many places to the left: 1 plays next."""
    return seat_after(view.seat, steps, view.rules.players)


def partner(view: TrickView) -> int:
    """The next seat of this side; NOBODY without teams."""
    return seat_to_left(view, view.rules.sides) if view.rules.team_size > 1 else NOBODY


def seat_of_play(view: TrickView, index: int) -> int:
    """Who played `view.plays[index]`."""
    number, turn = divmod(index, view.rules.players)
    return seat_after(view.leaders[number], turn, view.rules.players)


def suit_length(view: TrickView, card: Card) -> int:
    """How many cards of this card's suit the hand holds."""
    return count(view.hand & suit_of(card)) + count(view.twice & suit_of(card))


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


def random_below(view: TrickView, limit: int) -> int:
    """A number from 0 to limit - 1, from the seat's own stream."""
    return draw_below(view.stream, limit)


def random_card(view: TrickView, cards: Cards) -> Card:
    """One of the cards, each as likely."""
    return draw_card(view.stream, cards)


def random_cards(view: TrickView, cards: Cards, wanted: int) -> Cards:
    """So many of the cards, each set as likely."""
    return draw_cards(view.stream, cards, wanted)
