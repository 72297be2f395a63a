"""Cards changing hands before the first trick."""

from simcore.cards.sets import NO_CARD, Card, Cards, Holding, count, index_of, size_of
from simcore.compiler.primitives import inline, out_of_line, where
from simcore.tricks.narrowing import narrow_pass
from simcore.tricks.rulebook import MIXER, SCATTER
from simcore.tricks.state import PASS, TrickState, add_cards, ask, remove_cards
from simcore.tricks.view import TrickSeat, TrickTable

_INDEX_BITS = 7  # of a card in `scattered`: its index plus one, or 0 for none yet


def pass_ways(players: int) -> dict[str, int]:
    """Each way's number. An odd table has no `across`."""
    across = {} if players % 2 else {"across": players // 2}
    others = {"scatter": SCATTER, "mixer": MIXER, "none": 0}
    return {"left": 1, "right": players - 1} | across | others


def pass_name(way: int, players: int) -> str:
    return next(name for name, number in pass_ways(players).items() if number == way)


@inline
def set_pass_way(table: TrickTable, way: int) -> None:
    table.pass_way, table.pass_offset = way, where(way < SCATTER, way, 0)


@inline
def set_pass_of_cycle(table: TrickTable, place: int) -> None:
    length = table.rules.pass_cycle_length
    # The usual length spares a division.
    set_pass_way(table, table.rules.pass_cycle[place & 3 if length == 4 else place % length])


def note_scattered(own: TrickSeat, steps: int, card: Card) -> None:
    own.scattered |= index_of(card) + 1 << _INDEX_BITS * (steps - 1)


@inline
def scattered_to(scattered: int, steps: int) -> Card:
    """The card that a seat with this `scattered` gave so many places to its left, if any."""
    return 1 << (scattered >> _INDEX_BITS * (steps - 1) & (1 << _INDEX_BITS) - 1) >> 1


@inline
def ask_for_cards(state: TrickState, seat: int, size: int) -> bool:
    """Ask the seat for what it still owes of so many cards. False if it has given them all."""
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
        narrow_pass(state.table, own, state.events)
        state.passable[own.seat] = own.legal
    own.legal &= state.passable[own.seat]


@inline
def set_aside(state: TrickState, cards: Cards) -> bool:
    """The answer to `ask_for_cards`. False if it is not legal."""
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


def pick_card(picker: TrickSeat, card: Card) -> None:
    """A learner chooses its pass a card at a time, on a copy of the seat."""
    remove_cards(picker, card)
    picker.legal ^= card
    picker.passed |= card
    picker.count -= 1


def hand_over(cards: Holding, receiver: TrickSeat) -> None:
    add_cards(receiver, cards.cards, cards.twice)
    receiver.received |= cards.cards
