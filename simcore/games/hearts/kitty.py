"""The odd cards of a deal, which lie face down until somebody wins them."""

from simcore.cards.sets import take_out
from simcore.compiler.primitives import out_of_line
from simcore.games.hearts.layout import KITTY_FIRST_TRICK, HeartsState
from simcore.games.hearts.scoring import points_in
from simcore.tricks.state import NO_DECISION, NOBODY


@out_of_line
def lay_kitty(state: HeartsState) -> None:
    rules, kitty = state.table.rules, state.kitty
    kitty.cards, kitty.twice = rules.deck, rules.deck_twice
    for seat in range(rules.players):
        take_out(kitty, state.dealt[seat].cards)
        take_out(kitty, state.dealt[seat].twice)


def award_kitty(state: HeartsState) -> None:
    """After a card. Only its winner sees it, so it joins the tricks when the hand is over."""
    table, rules, kitty = state.table, state.table.rules, state.kitty
    is_over, seat = state.decision == NO_DECISION, table.last_winner
    has_points = table.taken[seat] & rules.point_cards != 0
    is_due = rules.kitty == KITTY_FIRST_TRICK or has_points or is_over
    if table.kitty_winner == NOBODY and table.tricks[seat] and is_due:
        table.kitty_winner, state.seats[seat].discarded = seat, kitty.cards
    if is_over:
        seat = table.kitty_winner
        table.taken_twice[seat] |= kitty.twice | table.taken[seat] & kitty.cards
        table.taken[seat] |= kitty.cards
        state.events.kitty_points += points_in(rules, kitty.cards) + points_in(rules, kitty.twice)
