"""Cards changing hands: the pass in Hearts, and the exchange after a nil in Spades."""

from simcore.engine.cards import NO_CARD, Cards, count
from simcore.engine.seats import seat_after
from simcore.engine.state import PASS, Game, add_cards, ask, refuse, remove_cards
from simcore.engine.view import BLIND_NIL, NIL, Table


def pass_round(game: Game) -> None:
    """All choose before anyone receives."""
    table, players = game.table, game.table.rules.players
    for seat in range(players):
        _choose(game, seat, table.rules.pass_cards)
    for seat in range(players):
        hand_over(game, seat, seat_after(seat, table.pass_offset, players))
    if table.rules.face_up:
        for seat in range(players):
            giver = seat_after(seat, players - table.pass_offset, players)
            stays = game.face_up[seat] & ~game.given[seat].cards
            table.shown[seat] = stays | game.face_up[giver] & game.given[giver].cards


def exchange_size(table: Table, seat: int) -> int:
    """How many cards this seat's bid makes it give to its partner, who gives as many back."""
    rules = table.rules
    if rules.team_size != 2:
        return 0
    partner_bid = table.bids[seat_after(seat, rules.sides, rules.players)]
    if table.bids[seat] == BLIND_NIL and partner_bid != BLIND_NIL:
        return rules.blind_exchange
    return rules.nil_exchange if table.bids[seat] == NIL and partner_bid >= 0 else 0


def exchange_for_nils(game: Game) -> None:
    table, rules = game.table, game.table.rules
    for turn in range(rules.players):
        seat = seat_after(table.dealer, turn + 1, rules.players)
        size = exchange_size(table, seat)
        if size:
            partner = seat_after(seat, rules.sides, rules.players)
            give(game, seat, partner, size)
            give(game, partner, seat, size)


def give(game: Game, giver: int, receiver: int, size: int) -> None:
    _choose(game, giver, size)
    hand_over(game, giver, receiver)
    moved = game.table.shown[giver] & game.given[giver].cards
    game.table.shown[giver] ^= moved
    game.table.shown[receiver] |= moved


def _choose(game: Game, seat: int, size: int) -> None:
    own = game.seats[seat]
    while size:
        own.legal, own.count = own.hand, min(size, count(own.hand))
        cards = ask(game, seat, PASS)
        # A set cannot name a card twice, so with two decks the rest may follow in a second answer.
        fewest = 1 if game.table.rules.deck_twice else own.count
        if cards & ~own.hand or not fewest <= count(cards) <= own.count:
            refuse(game, seat, PASS, cards)
        set_aside(game, seat, cards)
        size -= count(cards)
    own.legal, own.count = NO_CARD, 0


def set_aside(game: Game, seat: int, cards: Cards) -> None:
    own, given = game.seats[seat], game.given[seat]
    remove_cards(own, cards)
    given.twice |= given.cards & cards
    given.cards |= cards
    own.passed = given.cards


def hand_over(game: Game, giver: int, receiver: int) -> None:
    given = game.given[giver]
    add_cards(game.seats[receiver], given.cards, given.twice)
    game.seats[receiver].received = given.cards
