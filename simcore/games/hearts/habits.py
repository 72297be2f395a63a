"""The situations of Hearts that `guide` measures.

"The queen" is the card with the most points, if it is a heavy one. "The prize" is the card with the
fewest, if those are below zero.
"""

from collections.abc import Sequence
from typing import Any

from simcore.cards.notation import STANDARD, card_in_words, suit_word
from simcore.cards.sets import (
    ACES,
    CLUBS,
    FIVES,
    HEARTS,
    KINGS,
    NO_CARD,
    QUEENS,
    TWOS,
    Card,
    above,
    below,
    count,
    each,
    first,
    highest,
    index_of,
    last,
    only_if,
    suit_of,
)
from simcore.engine.guides import Situation
from simcore.games.hearts.state import HeartsRules
from simcore.tricks.guides.habits import Facts, TrickHabits
from simcore.tricks.view import points_in

_LOW_HEARTS, _HIGH_HEARTS = below(FIVES & HEARTS) | FIVES & HEARTS, (ACES | KINGS | QUEENS) & HEARTS


def special_cards(books: Sequence[Any]) -> tuple[Card, Card]:
    """Return the queen and the prize of the first rulebook that has each, or else NO_CARD."""

    def dearest(book: HeartsRules, cards: int) -> Card:
        return max(each(cards), key=lambda card: abs(book.values[index_of(card)]), default=NO_CARD)

    queens = (dearest(book, book.heavy_cards) for book in books)
    prizes = (dearest(book, book.bonus_cards) for book in books)
    return next(filter(None, queens), NO_CARD), next(filter(None, prizes), NO_CARD)


def special_words(books: Sequence[Any]) -> dict[str, str]:
    words = {}
    for name, card in zip(("queen", "prize"), special_cards(books), strict=True):
        if card:
            words[name], words[f"{name}_suit"] = (
                card_in_words(STANDARD.of[card]),
                suit_word(suit_of(card)),
            )
    return words


class HeartsFacts(Facts):
    def __init__(self, table: Any, own: Any, decision: int, habits: "HeartsHabits") -> None:
        super().__init__(table, own, decision, habits)
        self.queen, self.prize = habits.special_cards
        self.over_queen = self.hand & above(self.queen) if self.queen & self.out else NO_CARD
        self.over_prize = self.hand & above(self.prize) if self.prize & self.out else NO_CARD
        self.guards = count(self.hand & below(self.queen)) if self.queen else 0
        self.queen_suit = suit_of(self.queen) if self.queen else NO_CARD
        self.points = points_in(table.rules, self.trick & table.rules.point_cards)

    @property
    def is_first_round(self) -> bool:
        """Whether this is the first round of its suit, after the first trick."""
        return not (self.is_first_trick or self.played & self.suit_led)

    @property
    def is_clean(self) -> bool:
        """Whether the trick has no points, and the queen cannot be played to it in suit."""
        return not (self.points or self.suit_led & self.out & self.queen or self.suit_led & HEARTS)

    @property
    def is_moon_threatened(self) -> bool:
        """Whether the rival who is winning the trick has four or more point cards, and alone."""
        table, cards = self.table, self.table.rules.point_cards
        own = table.taken[self.winner] & cards
        is_rival = table.rules.side_of[self.winner] != self.own.side
        return is_rival and count(own) >= 4 and own == self.played & cards


_PASS, _LEAD_IT = ("pass it", "keep it"), ("lead it", "lead another card")
_LEAD_SUIT, _TAKE = ("lead that suit", "lead another suit"), ("take the trick", "duck")
_DISCARD = ("discard it", "keep it")

# fmt: off
_SITUATIONS = (
    Situation("pass", "holding {queen} with two lower {queen_suit} or fewer", _PASS,
              lambda f: only_if(f.guards <= 2, f.queen)),
    Situation("pass", "holding {queen} with three lower {queen_suit}", _PASS,
              lambda f: only_if(f.guards == 3, f.queen)),
    Situation("pass", "holding {queen} with four or more lower {queen_suit}", _PASS,
              lambda f: only_if(f.guards >= 4, f.queen)),
    Situation("pass", "holding a card above {queen} with two low {queen_suit} or fewer", _PASS,
              lambda f: only_if(f.guards <= 2, f.over_queen)),
    Situation("pass", "holding a card above {queen} with three or more low {queen_suit}", _PASS,
              lambda f: only_if(f.guards >= 3, f.over_queen)),
    Situation("pass", "holding cards below {queen} in its suit", ("pass one", "keep them all"),
              lambda f: f.queen and below(f.queen)),
    Situation("pass", "holding only one or two clubs or diamonds",
              ("pass the whole suit", "keep one of them"),
              lambda f: f.shortest_suit(f.suits_of_length(1, 2) & ~HEARTS & ~f.queen_suit),
              takes_all=True),
    Situation("pass", "holding the ace of hearts with a heart below the 6", _PASS,
              lambda f: only_if(f.hand & _LOW_HEARTS, ACES & HEARTS)),
    Situation("pass", "holding a heart above the jack and none below the 6", _PASS,
              lambda f: only_if(not f.hand & _LOW_HEARTS, _HIGH_HEARTS)),
    Situation("pass", "holding the 2 of clubs", _PASS, lambda f: TWOS & CLUBS),
    Situation("pass", "holding the ace of clubs", _PASS, lambda f: ACES & CLUBS),
    Situation("pass", "holding {prize}", _PASS, lambda f: f.prize),
    Situation("pass", "holding cards that can catch {prize}", ("pass one", "keep them all"),
              lambda f: f.over_prize),
    Situation("lead", "on lead while {queen} is out, with only lower {queen_suit}", _LEAD_SUIT,
              lambda f: only_if(f.queen & f.out and not f.over_queen, f.queen_suit)),
    Situation("lead", "on lead while {queen} is out, with a higher card of its suit", _LEAD_SUIT,
              lambda f: only_if(f.over_queen, f.queen_suit)),
    Situation("lead", "on lead with {queen} in your hand", ("lead its suit", "lead another suit"),
              lambda f: only_if(f.queen & f.hand, f.queen_suit)),
    Situation("lead", "on lead with your last club or diamond", _LEAD_IT,
              lambda f: f.suits_of_length(1, 1) & ~HEARTS & ~f.queen_suit),
    Situation("lead", "on lead with a suit that a rival lacks", _LEAD_SUIT,
              lambda f: f.voids_of(partners=False)),
    Situation("lead", "on lead late in the hand with the lowest card left in a suit", _LEAD_IT,
              lambda f: count(f.hand) <= 7 and f.bottom_cards),
    Situation("lead", "on lead with a heart below the 6", _LEAD_IT, lambda f: _LOW_HEARTS),
    Situation("lead", "on lead early with the highest club or diamond left", _LEAD_IT,
              lambda f: f.table.trick_number < 4 and f.top_cards & ~HEARTS & ~f.queen_suit),
    Situation("lead", "on lead with {prize} in your hand", ("lead its suit", "lead another suit"),
              lambda f: f.prize & f.hand and suit_of(f.prize)),
    Situation("lead", "on lead while {prize} is out, with a higher card of its suit", _LEAD_SUIT,
              lambda f: f.over_prize and suit_of(f.prize)),
    Situation("follow", "following to the first trick",
              ("play your highest card", "play a lower one"),
              lambda f: only_if(f.is_first_trick, last(f.legal))),
    Situation("follow", "last to play to a trick with no points", _TAKE,
              lambda f: only_if(f.is_last and not (f.points or f.is_first_trick),
                                f.winners & ~f.queen & ~HEARTS)),
    Situation("follow", "when you can win the first round of clubs or diamonds with others "
              "still to "
              "play", _TAKE,
              lambda f: only_if(f.is_clean and f.is_first_round and not f.is_last, f.winners)),
    Situation("follow", "when you can win a later round of a suit with others still to play", _TAKE,
              lambda f: only_if(f.is_clean and not f.is_last and f.played & f.suit_led,
                                f.winners & ~f.queen)),
    Situation("follow", "when you can win a trick that has points", _TAKE,
              lambda f: only_if(f.points, f.winners)),
    Situation("follow", "ducking a trick",
              ("play your highest card that loses", "play a lower one"),
              lambda f: last(f.ducks), lambda f: f.ducks),
    Situation("follow", "when you cannot duck with others still to play",
              ("play your lowest card", "play a higher one"),
              lambda f: only_if(not (f.ducks or f.is_last or f.is_first_trick), first(f.legal))),
    Situation("follow", "when you can play {queen} under a higher card", ("play it", "keep it"),
              lambda f: f.ducks & f.queen),
    Situation("follow", "last to play with a card above {queen}, which is still out",
              ("play that card", "play a lower one"), lambda f: only_if(f.is_last, f.over_queen)),
    Situation("follow", "when you can beat a rival who has all the points so far, four cards or "
              "more",
              _TAKE,
              lambda f: f.winners and f.is_moon_threatened and f.winners),
    Situation("follow", "when you can take a trick with {prize} in it", _TAKE,
              lambda f: only_if(f.trick & f.prize, f.winners)),
    Situation("follow", "when you can play {prize} under a higher card", ("play it", "keep it"),
              lambda f: f.ducks & f.prize),
    Situation("follow", "following suit with a card above {prize}, which is still out",
              ("play that card", "play a lower one"), lambda f: f.over_prize),
    Situation("discard", "when you can discard {queen}", _DISCARD, lambda f: f.queen),
    Situation("discard", "when you can discard a card above {queen}, which is still out", _DISCARD,
              lambda f: f.over_queen),
    Situation("discard", "when you can discard a heart above the jack", _DISCARD,
              lambda f: only_if(not f.legal & f.queen, _HIGH_HEARTS)),
    Situation("discard", "when you can discard your last card of a suit", _DISCARD,
              lambda f: only_if(not f.legal & f.queen, f.suits_of_length(1, 1))),
    Situation("discard", "discarding to a rival who has all the points so far, four cards or more",
              ("discard your highest card", "discard a lower one"),
              lambda f: f.is_moon_threatened and highest(f.legal)),
    Situation("discard", "when you can discard {prize}", _DISCARD, lambda f: f.prize),
    Situation("discard", "when you can discard a card above {prize}, which is still out", _DISCARD,
              lambda f: f.over_prize),
)
# fmt: on


class HeartsHabits(TrickHabits):
    declared, facts = _SITUATIONS, HeartsFacts

    def __init__(self, *books: Any) -> None:
        super().__init__(*books)
        self.special_cards = special_cards(books)

    def words_for(self, books: Sequence[Any]) -> dict[str, str]:
        return special_words(books)
