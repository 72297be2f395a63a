"""The rummy: hold pairs to take the pile, discard safely, and unload before a rival goes out."""

from functools import partial

import tricksim as ts
from tricksim import rummy

REVISION = 2

_weight = partial(ts.Parameter, game="rummy")
PARAMETERS = {
    "least_pile": _weight(90.0, 0.0, 200.0, "early on, it waits until a take is worth this"),
    "lay_at": _weight(18.0, 0.0, 30.0, "it lays its sets once a rival has so few cards"),
    "unload_at": _weight(6.0, 0.0, 15.0, "and its pairs and wild cards at so few"),
    "queen_at": _weight(22.0, 0.0, 30.0, "and a card such as the queen at so few"),
    "pair_worth": _weight(40.0, 0.0, 100.0, "the points that it gives up to keep a pair"),
    "third_worth": _weight(65.0, -50.0, 100.0, "and to keep a card that it can lay"),
    "pile_fear": _weight(0.7, 0.0, 4.0, "how much a pile counts that the next player may take"),
    "pile_trust": _weight(0.45, 0.0, 1.0, "the part of that risk left for a rank in the pile"),
    "shedding": _weight(0.7, -3.0, 6.0, "how keenly it discards points as a rival's hand shrinks"),
}
_RANKS = 3, 15  # the range of those that are not wild
_HEAVY_POINTS = 50  # a card that is worth so much is laid early


def _fewest_cards(view: rummy.View) -> int:
    """Return the size of the smallest hand of a rival. It is 0 when the stock ends this round."""
    fewest = 0 if view.stock_size < view.rules.players else ts.NEVER
    for seat in range(view.rules.players):
        if seat != view.seat:
            fewest = min(fewest, view.hand_sizes[seat])
    return fewest


def _cards_in_pile(view: rummy.View) -> ts.Cards:
    cards = ts.NO_CARD
    for place in range(view.pile_size):
        cards |= view.pile[place]
    return cards


def _wants_pile(view: rummy.View) -> bool:
    """Whether to take the pile. A pair waits for a good pile until a rival may soon go out."""
    pair = view.hand & rummy.cards_of_rank(ts.rank_of(view.top))
    worth = view.pile_points + rummy.points(view, pair)
    return bool(worth >= view.params.least_pile or _fewest_cards(view) <= view.params.unload_at)


def _lay_calmly(view: rummy.View, fewest: int) -> int:
    """Lay only what needs no wild card and leaves a pair for the pile, until a rival gets close."""
    for rank in range(*_RANKS):
        cards = view.hand & rummy.cards_of_rank(rank)
        held, has_set = rummy.copies(view, cards), view.set_ranks[view.seat] & cards != 0
        is_spare = held > (2 if has_set else 4)
        is_due = fewest <= view.params.lay_at and (held == 1 if has_set else held > 2)
        is_heavy = (
            fewest <= view.params.queen_at
            and (has_set or held > 1)
            and rummy.points(view, rummy.dearest(view, cards)) >= _HEAVY_POINTS
        )
        move = rummy.best_lay(view, rank) if is_spare or is_due or is_heavy else rummy.NO_MOVE
        if move:
            return move
    return rummy.NO_MOVE


def _unload(view: rummy.View) -> int:
    """Lay all that can be laid. The wild cards go where each one brings down the most points."""
    chosen, most = rummy.NO_MOVE, -1.0
    for rank in range(*_RANKS):
        cards = view.hand & rummy.cards_of_rank(rank)
        held = rummy.copies(view, cards)
        if view.set_ranks[view.seat] & cards or held > 2:
            return rummy.best_lay(view, rank)
        if held and held + rummy.copies(view, rummy.WILD) > 2:
            worth = (rummy.points(view, cards) + rummy.points(view, view.twice & cards)) / (
                3 - held
            )
            if worth > most:
                chosen, most = rummy.best_lay(view, rank), worth
    return chosen or rummy.best_lay(view, 2) or rummy.best_wild_add(view)


def _safest_discard(view: rummy.View, fewest: int) -> ts.Card:
    params, pile = view.params, _cards_in_pile(view)
    following = (view.seat + 1) % view.rules.players
    chosen, least = rummy.cheapest(view, view.hand), float(ts.NEVER)
    for rank in range(*_RANKS):
        cards = rummy.cards_of_rank(rank)
        if not view.hand & cards:
            continue
        held = rummy.copies(view, cards)
        card = (
            rummy.cheapest(view, view.hand & cards)
            if fewest
            else rummy.dearest(view, view.hand & cards)
        )
        points = rummy.points(view, card)
        risk = rummy.chance_of_pair(view, following, rank) if view.stock_size else 0.0
        if pile & cards and risk < 1:  # the next player may have passed this rank up
            risk *= params.pile_trust
        cost = params.pile_fear * risk * (view.pile_points + 3 * points)
        cost -= params.shedding * points / (1 + fewest)
        if view.set_ranks[view.seat] & cards or held > 2:
            cost += params.third_worth + points
        elif held == 2:
            cost += params.pair_worth + points
        if points >= _HEAVY_POINTS and fewest > params.unload_at:
            cost += points
        if cost < least:
            chosen, least = card, cost
    return chosen


def move(view: rummy.View) -> int:
    if not view.has_drawn:
        take = rummy.best_take(view)
        return take if take and _wants_pile(view) else rummy.DRAW
    fewest = _fewest_cards(view)
    if fewest <= view.params.unload_at or rummy.wilds_short(view) <= 0:
        laid = _unload(view)
    else:
        laid = _lay_calmly(view, fewest)
    return laid or rummy.discard(_safest_discard(view, fewest))
