"""The passing card of Hearts: a list of what to pass first, fitted to the passes of `expert`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcore.cards.sets import Card, Cards, highest
from simcore.engine.guides import (
    CardTerm,
    Case,
    Guide,
    GuideCard,
    words_of,
    write_program,
)
from simcore.games.hearts.habits import HeartsHabits
from simcore.games.hearts.pass_terms import KEEPING, TERMS
from simcore.games.hearts.state import HeartsRules
from simcore.tricks.codes import PASS

_MOST_LINES = 12
_LEAST_GAIN = 0.004  # in the share of expert's cards that the card passes, for a line to be added

_BODY = """def pass_cards(view: View) -> Cards:
    chosen, free = NO_CARD, view.legal
{}    chosen |= highest_cards(free & ~chosen, view.count - count(chosen))
    return chosen | highest_cards(view.legal & ~chosen, view.count - count(chosen))
"""


def _code_of(term: CardTerm) -> str:
    if term in KEEPING:
        return f"    free &= ~{term.__name__}(view)\n"
    cards = f"{term.__name__}(view) & free & ~chosen"
    return f"    chosen |= highest_cards({cards}, view.count - count(chosen))\n"


def _from_the_top(cards: Cards, size: int) -> list[Card]:
    """Return the cards from the highest down, and after them NO_CARD up to this size."""
    found = []
    for _ in range(size):
        found.append(highest(cards))
        cards ^= found[-1]
    return found


class _Passes:
    """The cases as arrays, by card from the highest down and then by case."""

    def __init__(self, book: HeartsRules, cases: Sequence[Case]) -> None:
        by_case = [_from_the_top(case.view.legal, book.hand_size) for case in cases]
        cards = np.ascontiguousarray(np.transpose(by_case))
        self._is_held, self._sizes = cards != 0, np.array([c.view.count for c in cases], np.int8)
        self._is_passed = cards & np.array([case.move for case in cases]) != 0
        self._in_term = [cards & np.array([term(c.view) for c in cases]) != 0 for term in TERMS]

    def agreement(self, order: Sequence[int]) -> float:
        """Return the share of expert's cards that a card with these lines passes too."""
        left, hits = self._is_held, 0
        room: Any = self._sizes
        lines = [(TERMS[term] in KEEPING, self._in_term[term]) for term in order]
        for is_kept, cards in (*lines, (False, self._is_held)):
            if is_kept:
                left = left & ~cards
                continue
            taken = cards & left
            for row in taken:
                row[:] &= room > 0
                room = room - row
            left = left & ~taken
            hits += int(np.count_nonzero(taken & self._is_passed))
        return hits / int(self._sizes.sum())


def _fit_card(book: HeartsRules, cases: Sequence[Case]) -> GuideCard:
    """Add the line that helps most, at its best place, until no line helps."""
    passes = _Passes(book, cases)
    order: list[int] = []
    while len(order) < _MOST_LINES - 1:
        unused = (term for term in range(len(TERMS)) if term not in order)
        orders = [[*order[:n], term, *order[n:]] for term in unused for n in range(len(order) + 1)]
        best = max(orders, key=passes.agreement)
        if passes.agreement(best) < passes.agreement(order) + _LEAST_GAIN:
            break
        order = best
    for term in list(order):  # a later line may have taken an earlier one's job
        if passes.agreement(rest := [n for n in order if n != term]) >= passes.agreement(order):
            order = rest
    terms = [TERMS[term] for term in order]
    lines = [f"{words_of(term, {})}." for term in terms] + ["Any other cards."]
    body = _BODY.format("".join(map(_code_of, terms)))
    program = write_program(terms, body, ("Cards", "NO_CARD", "count", "highest_cards"), {})
    note = (
        "Go down the list until you have enough cards, and judge each line by your hand as it was "
        "dealt. Within a line take the highest card first; among equal ranks that is a heart, then "
        "a spade, a diamond and a club."
    )
    if book.deck_twice:
        note += " Pass only one of two equal cards."
    return GuideCard("What to pass", [{"title": "", "lines": lines}], program, PASS, note)


GUIDE = Guide(HeartsHabits, {PASS}, _fit_card)
