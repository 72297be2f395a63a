"""Bids and draws as people and outside bots write them."""

from collections.abc import Callable
from functools import partial

from simcore.cards.notation import CardNames, names_in
from simcore.cards.sets import NO_CARD, Card
from simcore.errors import unknown
from simcore.games.spades.bidding import may_bid
from simcore.games.spades.layout import (
    BLIND_NIL,
    BLIND_SIX,
    DEAL_DRAW_ONE,
    NIL,
    NO_BID,
    SpadesSeat,
    SpadesView,
)
from simcore.notices import notice
from simcore.text import as_name, whole_number
from simcore.tricks.decisions import Decision, card_name

BIDS = {"nil": NIL, "blind_nil": BLIND_NIL, "blind_six": BLIND_SIX}
LOOK = "look"  # the answer that declines a blind bid
NEXT = "next"  # the answer that declines a drawn card


def bid_name(bid: int) -> int | str:
    return next((name for name, code in BIDS.items() if code == bid), bid)


def parse_bid(value: object) -> int:
    number = whole_number(value)
    if number is not None and 0 <= number < 100:
        return number
    name = as_name(value).replace("double_nil", "blind_nil")
    if name not in BIDS:
        raise unknown("bid", value, [*BIDS, "a number"])
    return BIDS[name]


def zero_as_nil(own: SpadesSeat, bid: int) -> int:
    """People write 0 for nil. Return NIL for a 0 where nil is legal and a plain zero is not."""
    return NIL if bid == 0 and own.may_nil and not may_bid(own, 0) else bid


def notice_zero_as_nil(bidder: str) -> None:
    notice(f"The 0 of {bidder} is read as nil, since a plain zero is not a legal bid there.")


def legal_bids(view: SpadesSeat) -> list[int | str]:
    numbers = [bid for bid in range(view.min_bid, view.max_bid + 1) if may_bid(view, bid)]
    return [*numbers, bid_name(NIL)] if view.may_nil else [*numbers]


def _blind_bids(view: SpadesView) -> list[int | str]:
    offers = {BLIND_NIL: view.may_blind_nil, BLIND_SIX: view.may_blind_six}
    return [LOOK, *(bid_name(bid) for bid in offers if offers[bid])]


def _draws(view: SpadesView) -> list[str]:
    return names_in(view.rules).listed(view.legal) + (
        [NEXT] if view.rules.deal == DEAL_DRAW_ONE else []
    )


def _refused_bid(
    offers: Callable[[SpadesView], list[int | str]], view: SpadesView, bid: int
) -> str:
    if bid in (BLIND_NIL, BLIND_SIX):
        return f"bids {bid_name(bid)}, but that blind bid is not offered to it"
    return f"bids {bid_name(bid)}, but may bid only {', '.join(map(str, offers(view)))}"


def _draw_name(card: Card, names: CardNames) -> str:
    return card_name(card, names) if card else NEXT


BIDDING_A_NUMBER = Decision(
    "bid",
    task=lambda view: "bid",
    answers=legal_bids,
    read=lambda answer, names: parse_bid(answer),
    name=lambda bid, names: bid_name(bid),
    refusal=partial(_refused_bid, legal_bids),
)
BIDDING_UNSEEN = Decision(
    "blind",
    task=lambda view: "bid blind",
    answers=_blind_bids,
    read=lambda answer, names: NO_BID if as_name(answer) == LOOK else parse_bid(answer),
    name=lambda bid, names: LOOK if bid == NO_BID else bid_name(bid),
    refusal=partial(_refused_bid, _blind_bids),
)
DRAWING_A_CARD = Decision(
    "draw",
    task=lambda view: "draw",
    answers=_draws,
    read=lambda answer, names: NO_CARD if as_name(answer) == NEXT else names.parse(answer),
    name=_draw_name,
    refusal=lambda view, card: (
        f"takes {_draw_name(card, names_in(view.rules))}, "
        f"but may take only {' or '.join(_draws(view))}"
    ),
)
