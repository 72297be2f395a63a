"""The moves worth trying."""

from typing import Annotated

from simcore.cards.sets import index_of
from simcore.compiler.primitives import copy, scratch
from simcore.compiler.structs import Array, Struct, struct
from simcore.games.layouts import Seat, State
from simcore.learning.policy import Weighing
from simcore.tricks.lineup import Player
from simcore.tricks.passing import pick_card
from simcore.tricks.state import BID, PASS
from strategies.search.weighing import weigh
from tricksim import (
    NO_CARD,
    SUITS,
    Cards,
    View,
    above,
    below,
    count,
    each,
    first,
    last,
    lowest_cards,
    unseen,
)

MOST = 28

# A move's doubt is how far it starts behind the policy's own move. This is that of any other
# move, if the policy cannot weigh them.
UNUSUAL = 1.0
_DOUBT_AT_LEAST, _DOUBT_FOR_A_GAP = 2.5, 0.5
# Beyond these gaps a move is hardly ever the best. A network errs most in the play of the cards.
_WIDEST_GAP, _WIDEST_FOR_A_BID, _WIDEST_FOR_A_PASS = 14.0, 9.0, 4.0


@struct
class Choices(Struct):
    count: int
    moves: Annotated[Array[int], MOST]
    values: Annotated[Array[float], MOST]


def add(choices: Choices, move: int, doubt: float) -> None:
    for index in range(choices.count):
        if choices.moves[index] == move:
            return
    if choices.count < MOST:
        choices.moves[choices.count], choices.values[choices.count] = move, -doubt
        choices.count += 1


def add_weighed(state: State, policy: Player, habit: int, choices: Choices) -> None:
    """The moves that a learned policy finds nearly as good. A pass may differ in one card."""
    own, weighing = state.seats[state.to_move], scratch(Weighing)
    if state.decision != PASS:
        weigh(policy, state.table, own, state.decision, weighing)
        _add_near(
            weighing, NO_CARD, _WIDEST_FOR_A_BID if state.decision == BID else _WIDEST_GAP, choices
        )
        return
    picker = scratch(Seat)
    for dropped in each(habit):
        copy(picker, own)
        for card in each(habit ^ dropped):
            pick_card(picker, card)
        weigh(policy, state.table, picker, PASS, weighing)
        _add_near(weighing, habit ^ dropped, _WIDEST_FOR_A_PASS, choices)


def _add_near(weighing: Weighing, kept: Cards, widest: float, choices: Choices) -> None:
    for index in range(weighing.count):
        gap = weighing.scores.of[index]
        if gap < widest:
            add(choices, kept | weighing.moves[index], _DOUBT_AT_LEAST + _DOUBT_FOR_A_GAP * gap)


def add_plays(view: View, habit: int, choices: Choices) -> None:
    """One of each run of cards that nothing in play separates and that are worth the same."""
    rules, live = view.rules, unseen(view) | view.trick
    run = NO_CARD
    for card in each(view.legal):
        run |= card
        after = first((view.legal | live) & above(card))
        goes_on = after & view.legal and not (card | after) & (live | rules.unlike_cards)
        if not (goes_on and rules.values[index_of(card)] == rules.values[index_of(after)]):
            add(choices, habit if run & habit else card, UNUSUAL)
            run = NO_CARD


def add_passes(view: View, habit: Cards, choices: Choices) -> None:
    """The tops of the suits in every mix near the habit, and the low cards that ready a moon."""
    hand = view.legal
    add(choices, lowest_cards(hand, view.count), UNUSUAL)
    for suit in SUITS:
        cards = _top_cards(hand & suit, view.count)
        add(
            choices,
            cards | _top_cards(habit & ~suit, view.count - count(cards)) if cards else habit,
            UNUSUAL,
        )
    for dropped in each(habit):
        for suit in SUITS:
            rest = hand & suit & ~habit
            add(choices, habit ^ dropped | last(rest) if rest else habit, UNUSUAL)
    for suit in SUITS:
        held = hand & suit & ~habit
        second = last(held & below(last(held))) | first(held & view.rules.heavy_cards)
        pair = last(held) | first(second)
        if count(pair) == 2 and view.count >= 2:
            add(choices, pair | _top_cards(habit, view.count - 2), UNUSUAL)
    for index in range(choices.count):  # a short habit can leave a mix incomplete
        if count(choices.moves[index]) != view.count:
            choices.moves[index] = habit


def _top_cards(cards: Cards, wanted: int) -> Cards:
    return cards ^ lowest_cards(cards, max(count(cards) - wanted, 0))
