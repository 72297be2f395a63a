"""The course of a game: its start, each new hand, and its end."""

from simcore.cards.sets import NO_CARD
from simcore.cards.streams import derive, draw_below
from simcore.compiler.primitives import clear, count_bits, inline, where
from simcore.tricks.hooks import ask_if_over
from simcore.tricks.passing import set_pass_of_cycle
from simcore.tricks.rulebook import IS_OVER, NEVER, TrickRules
from simcore.tricks.seats import seat_after
from simcore.tricks.state import TrickState, choice_stream
from simcore.tricks.view import BySide, TrickTable

EVERY_SIDE = -1  # as bits
_FIRST_DEALER = -1  # the counter of its stream; hands count from 0


def set_keys(state: TrickState, deal_key: int, choice_key: int, block: int, seating: int) -> None:
    """All seatings of a block get the same deals, and each its own chance in the decisions."""
    state.deal_key = derive(deal_key, block)
    state.choice_key = derive(derive(choice_key, block), seating)


def clear_game(state: TrickState) -> None:
    """The rules and the keys are in place."""
    table, rules = state.table, state.table.rules
    clear(table.totals)
    table.hand_number = state.winners = 0
    state.shuffle.state = derive(state.deal_key, _FIRST_DEALER)
    table.dealer = draw_below(state.shuffle, rules.players)
    for seat in range(rules.players):
        own = state.seats[seat]
        own.seat, own.side = seat, rules.side_of[seat]
        clear(own.memory)


def clear_hand(state: TrickState) -> None:
    """Wipe every trace of the last hand, which in duplicate play may have been this very deal."""
    table, rules = state.table, state.table.rules
    if table.play_count:  # hands played in lanes leave none
        for index in range(0, table.play_count, 4):  # the array's length is a multiple of four
            table.plays[index] = table.plays[index + 1] = NO_CARD
            table.plays[index + 2] = table.plays[index + 3] = NO_CARD
        clear(table.leaders)
    table.trick = table.trick_twice = table.suit_led = table.played = table.played_twice = NO_CARD
    table.leader = table.position = table.trick_number = table.play_count = 0
    table.turn = table.held_tricks = table.last_winner = table.leaders[0] = 0
    table.locked, table.barred, table.leading = rules.locked, rules.barred, False
    set_pass_of_cycle(table, state.cycle_start + table.hand_number)
    clear(table.held)
    clear(table.voids)
    clear(table.tricks)
    clear(table.taken)
    clear(table.taken_twice)
    clear(table.shown)
    clear(state.given)
    clear(state.events)
    state.shuffle.state = derive(state.deal_key, table.hand_number)
    state.choices.state = choice_stream(state.choice_key, table.hand_number, False)
    for seat in range(rules.players):
        own = state.seats[seat]
        own.hand = own.twice = own.legal = own.passed = own.received = own.discarded = NO_CARD
        own.count = own.scattered = 0


def name_winners(state: TrickState) -> None:
    """After a hand is scored: name the winners if the game is over."""
    table, rules = state.table, state.table.rules
    is_last_hand = table.hand_number + 1 == rules.max_hands
    ends, contenders = state.contenders != 0 or is_decided(table), state.contenders or EVERY_SIDE
    state.contenders = 0
    if rules.has_hook[IS_OVER]:
        ends = ask_if_over(state, ends or is_last_hand) and (ends or not is_last_hand)
    if ends or is_last_hand:
        state.winners, state.is_capped = leading_sides(rules, table.totals, contenders), not ends


def _has_reached_limit(table: TrickTable) -> bool:
    rules, reached = table.rules, False
    for side in range(rules.sides):
        reached |= (table.totals[side] >= rules.target) | (table.totals[side] <= rules.floor)
    return reached


def is_decided(table: TrickTable) -> bool:
    """Whether the totals end the game, however many hands it has had."""
    rules = table.rules
    if not _has_reached_limit(table):
        return False
    return not rules.play_on or count_bits(leading_sides(rules, table.totals, EVERY_SIDE)) == 1


def pass_the_deal(table: TrickTable) -> None:
    to_the_left = seat_after(table.dealer, 1, table.rules.players)
    table.dealer = table.last_winner if table.rules.last_trick_deals else to_the_left
    table.hand_number += 1


@inline
def leading_sides(rules: TrickRules, totals: BySide, among: int) -> int:
    """A bit for each of these sides that none of them is ahead of."""
    best, sides = -NEVER, 0
    for side in range(rules.sides):
        best = max(best, where(among >> side & 1, rules.sign * totals[side], -NEVER))
    for side in range(rules.sides):
        sides |= where(rules.sign * totals[side] == best, 1 << side, 0)
    return sides & among


def tricks_taken(table: TrickTable, side: int) -> int:
    tricks = 0
    for member in range(table.rules.team_size):
        tricks += table.tricks[side + member * table.rules.sides]
    return tricks
