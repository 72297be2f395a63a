"""Cards changing hands before the first trick."""

from simcore.cards.sets import NO_CARD, Cards, count
from simcore.compiler.primitives import inline
from simcore.tricks.rulebook import TrickRules
from simcore.tricks.state import PASS, TrickState, add_cards, ask, remove_cards


def pass_offsets(players: int) -> dict[str, int]:
    """How many seats to the left each direction is. An odd table has no `across`."""
    across = {} if players % 2 else {"across": players // 2}
    return {"left": 1, "right": players - 1} | across | {"none": 0}


def pass_name(offset: int, players: int) -> str:
    return next(name for name, steps in pass_offsets(players).items() if steps == offset)


def pass_offset(rules: TrickRules, place_in_cycle: int) -> int:
    if rules.pass_cycle_length == 4:  # spares a division
        return rules.pass_cycle[place_in_cycle & 3]
    return rules.pass_cycle[place_in_cycle % rules.pass_cycle_length]


@inline
def ask_for_cards(state: TrickState, seat: int, size: int) -> bool:
    """Ask the seat for what it still owes of so many cards. False if it has given them all."""
    own, given = state.seats[seat], state.given[seat]
    owed = size - count(given.cards) - count(given.twice)
    if owed:
        own.legal, own.count = own.hand, min(owed, count(own.hand))
        ask(state, seat, PASS)
    return owed > 0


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


def hand_over(state: TrickState, giver: int, receiver: int) -> None:
    given = state.given[giver]
    add_cards(state.seats[receiver], given.cards, given.twice)
    state.seats[receiver].received = given.cards
