"""The moves worth trying."""

from typing import Annotated

from simcore.cards.sets import index_of
from simcore.compiler.structs import Array, Struct, struct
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


def add_plays(view: View, habit: int, choices: Choices) -> None:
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


def add_passes(view: View, habit: Cards, choices: Choices) -> None:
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
