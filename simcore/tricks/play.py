"""Playing the cards: what may be played, and who takes the trick."""

from typing import Protocol

from simcore.cards.sets import (
    CLUBS,
    NO_CARD,
    Card,
    Cards,
    above,
    first,
    is_one_card,
    last,
    narrow,
    only_if,
    prefer,
    suit_of,
)
from simcore.cards.streams import branch_off
from simcore.compiler.primitives import inline, where
from simcore.compiler.structs import Array
from simcore.tricks.rulebook import (
    IDENTICAL_CANCEL,
    IDENTICAL_FIRST,
    IDENTICAL_LAST,
    LEAD_ANY_CLUB,
    LEAD_DEALER,
    LEAD_LEFT_OF_DEALER,
    LEAD_LOWEST_CLUB,
    TrickRules,
)
from simcore.tricks.seats import seat_after
from simcore.tricks.state import (
    NO_DECISION,
    NOBODY,
    PLAY,
    TrickState,
    ask,
    choice_stream,
    remove_cards,
)
from simcore.tricks.view import BySeat, TrickSeat, TrickTable


class AnyTable(Protocol):
    """A plain table, or one with a table in each lane."""

    trick: Cards
    trick_twice: Cards
    suit_led: Cards
    leader: int
    dealer: int
    trick_number: int
    plays: Array[Card]

    @property
    def rules(self) -> TrickRules: ...


def legal_leads(rules: TrickRules, hand: Cards, allowed: Cards, locked: Cards) -> Cards:
    """`allowed` is what the opening lead and the first trick leave of the hand."""
    if rules.free_leads:
        return narrow(allowed, ~only_if(hand & ~rules.free_leads != 0, locked))
    return narrow(allowed, ~locked)


def legal_follows(hand: Cards, suit_led: Cards, barred: Cards) -> Cards:
    cards = narrow(hand, suit_led)
    return narrow(cards, ~barred) if barred else cards


def opening_cards(rules: TrickRules, hand: Cards) -> Cards:
    """What the opening lead and the first trick leave the first leader, who has the lowest club."""
    if rules.opening_lead == LEAD_LOWEST_CLUB:
        hand = narrow(hand, first(hand & CLUBS))
    elif rules.opening_lead == LEAD_ANY_CLUB:
        hand = narrow(hand, CLUBS)
    return narrow(hand, ~rules.barred)


def legal_cards(table: TrickTable, hand: Cards) -> Cards:
    """What the seat to move could play if this were its hand."""
    if not table.leading:
        return legal_follows(hand, table.suit_led, table.barred)
    allowed = hand if table.trick_number else opening_cards(table.rules, hand)
    return legal_leads(table.rules, hand, allowed, table.locked)


def locked_after(rules: TrickRules, played: Cards) -> Cards:
    return only_if(played & rules.breakers == 0, rules.locked)


def top_card(rules: TrickRules, cards: Cards, suit_led: Cards) -> Card:
    """The highest trump, or else the highest card of the suit led."""
    return last(prefer(cards & rules.trumps, cards & suit_led))


def winning_card(table: AnyTable) -> Card:
    """The card that takes the trick as it stands; NO_CARD if none does."""
    cancelled = only_if(table.rules.identical == IDENTICAL_CANCEL, table.trick_twice)
    return top_card(table.rules, table.trick & ~cancelled, table.suit_led)


def cards_above(rules: TrickRules, card: Card) -> Cards:
    """Those that beat it."""
    return above(card) | only_if(card & rules.trumps == 0, rules.trumps)


def cards_that_win(table: AnyTable) -> Cards:
    """Those that would be taking the trick if played to it now, after its lead."""
    rules, best = table.rules, winning_card(table)
    stronger = cards_above(rules, best)
    if rules.deck_twice:
        stronger |= only_if(best == NO_CARD, table.suit_led)
        stronger |= only_if(rules.identical == IDENTICAL_LAST, best)
        stronger &= ~only_if(rules.identical == IDENTICAL_CANCEL, table.trick)
    return stronger


@inline
def seat_that_played(
    table: AnyTable, card: Card, turns: int, players: int, first_wins: bool
) -> int:
    """Who played this card among the trick's first turns."""
    start, place = table.trick_number * players, 0
    for step in range(turns):
        turn = turns - 1 - step if first_wins else step
        place = where(table.plays[start + turn] & card != 0, turn, place)
    return seat_after(table.leader, place, players)


@inline
def trick_winner(table: AnyTable, turns: int, players: int, two_decks: bool) -> int:
    """The seat that takes the trick after so many turns, or NOBODY."""
    card = winning_card(table) if two_decks else top_card(table.rules, table.trick, table.suit_led)
    if two_decks and table.rules.identical == IDENTICAL_FIRST:
        seat = seat_that_played(table, card, turns, players, True)
    else:
        seat = seat_that_played(table, card, turns, players, False)
    return where(card == NO_CARD, NOBODY, seat) if two_decks or turns == 0 else seat


def opening_leader(table: AnyTable, hands: BySeat) -> int:
    rules = table.rules
    if rules.opening_lead == LEAD_DEALER:
        return table.dealer
    leader = seat_after(table.dealer, 1, rules.players)
    if rules.opening_lead != LEAD_LEFT_OF_DEALER:
        held = NO_CARD
        for seat in range(rules.players):
            held |= hands[seat]
        for turn in range(rules.players, 0, -1):
            seat = seat_after(table.dealer, turn, rules.players)
            leader = where(hands[seat] & first(held & CLUBS) != 0, seat, leader)
    return leader


def open_tricks(state: TrickState) -> None:
    """Ask for the opening lead, as far as the usual rules go."""
    for seat in range(state.table.rules.players):
        state.hands[seat] = state.seats[seat].hand
    state.choices.state = choice_stream(state.choice_key, state.table.hand_number, True)
    open_trick(state, 0, opening_leader(state.table, state.hands))


@inline
def open_trick(state: TrickState, number: int, leader: int) -> None:
    table, rules, own = state.table, state.table.rules, state.seats[leader]
    table.trick_number, table.position, table.leading = number, 0, True
    table.leader = table.leaders[number] = leader
    table.trick = table.trick_twice = table.suit_led = NO_CARD
    table.barred = only_if(number == 0, rules.barred)
    table.locked = locked_after(rules, table.played)
    allowed = own.hand if number else opening_cards(rules, own.hand)
    own.legal = legal_leads(rules, own.hand, allowed, table.locked)
    ask(state, leader, PLAY)


@inline
def is_legal_card(own: TrickSeat, card: Card) -> bool:
    return card & own.legal != 0 and is_one_card(card)


@inline
def play_card(
    state: TrickState, card: Card, seat: int, number: int, turn: int, players: int, two_decks: bool
) -> int:
    """The seat to move plays a legal card to this trick at this turn. Returns the next to move.

    The state holds all the arguments after the card too, but a caller that knows them is faster.
    """
    table, trick = state.table, state.table.trick if turn else NO_CARD
    suit_led = table.suit_led if turn else suit_of(card)
    if two_decks:
        remove_cards(state.seats[seat], card)
        table.trick_twice |= trick & card
    else:
        state.seats[seat].hand ^= card
    if turn:
        table.voids[seat] |= only_if(card & suit_led == 0, suit_led)
    else:
        table.suit_led, table.leading = suit_led, False
    table.plays[number * players + turn] = card
    table.trick, table.play_count = trick | card, number * players + turn + 1
    if turn + 1 == players:
        return _finish_trick(state, number, players, two_decks)
    seat, barred = seat_after(seat, 1, players), only_if(number == 0, table.rules.barred)
    table.position = turn + 1
    state.seats[seat].legal = legal_follows(state.seats[seat].hand, suit_led, barred)
    branch_off(state.choices, state.seats[seat].stream)
    return seat


@inline
def _finish_trick(state: TrickState, number: int, players: int, two_decks: bool) -> int:
    """Give the full trick to its winner, and ask for the next lead. Returns who is to lead."""
    table, rules, cards = state.table, state.table.rules, state.table.trick
    winner, is_last = (
        trick_winner(table, players, players, two_decks),
        number + 1 == rules.hand_size,
    )
    leader = seat_after(table.leader, 1, players) if rules.lead_rotates else winner
    if two_decks:
        table.played_twice |= table.trick_twice | table.played & cards
        table.held.twice |= table.trick_twice | table.held.cards & cards
        table.held.cards |= cards
        table.held_tricks += 1
        if winner == NOBODY:
            state.events.held_over += 1
            leader, winner = table.leader, table.leader if is_last else NOBODY
    table.played |= cards
    if is_last:
        state.decision = NO_DECISION
    else:
        open_trick(state, number + 1, leader)
    # This comes last, since a store whose address waits for the winner delays every later load.
    state.trick_winners[number] = winner
    if not two_decks:
        _take(table, winner, cards, 1)
    elif winner != NOBODY:
        table.taken_twice[winner] |= table.held.twice | table.taken[winner] & table.held.cards
        _take(table, winner, table.held.cards, table.held_tricks)
        table.held.cards = table.held.twice = table.held_tricks = 0
    return leader


@inline
def _take(table: TrickTable, winner: int, cards: Cards, tricks: int) -> None:
    table.last_winner = winner
    table.taken[winner] |= cards
    table.tricks[winner] += tricks
