"""All that `search` does by the game, each in that game's own file."""

from simcore.cards.sets import Holding
from simcore.compiler.primitives import copy, scratch
from simcore.games.layouts import Events, Lanes, Rulebook, Seat, State, Table
from simcore.games.spades import phases
from simcore.games.spades.lanes import recall_bids
from simcore.tricks.lineup import Player, answer
from simcore.tricks.state import DRAW, PASS, PLAY
from strategies.search import hearts, spades
from strategies.search.choices import Choices, add, add_passes, add_plays, add_weighed
from tricksim import NO_CARD, Card, Cards, View, is_nil, only_if, partner, passed_to, seat_to_left


def hand_scale(rules: Rulebook) -> float:
    """About what a side scores in a hand, which is also about how much that varies."""
    return spades.hand_scale(rules) if rules.is_spades else hearts.hand_scale(rules)


def receiver(view: View) -> int:
    """The seat that gets what this one passes."""
    return partner(view) if view.rules.is_spades else seat_to_left(view, view.pass_offset)


def kept_by(view: View, seat: int) -> Cards:
    """The cards that this seat gave to that one, and did not get back."""
    if not view.rules.is_spades:
        return passed_to(view, seat)
    return only_if(seat == partner(view), view.passed & ~spades.given_back(view))


def bid_describes_hand(table: Table, seat: int, decision: int) -> bool:
    return table.rules.is_spades and spades.bid_describes_hand(table, seat, decision)


def passed_over(view: View, seat: int, index: int, best: Card) -> Cards:
    """The cards that the seat would rather have played than `view.plays[index]`."""
    card = view.plays[index]
    if not view.rules.is_spades:
        return hearts.passed_over(view.rules, card, best, index < view.rules.players)
    return spades.passed_over(card, best, is_nil(view.bids[seat])) if best else NO_CARD


def misfit_before_play(view: View, seat: int, hand: Cards, hidden: Cards, bid_shown: bool) -> float:
    if not view.rules.is_spades:
        return 0.0
    return spades.misfit_before_play(view, seat, hand, hidden, bid_shown)


def take_back_bid(table: Table, seat: int) -> int:
    """Returns the seat's bid, and leaves the table as it was before that."""
    return spades.take_back_bid(table, seat) if table.rules.is_spades else 0


def offer_bids(table: Table, own: Seat) -> None:
    """Fill in what the seat could bid at this table."""
    phases.offer_bids(table, own, scratch(Events))


def list_choices(view: View, state: State, policy: Player, choices: Choices) -> None:
    """What the policy would do comes first. `state` is used up."""
    habit = answer(state, policy, view.seat, state.decision)
    add(choices, habit, 0.0)
    if policy.weigh:
        add_weighed(state, policy, habit, choices)
    elif state.decision == PLAY:
        add_plays(view, habit, choices)
    elif state.decision == PASS:
        add_passes(view, habit, choices)
    else:
        spades.add_bids(view, state.decision, choices)


def imagine_the_rest(view: View, state: State, unheld: Holding) -> None:
    """What is hidden besides the hands. `unheld` are the unseen cards that nobody holds."""
    if state.decision == DRAW:
        spades.imagine_stock(view, state)
    elif not view.rules.is_spades:
        copy(state.kitty, unheld)
        if not view.rules.deck_twice:  # with two decks, a kitty that was seen is among the unheld
            state.kitty.cards |= view.discarded
        if state.decision == PASS:
            state.table.turn = 0  # the seats before this one passed in secret, and choose again


def recall_standing(view: View, lanes: Lanes, lane: int, table: Table) -> None:
    """Take a table back to before its hand was scored, with this lane's bids."""
    for side in range(view.rules.sides):
        table.totals[side], table.bags[side] = view.totals[side], view.bags[side]
        table.sets[side] = view.sets[side]
    if view.rules.is_spades:
        recall_bids(lanes.standings, lane, table)
