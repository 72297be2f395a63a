"""A position that is told from memory, and ways in which its earlier tricks may have gone.

Such a position has the hand and the cards on the table. Whatever else is told narrows the ways, and
the rest is drawn at random.
"""

import functools
import itertools
import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from simcore.cards.notation import (
    SUIT_LETTERS,
    card_words,
    check_copies,
    names_in,
    split_words,
    suit_letter,
)
from simcore.cards.sets import SUITS, Card, Cards, count, each, index_of, suit_of
from simcore.engine.state import seat_after
from simcore.errors import InputError, brief
from simcore.fields import Fields, read_number, seat_reader
from simcore.text import counted
from simcore.tricks.notation.clues import Play
from simcore.tricks.view import TrickRules

FIELDS = ("trick", "unseen", "gone", "void", "tricks", "points")
_SMALL_RANKS = "45362789"  # an x stands for the first of these that is free
_OTHER_CARD_FIELDS = ("plays", "trick", "unseen", "gone", "passed", "turned", "kitty")


def with_small_cards(fields: Fields, book: TrickRules) -> list[str] | None:
    """Replace each x in a hand such as "AKxx" by a low card. Return None if there is no x."""
    words = fields.peek("hand", card_words) or []
    if not any(map(_suit_of_x, words)):
        return None
    names = names_in(book)
    others = (card for name in _OTHER_CARD_FIELDS for card in _cards_in(fields, name, book))
    taken = Counter([*others, *(names.parse(word) for word in words if not _suit_of_x(word))])
    hand = []
    for word in words:
        letter = _suit_of_x(word)
        small = (names.cards[rank + letter] for rank in _SMALL_RANKS * bool(letter))
        free = (n for n in small if n & SUIT_LETTERS[letter] & book.deck and not taken[n])
        if (card := next(free, None) if letter else names.parse(word)) is None:
            raise InputError(f"hand: no small card is left for {brief(word)}; name its rank")
        taken[card] += bool(letter)
        hand.append(names.of[card])
    return hand


def _suit_of_x(word: object) -> str:
    rest, found = re.subn("x", "", str(word), flags=re.IGNORECASE)
    return (suit_letter(rest) or "") if found == 1 else ""


def _cards_in(fields: Fields, name: str, book: TrickRules) -> list[Card]:
    def read(value: Any) -> list[Card]:
        items = [n[1] if isinstance(n, list) and n[1:] else n for n in split_words(value)]
        return names_in(book).parse_all(value if isinstance(value, str) else items)

    return fields.peek(name, read) or []


@dataclass(frozen=True)
class History:
    """Made-up earlier tricks that fit a position from memory.

    They say which cards each seat has played and taken. The order of those cards is arbitrary.
    """

    plays: list[Play]  # with those on the table
    taken: list[list[Card]]  # by seat
    voids: list[Cards]

    @property
    def untold(self) -> int:
        return sum(map(len, self.taken))


@dataclass(frozen=True)
class Memory:
    """What a seat remembers. `tricks` and `points` go by seat, and are None if untold."""

    book: TrickRules
    seat: int
    hand: list[Card]
    trick: list[Card]
    tricks_over: int
    unseen: list[Card]
    gone: list[Card]
    unplaced: list[Card]  # the other cards, which may be gone or held
    voids: list[Cards]
    tricks: list[int] | None
    points: list[int] | None

    @classmethod
    def read(cls, fields: Fields, book: TrickRules, hand_size: int) -> "Memory":
        """Take the fields that only such a position has, and refuse what cannot be."""
        hand, trick, unseen, gone, received, aside = (
            _cards_in(fields, name, book)
            for name in ("hand", "trick", "unseen", "gone", "received", "turned")
        )
        aside += _cards_in(fields, "discarded", book) + _cards_in(fields, "kitty", book)
        gone += (Counter(received) - Counter(hand + gone)).elements()
        gone = list((Counter(gone) - Counter([] if book.deck_twice else trick)).elements())
        check_copies(book, told := [*hand, *trick, *unseen, *gone, *aside])
        deck = Counter([*each(book.deck), *each(book.deck_twice)])
        memory = cls(
            book=book,
            seat=fields.peek("seat", seat_reader(book.players)) or 0,
            hand=hand,
            trick=trick,
            tricks_over=hand_size - len(hand),
            unseen=unseen,
            gone=gone,
            unplaced=list((deck - Counter(told)).elements()),
            voids=fields.peek("void", functools.partial(_read_voids, book)) or [0] * book.players,
            tricks=fields.peek("tricks", read_number, book.players),
            points=fields.peek("points", read_number, book.players),
        )
        memory._check()
        for name in FIELDS:
            fields.rest.pop(name, None)
        return memory

    @property
    def leader(self) -> int:
        return (self.seat - len(self.trick)) % self.book.players

    def _check(self) -> None:
        book, over = self.book, counted(self.tricks_over, "trick")
        if len(self.trick) >= book.players:
            raise InputError(f"trick: at most {book.players - 1} cards come before yours")
        if len(self.gone) > book.players * self.tricks_over:
            raise InputError(f"gone has {len(self.gone)} cards, but your hand shows only {over}")
        if self.voids[self.seat] & sum(set(self.hand)):
            raise InputError(f"void: seat {self.seat} is yours, and your hand has that suit")
        if self.tricks and (sum(self.tricks) != self.tricks_over or min(self.tricks) < 0):
            raise InputError(f"tricks add up to {sum(self.tricks)}, but your hand shows {over}")
        if self.tricks and not (self.tricks[self.leader] or book.lead_rotates):
            raise InputError(f"tricks: seat {self.leader} leads, so it has taken one; check --seat")
        if self.points and not book.point_cards:
            raise InputError("no card is worth points under these rules; give --tricks")

    def draw(self, chance: random.Random) -> History:
        """Draw a random history that fits the position. A failed attempt raises InputError."""
        players, unplaced = self.book.players, chance.sample(self.unplaced, len(self.unplaced))
        taken: list[list[Card]] = [[] for _ in range(players)]
        gone, unseen = chance.sample(self.gone, len(self.gone)), list(self.unseen)
        if self.points:
            unseen += self._share_points(taken, gone, unplaced, chance)
        rest = self._not_held(unseen, unplaced, chance)
        counts = self._trick_counts(taken, chance)
        lacking = players * self.tricks_over - len(gone) - sum(map(len, taken))
        if not 0 <= lacking <= len(rest):
            raise InputError("the cards that are gone do not fit the points and the tricks")
        gone += rest[:lacking]
        chance.shuffle(gone)
        for cards, tricks in zip(taken, counts, strict=True):
            cards.extend([gone.pop() for _ in range(players * tricks - len(cards))])
        earlier = chance.sample([*itertools.chain(*taken)], players * self.tricks_over)
        seats = ((self.leader + n) % players for n in itertools.count())
        return History(list(zip(seats, earlier + self.trick, strict=False)), taken, self.voids)

    def _share_points(
        self, taken: list[list[Card]], gone: list[Card], unplaced: list[Card], chance: random.Random
    ) -> list[Card]:
        """Move cards into `taken` until each seat has its points. Return the scoring cards left."""

        def value(card: Card) -> int:
            return self.book.values[index_of(card)]

        lacking, left = list(self.points or ()), []
        # The dearest cards go first, and any that may be left is left as often as others are.
        part_gone = self.tricks_over / (self.tricks_over + len(self.hand))
        cards = [(card, True) for card in gone] + [(card, False) for card in unplaced]
        for card, is_gone in sorted(
            cards, key=lambda own: (value(own[0]) > 0, -value(own[0]), not own[1])
        ):
            if not value(card):
                continue
            (gone if is_gone else unplaced).remove(card)
            takers = [n for n, own in enumerate(lacking) if own >= value(card) or value(card) < 0]
            is_free = value(card) != 1 and not is_gone and chance.random() > part_gone
            if takers and not is_free:
                taken[seat := chance.choice(takers)].append(card)
                lacking[seat] -= value(card)
            elif is_gone:
                raise InputError("the points leave out some cards that are gone; check --points")
            else:
                left.append(card)
        if any(lacking):
            raise InputError("no cards give these points; check --points, --gone and --unseen")
        return left

    def _not_held(
        self, unseen: list[Card], unplaced: list[Card], chance: random.Random
    ) -> list[Card]:
        """Choose the opponents' cards, `unseen` before `unplaced`. Return the rest of `unplaced`.

        A card is taken if the others can still hold all the taken ones, by Hall's condition: no set
        of suits may have more cards than there is room at the seats that hold any of those suits.
        """
        players, voids = self.book.players, list(self.voids)
        room = [len(self.hand) * (seat != self.seat) for seat in range(players)]
        for turn, card in enumerate(self.trick):
            room[seat := seat_after(self.leader, turn, players)] -= 1
            voids[seat] |= suit_of(self.trick[0]) * (not card & suit_of(self.trick[0]))
        groups = [sum(own) for size in range(1, 5) for own in itertools.combinations(SUITS, size)]
        slack = {
            suits: sum(own for own, void in zip(room, voids, strict=True) if suits & ~void)
            for suits in groups
        }

        def hold(card: Card) -> bool:
            if fits := all(slack[suits] for suits in groups if card & suits):
                slack.update((suits, slack[suits] - 1) for suits in groups if card & suits)
            return fits

        # A scoring card that nobody holds may be among those that were never dealt.
        has_spare = count(self.book.deck) + count(self.book.deck_twice) > players * (
            len(self.hand) + self.tricks_over
        )
        if not all(hold(card) or (has_spare and card not in self.unseen) for card in unseen):
            raise InputError("no deal fits: the others cannot hold the unseen cards")
        rest = [card for card in unplaced if not hold(card)]
        if slack[groups[-1]]:
            raise InputError("no deal fits: too few cards are left for the others' hands")
        return rest

    def _trick_counts(self, taken: list[list[Card]], chance: random.Random) -> list[int]:
        players = self.book.players
        counts = [-(-len(cards) // players) for cards in taken]
        counts[self.leader] = counts[self.leader] or int(not self.book.lead_rotates)
        told = self.tricks or counts
        if sum(counts) > self.tricks_over or any(map(int.__gt__, counts, told)):
            raise InputError("the points do not fit into the tricks; check --points and --tricks")
        for seat in chance.choices(range(players), k=self.tricks_over - sum(counts)):
            counts[seat] += 1
        return self.tricks or counts


def _read_voids(book: TrickRules, value: Any) -> list[Cards]:
    """Read items such as 2:CD, or a table of suits by seat."""
    texts: Iterable[object] = [value] if isinstance(value, str) else value
    if isinstance(value, dict):
        texts = (
            f"{seat}:{' '.join(suits)}" if isinstance(suits, list) else f"{seat}:{suits}"
            for seat, suits in value.items()
        )
    elif not isinstance(value, str):
        texts = split_words(value)
    voids = [0] * book.players
    for item in (part for text in texts for part in re.split(r"[\s,;]+(?=\d+ ?:)", str(text))):
        seat, colon, suits = item.partition(":")
        words = [
            n
            for word in split_words(suits)
            for n in ([word] if suit_letter(str(word)) else str(word))
        ]
        letters = [suit_letter(str(word)) for word in words]
        if not (colon and letters and all(letters)):
            raise InputError(f"name the seat and then its suits, as in 2:CD; not {brief(item)}")
        for letter in filter(None, letters):
            voids[seat_reader(book.players)(seat)] |= SUIT_LETTERS[letter]
    return voids
