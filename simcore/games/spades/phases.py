"""All that comes before the first trick in Spades: a draw, blind bids, bids and exchanges.

Each phase has a function that asks its next question, or else starts the next phase.
"""

from simcore.cards.sets import NO_CARD, Card, Cards, only_if
from simcore.cards.streams import draw_card
from simcore.compiler.primitives import clear, inline
from simcore.games.spades.bidding import (
    exchange_size,
    is_nil,
    is_unbid,
    seat_in_turn,
    set_blind_offers,
    set_legal_bids,
    take_bid,
    take_blind_bid,
)
from simcore.games.spades.layout import (
    DEAL_ALL,
    DEAL_DRAW_ONE,
    DEAL_DRAW_TWO,
    NO_BID,
    SpadesEvents,
    SpadesRules,
    SpadesSeat,
    SpadesState,
    SpadesTable,
)
from simcore.games.spades.narrowing import narrow_bids, narrow_blind_bids
from simcore.tricks.deal import deal_all, pick_up
from simcore.tricks.passing import ask_for_cards, hand_over, set_aside
from simcore.tricks.play import is_legal_card
from simcore.tricks.rulebook import ALLOW_BID, MAX_SEATS
from simcore.tricks.seats import seat_after
from simcore.tricks.state import BID, BLIND, DRAW, NO_DECISION, PASS, ask


def clear_bids(state: SpadesState) -> None:
    table = state.table
    clear(table.estimates)
    clear(table.contracts)
    state.stock = NO_CARD
    for seat in range(MAX_SEATS):
        table.bids[seat] = NO_BID
    for seat in range(table.rules.players):
        own = state.seats[seat]
        own.min_bid = own.max_bid = own.barred_bids = 0
        own.may_nil = own.may_blind_nil = own.may_blind_six = False


def deal(state: SpadesState) -> None:
    if state.table.rules.deal == DEAL_ALL:
        deal_all(state)
    else:
        state.stock = state.table.rules.deck
        clear(state.dealt)


def is_misdeal(rules: SpadesRules, hand: Cards) -> bool:
    lacks_spades = rules.needed_spades != 0 and hand & rules.needed_spades == 0
    return lacks_spades or (rules.needed_faces != 0 and hand & rules.needed_faces == 0)


def open_hand(state: SpadesState) -> None:
    offer_draw(state)


@inline
def apply_before_play(state: SpadesState, decision: int, move: int) -> bool:
    table, own = state.table, state.seats[state.to_move]
    if decision == BID and take_bid(table, own, move):
        table.turn += 1
        ask_for_bid(state)
    elif decision == BLIND and take_blind_bid(table, own, move):
        table.turn += 1
        offer_blind_bid(state)
    elif decision == PASS and set_aside(state, move):
        ask_for_exchange(state)
    elif decision == DRAW and _keep(state, move):
        table.turn += 1
        offer_draw(state)
    else:
        return False
    return True


@inline
def offer_draw(state: SpadesState) -> None:
    table, stock = state.table, state.stock
    if not stock:
        table.turn = 0
        offer_blind_bid(state)
        return
    seat, top = (table.dealer + table.turn + 1) & 1, draw_card(state.shuffle, stock)
    state.second_card = draw_card(state.shuffle, stock ^ top)
    state.stock = stock ^ top ^ state.second_card
    state.seats[seat].legal = top | only_if(table.rules.deal == DEAL_DRAW_TWO, state.second_card)
    ask(state, seat, DRAW)


@inline
def _keep(state: SpadesState, card: Card) -> bool:
    own = state.seats[state.to_move]
    if card == NO_CARD and state.table.rules.deal == DEAL_DRAW_ONE:
        card = state.second_card
    elif not is_legal_card(own, card):
        return False
    own.discarded |= (own.legal | state.second_card) ^ card
    own.hand = state.dealt[state.to_move].cards = own.hand | card
    own.legal = NO_CARD
    return True


@inline
def offer_blind_bid(state: SpadesState) -> None:
    table, rules = state.table, state.table.rules
    if is_unbid(table):
        for seat in range(rules.players):
            table.bids[seat] = 0
    while table.turn < rules.players and (rules.offers_blind_nil or rules.offers_blind_six):
        own = state.seats[seat_in_turn(table, table.turn)]
        set_blind_offers(table, own)
        if rules.has_hook[ALLOW_BID]:
            narrow_blind_bids(table, own, state.events)
        if own.may_blind_nil or own.may_blind_six:
            ask(state, own.seat, BLIND)
            return
        table.turn += 1
    pick_up(state)
    table.turn = 0
    ask_for_bid(state)


@inline
def offer_bids(table: SpadesTable, own: SpadesSeat, events: SpadesEvents) -> None:
    set_legal_bids(table, own)
    if table.rules.narrows_bids:
        narrow_bids(table, own, events)


@inline
def ask_for_bid(state: SpadesState) -> None:
    table = state.table
    while table.turn < table.rules.players:
        seat = seat_in_turn(table, table.turn)
        if table.bids[seat] == NO_BID:
            offer_bids(table, state.seats[seat], state.events)
            ask(state, seat, BID)
            return
        table.turn += 1
    has_nil = False
    for seat in range(table.rules.players):
        has_nil |= is_nil(table.bids[seat])
    table.turn, state.decision = 0, NO_DECISION
    if has_nil:
        ask_for_exchange(state)


def ask_for_exchange(state: SpadesState) -> None:
    """Each seat has two turns: in the first it gives, and in the second its partner gives back."""
    table, rules = state.table, state.table.rules
    while table.turn < 2 * rules.players:
        giver = seat_in_turn(table, table.turn >> 1)
        size = exchange_size(table, giver)
        if size:
            receiver = seat_after(giver, rules.sides, rules.players)
            if table.turn & 1:
                giver, receiver = receiver, giver
            if ask_for_cards(state, giver, size):
                return
            hand_over(state.given[giver], state.seats[receiver])
            face_up = table.shown[giver] & state.given[giver].cards
            table.shown[giver] ^= face_up
            table.shown[receiver] |= face_up
        table.turn += 1 if size else 2
    state.decision = NO_DECISION
