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
    DIAMONDS,
    FIVES,
    HEARTS,
    KINGS,
    NO_CARD,
    QUEENS,
    SUITS,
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
    lowest,
    only_if,
    suit_of,
)
from simcore.engine.guides import Situation, or_not
from simcore.engine.state import NOBODY
from simcore.games.hearts.state import HeartsRules
from simcore.tricks.guides.habits import Facts, TrickHabits
from simcore.tricks.view import points_in

_LOW_HEARTS, _HIGH_HEARTS = below(FIVES & HEARTS) | FIVES & HEARTS, (ACES | KINGS | QUEENS) & HEARTS
_MINORS = CLUBS | DIAMONDS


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

    @property
    def are_points_split(self) -> bool:
        taken = (self.table.taken[seat] for seat in range(self.players))
        return sum(bool(cards & self.table.rules.point_cards) for cards in taken) > 1

    @property
    def has_all_points(self) -> bool:
        return not self.played & self.table.rules.point_cards & ~self.table.taken[self.own.seat]

    @property
    def shooter(self) -> int:
        """The rival who has taken all the point cards so far, if those are three or more."""
        table, cards = self.table, self.played & self.table.rules.point_cards
        rivals = (n for n in range(self.players) if table.rules.side_of[n] != self.own.side)
        takers = (n for n in rivals if count(cards) >= 3 and table.taken[n] & cards == cards)
        return next(takers, NOBODY)


_PASS, _LEAD_IT = ("pass it", "keep it"), or_not("lead it")
_LEAD_SUIT, _TAKE = or_not("lead that suit"), ("take the trick", "duck")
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
              lambda f: only_if(f.queen & f.out and not f.over_queen, f.queen_suit),
              why=("It forces her out, and your cards are too low to win her.",
                   "Your low cards in that suit are worth more as an escape later.")),
    Situation("lead", "on lead while {queen} is out, with a higher card of its suit", _LEAD_SUIT,
              lambda f: only_if(f.over_queen, f.queen_suit),
              why=("You have enough low cards to wait until she falls.",
                   "Each round uses up a low card, until your high one catches her.")),
    Situation("lead", "on lead with {queen} in your hand", or_not("lead its suit"),
              lambda f: only_if(f.queen & f.hand, f.queen_suit),
              why=("It uses up the others' cards in that suit, so they cannot force her out.",
                   "Your low cards in her suit protect her.")),
    Situation("lead", "on lead with your last club or diamond", _LEAD_IT,
              lambda f: f.suits_of_length(1, 1) & ~HEARTS & ~f.queen_suit,
              why=("Without that suit, you can discard a dangerous card on it.",
                   "That card may win the trick, or be your only way to lose the lead.")),
    Situation("lead", "on lead with a suit that a rival lacks", _LEAD_SUIT,
              lambda f: f.voids_of(partners=False),
              why=("Someone else is likely to win the trick, and get the discard.",
                   "That rival will discard points on the trick.")),
    Situation("lead", "on lead late in the hand with the lowest card left in a suit", _LEAD_IT,
              lambda f: count(f.hand) <= 7 and f.bottom_cards,
              why=("It is sure to lose the lead.",
                   "You need that card to duck with later.")),
    Situation("lead", "on lead with a heart below the 6", _LEAD_IT, lambda f: _LOW_HEARTS,
              why=("Someone else must take a trick full of points.",
                   "You need your low hearts to duck when the others lead them.")),
    Situation("lead", "on lead early with the highest club or diamond left", _LEAD_IT,
              lambda f: f.table.trick_number < 4 and f.top_cards & ~HEARTS & ~f.queen_suit,
              why=("An early trick seldom has points, and the card is dangerous later.",
                   "You would stay on lead, and someone may already lack the suit.")),
    Situation("lead", "on lead with {prize} in your hand", or_not("lead its suit"),
              lambda f: f.prize & f.hand and suit_of(f.prize),
              why=("It drives out the higher cards, so that the prize can win its own trick.",
                   "You need the other cards of that suit to protect the prize.")),
    Situation("lead", "on lead while {prize} is out, with a higher card of its suit", _LEAD_SUIT,
              lambda f: f.over_prize and suit_of(f.prize),
              why=("Each round brings the prize closer to your high card.",
                   "Your high card must wait until the prize is played.")),
    Situation("follow", "following to the first trick",
              or_not("play your highest card"),
              lambda f: only_if(f.is_first_trick, last(f.legal)),
              why=("The first trick is the safest place to shed a high card.",
                   "Winning it would put you on lead.")),
    Situation("follow", "last to play to a trick with no points", _TAKE,
              lambda f: only_if(f.is_last and not (f.points or f.is_first_trick),
                                f.winners & ~f.queen & ~HEARTS),
              why=("You shed a high card at no cost.",
                   "Winning it would put you on lead, with nothing safe to play.")),
    Situation("follow", "when you can win the first round of clubs or diamonds with others "
              "still to "
              "play", _TAKE,
              lambda f: only_if(f.is_clean and f.is_first_round and not f.is_last, f.winners),
              why=("The first round seldom has points, so it is the time to shed a high card.",
                   "Someone may already lack the suit after the pass.")),
    Situation("follow", "when you can win a later round of a suit with others still to play", _TAKE,
              lambda f: only_if(f.is_clean and not f.is_last and f.played & f.suit_led,
                                f.winners & ~f.queen),
              why=("The high card only gets more dangerous.",
                   "By now someone may lack the suit, and discard points.")),
    Situation("follow", "when you can win a trick that has points", _TAKE,
              lambda f: only_if(f.points, f.winners),
              why=("A few points now can spare you many later.",
                   "Those points would be yours.")),
    Situation("follow", "ducking a trick",
              or_not("play your highest card that loses"),
              lambda f: last(f.ducks), lambda f: f.ducks,
              why=("You shed a high card, and keep a low one for the next round.",
                   "The higher card can still be useful, such as to stop a moon.")),
    Situation("follow", "when you cannot duck with others still to play",
              or_not("play your lowest card"),
              lambda f: only_if(not (f.ducks or f.is_last or f.is_first_trick), first(f.legal)),
              why=("A later player may still have to go over you.",
                   "You will probably win the trick anyway, so shed the higher card.")),
    Situation("follow", "when you can play {queen} under a higher card", ("play it", "keep it"),
              lambda f: f.ducks & f.queen,
              why=("Someone else takes her for certain.",
                   "She is well protected, and can hurt the right rival later.")),
    Situation("follow", "last to play with a card above {queen}, which is still out",
              or_not("play that card"), lambda f: only_if(f.is_last, f.over_queen),
              why=("She cannot fall on this trick any more, so the card is safe to shed.",
                   "You would take the trick and the lead.")),
    Situation("follow", "when you can beat a rival who has all the points so far, four cards or "
              "more",
              _TAKE,
              lambda f: f.winners and f.is_moon_threatened and f.winners,
              why=("One trick with points stops a moon, which would cost far more.",
                   "Most such rivals are not shooting the moon, and you would only take points.")),
    Situation("follow", "when you can take a trick with {prize} in it", _TAKE,
              lambda f: only_if(f.trick & f.prize, f.winners),
              why=("The prize is worth more than the points that may come with it.",
                   "The trick is likely to bring more points than the prize takes off.")),
    Situation("follow", "when you can play {prize} under a higher card", ("play it", "keep it"),
              lambda f: f.ducks & f.prize,
              why=("You are unlikely to win it yourself, and your other cards matter more.",
                   "You may still win it yourself once the higher cards are gone.")),
    Situation("follow", "following suit with a card above {prize}, which is still out",
              or_not("play that card"), lambda f: f.over_prize,
              why=("The card is more likely to catch points than the prize.",
                   "You need that card to catch the prize later.")),
    Situation("discard", "when you can discard {queen}", _DISCARD, lambda f: f.queen,
              why=("You may not get another chance.",
                   "She is well protected, and another card is more dangerous.")),
    Situation("discard", "when you can discard a card above {queen}, which is still out", _DISCARD,
              lambda f: f.over_queen,
              why=("That card could catch her.",
                   "It is well protected, and another card is more dangerous.")),
    Situation("discard", "when you can discard a heart above the jack", _DISCARD,
              lambda f: only_if(not f.legal & f.queen, _HIGH_HEARTS),
              why=("It could win a trick full of hearts later.",
                   "A high heart can stop a moon, and another card is more dangerous.")),
    Situation("discard", "when you can discard your last card of a suit", _DISCARD,
              lambda f: only_if(not f.legal & f.queen, f.suits_of_length(1, 1)),
              why=("You then get to discard on that suit too.",
                   "A high card in another suit is more dangerous.")),
    Situation("discard", "discarding to a rival who has all the points so far, four cards or more",
              or_not("discard your highest card"),
              lambda f: f.is_moon_threatened and highest(f.legal),
              why=("Your highest card is still the most dangerous one.",
                   "You may need that card to stop the moon.")),
    Situation("discard", "when you can discard {prize}", _DISCARD, lambda f: f.prize,
              why=("You are unlikely to win it yourself.",
                   "That would hand the prize to a rival.")),
    Situation("discard", "when you can discard a card above {prize}, which is still out", _DISCARD,
              lambda f: f.over_prize,
              why=("The card is more likely to catch points than the prize.",
                   "You need that card to catch the prize.")),
    Situation("lead", "on lead with a high heart, while one rival has all the points so far",
              or_not("lead a heart"),
              lambda f: f.shooter != NOBODY and f.legal & _HIGH_HEARTS and HEARTS,
              why=("One trick with a heart in it stops the moon.",
                   "Keep the heart until the rival must play into it.")),
    Situation("lead", "on lead with a card that nothing left can beat, after the fourth trick",
              _LEAD_IT, lambda f: f.table.trick_number >= 4 and f.top_cards,
              why=("It would win a trick anyway, and later ones have more points.",
                   "You would win whatever is discarded on it, and still be on lead.")),
    Situation("lead", "on lead with a suit that has gone round twice", _LEAD_SUIT,
              lambda f: sum(suit for suit in SUITS if count(f.played & suit) > 2 * f.players - 2),
              why=("A low card there is a safe way to lose the lead.",
                   "Few cards are left in it, so the others can discard points on you.")),
    Situation("discard", "holding the top heart, while one rival has all the points so far",
              ("discard that heart", "keep it"),
              lambda f: f.shooter != NOBODY and f.top_cards & HEARTS,
              why=("It is more likely to cost you a trick of hearts than to stop a moon.",
                   "It is the card that can stop the moon.")),
    Situation("discard", "when one rival has all the points so far, and another is winning",
              or_not("discard a heart"),
              lambda f: f.shooter not in (NOBODY, f.winner) and HEARTS,
              why=("Once two players have points, nobody can shoot the moon.",
                   "A dangerous card of your own matters more than an unlikely moon.")),
    Situation("lead", "on lead with six or more cards, when {queen} is gone or in your hand",
              or_not("lead your lowest card"),
              lambda f: only_if(count(f.hand) >= 6 and not f.queen & f.out, lowest(f.legal)),
              why=("It is the surest way to lose the lead.",
                   "Shed a middle card while that is cheap, and keep the low one for the end.")),
    Situation("lead", "on lead with the lowest card of a suit, when {queen} is gone or in your "
              "hand and no two players have points", _LEAD_IT,
              lambda f: not (f.queen & f.out or f.are_points_split) and f.bottom_cards,
              why=("It is sure to lose the lead.",
                   "You need that card to duck with later, when the tricks are dearer.")),
    Situation("lead", "on lead with an ace in the first four tricks", _LEAD_IT,
              lambda f: only_if(f.table.trick_number < 4, ACES),
              why=("An early trick seldom has points, and the ace is dangerous later.",
                   "After the pass someone often lacks the suit, and the ace wins their discard.")),
    Situation("lead", "on lead in the first four tricks with a long club or diamond suit",
              _LEAD_SUIT,
              lambda f: f.table.trick_number < 4 and f.suits_of_length(4, 99) & _MINORS,
              why=("Your short suits have cards that you need to keep.",
                   "The others soon lack your long suit, while a short one gets you a discard.")),
    Situation("lead", "on lead with a heart below the 6, when you have all the points so far",
              _LEAD_IT,
              lambda f: only_if(f.played & HEARTS and f.has_all_points, _LOW_HEARTS),
              why=("It hands the next points to someone else.",
                   "It would give up both your chance of a moon and your safest card.")),
    Situation("follow", "when all your cards beat a trick of clubs or diamonds with no points",
              or_not("play your lowest card"),
              lambda f: only_if(f.suit_led & _MINORS and not (f.ducks or f.points), first(f.legal)),
              why=("A later player may still have to go over you.",
                   "You will probably win the trick anyway, so keep the low card to duck with.")),
    Situation("discard", "when you can discard {queen}, and have two lower cards or fewer",
              _DISCARD, lambda f: only_if(f.guards <= 2, f.queen),
              why=("The others can soon force her out of your hand.",
                   "She can still hurt the right rival later.")),
    Situation("discard", "when you can discard a card above {queen}, but have three lower ones",
              _DISCARD, lambda f: only_if(f.guards >= 3, f.over_queen),
              why=("That card could catch her.",
                   "Your low cards protect it, and another card is more dangerous.")),
    Situation("discard", "discarding before any points are taken, without {queen}",
              ("discard from a suit of five or more", "discard from a shorter suit"),
              lambda f: not (f.played & HEARTS or f.queen & ~f.out) and f.suits_of_length(5, 99),
              why=("Its high cards are the most dangerous ones.",
                   "The low cards of a long suit protect its high ones, unlike in a short suit.")),
)
# fmt: on


class HeartsHabits(TrickHabits):
    declared, facts = _SITUATIONS, HeartsFacts

    def __init__(self, *books: Any) -> None:
        super().__init__(*books)
        self.special_cards = special_cards(books)

    def words_for(self, books: Sequence[Any]) -> dict[str, str]:
        return special_words(books)
