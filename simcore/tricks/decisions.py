"""The moves of a decision as people and outside bots write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from simcore.cards.notation import CardNames, names_in, names_of, suit_word
from simcore.cards.sets import CLUBS, NO_CARD, Card, Cards, first
from simcore.errors import InputError
from simcore.tricks.play import cards_that_win, legal_cards
from simcore.tricks.rulebook import LEAD_ANY_CLUB, LEAD_LOWEST_CLUB
from simcore.tricks.view import TrickView

Answer: TypeAlias = int | str | list[str]


@dataclass(frozen=True)
class Decision:
    """`ask` is its name. Those functions that take a view take the asked seat's."""

    ask: str
    task: Callable[[Any], str]  # continues "The seat is to …"
    answers: Callable[[Any], Sequence[int | str]]  # the legal ones
    read: Callable[[Any, CardNames], int]  # one item of an answer
    name: Callable[[int, CardNames], Answer]
    refusal: Callable[[Any, int], str]  # continues "The seat …", for a move that is not legal


def card_name(card: Card, names: CardNames) -> str:
    if card not in names.of:
        raise InputError(f"{card} is not a card")
    return names.of[card]


def _why_not_card(view: TrickView, card: Card) -> str:
    if not card & view.hand:
        is_gone = card & (view.played | view.trick)
        return "that card was already played" if is_gone else "does not hold it"
    if card & legal_cards(view, view.hand):
        return _house_rule_against(view, card)
    if view.hand & view.suit_led and not card & view.suit_led:
        return f"must follow suit with {suit_word(view.suit_led)} (a revoke)"
    if view.play_count == 0 and view.hand & CLUBS:
        if view.rules.opening_lead == LEAD_LOWEST_CLUB:
            return f"must lead {names_of(first(view.hand & CLUBS))} (opening_lead)"
        if view.rules.opening_lead == LEAD_ANY_CLUB and not card & CLUBS:
            return "must lead a club (opening_lead)"
    if card & view.barred:
        return "point cards are barred from the first trick (first_trick_points)"
    return "that card is locked and may not be led until broken (locked_leads)"


def _house_rule_against(view: TrickView, card: Card) -> str:
    rules, usual = view.rules, legal_cards(view, view.hand)
    winning = NO_CARD if view.leading else usual & cards_that_win(view)
    if winning and not card & winning:
        if rules.must_beat and winning & view.suit_led:
            return "must beat the trick's best card (must_beat)"
        if rules.must_trump and not winning & view.suit_led:
            return "must play a trump that takes the trick (must_trump)"
    if view.legal & rules.forced_discards & ~winning and not view.leading:
        return f"must play {names_of(view.legal)} at once (queen_at_once)"
    return f"the rules in Python allow only {names_of(view.legal, view)} (allow_cards)"


def _why_not_pass(view: TrickView, cards: Cards) -> str:
    if lacking := cards & ~view.hand:
        return f"does not hold {names_of(lacking, view)}"
    if barred := cards & ~view.legal:
        rule = "no_pass" if barred & view.rules.no_pass else "allow_pass"
        return f"{names_of(barred, view)} may not be passed ({rule})"
    return f"must pass {view.count}"


PLAYING_A_CARD = Decision(
    "play",
    task=lambda view: f"play to trick {view.trick_number + 1}",
    answers=lambda view: names_in(view.rules).listed(view.legal),
    read=lambda answer, names: names.parse(answer),
    name=card_name,
    refusal=lambda view, card: f"plays {names_of(card, view)}, but {_why_not_card(view, card)}",
)
PASSING = Decision(
    "pass",
    task=lambda view: f"pass {view.count}",
    answers=lambda view: names_in(view.rules).listed(view.legal, view.twice & view.legal),
    read=lambda answer, names: names.parse(answer),
    name=lambda cards, names: names.listed(cards),
    refusal=lambda view, cards: (
        f"passes {names_of(cards, view) or 'nothing'}, but {_why_not_pass(view, cards)}"
    ),
)
