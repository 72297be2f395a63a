"""Encodes a decision for a learner, from the table and the seat's own cards alone."""

from simcore.cards.sets import NO_CARD, Cards, each, first, only_if, suit_of
from simcore.compiler.primitives import inline, local, scratch
from simcore.compiler.structs import struct
from simcore.games.hearts import features as hearts
from simcore.games.layouts import Rulebook, Seat, State, Table
from simcore.games.spades import features as spades
from simcore.games.spades.layout import DEAL_DRAW_ONE
from simcore.games.spades.scoring import cost_of_bags
from simcore.tricks import features as common
from simcore.tricks.encoding import (
    BIDDING,
    MOST_MOVES,
    STANDING,
    Encoding,
    RowCount,
    Writer,
    end_move,
    end_position,
    start_move,
)
from simcore.tricks.state import DRAW

FEATURE_ROWS = max(hearts.SPACE.size, spades.SPACE.size)


@struct
class Facts(hearts.HeartsFacts, spades.SpadesFacts): ...


def encode(table: Table, own: Seat, decision: int, encoding: Encoding) -> None:
    """A pass is chosen a card at a time. Of cards that nothing tells apart, one is listed."""
    writer, facts = (encoding, local(RowCount)), scratch(Facts)
    common.gather_facts(table, own, decision, facts)
    is_spades = table.rules.is_spades
    receiver = spades.receiver(table, own) if is_spades else hearts.receiver(table, own)
    common.note_position(writer, table, own, facts, receiver)
    if is_spades:
        spades.note_position(writer, table, own, facts)
    else:
        hearts.note_position(writer, table, own, facts)
    end_position(writer, facts.context)
    if facts.context == BIDDING:
        spades.note_bids(writer, table, own, facts, decision)
        return
    cards = distinct_cards(table, own.legal, facts.out | facts.best)
    while cards and encoding.move_count < MOST_MOVES:
        suit = suit_of(first(cards))
        _note_cards(writer, table, own, facts, cards & suit, suit)
        cards &= ~suit
    if decision == DRAW and table.rules.deal == DEAL_DRAW_ONE:
        common.note_next_card(writer)
        start_move(writer, NO_CARD)
        end_move(writer)


@inline
def _note_cards(
    writer: Writer, table: Table, own: Seat, facts: Facts, cards: Cards, suit: Cards
) -> None:
    is_spades, voids = table.rules.is_spades, common.voids_behind(table, own, facts, suit)
    kind = (
        spades.suit_kind(own, facts, suit)
        if is_spades
        else hearts.suit_kind(table, own, facts, suit)
    )
    common.note_suit(writer, own, facts, suit, kind, voids)
    if is_spades:
        spades.note_suit(writer, table, own, facts, suit)
    for card in each(cards):
        start_move(writer, card)
        common.note_card(writer, table, own, facts, card, kind, voids)
        if is_spades:
            spades.note_card(writer, table, own, facts, card)
        else:
            hearts.note_card(writer, table, own, facts, card)
        end_move(writer)


def distinct_cards(table: Table, cards: Cards, others: Cards) -> Cards:
    """The lowest of each run of cards that none of the others separates, and that count alike."""
    distinct, before = cards, NO_CARD
    for card in each(cards):
        is_next = (before & suit_of(card) != 0) & (others & (card << 1) - before == 0)
        is_alike = table.rules.is_spades or hearts.are_worth_the_same(table.rules, before, card)
        is_alike &= (before | card) & table.rules.unlike_cards == 0
        distinct ^= only_if(is_next & is_alike, card)
        before = card
    return distinct


def encode_hidden(state: State, encoding: Encoding) -> None:
    """For the critic: the hidden hands, as one move in place of an encoded decision's moves."""
    writer = encoding, local(RowCount)
    writer[1].rows, encoding.move_count = encoding.position_end, 0
    start_move(writer, 0)
    common.note_hidden(writer, state)
    if not state.table.rules.is_spades:
        hearts.note_hidden(writer, state)
    end_move(writer)


def encode_standing(table: Table, hands_left: int, encoding: Encoding) -> None:
    """Between two hands. Each side is a move, and a softmax over them gives the chances to win."""
    writer = encoding, local(RowCount)
    end_position(writer, STANDING)
    for side in range(table.rules.sides):
        start_move(writer, side)
        common.note_standing(writer, table, side, hands_left)
        if table.rules.is_spades:
            spades.note_standing(writer, table, side)
        end_move(writer)


def standing(table: Table, side: int) -> float:
    """A side's total, signed so that more is better, less what its bags are likely to cost."""
    debt = cost_of_bags(table, side) if table.rules.is_spades and table.rules.max_hands > 1 else 0.0
    return table.rules.sign * table.totals[side] - debt


def slip_temperature(rules: Rulebook, slips: float) -> float:
    """The softmax temperature at which a network plays at a level: 1 is casual, and 2 novice."""
    casual, novice = spades.SLIP_TEMPERATURES if rules.is_spades else hearts.SLIP_TEMPERATURES
    return casual * slips if slips <= 1 else casual + (novice - casual) * (slips - 1)
