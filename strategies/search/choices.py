"""The moves worth trying."""

from typing import Annotated

from simcore.engine.cards import (
    NO_CARD,
    SUITS,
    Cards,
    above,
    below,
    count,
    each,
    first,
    index_of,
    last,
)
from simcore.engine.rulebook import DEAL_DRAW_ONE
from simcore.engine.state import BID, BLIND, PASS, PLAY
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, NO_BID, View
from simcore.native.structs import Array, Struct, struct
from simcore.players.kit import lowest_cards, unseen

MOST = 28


@struct
class Choices(Struct):
    count: int
    moves: Annotated[Array[int], MOST]
    values: Annotated[Array[float], MOST]


def add(choices: Choices, move: int) -> None:
    for index in range(choices.count):
        if choices.moves[index] == move:
            return
    if choices.count < MOST:
        choices.moves[choices.count] = move
        choices.count += 1


def list_choices(view: View, decision: int, habit: int, usual_bid: int, choices: Choices) -> None:
    """`habit` is what the stand-in would do, and comes first."""
    add(choices, habit)
    if decision == PLAY:
        _add_cards(view, habit, choices)
    elif decision == PASS:
        _add_passes(view, habit, choices)
    elif decision == BID:
        for bid in range(max(usual_bid - 1, view.min_bid), min(usual_bid + 2, view.max_bid) + 1):
            add(choices, bid)
        add(choices, NIL if view.may_nil else habit)
    elif decision == BLIND:
        add(choices, NO_BID)
        add(choices, BLIND_NIL if view.may_blind_nil else NO_BID)
        add(choices, BLIND_SIX if view.may_blind_six else NO_BID)
    else:
        add(choices, first(view.legal))
        add(choices, NO_CARD if view.rules.deal == DEAL_DRAW_ONE else last(view.legal))


def _add_cards(view: View, habit: int, choices: Choices) -> None:
    """One of each run of cards that nothing in play separates and that are worth the same."""
    rules, live = view.rules, unseen(view) | view.trick
    run = NO_CARD
    for card in each(view.legal):
        run |= card
        after = first((view.legal | live) & above(card))
        goes_on = after & view.legal and not (card | after) & (live | rules.doubler)
        if not (goes_on and rules.values[index_of(card)] == rules.values[index_of(after)]):
            add(choices, habit if run & habit else card)
            run = NO_CARD


def _add_passes(view: View, habit: Cards, choices: Choices) -> None:
    """The tops of the suits in every mix near the habit, and the low cards that ready a moon."""
    hand = view.legal
    add(choices, lowest_cards(hand, view.count))
    for suit in SUITS:
        cards = _top_cards(hand & suit, view.count)
        add(
            choices,
            cards | _top_cards(habit & ~suit, view.count - count(cards)) if cards else habit,
        )
    for dropped in each(habit):
        for suit in SUITS:
            rest = hand & suit & ~habit
            add(choices, habit ^ dropped | last(rest) if rest else habit)
    for suit in SUITS:
        held = hand & suit & ~habit
        second = last(held & below(last(held))) | first(held & view.rules.heavy_cards)
        pair = last(held) | first(second)
        if count(pair) == 2 and view.count >= 2:
            add(choices, pair | _top_cards(habit, view.count - 2))
    for index in range(choices.count):  # a short habit can leave a mix incomplete
        if count(choices.moves[index]) != view.count:
            choices.moves[index] = habit


def _top_cards(cards: Cards, wanted: int) -> Cards:
    return cards ^ lowest_cards(cards, max(count(cards) - wanted, 0))
