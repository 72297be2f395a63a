"""The observation and the actions of trick games. docs/machine-learning.md has their table.

Seats are counted from the observer's own, to the left. An action is one card or one bid.
"""

import functools
from typing import Annotated, Any

from simcore.cards.notation import STANDARD, CardNames, names_in
from simcore.cards.sets import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    NO_CARD,
    SPADES,
    Card,
    Cards,
    count,
    each,
    index_of,
)
from simcore.compiler.primitives import copy, inline, like, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.observing import (
    Layout,
    Observation,
    ObservationRow,
    Observations,
    Place,
    add_number,
)
from simcore.engine.state import NO_DECISION, seat_after
from simcore.tricks import codes
from simcore.tricks.hand.bidding import is_nil, may_bid
from simcore.tricks.notation.decisions import BIDS, DECISIONS
from simcore.tricks.view import TrickRules, TrickSeat, TrickTable

CARDS = 54
_SUITS = (CLUBS, DIAMONDS, HEARTS, SPADES)
_TOTAL_LIMIT = 10_000


LAYOUT = Layout()
_HAND = LAYOUT.add("hand", CARDS, high=2)
_LEGAL = LAYOUT.add("legal", CARDS)
_PASSED = LAYOUT.add("passed", CARDS)
_RECEIVED = LAYOUT.add("received", CARDS)
_DISCARDED = LAYOUT.add("discarded", CARDS)
_TRICK = LAYOUT.add("trick", CARDS, by_seat=True)
_PLAYED = LAYOUT.add("played", CARDS, by_seat=True, high=2)
_WHEN = LAYOUT.add("when", CARDS)
_TAKEN = LAYOUT.add("taken", CARDS, by_seat=True, high=2)
_SHOWN = LAYOUT.add("shown", CARDS, by_seat=True)
_VOIDS = LAYOUT.add("voids", len(_SUITS), by_seat=True)
_ASK = LAYOUT.add("ask", len(DECISIONS))
_COUNT = LAYOUT.add("count", high=3)
_PASS_TO = LAYOUT.add("pass_to", by_seat=True)
_PASS_WAY = LAYOUT.add("pass_way", 2)
_LOCKED = LAYOUT.add("locked")
_LEADER = LAYOUT.add("leader", by_seat=True)
_DEALER = LAYOUT.add("dealer", by_seat=True)
_OWN_SIDE = LAYOUT.add("own_side", by_seat=True)
_TRICKS = LAYOUT.add("tricks", by_seat=True, high=3)
_TOTALS = LAYOUT.add("totals", by_seat=True, low=-100, high=100)
_HAND_NUMBER = LAYOUT.add("hand_number", high=100)


@struct
class CardOrder(Struct):
    """A card's number in an observation goes by its name, while its bit depends on the rules."""

    number_of: Annotated[Array[int], 64]  # by `index_of`
    card_of: Annotated[Array[Card], CARDS]


@inline
def add_cards_to(row: ObservationRow, place: Place, steps: int, cards: Cards) -> None:
    for card in each(cards):
        add_number(row, place, steps * CARDS + row[0].order.number_of[index_of(card)], 1)


def _observe_cards(row: ObservationRow, table: TrickTable, own: TrickSeat, decision: int) -> None:
    """`decision` is NO_DECISION for a seat that is not to move."""
    rules, players = table.rules, row[2]
    add_cards_to(row, _HAND, 0, own.hand)
    add_cards_to(row, _HAND, 0, own.twice)
    add_cards_to(row, _PASSED, 0, own.passed)
    add_cards_to(row, _RECEIVED, 0, own.received)
    add_cards_to(row, _DISCARDED, 0, own.discarded)
    if decision != NO_DECISION:
        add_cards_to(row, _LEGAL, 0, own.legal)
        add_number(row, _ASK, decision, 1)
        add_number(row, _COUNT, 0, own.count / 10)
    _add_plays(row, table, own.seat)
    for steps in range(players):
        seat = seat_after(own.seat, steps, players)
        add_cards_to(row, _TAKEN, steps, table.taken[seat])
        add_cards_to(row, _TAKEN, steps, table.taken_twice[seat])
        add_cards_to(row, _SHOWN, steps, table.shown[seat])
        for suit in range(len(_SUITS)):
            add_number(
                row, _VOIDS, steps * len(_SUITS) + suit, table.voids[seat] & _SUITS[suit] != 0
            )
        has_lead = seat == table.leader and (table.leading or table.play_count > 0)
        total = min(max(table.totals[rules.side_of[seat]], -_TOTAL_LIMIT), _TOTAL_LIMIT)
        add_number(row, _LEADER, steps, has_lead)
        add_number(row, _DEALER, steps, seat == table.dealer)
        add_number(row, _OWN_SIDE, steps, rules.side_of[seat] == own.side)
        add_number(row, _TRICKS, steps, table.tricks[seat] / 10)
        add_number(row, _TOTALS, steps, total / 100)
    # In a scatter, `pass_offset` is that of the seat to move.
    if decision != NO_DECISION or table.pass_way != codes.SCATTER:
        add_number(row, _PASS_TO, table.pass_offset, table.pass_offset != 0)
    add_number(row, _PASS_WAY, 0, table.pass_way == codes.SCATTER)
    add_number(row, _PASS_WAY, 1, table.pass_way == codes.MIXER)
    add_number(row, _LOCKED, 0, table.locked != 0)
    add_number(row, _HAND_NUMBER, 0, table.hand_number / 10)


@inline
def _add_plays(row: ObservationRow, table: TrickTable, observer: int) -> None:
    rows, start, players = row
    when = start + _WHEN[0] + _WHEN[1] * players
    for trick in range(table.trick_number + 1):
        first = trick * players
        turns = min(table.play_count - first, players)
        leader = seat_after(table.leaders[trick], players - observer, players)
        place, time = _PLAYED if turns == players else _TRICK, (trick + 1) / table.hand_size
        for turn in range(turns):
            card = rows.order.number_of[index_of(table.plays[first + turn])]
            add_number(row, place, seat_after(leader, turn, players) * CARDS + card, 1)
            rows.numbers[when + card] = time


_HAS_BID = LAYOUT.add("has_bid", by_seat=True)
_BIDS = LAYOUT.add("bids", by_seat=True, high=3)
_NILS = LAYOUT.add("nils", by_seat=True)
_BLINDS = LAYOUT.add("blinds", by_seat=True)
_ESTIMATES = LAYOUT.add("estimates", by_seat=True, high=3)
_CONTRACTS = LAYOUT.add("contracts", by_seat=True, high=10)
_BAGS = LAYOUT.add("bags", by_seat=True, high=100)
_SETS = LAYOUT.add("sets", by_seat=True, high=100)

# The last action declines a blind bid or a drawn card.
ACTIONS: tuple[int | str, ...] = (*STANDARD.cards, *range(codes.MAX_TRICKS + 1), *BIDS, "decline")
_LAST_NUMBER, _DECLINE = CARDS + codes.MAX_TRICKS, len(ACTIONS) - 1


def observe_bids(row: ObservationRow, table: TrickTable, own: TrickSeat) -> None:
    for steps in range(table.rules.players):
        seat = seat_after(own.seat, steps, table.rules.players)
        bid, side = table.bids[seat], table.rules.side_of[seat]
        add_number(row, _HAS_BID, steps, bid != codes.NO_BID)
        add_number(row, _BIDS, steps, max(bid, 0) / 10)
        add_number(row, _NILS, steps, is_nil(bid))
        add_number(row, _BLINDS, steps, (bid == codes.BLIND_NIL) | (bid == codes.BLIND_SIX))
        add_number(row, _ESTIMATES, steps, table.estimates[seat] / 10)
        add_number(row, _CONTRACTS, steps, table.contracts[side] / 10)
        add_number(row, _BAGS, steps, min(table.bags[side], 1000) / 10)
        add_number(row, _SETS, steps, table.sets[side] / 10)


def _is_offered(table: TrickTable, own: TrickSeat, decision: int, action: int) -> bool:
    """Whether an action that is no card is legal."""
    bid = _bid_of_action(action)
    if decision == codes.BID:
        return bid >= codes.NIL and may_bid(own, bid)
    if decision == codes.BLIND:
        is_nil_offered = bid == codes.BLIND_NIL and own.may_blind_nil
        return (
            bid == codes.NO_BID or is_nil_offered or (bid == codes.BLIND_SIX and own.may_blind_six)
        )
    return action == _DECLINE and decision == codes.DRAW and table.rules.deal == codes.DEAL_DRAW_ONE


@inline
def _bid_of_action(action: int) -> int:
    """The bids that are not numbers count down from -1, and NO_BID is the last of them."""
    return action - CARDS if action <= _LAST_NUMBER else _LAST_NUMBER - action


class TrickObservations(Observations):
    order: CardOrder

    def observe(
        self, number: int, table: TrickTable, own: TrickSeat, decision: int, picked: Cards
    ) -> None:
        if picked:
            picker = scratch(like(table, TrickSeat))
            copy(picker, own)
            for card in each(picked):
                table.pick_card(picker, card)
            own = picker
        row, start = (self, number * self.row_size, table.rules.players), number * self.mask_size
        _observe_cards(row, table, own, decision)
        self.observe_own(row, table, own)
        if decision == NO_DECISION:
            return
        for card in each(own.legal):
            self.masks[start + self.order.number_of[index_of(card)]] = 1
        for action in range(CARDS, self.mask_size if decision > codes.PASS else 0):
            self.masks[start + action] = _is_offered(table, own, decision, action)

    def observe_own(self, row: ObservationRow, table: Any, own: TrickSeat) -> None:
        """Write the fields that only some games use, such as the bids."""

    def is_legal(
        self, table: TrickTable, own: TrickSeat, decision: int, picked: Cards, action: int
    ) -> bool:
        if not 0 <= action < self.mask_size:
            return False
        if action < CARDS:
            return self.order.card_of[action] & own.legal & ~picked != 0
        return _is_offered(table, own, decision, action)

    def move_of(self, decision: int, action: int) -> int:
        if action < CARDS:
            return self.order.card_of[action]
        return _bid_of_action(action) if decision in (codes.BID, codes.BLIND) else NO_CARD

    def action_of(self, decision: int, move: int) -> int:
        if decision in (codes.BID, codes.BLIND):
            return CARDS + move if move >= 0 else _LAST_NUMBER - move
        return self.order.number_of[index_of(move)] if move else _DECLINE

    def wants_more(self, table: TrickTable, own: TrickSeat, decision: int, picked: Cards) -> bool:
        """With two decks each card is passed at once, so that its twin can follow."""
        return decision == codes.PASS and count(picked) < own.count and not table.rules.deck_twice


@functools.cache
def _card_order(names: CardNames) -> CardOrder:
    order = CardOrder()
    for number, name in enumerate(STANDARD.cards):
        order.card_of[number] = names.cards[name]
        order.number_of[index_of(names.cards[name])] = number
    return order


def _prepare(rows: TrickObservations, book: TrickRules) -> None:
    rows.order = _card_order(names_in(book))


OBSERVATION = Observation(LAYOUT, ACTIONS, _prepare)
