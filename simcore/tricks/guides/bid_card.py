"""A bidding card: a table of what each card counts, and a few corrections, in quarter tricks.

The card is fitted so that its bids lose little. What a bid loses comes from `expert`'s network,
which has learned that from the bids' results. A least-squares fit only gives the start.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcore.cards.notation import names_in
from simcore.cards.sets import SPADES, each
from simcore.cards.symbols import shown_card
from simcore.engine.guides import CardTerm, Case, GuideCard, words_of, write_program
from simcore.results.guides import CardRow, CardSection
from simcore.tricks.codes import BID
from simcore.tricks.guides.bid_habits import trump_word
from simcore.tricks.guides.bid_terms import SIDE_CELLS, TRUMP_CELLS, lower_cards
from simcore.tricks.hand.bidding import nearest_bid
from simcore.tricks.view import TrickRules

_QUARTERS = 4
_RULED_OUT = 5.0  # how much worse than its worst bid one is that the player does not even weigh
_LEAST_GAIN = 0.01  # a correction must take this share off the loss
_HOPEFUL = 2  # so many corrections get a thorough fit, after a quick one


@dataclass(frozen=True)
class Count:
    """A sum of terms, each times its weight, and a constant."""

    weights: dict[CardTerm, int]
    constant: int

    def totals(self, cases: Sequence[Case]) -> Any:
        weighted = (weight * values_of(term, cases) for term, weight in self.weights.items())
        return sum(weighted, np.full(len(cases), self.constant))

    def code(self, name: str) -> str:
        """Return the lines of a function's body that leave the sum in a variable of this name."""
        terms = (f"    {name} += {w} * {term.__name__}(view)\n" for term, w in self.weights.items())
        return f"    {name} = {self.constant}\n{''.join(terms)}"


def values_of(term: CardTerm, cases: Sequence[Case]) -> Any:
    return np.array([term(case.view) for case in cases])


def losses_by_number(cases: Sequence[Case]) -> Any:
    """Return what each case loses for each count of tricks, if the nearest legal bid is made."""
    numbers = range(max(case.view.hand_size for case in cases) + 1)

    def loss(case: Case, tricks: int) -> float:
        return case.gaps.get(nearest_bid(case.view, tricks), max(case.gaps.values()) + _RULED_OUT)

    return np.array([[loss(case, tricks) for tricks in numbers] for case in cases])


def loss_of_totals(losses: Any, quarters: Any) -> Any:
    return losses[np.arange(len(losses)), np.clip(quarters // _QUARTERS, 0, losses.shape[1] - 1)]


def fit_count(cases: Sequence[Case], corrections: Sequence[CardTerm], most: int) -> Count:
    """Fit the table, and then add the correction that helps most, for as long as one helps."""
    losses = losses_by_number(cases)
    chances = np.exp(losses.min(axis=1, keepdims=True) - losses)
    wanted = _QUARTERS * (chances @ np.arange(losses.shape[1]) / chances.sum(axis=1) + 0.5)
    values = {term: values_of(term, cases) for term in (*TRUMP_CELLS, *SIDE_CELLS, *corrections)}
    cells: list[CardTerm] = [term for term in (*TRUMP_CELLS, *SIDE_CELLS) if values[term].any()]
    if len({case.view.hand_size for case in cases}) == 1:  # the constant then stands for these
        cells = [term for term in cells if term is not lower_cards]
    ranks = [*itertools.pairwise(TRUMP_CELLS), *itertools.pairwise(SIDE_CELLS)]
    steps_down = [[cells.index(n) for n in pair] for pair in ranks if {*pair} <= {*cells}]

    def fitted(terms: list[CardTerm], is_thorough: bool) -> tuple[float, Any]:
        design = np.array([*(values[term] for term in terms), np.ones(len(cases))], float)
        exact = np.linalg.lstsq(design @ design.T, design @ wanted)[0]
        start = np.rint(exact.round(6)).astype(int)
        for higher, lower in steps_down:
            start[lower] = min(start[higher], start[lower])
        start[-1] += round(float(((exact - start) @ design).mean()))

        def loss(weights: Any) -> float:
            if any(weights[higher] < weights[lower] for higher, lower in steps_down):
                return math.inf
            return float(loss_of_totals(losses, (weights @ design).astype(int)).sum())

        weights = improve(start, loss, in_pairs=is_thorough)
        return loss(weights), weights

    terms, (least, weights) = cells, fitted(cells, is_thorough=False)
    for _ in range(most):
        longer = [[*terms, term] for term in corrections if term not in terms]
        hopeful = sorted(longer, key=lambda each: fitted(each, is_thorough=False)[0])[:_HOPEFUL]
        tried = [(*fitted(each, is_thorough=True), each) for each in hopeful]
        lost, found, chosen = min(tried, key=lambda each: each[0])
        if lost >= (1 - _LEAST_GAIN) * least:
            break
        terms, least, weights = chosen, lost, found
    *by_term, constant = weights.tolist()
    return Count({t: w for t, w in zip(terms, by_term, strict=True) if w or t in cells}, constant)


def improve(weights: Any, loss: Callable[[Any], float], in_pairs: bool = True) -> Any:
    """Change one or two whole weights by a little, for as long as that lowers the loss.

    Without `in_pairs`, the second of two weights is always the last, which is a constant.
    """
    units = np.eye(len(weights), dtype=int)
    steps = [size * unit for unit in units for size in (-2, -1, 1, 2)]
    pairs = itertools.combinations(units, 2) if in_pairs else ((n, units[-1]) for n in units[:-1])
    steps += [
        a * one + b * other for one, other in pairs for a in (-1, 1) for b in (-3, -2, -1, 1, 2, 3)
    ]
    while True:
        best = min((weights + step for step in steps), key=loss)
        if loss(best) >= loss(weights) - 1e-6:
            return weights
        weights = best


def card_words(book: TrickRules) -> dict[str, str]:
    """Return what fills the braces in the terms' words."""
    names = [names_in(book).of[card] for card in each(book.deck & SPADES)][::-1]
    # Only a joker or a high deuce needs more than its rank to be known.
    trumps = [
        shown_card(n) if n[0] in "2LB" else shown_card(n)[:-1] for n in names + names[-1:] * 8
    ]
    places = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "eighth": 7}
    return {"trump": trump_word(book)} | {name: trumps[n] for name, n in places.items()}


def _in_tricks(quarters: int) -> str:
    whole, part = divmod(abs(quarters), _QUARTERS)
    return f"{whole or ''}{('', '¼', '½', '¾')[part]}" or "0"


def added(amount: str, is_negative: bool) -> str:
    return f"{'subtract' if is_negative else 'add'} {amount}"


@dataclass(frozen=True)
class Extras:
    """What a game adds to the count: sections, their terms, and code around the count's own."""

    sections: Sequence[CardSection] = ()
    terms: Sequence[CardTerm] = ()
    names: Sequence[str] = ()  # those that the code takes from `tricksim`
    start_of_bid: str = ""
    functions: str = ""
    note: str = ""


def _table_of(count: Count, words: Mapping[str, str]) -> CardSection:
    def row(suits: str, cells: Sequence[CardTerm]) -> CardRow:
        weights = {words_of(cell, words): count.weights.get(cell, 0) for cell in cells}
        counts = {card: "-" * (weight < 0) + _in_tricks(weight) for card, weight in weights.items()}
        return {"suits": suits, "counts": counts}

    rows = [row(f"{words['trump'].title()}s", TRUMP_CELLS), row("Other suits", SIDE_CELLS)]
    if count.weights.keys().isdisjoint(TRUMP_CELLS):
        rows = [row("All suits", SIDE_CELLS)]
    cells = (", ".join(map(" = ".join, own["counts"].items())) for own in rows)
    lines = [f"{own['suits']}: {text}." for own, text in zip(rows, cells, strict=True)]
    return {"title": "Count each card once", "lines": lines, "table": rows}


def card_of(book: TrickRules, count: Count, extras: Extras | None = None) -> GuideCard:
    words, extras = card_words(book), extras or Extras()
    lines = [
        f"{words_of(term, words)}, {added(_in_tricks(weight), weight < 0)}."
        for term, weight in count.weights.items()
        if term not in (*TRUMP_CELLS, *SIDE_CELLS)
    ]
    last = f"{added(_in_tricks(count.constant), count.constant < 0).capitalize()}, round down"
    lines.append(
        f"{last if count.constant else 'Round down'}, and bid that or the nearest legal bid."
    )
    body = (
        f"def bid(view: View) -> int:\n{extras.start_of_bid}{count.code('quarters')}"
        f"    return nearest_bid(view, quarters // {_QUARTERS})\n{extras.functions}"
    )
    program = write_program(
        [*count.weights, *extras.terms], body, ["nearest_bid", *extras.names], words
    )
    sections = [_table_of(count, words), CardSection(title="Correct the count", lines=lines)]
    return GuideCard("What to bid", [*sections, *extras.sections], program, BID, extras.note)
