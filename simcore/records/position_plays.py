"""Lays a position's plays on the table, checking all that one seat can check."""

from typing import Any

from simcore.engine import trick
from simcore.engine.cards import CLUBS, NO_CARD, Card, first, suit_of
from simcore.engine.rulebook import DEAL_ALL, LEAD_ANY_CLUB, LEAD_DEALER, LEAD_LOWEST_CLUB
from simcore.engine.seats import seat_after
from simcore.engine.state import Game
from simcore.errors import InputError
from simcore.notation import NAMES, as_holding

# Who played, if that was given, and the card.
Play = tuple[int | None, Card]


def follow_plays(
    game: Any, plays: list[Play], hand: list[Card], seat: int | None, has_dealer: bool
) -> int:
    """Returns the seat that is to play."""
    table, rules = game.table, game.table.rules
    if len(plays) >= rules.players * rules.hand_size:
        raise InputError("every card has been played")
    leader = _first_leader(game, plays, seat, has_dealer)
    seats = _lay(game, plays, leader)
    if seat not in (None, seats[-1]):
        raise InputError(f"it is seat {seats[-1]}'s turn to play, not seat {seat}'s")
    own = hand + [card for who, (_, card) in zip(seats, plays, strict=False) if who == seats[-1]]
    _check_opening(table, plays, as_holding(own).cards, leader == seats[-1])
    game.seats[seats[-1]].legal = _check_own_plays(game, plays, seats, own)
    return seats[-1]


def _first_leader(game: Any, plays: list[Play], seat: int | None, has_dealer: bool) -> int:
    rules = game.table.rules
    if plays and plays[0][0] is not None:
        return plays[0][0]
    if has_dealer and rules.opening_lead not in (LEAD_LOWEST_CLUB, LEAD_ANY_CLUB):
        return int(game.table.dealer + (rules.opening_lead != LEAD_DEALER)) % int(rules.players)
    ahead = _lay(Game.from_buffer_copy(game), plays, 0)[-1]
    return ((seat or 0) - ahead) % int(rules.players)


def _lay(game: Any, plays: list[Play], leader: int) -> list[int]:
    """Who played each card, and last who is to play."""
    table, rules, seats = game.table, game.table.rules, []
    trick.open_trick(table, 0, leader)
    for index, (named, card) in enumerate(plays):
        seat = seat_after(table.leader, table.position, rules.players)
        if named not in (None, seat):
            raise InputError(
                f"{NAMES[card]} is played by seat {named}, but it was seat {seat}'s turn"
            )
        if card & table.voids[seat]:
            raise InputError(f"seat {seat} plays {NAMES[card]} after failing to follow that suit")
        seats.append(seat)
        table.suit_led, table.leading = table.suit_led or suit_of(card), False
        table.voids[seat] |= NO_CARD if card & table.suit_led else table.suit_led
        table.trick_twice |= table.trick & card
        table.trick |= card
        table.plays[index], table.play_count, table.position = card, index + 1, table.position + 1
        if table.position == rules.players:
            leader = trick.gather_trick(game, table.leader, rules.players, bool(rules.deck_twice))
            trick.open_trick(table, table.trick_number + 1, leader)
            table.position = 0
    return [*seats, seat_after(table.leader, table.position, rules.players)]


def _check_opening(table: Any, plays: list[Play], own: int, led_first: bool) -> None:
    rules, lowest = table.rules, first(table.rules.deck & CLUBS)
    if rules.opening_lead == LEAD_LOWEST_CLUB and rules.deal == DEAL_ALL and lowest:
        if plays and plays[0][1] != lowest:
            raise InputError(
                f"the first card must be {NAMES[lowest]}; give every card played so far"
            )
        if led_first and not own & lowest:
            raise InputError(f"the holder of {NAMES[lowest]} leads; give the cards played so far")


def _check_own_plays(game: Any, plays: list[Play], seats: list[int], own: list[Card]) -> int:
    """Returns the cards that are legal now."""
    rules, cards = game.table.rules, [card for _, card in plays]
    legal = NO_CARD
    for index in (n for n, seat in enumerate(seats) if seat == seats[-1]):
        start, hand = index - index % rules.players, as_holding(own).cards
        if index == start:
            allowed = hand if index else trick.opening_cards(rules, hand)
            locked = trick.locked_after(rules, as_holding(cards[:start]).cards)
            legal = trick.legal_leads(rules, hand, allowed, locked)
        else:
            legal = trick.legal_follows(
                hand, suit_of(cards[start]), NO_CARD if start else rules.barred
            )
        if index < len(cards):
            if not cards[index] & legal:
                raise InputError(
                    f"with this hand, {NAMES[cards[index]]} was not a legal card to play"
                )
            own.remove(cards[index])
    return legal
