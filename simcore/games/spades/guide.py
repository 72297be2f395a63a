"""The bidding card of Spades: a count of tricks, a count of the risks of a nil, and blind bids."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcore.engine.guides import Case, Guide, GuideCard, words_of
from simcore.games.spades.habits import SpadesHabits
from simcore.games.spades.state import SpadesRules
from simcore.results.guides import CardSection
from simcore.tricks.codes import BID, BLIND, BLIND_NIL, BLIND_SIX, NIL, NO_BID
from simcore.tricks.guides import bid_card, bid_terms
from simcore.tricks.guides.bid_card import Count, Extras

_CORRECTIONS = (
    *bid_terms.CORRECTIONS,
    bid_terms.partner_nil,
    bid_terms.partners_tricks,
    bid_terms.rival_nil,
    bid_terms.near_bag_limit,
)
_RISKS = bid_terms.NIL_RISKS
_MOST_ROWS, _ROWS_OF_THE_COUNT = 12, 3  # the count always has its table, and its rounding
_MOST_RISKS, _RISK_WEIGHTS = 4, (-2, -1, 1, 2, 3, 4, 6, 9)
_DEFICIT_STEP = 50
_BLIND_TITLE = "Before you look at your cards"

_BLIND_CODE = """

def blind(view: View) -> int:
    for seat in range(view.side, view.rules.players, view.rules.sides):
        if view.bids[seat] != NO_BID:
            return NO_BID
    behind = 0
    for side in range(view.rules.sides):
        behind = max(behind, view.totals[side] - view.totals[view.side])
    return {name} if view.may_{key} and behind >= {deficit} else NO_BID
"""
_NEVER_BLIND_CODE = "\n\ndef blind(view: View) -> int:\n    return NO_BID\n"


def _fit_card(book: SpadesRules, cases: Sequence[Case]) -> GuideCard:
    bids = [case for case in cases if case.decision == BID]
    offers_blind = book.offers_blind_nil or book.offers_blind_six
    blind = (
        _blind_rule(book, list(filter(_is_first_blind_offer, cases))) if offers_blind else Extras()
    )
    with_nil = [n for n in bids if NIL in n.gaps and not bid_terms.partner_nil(n.view)]
    room = (
        _MOST_ROWS - _ROWS_OF_THE_COUNT - len(blind.sections) - (_MOST_RISKS + 1) * bool(with_nil)
    )
    count = bid_card.fit_count([c for c in bids if c.move != NIL] or bids, _CORRECTIONS, room)
    nil = _nil_rule(book, with_nil, count) if with_nil else Extras()
    has_exchange = book.team_size == 2 and (
        book.nil_exchange or book.blind_exchange * book.offers_blind_nil
    )
    note = "The card does not say what to exchange with a partner." if has_exchange else ""
    sections, names = [*nil.sections, *blind.sections], [*nil.names, *blind.names]
    extras = Extras(sections, nil.terms, names, nil.start_of_bid, blind.functions, note)
    return bid_card.card_of(book, count, extras)


def _best_limit(risks: Any, gains: Any) -> tuple[float, int]:
    """Return what nils gain at the best limit on the risk, and that limit."""
    least = int(risks.min())
    gained = np.bincount(risks - least, gains).cumsum()
    return float(gained.max()), int(gained.argmax()) + least


def _nil_rule(book: SpadesRules, cases: Sequence[Case], count: Count) -> Extras:
    """Add the risk that best tells the hands on which a nil beats the count, a few times over."""
    by_count = bid_card.loss_of_totals(bid_card.losses_by_number(cases), count.totals(cases))
    gains = by_count - np.array([case.gaps[NIL] for case in cases])
    values = np.transpose([bid_card.values_of(term, cases) for term in _RISKS])

    def loss(terms: list[int], weights: Any) -> float:
        return -_best_limit(values[:, terms] @ weights, gains)[0]

    terms: list[int] = []
    weights: Any = np.zeros(0, int)
    for _ in range(_MOST_RISKS):
        unused = (term for term in range(len(_RISKS)) if term not in terms)
        longer = (([*terms, t], np.append(weights, w)) for t in unused for w in _RISK_WEIGHTS)
        terms, start = min(longer, key=lambda each: loss(*each))
        weights = bid_card.improve(start, lambda tried: loss(terms, tried))  # noqa: B023
    gain, limit = _best_limit(values[:, terms] @ weights, gains)
    if gain <= 0:
        return Extras([{"title": "Nil", "lines": ["Never bid nil, unless you must."]}])
    risk = Count({_RISKS[t]: w for t, w in zip(terms, weights.tolist(), strict=True) if w}, 0)
    words = bid_card.card_words(book)
    lines = [
        f"{words_of(term, words)}, {bid_card.added(str(abs(weight)), weight < 0)}."
        for term, weight in risk.weights.items()
    ]
    unless = ", unless your partner has bid nil" if book.team_size > 1 else ""
    lines.append(f"If the risk is {limit} or less, bid nil instead{unless}.")
    code = (
        f"{risk.code('risk')}    if risk <= {limit} and view.may_nil and not partner_nil(view):\n"
        "        return NIL\n"
    )
    test = CardSection(title="The nil test: count your risk from 0", lines=lines)
    return Extras([test], [*risk.weights, bid_terms.partner_nil], ["NIL"], code)


def _is_first_blind_offer(case: Case) -> bool:
    """Whether a seat may bid blind, and no partner has. A second blind bid hardly ever pays."""
    view, rules = case.view, case.view.rules
    seats = range(view.side, rules.players, rules.sides)
    return case.decision == BLIND and all(view.bids[seat] == NO_BID for seat in seats)


def _blind_rule(book: SpadesRules, cases: Sequence[Case]) -> Extras:
    """Find the blind bid, and the deficit from which to make it, that gain most."""
    behind = np.array(
        [max(c.view.totals[: c.view.rules.sides]) - c.view.totals[c.view.side] for c in cases], int
    )
    best = 0.0, "", 0
    for key, bid in (("blind_nil", BLIND_NIL), ("blind_six", BLIND_SIX)) if cases else ():
        gains = np.array([c.gaps[NO_BID] - c.gaps.get(bid, c.gaps[NO_BID]) for c in cases])
        gain, limit = _best_limit(-(behind // _DEFICIT_STEP), gains)
        if gain > best[0]:
            best = gain, key, -limit * _DEFICIT_STEP
    _, key, deficit = best
    if not key:
        never = CardSection(title=_BLIND_TITLE, lines=["Never bid blind."])
        return Extras([never], names=["NO_BID"], functions=_NEVER_BLIND_CODE)
    when = f"if you are {deficit} or more behind" if deficit else "whenever you may"
    when += ", unless your partner has" * (book.team_size > 1)
    code = _BLIND_CODE.format(name=key.upper(), key=key, deficit=deficit)
    section = CardSection(title=_BLIND_TITLE, lines=[f"Bid {key.replace('_', ' ')} {when}."])
    return Extras([section], names=["NO_BID", key.upper()], functions=code)


GUIDE = Guide(SpadesHabits, {BID, BLIND}, _fit_card)
