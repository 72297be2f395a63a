"""Dealing, and the draw that takes its place between two players."""

from simcore.engine.cards import NO_CARD, count, is_one_card, only_if
from simcore.engine.rulebook import DEAL_ALL, DEAL_DRAW_TWO, Rulebook
from simcore.engine.state import DRAW, Game, Holding, ask, refuse
from simcore.engine.streams import Stream, draw_below, draw_cards
from simcore.engine.view import BySeat
from simcore.native.primitives import nth_bit


def deal(game: Game) -> None:
    """Fill `game.dealt`. Nobody sees a card until `pick_up`."""
    rules = game.table.rules
    if rules.deal != DEAL_ALL:
        _draw_hands(game)
    elif rules.deck_twice:
        _deal_two_decks(game)
    else:
        deal_one_deck(rules, game.shuffle, game.hands)
        for seat in range(rules.players):
            game.dealt[seat].cards = game.hands[seat]
    if rules.face_up:
        for seat in range(rules.players):
            game.face_up[seat] = _first_dealt(game, game.dealt[seat], rules.face_up)


def deal_one_deck(rules: Rulebook, shuffle: Stream, hands: BySeat) -> None:
    deck = rules.deck
    for seat in range(rules.players - 1):
        hands[seat] = draw_cards(shuffle, deck, rules.hand_size)
        deck ^= hands[seat]
    hands[rules.players - 1] = deck


def pick_up(game: Game) -> None:
    for seat in range(game.table.rules.players):
        game.seats[seat].hand = game.dealt[seat].cards
        game.seats[seat].twice = game.dealt[seat].twice
        game.table.shown[seat] = game.face_up[seat]


def _draw_copy(game: Game, cards: int, twice: int) -> int:
    """A random card, those that are there twice being twice as likely."""
    place = draw_below(game.shuffle, count(cards) + count(twice))
    return nth_bit(cards, place) if place < count(cards) else nth_bit(twice, place - count(cards))


def _deal_two_decks(game: Game) -> None:
    rules = game.table.rules
    deck, deck_twice = rules.deck, rules.deck_twice
    for seat in range(rules.players):
        hand = twice = NO_CARD
        for _ in range(rules.hand_size):
            card = _draw_copy(game, deck, deck_twice)
            deck ^= card & ~deck_twice
            deck_twice &= ~card
            twice |= hand & card
            hand |= card
        game.dealt[seat].cards = hand
        game.dealt[seat].twice = twice


def _first_dealt(game: Game, hand: Holding, wanted: int) -> int:
    """Chosen after the deal, which is the same by chance and leaves the deal as it was."""
    cards, twice, chosen = hand.cards, hand.twice, NO_CARD
    for _ in range(wanted):
        card = _draw_copy(game, cards, twice)
        cards ^= card & ~twice
        twice &= ~card
        chosen |= card
    return chosen


def _draw_hands(game: Game) -> None:
    rules = game.table.rules
    stock, seat, sees_both = rules.deck, game.table.dealer, rules.deal == DEAL_DRAW_TWO
    for size in range(count(stock), 0, -2):
        seat = 1 - seat
        own = game.seats[seat]
        top = nth_bit(stock, draw_below(game.shuffle, size))
        second = nth_bit(stock ^ top, draw_below(game.shuffle, size - 1))
        stock ^= top | second
        own.legal = offered = top | only_if(sees_both, second)
        kept = ask(game, seat, DRAW)
        if not sees_both and kept == NO_CARD:
            kept = second
        elif kept & ~offered or not is_one_card(kept):
            refuse(game, seat, DRAW, kept)
        own.hand |= kept
        own.discarded |= (top | second) ^ kept
    for seat in range(rules.players):
        game.seats[seat].legal, game.dealt[seat].cards = NO_CARD, game.seats[seat].hand
