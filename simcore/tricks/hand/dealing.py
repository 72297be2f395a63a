"""How cards reach the hands: the deck of a rule set, the deal, and the pass."""

from collections.abc import Sequence
from dataclasses import dataclass

from simcore.cards.notation import STANDARD, CardNames
from simcore.cards.sets import (
    JOKERS,
    NO_CARD,
    Card,
    Cards,
    Holding,
    count,
    index_of,
    put_in,
    size_of,
    take_out,
)
from simcore.cards.streams import Stream, draw_below, draw_cards
from simcore.compiler.primitives import copy, inline, local, nth_bit, out_of_line, where
from simcore.engine.course import ask_seat_hook
from simcore.engine.state import ALLOW_PASS, BySeat, add_cards, ask, remove_cards
from simcore.errors import InputError
from simcore.keys import Values
from simcore.tricks.codes import MIXER, PASS, SCATTER
from simcore.tricks.hand.play import keep_legal
from simcore.tricks.view import (
    HandShape,
    TrickEvents,
    TrickRules,
    TrickSeat,
    TrickState,
    TrickTable,
)

REMOVED_FIRST = ("2D", "2C", "3D", "3C")


@dataclass(frozen=True)
class Deck:
    cards: list[Card]  # twice where there are two of a card
    hand_size: int


def dealt_deck(
    rules: Values,
    odd_cards: Sequence[str] = REMOVED_FIRST,
    names: CardNames = STANDARD,
    jokers: bool = False,
) -> Deck:
    """Return what the keys `decks` and `remove` leave of a full deck.

    With `remove = auto`, the first of the `odd_cards` are taken out until the deal is even.
    """
    full = [card for card in names.cards.values() if jokers or not card & JOKERS]
    cards = full * int(rules["decks"])
    is_auto = rules["remove"] == "auto"
    for name in odd_cards[: len(cards) % rules["players"]] if is_auto else rules["remove"]:
        card = names.parse(name)
        if card not in cards:
            keys = "jokers" if card not in full else f"decks = {rules['decks']}"
            raise InputError(f"remove takes out more of {name} than there are; check it and {keys}")
        cards.remove(card)
    return Deck(cards, len(cards) // int(rules["players"]))


def deal_all(state: TrickState) -> None:
    """Fill `state.dealt`. Nobody sees a card until `pick_up`."""
    rules, size = state.table.rules, state.table.hand_size
    if rules.deck_twice or state.has_gifts:
        _deal_card_by_card(state)
    else:
        deal_one_deck(state.table, state.shuffle, state.hands)
        for seat in range(rules.players):
            state.dealt[seat].cards = state.hands[seat]
        if count(rules.deck) > rules.players * size:  # the last hand has got all the rest
            last = state.dealt[rules.players - 1]
            last.cards = draw_cards(state.shuffle, last.cards, size)
    if rules.face_up:
        _turn_face_up(state)


@inline
def deal_one_deck(table: HandShape, shuffle: Stream, hands: BySeat) -> None:
    rules, deck = table.rules, table.rules.deck
    for seat in range(rules.players - 1):
        hands[seat] = draw_cards(shuffle, deck, table.hand_size)
        deck ^= hands[seat]
    hands[rules.players - 1] = deck


def pick_up(state: TrickState) -> None:
    for seat in range(state.table.rules.players):
        state.seats[seat].hand = state.dealt[seat].cards
        state.seats[seat].twice = state.dealt[seat].twice
        state.table.shown[seat] = state.face_up[seat]


def draw_from(shuffle: Stream, pool: Holding, wanted: int, drawn: Holding) -> None:
    """Move so many random cards from the pool. A card that is there twice is twice as likely."""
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
        wanted = state.table.hand_size - size_of(state.gifts[seat])
        draw_from(state.shuffle, pool, wanted, state.dealt[seat])
        put_in(state.dealt[seat], state.gifts[seat])


@out_of_line
def _turn_face_up(state: TrickState) -> None:
    """Choose the face-up cards after the deal, so that the deal stays as it would be without."""
    hand, shown = local(Holding), local(Holding)
    for seat in range(state.table.rules.players):
        copy(hand, state.dealt[seat])
        draw_from(state.shuffle, hand, state.table.rules.face_up, shown)
        state.face_up[seat] = shown.cards


_INDEX_BITS = 7  # of a card in `scattered`: its index plus one, or 0 for none yet


def pass_ways(players: int) -> dict[str, int]:
    """Return the number of each way to pass, by its name. An odd table has no `across`."""
    across = {} if players % 2 else {"across": players // 2}
    others = {"scatter": SCATTER, "mixer": MIXER, "none": 0}
    return {"left": 1, "right": players - 1} | across | others


def pass_name(way: int, players: int) -> str:
    return next(name for name, number in pass_ways(players).items() if number == way)


@inline
def set_pass_way(table: TrickTable, way: int) -> None:
    table.pass_way, table.pass_offset = way, where(way < SCATTER, way, 0)


@inline
def pass_of_cycle(rules: TrickRules, place: int) -> int:
    length = rules.cycle_length if rules.pass_cards else 4  # no pass is all zeros
    # The usual length spares a division.
    return rules.pass_cycle[place & 3 if length == 4 else place % length]


@inline
def set_pass_of_cycle(table: TrickTable, place: int) -> None:
    set_pass_way(table, pass_of_cycle(table.rules, place))


def note_scattered(own: TrickSeat, steps: int, card: Card) -> None:
    own.scattered |= index_of(card) + 1 << _INDEX_BITS * (steps - 1)


@inline
def scattered_to(scattered: int, steps: int) -> Card:
    """Return the card that a seat gave so many places to its left in a scatter, if it has."""
    return 1 << (scattered >> _INDEX_BITS * (steps - 1) & (1 << _INDEX_BITS) - 1) >> 1


@inline
def ask_for_cards(state: TrickState, seat: int, size: int) -> bool:
    """Ask the seat for what it still owes of so many cards. Returns False if that is none."""
    own, owed = state.seats[seat], size - size_of(state.given[seat])
    if owed:
        own.legal = own.hand
        if state.table.rules.narrows_passes:
            _narrow_once(state, own, owed, size)
        own.count = min(owed, count(own.legal))
        ask(state, seat, PASS)
    return owed > 0


@out_of_line
def _narrow_once(state: TrickState, own: TrickSeat, owed: int, size: int) -> None:
    """A pass that is made in parts keeps to what was allowed at its start."""
    if owed == size:
        own.count = size
        _narrow_pass(state.table, own, state.events)
        state.passable[own.seat] = own.legal
    own.legal &= state.passable[own.seat]


@inline
def set_aside(state: TrickState, cards: Cards) -> bool:
    """Take the answer to `ask_for_cards` from the hand. Returns False if it is not legal."""
    own, given = state.seats[state.to_move], state.given[state.to_move]
    # A set cannot name a card twice, so with two decks the rest may follow in a second answer.
    fewest = 1 if state.table.rules.deck_twice else own.count
    if cards & ~own.legal or not fewest <= count(cards) <= own.count:
        return False
    remove_cards(own, cards)
    given.twice |= given.cards & cards
    given.cards |= cards
    own.passed, own.legal, own.count = given.cards, NO_CARD, 0
    return True


def hand_over(cards: Holding, receiver: TrickSeat) -> None:
    add_cards(receiver, cards.cards, cards.twice)
    receiver.received |= cards.cards


def _narrow_pass(table: TrickTable, own: TrickSeat, events: TrickEvents) -> None:
    """Apply the house rules to `own.legal`. Each gives way where it would leave too few cards."""
    if table.rules.no_pass:
        events.limited_passes += _keep_enough(own, ~table.rules.no_pass)
    if table.rules.has_hook[ALLOW_PASS]:
        allowed = ask_seat_hook(table, own, ALLOW_PASS, own.legal)
        events.python[ALLOW_PASS] += _keep_enough(own, allowed)


@inline
def _keep_enough(own: TrickSeat, wanted: Cards) -> bool:
    kept = own.legal & wanted
    return count(kept) + count(kept & own.twice) >= own.count and keep_legal(own, wanted)


def pass_cycle(book: TrickRules) -> list[int]:
    """Return the way to pass in each hand of the cycle."""
    return [book.pass_cycle[place] for place in range(book.cycle_length if book.pass_cards else 1)]
