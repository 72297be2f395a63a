"""Oh Hell: bid the tricks that the cards are likely to take, and then steer for that number."""

from functools import partial

import tricksim as ts

REVISION = 3

_weight = partial(ts.Parameter, game="oh_hell")
PARAMETERS = {
    "bid_lean": _weight(-0.4, -1.5, 1.5, "tricks added to its estimate in Oh Hell"),
    "trump_fear": _weight(0.2, 0.0, 2.0, "how much a higher trump counts against its own"),
    "side_fear": _weight(2.9, 0.0, 8.0, "and a higher card against one of a side suit"),
    "ruff_fear": _weight(1.2, 0.0, 3.0, "how often it expects a void to trump its card"),
    "bid_heed": _weight(0.35, 0.0, 1.0, "how far high bids before its own lower that"),
    "surplus": _weight(0.8, 0.0, 4.0, "it sheds high cards with so many tricks to spare"),
}
# Under these, every further trick over the bid costs more.
_DIFFERENCE, _SQUARED, _TRIANGULAR = (
    ts.option("missed", name) for name in ("difference", "squared", "triangular")
)


def _chance_to_win(view: ts.View, card: ts.Card, out: ts.Cards) -> float:
    """Return a rough chance that this card takes a trick at some time in the hand."""
    params, rivals, suit = view.params, view.rules.players - 1, ts.suit_of(card)
    size = ts.count(view.hand)
    in_play = min(rivals * size / max(ts.count(out), 1), 1.0)  # that a rival holds an unseen card
    fear = params.trump_fear if card & view.trumps else params.side_fear
    chance = 1.0
    for _ in range(ts.count(out & ts.above(card))):
        chance *= 1 - in_play * fear / (1 + fear * in_play)
    if card & view.trumps:
        return max(chance, 0.15 * ts.count(view.hand & ts.above(card)))
    length = in_play * ts.count(out & suit) / rivals - ts.count(view.hand & ts.above(card))
    voids = rivals / (1 + 3 * max(length, 0.0) ** 2)
    trumps = min(in_play * ts.count(out & view.trumps) / rivals, 1.0)
    return chance / (1 + float(params.ruff_fear) * voids * trumps)


def _likely_tricks(view: ts.View) -> float:
    tricks, out = 0.0, ts.unseen(view)
    for card in ts.each(view.hand):
        tricks += _chance_to_win(view, card, out)
    return tricks


def _strongest(view: ts.View, cards: ts.Cards, sign: int) -> ts.Card:
    """Return the card that is the likeliest to take a trick, or with a sign of -1 the least."""
    chosen, most, out = ts.NO_CARD, -2.0, ts.unseen(view)
    for card in ts.each(cards):
        worth = sign * (_chance_to_win(view, card, out) + ts.rank_of(card) / 1000)
        if worth > most:
            chosen, most = card, worth
    return chosen


def bid(view: ts.View) -> int:
    tricks = _likely_tricks(view) + view.params.bid_lean
    for seat in range(view.rules.players):
        if view.bids[seat] != ts.NO_BID:
            tricks -= view.params.bid_heed * (view.bids[seat] - view.hand_size / view.rules.players)
    sure = ts.sure_tricks(view)
    nearest = max(int(tricks + 0.5), sure)
    if not ts.may_bid(view, nearest) and tricks > nearest:
        nearest += 1
    chosen = ts.nearest_bid(view, nearest)
    while chosen < min(sure, view.max_bid) or not ts.may_bid(view, chosen):
        chosen += 1  # a bid below the sure tricks cannot be made
    return chosen


def play(view: ts.View) -> ts.Card:
    needed = view.bids[view.seat] - view.tricks[view.seat]
    wants_tricks = needed > 0 or (
        needed < 0 and view.rules.missed not in (_DIFFERENCE, _SQUARED, _TRIANGULAR)
    )
    if view.leading:
        return _strongest(view, view.legal, 1 if wants_tricks else -1)
    winners = ts.winners(view)
    losers = view.legal & ~winners
    has_too_much = needed > 0 and _likely_tricks(view) > needed + view.params.surplus
    if losers and (has_too_much or not wants_tricks):
        return _strongest(view, losers, 1)
    if not winners:
        return _strongest(view, losers, -1)
    if not wants_tricks:  # a later player may yet beat a low card
        return ts.highest(winners) if ts.is_last_to_play(view) else ts.lowest(winners)
    is_safe = ts.is_last_to_play(view) or not winners & view.suit_led
    return ts.lowest(winners) if is_safe and needed != 1 else ts.highest(winners)
