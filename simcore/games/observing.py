"""The one observation and the one list of actions of environments, `choose` and decision tables.

Both are written from the table and the seat's own cards alone. An action is one card or one bid,
so a pass takes an action for each card.
"""

import functools
from typing import Any

import numpy as np

from simcore.cards.notation import STANDARD, CardNames, names_in
from simcore.cards.sets import NO_CARD, Cards, count, each, index_of
from simcore.compiler.primitives import copy, inline, scratch
from simcore.compiler.structs import pointer_to
from simcore.games.layouts import Rulebook, Seat, Table
from simcore.games.spades import observing as spades
from simcore.tricks.observing import CARDS, CardOrder, Observations, observe_cards
from simcore.tricks.passing import pick_card
from simcore.tricks.state import BID, BLIND, NO_DECISION, PASS

OBSERVATION_VERSION = 1  # raise it with any change to LAYOUT or ACTIONS
LAYOUT = spades.LAYOUT
ACTIONS: tuple[int | str, ...] = (*STANDARD.cards, *spades.ACTION_NAMES)
ACTION_COUNT, DECLINE = len(ACTIONS), spades.DECLINE


def card_order(book: Rulebook) -> CardOrder:
    return _card_order(names_in(book))


@functools.cache
def _card_order(names: CardNames) -> CardOrder:
    order = CardOrder()
    for number, name in enumerate(STANDARD.cards):
        order.card_of[number] = names.cards[name]
        order.number_of[index_of(names.cards[name])] = number
    return order


def set_up_rows(rows: Observations, book: Rulebook) -> None:
    rows.row_size, rows.order = LAYOUT.size(book.players), card_order(book)


def new_rows(rows: Observations, size: int) -> tuple[Any, Any]:
    """Fresh arrays of observations and masks, where the next ones will be written."""
    numbers = np.zeros((size, rows.row_size), np.float32)
    masks = np.zeros((size, ACTION_COUNT), np.int8)
    rows.numbers, rows.masks = pointer_to(numbers), pointer_to(masks)
    return numbers, masks


def observe(
    rows: Observations, number: int, table: Table, own: Seat, decision: int, picked: Cards
) -> None:
    """Write one row. `picked` are the cards chosen so far for a pass."""
    if picked:
        picker = scratch(Seat)
        copy(picker, own)
        for card in each(picked):
            pick_card(picker, card)
        own = picker
    row = rows, number * rows.row_size, table.rules.players
    observe_cards(row, table, own, decision)
    if table.rules.is_spades:
        spades.observe_bids(row, table, own)
    if decision == NO_DECISION:
        return
    for card in each(own.legal):
        rows.masks[number * ACTION_COUNT + rows.order.number_of[index_of(card)]] = 1
    for action in range(CARDS, ACTION_COUNT if decision > PASS else 0):
        rows.masks[number * ACTION_COUNT + action] = spades.is_offered(table, own, decision, action)


@inline
def is_legal_action(
    order: CardOrder, table: Table, own: Seat, decision: int, picked: Cards, action: int
) -> bool:
    if not 0 <= action < ACTION_COUNT:
        return False
    if action < CARDS:
        return order.card_of[action] & own.legal & ~picked != 0
    return spades.is_offered(table, own, decision, action)


@inline
def move_of_action(order: CardOrder, decision: int, action: int) -> int:
    """Of a legal action. In a pass it is the one card."""
    if action < CARDS:
        return order.card_of[action]
    return spades.bid_of_action(action) if decision in (BID, BLIND) else NO_CARD


@inline
def action_of_move(order: CardOrder, decision: int, move: int) -> int:
    if decision in (BID, BLIND):
        return spades.action_of_bid(move)
    return order.number_of[index_of(move)] if move else DECLINE


@inline
def wants_more_cards(table: Table, own: Seat, decision: int, picked: Cards) -> bool:
    """With two decks each card is passed at once, so that its twin can follow."""
    return decision == PASS and count(picked) < own.count and not table.rules.deck_twice
