"""Dealing all the cards."""

from simcore.cards.sets import NO_CARD, Holding, count, put_in, size_of, take_out
from simcore.cards.streams import Stream, draw_below, draw_cards
from simcore.compiler.primitives import copy, inline, local, nth_bit, out_of_line, where
from simcore.tricks.rulebook import TrickRules
from simcore.tricks.state import TrickState
from simcore.tricks.view import BySeat


def deal_all(state: TrickState) -> None:
    """Fill `state.dealt`. Nobody sees a card until `pick_up`."""
    rules = state.table.rules
    if rules.deck_twice or state.has_gifts:
        _deal_card_by_card(state)
    else:
        deal_one_deck(rules, state.shuffle, state.hands)
        for seat in range(rules.players):
            state.dealt[seat].cards = state.hands[seat]
        if count(rules.deck) > rules.players * rules.hand_size:  # the last hand has the odd cards
            last = state.dealt[rules.players - 1]
            last.cards = draw_cards(state.shuffle, last.cards, rules.hand_size)
    if rules.face_up:
        _turn_face_up(state)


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


def draw_from(shuffle: Stream, pool: Holding, wanted: int, drawn: Holding) -> None:
    """Move so many random cards. One that is there twice is twice as likely."""
    cards, twice, size = pool.cards, pool.twice, size_of(pool)
    hand = hand_twice = NO_CARD
    for left in range(size, size - wanted, -1):
        place = draw_below(shuffle, left)
        is_first = place < count(cards)
        card = nth_bit(where(is_first, cards, twice), where(is_first, place, place - count(cards)))
        cards ^= card & ~twice
        twice &= ~card
        hand_twice |= hand & card
        hand |= card
    pool.cards, pool.twice, drawn.cards, drawn.twice = cards, twice, hand, hand_twice


@out_of_line
def _deal_card_by_card(state: TrickState) -> None:
    rules, pool = state.table.rules, local(Holding)
    pool.cards, pool.twice = rules.deck, rules.deck_twice
    for seat in range(rules.players):
        take_out(pool, state.gifts[seat].cards)
        take_out(pool, state.gifts[seat].twice)
    for seat in range(rules.players):
        wanted = rules.hand_size - size_of(state.gifts[seat])
        draw_from(state.shuffle, pool, wanted, state.dealt[seat])
        put_in(state.dealt[seat], state.gifts[seat])


@out_of_line
def _turn_face_up(state: TrickState) -> None:
    """Chosen after the deal, which is the same by chance and leaves the deal as it was."""
    hand, shown = local(Holding), local(Holding)
    for seat in range(state.table.rules.players):
        copy(hand, state.dealt[seat])
        draw_from(state.shuffle, hand, state.table.rules.face_up, shown)
        state.face_up[seat] = shown.cards
