"""Playing the cards: what may be played, and who takes the trick."""

from simcore.engine.cards import (
    CLUBS,
    NO_CARD,
    Card,
    Cards,
    first,
    is_one_card,
    last,
    narrow,
    only_if,
    prefer,
    suit_of,
)
from simcore.engine.rulebook import (
    IDENTICAL_CANCEL,
    IDENTICAL_FIRST,
    LEAD_ANY_CLUB,
    LEAD_DEALER,
    LEAD_LEFT_OF_DEALER,
    LEAD_LOWEST_CLUB,
    Rulebook,
)
from simcore.engine.seats import seat_after
from simcore.engine.state import NOBODY, PLAY, Game, HaltError, ask, refuse, remove_cards
from simcore.engine.view import BySeat, Table
from simcore.native.primitives import inline, where


def legal_leads(rules: Rulebook, hand: Cards, allowed: Cards, locked: Cards) -> Cards:
    """`allowed` is what the opening lead and the first trick leave of the hand."""
    return narrow(allowed, ~only_if(hand & ~rules.free_leads != 0, locked))


def legal_follows(hand: Cards, suit_led: Cards, barred: Cards) -> Cards:
    cards = narrow(hand, suit_led)
    return narrow(cards, ~barred) if barred else cards


def opening_cards(rules: Rulebook, hand: Cards) -> Cards:
    """What the opening lead and the first trick leave the first leader, who has the lowest club."""
    if rules.opening_lead == LEAD_LOWEST_CLUB:
        hand = narrow(hand, first(hand & CLUBS))
    elif rules.opening_lead == LEAD_ANY_CLUB:
        hand = narrow(hand, CLUBS)
    return narrow(hand, ~rules.barred)


def locked_after(rules: Rulebook, played: Cards) -> Cards:
    return only_if(played & rules.breakers == 0, rules.locked)


def top_card(rules: Rulebook, cards: Cards, suit_led: Cards) -> Card:
    """The highest trump, or else the highest card of the suit led."""
    return last(prefer(cards & rules.trumps, cards & suit_led))


def winning_card(table: Table) -> Card:
    """The card that takes the trick as it stands; NO_CARD if none does."""
    cancelled = only_if(table.rules.identical == IDENTICAL_CANCEL, table.trick_twice)
    return top_card(table.rules, table.trick & ~cancelled, table.suit_led)


@inline
def seat_that_played(table: Table, card: Card, turns: int, players: int, first_wins: bool) -> int:
    """Who played this card among the trick's first turns, or NOBODY."""
    start, place = table.trick_number * players, 0
    for step in range(turns):
        turn = turns - 1 - step if first_wins else step
        place = where(table.plays[start + turn] & card != 0, turn, place)
    return where(card == NO_CARD, NOBODY, seat_after(table.leader, place, players))


@inline
def trick_winner(table: Table, turns: int, players: int, two_decks: bool) -> int:
    """The seat that takes the trick after so many turns, or NOBODY."""
    if two_decks:
        first_wins = table.rules.identical == IDENTICAL_FIRST
        return seat_that_played(table, winning_card(table), turns, players, first_wins)
    card = top_card(table.rules, table.trick, table.suit_led)
    return seat_that_played(table, card, turns, players, False)


def opening_leader(table: Table, hands: BySeat) -> int:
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


def play_tricks(game: Game) -> None:
    rules = game.table.rules
    if rules.deck_twice:
        _play_tricks(game, rules.players, True)
    elif rules.players == 4:  # the usual table gets a copy of its own, with its loops unrolled
        _play_tricks(game, 4, False)
    else:
        _play_tricks(game, rules.players, False)


@inline
def _play_tricks(game: Game, players: int, two_decks: bool) -> None:
    for seat in range(players):
        game.hands[seat] = game.seats[seat].hand
    leader = opening_leader(game.table, game.hands)
    # The first trick stands apart, which takes its rules out of the loop.
    _play_trick(game, 0, leader, players, two_decks)
    leader = gather_trick(game, leader, players, two_decks)
    for number in range(1, game.table.rules.hand_size):
        if game.stop[0]:
            raise HaltError
        _play_trick(game, number, leader, players, two_decks)
        leader = gather_trick(game, leader, players, two_decks)


@inline
def open_trick(table: Table, number: int, leader: int) -> None:
    table.trick_number = number
    table.leader = table.leaders[number] = leader
    table.trick = table.trick_twice = table.suit_led = NO_CARD
    table.barred = only_if(number == 0, table.rules.barred)
    table.locked = locked_after(table.rules, table.played)
    table.leading = True


@inline
def gather_trick(game: Game, leader: int, players: int, two_decks: bool) -> int:
    """Give the full trick to its winner. Returns who leads next."""
    table, rules, held = game.table, game.table.rules, game.held
    winner, cards, tricks = trick_winner(table, players, players, two_decks), table.trick, 1
    if two_decks:
        table.played_twice |= table.trick_twice | table.played & cards
        held.twice |= table.trick_twice | held.cards & cards
        held.cards |= cards
        game.held_tricks += 1
    table.played |= cards
    if two_decks:
        if winner == NOBODY:
            game.counters.held_over += 1
            if table.trick_number < rules.hand_size - 1:
                return leader
            winner = leader
        cards, tricks = held.cards, game.held_tricks
        table.taken_twice[winner] |= held.twice | table.taken[winner] & cards
        held.cards = held.twice = game.held_tricks = 0
    table.taken[winner] |= cards
    table.tricks[winner] += tricks
    game.last_winner = winner
    return seat_after(leader, 1, players) if rules.lead_rotates else winner


@inline
def _play_trick(game: Game, number: int, leader: int, players: int, two_decks: bool) -> None:
    table, rules = game.table, game.table.rules
    open_trick(table, number, leader)
    barred, hand = only_if(number == 0, rules.barred), game.seats[leader].hand
    allowed = hand if number else opening_cards(rules, hand)
    legal = legal_leads(rules, hand, allowed, table.locked)
    trick = _play_card(game, leader, legal, number * players, 0, two_decks)
    suit_led = suit_of(trick)
    table.trick, table.suit_led, table.leading = trick, suit_led, False
    for turn in range(1, players):
        seat = seat_after(leader, turn, players)
        legal = legal_follows(game.seats[seat].hand, suit_led, barred)
        card = _play_card(game, seat, legal, number * players, turn, two_decks)
        table.voids[seat] |= only_if(card & suit_led == 0, suit_led)
        if two_decks:
            table.trick_twice |= trick & card
        table.trick = trick = trick | card


@inline
def _play_card(game: Game, seat: int, legal: Cards, start: int, turn: int, two_decks: bool) -> Card:
    table, own = game.table, game.seats[seat]
    table.position = turn
    table.play_count = start + turn
    own.legal = legal
    card = ask(game, seat, PLAY)
    if card & legal == 0 or not is_one_card(card):
        refuse(game, seat, PLAY, card)
    if two_decks:
        remove_cards(own, card)
    else:
        own.hand ^= card
    table.plays[start + turn] = card
    return card
