"""A bidding card: a count in quarter tricks, fitted so that its bids lose little.

What a bid loses comes from `expert`'s network, which has learned that from the bids' results. A
least-squares fit to `expert`'s own bids only gives the start.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcore.cards.notation import card_in_words, names_in
from simcore.cards.sets import SPADES, each
from simcore.engine.guides import CardTerm, Case, GuideCard, words_of, write_program
from simcore.tricks.codes import BID
from simcore.tricks.guides.bid_habits import trump_word
from simcore.tricks.hand.bidding import nearest_bid
from simcore.tricks.view import TrickRules

_QUARTERS = 4
_RULED_OUT = 5.0  # how much worse than its worst bid one is that the player does not even weigh
_LEAST_GAIN = 0.01  # a line must take this share off the error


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


def fit_count(cases: Sequence[Case], terms: Sequence[CardTerm], most_terms: int) -> Count:
    losses, values = losses_by_number(cases), np.transpose([values_of(t, cases) for t in terms])
    chances = np.exp(losses.min(axis=1, keepdims=True) - losses)
    tricks = chances @ np.arange(losses.shape[1]) / chances.sum(axis=1)
    chosen, fitted = _select_terms(values, _QUARTERS * (tricks + 0.5), most_terms)
    design = np.column_stack([values[:, chosen], np.ones(len(cases), int)])
    start = np.rint(fitted).astype(int)
    start[-1] += round(float((design @ (fitted - start)).mean()))
    *weights, constant = improve(start, lambda w: loss_of_totals(losses, design @ w).sum()).tolist()
    pairs = sorted(zip(chosen, weights, strict=True))
    return Count({terms[term]: weight for term, weight in pairs if weight}, constant)


def _select_terms(values: Any, targets: Any, most_terms: int) -> tuple[list[int], Any]:
    """Add the term that most improves a least-squares fit, until none does."""

    def fit(terms: list[int]) -> tuple[float, Any]:
        design = np.column_stack([values[:, terms], np.ones(len(values))])
        weights = np.linalg.lstsq(design.T @ design, design.T @ targets)[0]
        return round(float(((design @ weights - targets) ** 2).sum()), 3), weights

    chosen: list[int] = []
    while len(chosen) < min(most_terms, values.shape[1]):
        longer = ([*chosen, term] for term in range(values.shape[1]) if term not in chosen)
        best = min(longer, key=lambda terms: fit(terms)[0])
        if fit(best)[0] >= (1 - _LEAST_GAIN) * fit(chosen)[0]:
            break
        chosen = best
    return chosen, fit(chosen)[1]


def improve(weights: Any, loss: Callable[[Any], float]) -> Any:
    """Change one or two whole weights by a little, for as long as that lowers the loss."""
    units = np.eye(len(weights), dtype=int)
    steps = [size * unit for unit in units for size in (-2, -1, 1, 2)]
    pairs = itertools.combinations(units, 2)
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
    word, names = trump_word(book), names_in(book).of
    trumps = [card_in_words(names[card]) for card in each(book.deck & SPADES)][::-1]
    trumps = [name.replace("spade", word) for name in trumps + trumps[-1:] * 8]
    short = [name if " two " in name else name.removesuffix(f" of {word}s") for name in trumps]
    places = {"second": 1, "third": 2, "fifth": 4, "eighth": 7}
    return {"trump": word, "first": trumps[0]} | {name: short[n] for name, n in places.items()}


def _in_tricks(quarters: int) -> str:
    whole, part = divmod(abs(quarters), _QUARTERS)
    return f"{whole or ''}{('', '¼', '½', '¾')[part]}"


def added(amount: str, is_negative: bool) -> str:
    return f"{'subtract' if is_negative else 'add'} {amount}"


@dataclass(frozen=True)
class Extras:
    """What a game adds to the count: lines, their terms, and code before and after the count's."""

    lines: Sequence[str] = ()
    terms: Sequence[CardTerm] = ()
    names: Sequence[str] = ()  # those that the code takes from `tricksim`
    start_of_bid: str = ""
    functions: str = ""
    note: str = ""


def card_of(book: TrickRules, count: Count, extras: Extras | None = None) -> GuideCard:
    words, extras = card_words(book), extras or Extras()
    lines = [
        f"{words_of(term, words)}, {added(_in_tricks(weight), weight < 0)}."
        for term, weight in count.weights.items()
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
    note = f"Count tricks from zero. A card can count on several lines. {extras.note}".strip()
    return GuideCard("What to bid", [*lines, *extras.lines], program, BID, note)
