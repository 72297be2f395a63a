"""The facts that situations in trick games go by, and how a player is held to one way."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from typing import Any

from simcore.cards.sets import NO_CARD, SUITS, Card, Cards, above, below, count, each, lowest
from simcore.engine.course import ZERO_BID_BIT
from simcore.engine.guides import Habits, Split
from simcore.engine.state import NOBODY, State, copy_of
from simcore.tricks.codes import BID, NIL, PASS, PLAY
from simcore.tricks.hand import play
from simcore.tricks.hand.bidding import bid_bit, may_bid
from simcore.tricks.notation.decisions import KINDS

_KINDS = list(KINDS)


class Facts:
    """What the seat to move knows, as plain numbers. A game adds its own."""

    def __init__(self, table: Any, own: Any, decision: int, habits: Any) -> None:
        self.table, self.own, self.hand, self.legal = table, own, own.hand, own.legal
        self.out, self.trumps = play.unseen_by(table, own), table.trumps
        self.players, self.played = table.rules.players, table.played
        if decision == BID:
            bids = (bid for bid in range(NIL, own.max_bid + 1) if may_bid(own, bid))
            self.legal = sum(map(bid_bit, bids))
        self.trick, self.suit_led, self.turn = table.trick, table.suit_led, table.position
        self.is_first_trick, self.is_last = not table.trick_number, self.turn == self.players - 1
        self.winners, self.winner = self.legal, NOBODY
        if decision == PLAY and self.turn:
            self.winners = self.legal & play.cards_that_win(table)
            self.winner = play.trick_winner(table, self.turn, self.players, table.rules.deck_twice)
        self.ducks = self.legal & ~self.winners

    def suits_of_length(self, fewest: int, most: int) -> Cards:
        """Return the suits of which the hand holds so many cards."""
        return sum(suit for suit in SUITS if fewest <= count(self.hand & suit) <= most)

    def shortest_suit(self, among: Cards) -> Cards:
        """Return the hand's cards in its shortest suit, of the suits with a card `among` these."""
        held = (self.hand & suit for suit in SUITS if self.hand & suit & among)
        return min(held, key=count, default=NO_CARD)

    @property
    def top_cards(self) -> Cards:
        """The legal cards that no unseen card of their suit can beat."""
        return sum(card for card in each(self.legal) if not above(card) & self.out)

    @property
    def bottom_cards(self) -> Cards:
        """The legal cards that every unseen card of their suit beats, where there is one."""
        cards = each(self.legal)
        return sum(card for card in cards if above(card) & self.out and not below(card) & self.out)

    def voids_of(self, partners: bool) -> Cards:
        """Return the suits that a partner, or else a rival, has failed to follow."""
        sides, suits = self.table.rules.side_of, NO_CARD
        for seat in range(self.players):
            if seat != self.own.seat and (sides[seat] == self.own.side) == partners:
                suits |= self.table.voids[seat]
        return suits


def _runs_of_equals(table: Any, own: Any) -> list[Cards]:
    """Return the legal cards in runs, each of cards that nothing in play tells apart."""
    if own.legal & own.legal - 1 == 0:
        return [own.legal]
    others = play.unseen_by(table, own) | table.trick
    runs, lowest_cards = [], play.distinct_cards(table, own.legal, others)
    for card in each(own.legal):
        if card & lowest_cards:
            runs.append(card)
        runs[-1] |= card
    return runs


class TrickHabits(Habits):
    facts: type[Facts] = Facts

    def __init__(self, *books: Any) -> None:
        super().__init__(*books)
        self._by_kind = defaultdict(list)
        for place, situation in enumerate(self.situations):
            self._by_kind[situation.kind].append((place, situation))

    def splits(self, state: Any, wanted: Container[int] | None = None) -> Iterator[Split]:
        table, own, decision = state.table, state.seats[state.to_move], state.decision
        of_kind = self._by_kind[_KINDS[table.kind_of(own, decision)]]
        if not (situations := [each for each in of_kind if wanted is None or each[0] in wanted]):
            return
        runs = _runs_of_equals(table, own) if decision == PLAY else []
        if len(runs) == 1 or decision not in (PLAY, PASS, BID):
            return
        facts = self.facts(table, own, decision, self)
        for place, situation in situations:
            if not (first := situation.first(facts) & facts.legal):
                continue
            among = facts.legal & situation.among(facts) if situation.among else facts.legal
            first = among & (sum(run for run in runs if run & first & among) or first)
            second = among & ~first
            is_too_many = situation.takes_all and count(first) > own.count
            if (
                first
                and second
                and not (decision == PASS and (count(second) < own.count or is_too_many))
            ):
                yield Split(place, (first, second))

    def way_of(self, state: Any, split: Split, move: int) -> int | None:
        first, second = split.moves
        if state.decision == PASS:
            is_first = move & first == first if self._takes_all(split) else move & first
            return 0 if is_first else 1
        bit = bid_bit(move) if state.decision == BID else move
        return 0 if bit & first else 1 if bit & second else None

    def best_move(self, state: Any, split: Split, way: int, ask: Callable[[State], int]) -> int:
        narrowed, allowed = copy_of(state), split.moves[way]
        own = narrowed.seats[state.to_move]
        if state.decision == PASS:
            return self._best_pass(narrowed, split, way, ask)
        if state.decision == BID:
            own.barred_bids |= ~allowed >> ZERO_BID_BIT & (2 << max(own.max_bid, 0)) - 1
            own.may_nil = bool(allowed & bid_bit(NIL))
        else:
            own.legal = allowed
        return ask(narrowed)

    def _takes_all(self, split: Split) -> bool:
        return self.situations[split.situation].takes_all

    def _best_pass(self, state: Any, split: Split, way: int, ask: Callable[[State], int]) -> Cards:
        own, cards = state.seats[state.to_move], split.moves[0]
        if way == 1:
            own.legal &= ~(lowest(cards) if self._takes_all(split) else cards)
            return ask(state)
        forced = cards if self._takes_all(split) else _best_single(state, cards, ask)
        for card in each(forced):
            state.table.pick_card(own, card)
        return forced | ask(state) if own.count else forced


def _best_single(state: Any, cards: Cards, ask: Callable[[State], int]) -> Card:
    single = copy_of(state)
    single.seats[state.to_move].legal, single.seats[state.to_move].count = cards, 1
    return ask(single)
