"""What a strategy can work out from its view. All of it runs compiled or as plain Python."""

from simcore.cards.sets import NO_CARD, Card, Cards, count, highest, lowest, only_if, suit_of
from simcore.cards.streams import draw_below, draw_card, draw_cards
from simcore.tricks import play
from simcore.tricks.passing import scattered_to
from simcore.tricks.seats import seat_after
from simcore.tricks.state import NOBODY
from simcore.tricks.view import TrickSeat, TrickTable, TrickView


def winning_card(view: TrickView) -> Card:
    """The card that is taking the trick so far; NO_CARD if none is."""
    return play.winning_card(view)


def winning_seat(view: TrickView) -> int:
    """The seat that is taking the trick so far; NOBODY if none is."""
    return play.trick_winner(view, view.position, view.rules.players, view.rules.deck_twice != 0)


def winners(view: TrickView) -> Cards:
    """The legal cards that would be taking the trick once played."""
    return view.legal if view.leading else view.legal & play.cards_that_win(view)


def is_last_to_play(view: TrickView) -> bool:
    return view.position == view.rules.players - 1


def unseen(view: TrickView) -> Cards:
    """The cards that another player may still hold, those that this seat passed included."""
    return unseen_by(view, view)


def unseen_by(table: TrickTable, own: TrickSeat) -> Cards:
    seen = own.hand | table.played | table.trick | own.discarded
    if not table.rules.deck_twice:
        return table.rules.deck & ~seen
    twice = own.twice | table.played_twice | table.trick_twice
    twice |= own.hand & (table.played | table.trick) | table.played & table.trick
    return table.rules.deck & ~seen | table.rules.deck_twice & ~twice


def is_void(view: TrickView, seat: int, suit: Cards) -> bool:
    """Whether a seat has failed to follow this suit."""
    return view.voids[seat] & suit != 0


def seat_to_left(view: TrickView, steps: int) -> int:
    """The seat this many places to the left: 1 plays next."""
    return seat_after(view.seat, steps, view.rules.players)


def partner(view: TrickView) -> int:
    """The next seat of this side; NOBODY without teams."""
    return seat_to_left(view, view.rules.sides) if view.rules.team_size > 1 else NOBODY


def passed_to(view: TrickView, seat: int) -> Cards:
    """The cards that this seat is known to have given that one in a pass of Hearts."""
    steps = seat_after(seat, view.rules.players - view.seat, view.rules.players)
    if steps == 0:
        return NO_CARD
    return only_if(steps == view.pass_offset and not view.scattered, view.passed) | scattered_to(
        view.scattered, steps
    )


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
