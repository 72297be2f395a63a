"""Dealing all the cards."""

from simcore.cards.sets import NO_CARD, Card, Cards, Holding, count
from simcore.cards.streams import Stream, draw_below, draw_cards
from simcore.compiler.primitives import inline, nth_bit, where
from simcore.tricks.rulebook import TrickRules
from simcore.tricks.state import TrickState
from simcore.tricks.view import BySeat


def deal_all(state: TrickState) -> None:
    """Fill `state.dealt`. Nobody sees a card until `pick_up`."""
    rules = state.table.rules
    if rules.deck_twice:
        _deal_two_decks(state)
    else:
        deal_one_deck(rules, state.shuffle, state.hands)
        for seat in range(rules.players):
            state.dealt[seat].cards = state.hands[seat]
    if rules.face_up:
        for seat in range(rules.players):
            state.face_up[seat] = _first_dealt(state, state.dealt[seat], rules.face_up)


@inline
def deal_one_deck(rules: TrickRules, shuffle: Stream, hands: BySeat) -> None:
    deck = rules.deck
    for seat in range(rules.players - 1):
        hands[seat] = draw_cards(shuffle, deck, rules.hand_size)
        deck ^= hands[seat]
    hands[rules.players - 1] = deck


def pick_up(state: TrickState) -> None:
    for seat in range(state.table.rules.players):
        state.seats[seat].hand = state.dealt[seat].cards
        state.seats[seat].twice = state.dealt[seat].twice
        state.table.shown[seat] = state.face_up[seat]


def _draw_copy(state: TrickState, cards: Cards, twice: Cards, size: int) -> Card:
    """A random card, those that are there twice being twice as likely. `size` counts them all."""
    place = draw_below(state.shuffle, size)
    is_first = place < count(cards)
    return nth_bit(where(is_first, cards, twice), where(is_first, place, place - count(cards)))


def _deal_two_decks(state: TrickState) -> None:
    rules = state.table.rules
    deck, deck_twice = rules.deck, rules.deck_twice
    size = count(deck) + count(deck_twice)
    for seat in range(rules.players):
        hand = twice = NO_CARD
        for _ in range(rules.hand_size):
            card = _draw_copy(state, deck, deck_twice, size)
            size -= 1
            deck ^= card & ~deck_twice
            deck_twice &= ~card
            twice |= hand & card
            hand |= card
        state.dealt[seat].cards = hand
        state.dealt[seat].twice = twice


def _first_dealt(state: TrickState, hand: Holding, wanted: int) -> int:
    """Chosen after the deal, which is the same by chance and leaves the deal as it was."""
    cards, twice, chosen = hand.cards, hand.twice, NO_CARD
    for _ in range(wanted):
        card = _draw_copy(state, cards, twice, count(cards) + count(twice))
        cards ^= card & ~twice
        twice &= ~card
        chosen |= card
    return chosen
