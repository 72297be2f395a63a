"""Playing the cards: what may be played, and who takes the trick."""

from typing import Protocol

from simcore.cards.sets import (
    ALL_CARDS,
    CLUBS,
    NO_CARD,
    TWOS,
    Card,
    Cards,
    above,
    first,
    index_of,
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
from simcore.engine.course import ask_seat_hook
from simcore.engine.state import (
    ALLOW_CARDS,
    NO_DECISION,
    NOBODY,
    BySeat,
    ask,
    choice_stream,
    remove_cards,
    seat_after,
)
from simcore.tricks.codes import (
    IDENTICAL_CANCEL,
    IDENTICAL_FIRST,
    IDENTICAL_LAST,
    LEAD_ANY_CLUB,
    LEAD_DEALER,
    LEAD_LEFT_OF_DEALER,
    LEAD_LOWEST_CLUB,
    PLAY,
)
from simcore.tricks.view import TrickEvents, TrickRules, TrickSeat, TrickState, TrickTable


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

    @property
    def trumps(self) -> Cards: ...


def legal_leads(rules: TrickRules, hand: Cards, allowed: Cards, locked: Cards) -> Cards:
    """Return the legal leads. `allowed` is what the rules of the first trick leave of the hand."""
    if rules.free_leads:
        return narrow(allowed, ~only_if(hand & ~rules.free_leads != 0, locked))
    return narrow(allowed, ~locked)


def legal_follows(hand: Cards, suit_led: Cards, barred: Cards) -> Cards:
    cards = narrow(hand, suit_led)
    return narrow(cards, ~barred) if barred else cards


def opening_cards(rules: TrickRules, hand: Cards) -> Cards:
    """Return the cards that the first leader may lead, before locked leads are considered."""
    if rules.opening_lead == LEAD_LOWEST_CLUB:
        hand = narrow(hand, first(hand & CLUBS))
    elif rules.opening_lead == LEAD_ANY_CLUB:
        hand = narrow(hand, CLUBS)
    return narrow(hand, ~rules.barred)


def legal_cards(table: TrickTable, hand: Cards) -> Cards:
    """Return what the seat to move could play if this were its hand."""
    if not table.leading:
        return legal_follows(hand, table.suit_led, table.barred)
    allowed = hand if table.trick_number else opening_cards(table.rules, hand)
    return legal_leads(table.rules, hand, allowed, table.locked)


def locked_after(rules: TrickRules, played: Cards) -> Cards:
    return only_if(played & rules.breakers == 0, rules.locked)


def top_card(table: AnyTable, cards: Cards, suit_led: Cards) -> Card:
    """Return the highest trump among the cards, or else the highest card of the suit led."""
    return last(prefer(cards & table.trumps, cards & suit_led))


def winning_card(table: AnyTable) -> Card:
    """Return the card that takes the trick as it stands, or NO_CARD if none does."""
    cancelled = only_if(table.rules.identical == IDENTICAL_CANCEL, table.trick_twice)
    return top_card(table, table.trick & ~cancelled, table.suit_led)


def cards_above(table: AnyTable, card: Card) -> Cards:
    """Return the cards that beat this one."""
    return above(card) | only_if(card & table.trumps == 0, table.trumps)


def cards_that_win(table: AnyTable) -> Cards:
    """Return the cards that would be taking the trick if they followed to it now."""
    rules, best = table.rules, winning_card(table)
    stronger = cards_above(table, best)
    if rules.deck_twice:
        stronger |= only_if(best == NO_CARD, table.suit_led)
        stronger |= only_if(rules.identical == IDENTICAL_LAST, best)
        stronger &= ~only_if(rules.identical == IDENTICAL_CANCEL, table.trick)
    return stronger


@inline
def seat_that_played(
    table: AnyTable, card: Card, turns: int, players: int, first_wins: bool
) -> int:
    """Return who played this card, among the first turns of the trick."""
    start, place = table.trick_number * players, 0
    for step in range(turns):
        turn = turns - 1 - step if first_wins else step
        place = where(table.plays[start + turn] & card != 0, turn, place)
    return seat_after(table.leader, place, players)


@inline
def trick_winner(table: AnyTable, turns: int, players: int, two_decks: bool) -> int:
    """Return the seat that takes the trick after so many turns, or NOBODY."""
    card = winning_card(table) if two_decks else top_card(table, table.trick, table.suit_led)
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
    table.plays[number * players + turn] = table.latest_cards[seat][index_of(card) >> 4] = card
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
    winner = trick_winner(table, players, players, two_decks)
    is_last = number + 1 == table.hand_size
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


@inline
def keep_legal(own: TrickSeat, wanted: Cards) -> bool:
    """Narrow the legal cards to those wanted, if any is. Returns whether that changed them."""
    kept = own.legal & wanted
    changes = (kept != 0) & (kept != own.legal)
    own.legal = kept if changes else own.legal
    return changes


@inline
def narrow_plays(table: TrickTable, own: TrickSeat, events: TrickEvents) -> None:
    """Apply the house rules to `own.legal`, which has what the usual rules allow.

    Each rule gives way where it would leave no card.
    """
    rules = table.rules
    if not table.leading and rules.must_beat | rules.must_trump | (rules.forced_discards != 0):
        winning = cards_that_win(table)
        if rules.must_beat:
            events.forced_beats += keep_legal(own, winning & table.suit_led)
        if rules.must_trump:
            events.forced_trumps += keep_legal(own, winning & table.trumps & ~table.suit_led)
        if rules.forced_discards:
            events.forced_queens += keep_legal(own, rules.forced_discards & ~winning)
    if rules.has_hook[ALLOW_CARDS] and own.legal and not is_one_card(own.legal):
        allowed = ask_seat_hook(table, own, ALLOW_CARDS, own.legal)
        events.python[ALLOW_CARDS] += keep_legal(own, allowed)


def unseen_by(table: TrickTable, own: TrickSeat) -> Cards:
    """Return the cards that another player may still hold, those that this seat passed included."""
    seen = own.hand | table.played | table.trick | own.discarded | table.turned
    if not table.rules.deck_twice:
        return table.rules.deck & ~seen
    out = table.played | table.trick
    twice = own.twice | table.played_twice | table.trick_twice | table.played & table.trick
    twice |= own.hand & out | table.turned & (own.hand | out)
    return table.rules.deck & ~seen | table.rules.deck_twice & ~twice


def unseen_twice(table: TrickTable, own: TrickSeat) -> Cards:
    """Return the cards of which other players may still hold both copies."""
    return table.rules.deck_twice & ~(own.hand | table.played | table.trick | table.turned)


def distinct_cards(table: TrickTable, cards: Cards, others: Cards) -> Cards:
    """Return the lowest card of each run of equal cards.

    Cards are equal if none of the others lies between them, and no rule tells them apart.
    """
    rules, gaps = table.rules, ALL_CARDS & ~(cards | others | TWOS)
    candidates = cards & ~(others | rules.unlike_cards)
    equals = _next_in_run(candidates & ~(rules.point_cards | rules.bonus_cards), gaps)
    for group in range(rules.point_group_count):
        equals |= _next_in_run(candidates & rules.point_groups[group].cards, gaps)
    return cards ^ equals


def _next_in_run(cards: Cards, gaps: Cards) -> Cards:
    """Return the cards that have nothing but gaps between them and a lower one of the cards."""
    # A bit that is added just above each card carries through the gaps, to the next card in play.
    # A two starts a new suit, so no carry counts there.
    return (cards << 1 & ~TWOS) + gaps & cards & ~TWOS


def only_card(table: TrickTable, own: TrickSeat) -> Card:
    """Return the card to play if there is no real choice, and otherwise NO_CARD."""
    if is_one_card(own.legal):
        return own.legal
    cards = distinct_cards(table, own.legal, unseen_by(table, own) | winning_card(table))
    return only_if(is_one_card(cards), cards)
