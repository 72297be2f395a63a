"""What a strategy can work out from its view. All of it runs compiled or as plain Python."""

from simcore.cards.sets import NO_CARD, Card, Cards, count, only_if, suit_of
from simcore.engine.state import NOBODY, seat_after
from simcore.tricks.hand import play
from simcore.tricks.hand.bidding import sure_trumps
from simcore.tricks.hand.dealing import scattered_to
from simcore.tricks.hand.play import unseen_by
from simcore.tricks.view import TrickView, points_in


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


def sure_tricks(view: TrickView) -> int:
    """How many tricks the hand's trumps must take in Oh Hell, however everybody plays."""
    return sure_trumps(view, view)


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


def points(view: TrickView, cards: Cards) -> int:
    """What these cards are worth in Hearts."""
    return points_in(view.rules, cards)


def points_on_table(view: TrickView) -> int:
    """What the trick is worth so far in Hearts."""
    total = points_in(view.rules, view.trick)
    return total + points_in(view.rules, view.trick_twice) if view.rules.deck_twice else total
