"""The moves of a decision as people and outside bots write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from simcore.cards.notation import NAMES, card_names, names_of, parse_card, suit_word
from simcore.cards.sets import CLUBS, Card, Cards, first
from simcore.errors import InputError
from simcore.tricks.rulebook import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB
from simcore.tricks.view import TrickView

Answer: TypeAlias = int | str | list[str]


@dataclass(frozen=True)
class Decision:
    """`ask` is its name. Those functions that take a view take the asked seat's."""

    ask: str
    task: Callable[[Any], str]  # continues "The seat is to …"
    answers: Callable[[Any], Sequence[int | str]]  # the legal ones
    read: Callable[[Any, Cards], int]  # one item of an answer, given the deck
    name: Callable[[int], Answer]
    refusal: Callable[[Any, int], str]  # continues "The seat …", for a move that is not legal


def card_name(card: Card) -> str:
    if card not in NAMES:
        raise InputError(f"{card} is not a card")
    return NAMES[card]


def _why_not_card(view: TrickView, card: Card) -> str:
    if not card & view.hand:
        is_gone = card & (view.played | view.trick)
        return "that card was already played" if is_gone else "does not hold it"
    if view.hand & view.suit_led and not card & view.suit_led:
        return f"must follow suit with {suit_word(view.suit_led)} (a revoke)"
    if view.play_count == 0 and view.hand & CLUBS:
        if view.rules.opening_lead == LEAD_LOWEST_CLUB:
            return f"must lead {NAMES[first(view.hand & CLUBS)]} (opening_lead)"
        if view.rules.opening_lead == LEAD_ANY_CLUB and not card & CLUBS:
            return "must lead a club (opening_lead)"
    if card & view.barred:
        return "point cards are barred from the first trick (first_trick_points)"
    return "that card is locked and may not be led until broken (locked_leads)"


def _why_not_pass(view: TrickView, cards: Cards) -> str:
    lacking = cards & ~view.hand
    return f"does not hold {names_of(lacking)}" if lacking else f"must pass {view.count}"


PLAYING_A_CARD = Decision(
    "play",
    task=lambda view: f"play to trick {view.trick_number + 1}",
    answers=lambda view: card_names(view.legal),
    read=parse_card,
    name=card_name,
    refusal=lambda view, card: f"plays {NAMES[card]}, but {_why_not_card(view, card)}",
)
PASSING = Decision(
    "pass",
    task=lambda view: f"pass {view.count}",
    answers=lambda view: card_names(view.legal, view.twice & view.legal),
    read=parse_card,
    name=card_names,
    refusal=lambda view, cards: (
        f"passes {names_of(cards) or 'nothing'}, but {_why_not_pass(view, cards)}"
    ),
)
