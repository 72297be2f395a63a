"""Bids, blind bids, the exchange after a nil, and the two-player draw."""

from strategies.heuristic.spades_hands import (
    TRICK_POINTS,
    expected_tricks,
    nil_risk,
    possible_tricks,
    sure_tricks,
    without_riskiest,
)
from tricksim import (
    BLIND_NIL,
    BLIND_SIX,
    NEVER,
    NIL,
    NO_BID,
    NO_CARD,
    NOBODY,
    SPADES,
    SUITS,
    Card,
    Cards,
    View,
    count,
    each,
    first,
    is_last_bidder,
    is_nil,
    may_bid,
    narrow,
    nearest_bid,
    option,
    partner,
    rank_of,
    suit_of,
)

BID_SUICIDE, SET_BID = option("bid_rule", "suicide"), option("set_penalty", "bid")
DEAL_DRAW_ONE = option("deal", "draw_one")
BIG_CONTRACT = 10  # the tricks of ten_for_200
_LAST_LIFE = 0.5  # tricks fewer that it bids when one more set ends the game
_LEAN_LOW = 0.25  # of a trick: beside a barred bid, a bag is the lesser risk
_BLIND_SIX_CHANCE = 0.62  # that a side of two takes six of thirteen tricks


def deficit(view: View) -> int:
    """How far this side trails the best other side."""
    best = -NEVER
    for side in range(view.rules.sides):
        if side != view.side:
            best = max(best, view.totals[side])
    return best - view.totals[view.side]


def _urgency(view: View) -> float:
    """From 1 when only a gamble can still win the game, to -1 when only a gamble can lose it."""
    behind, target = deficit(view), view.rules.target
    if target == NEVER:
        return 0.0
    to_go = max(target - view.totals[view.side] - max(behind, 0), 0)
    return min(max(behind / (to_go + 150), -1.0), 1.0)


def bid(view: View) -> int:
    rules, params, mate = view.rules, view.params, partner(view)
    own = expected_tricks(view, view.hand, view.twice)
    tricks = min(own + params.boldness, possible_tricks(view)) + params.bid_urgency * _urgency(view)
    fair = rules.hand_size / rules.players
    for seat in range(rules.players):
        other = view.bids[seat] + view.estimates[seat]
        if is_nil(other):
            swapped = rules.blind_exchange if other == BLIND_NIL else rules.nil_exchange
            if rules.side_of[seat] == view.side:
                tricks += params.beside_nil + params.per_card_received * swapped * (
                    rules.team_size == 2
                )
            else:
                tricks += params.against_nil
        elif other > 0:
            tricks -= params.heed_bids * (
                other - fair * (rules.team_size if view.bids[seat] and rules.team_bidding else 1)
            )
    if view.may_nil and _wants_nil(view, own, mate):
        return NIL
    tricks += params.bid_bags * _bag_pressure(view) + 0.3 * (rules.set_penalty != SET_BID)
    tricks += params.overtrick_fear / (1 + rules.overtrick_limit) * (rules.overtrick_limit != NEVER)
    tricks -= _LAST_LIFE * (view.sets[view.side] + 1 == rules.set_limit)
    tricks = max(tricks, sure_tricks(view))
    if rules.team_bidding and is_last_bidder(view, view.seat):
        for seat in range(view.side, rules.players, rules.sides):
            tricks += view.estimates[seat]
    number = int(tricks + 0.5)
    # One trick more can be worth 200.
    if rules.ten_for_200 and is_last_bidder(view, view.seat):
        number += view.contracts[view.side] + number == BIG_CONTRACT - 1 and tricks > number
    if view.barred_bids and not may_bid(view, number):
        number += 1 if tricks > number + _LEAN_LOW else -1
    return nearest_bid(view, number)


def _bag_pressure(view: View) -> float:
    """1 when the next bags cost dearly, 0 when bags are free."""
    rules = view.rules
    if rules.bag_limit == NEVER or not rules.bag_penalty or not view.params.sees_bags:
        return 0.0
    return (view.bags[view.side] + 1) / rules.bag_limit


def _wants_nil(view: View, tricks: float, mate: int) -> bool:
    rules, params = view.rules, view.params
    swapped = rules.nil_exchange * (rules.team_size == 2)
    if tricks > rules.hand_size / rules.players + swapped and rules.bid_rule != BID_SUICIDE:
        return view.min_bid > tricks + 2 and nil_risk(view, view.hand) < 1
    risk = params.nil_base + nil_risk(view, without_riskiest(view, view.hand, swapped))
    if mate == NOBODY:
        risk *= params.nil_alone * (4 / rules.players) ** 2
    elif is_nil(view.bids[mate]):
        risk *= 3
    elif view.bids[mate] > 0:
        risk *= 1 - params.nil_partner * (min(view.bids[mate], 7) - 3)
    if rules.bid_rule == BID_SUICIDE:  # one of the two must, and the partner's odds are 3 to 1
        return bool(risk < 2.5)
    gain = rules.nil * (1 - risk) / (1 + risk) + params.nil_urgency * _urgency(view)
    forced_too_high = max(view.min_bid - tricks - 0.5, 0)
    return bool(gain > TRICK_POINTS * (params.nil_margin + 0.5 * tricks - 4 * forced_too_high))


def blind(view: View) -> int:
    """Only from behind, and only where the gamble pays or the game is lost without it."""
    rules, params, mate = view.rules, view.params, partner(view)
    if deficit(view) < params.blind_trailing:
        return NO_BID
    needed = params.blind_margin - params.blind_urgency * _urgency(view)
    if view.may_blind_nil and not (mate != NOBODY and view.bids[mate] == BLIND_NIL):
        swapped = min(rules.blind_exchange * (rules.team_size == 2), 5)
        chance = 1 - (1 - params.blind_chance) * params.blind_per_card ** (
            swapped * 13 / rules.hand_size
        )
        chance /= params.nil_alone if mate == NOBODY else 1
        if rules.blind_nil * (2 * chance - 1) > needed:
            return BLIND_NIL
    if view.may_blind_six:
        usual = rules.hand_size / rules.sides
        chance = min(max(_BLIND_SIX_CHANCE + 0.17 * (usual - rules.blind_tricks - 0.5), 0), 1)
        if rules.blind_six * (2 * chance - 1) - 6 * usual > needed:
            return BLIND_SIX
    return NO_BID


def exchange(view: View) -> Cards:
    """The nil bidder gives what endangers it, and the partner gives back its lowest cards."""
    mate_is_blind = view.bids[partner(view)] == BLIND_NIL
    if is_nil(view.bids[view.seat]) and not mate_is_blind:
        return view.legal ^ without_riskiest(view, view.legal, view.count)
    kept = view.legal
    for _ in range(view.count):
        choice, least = NO_CARD, 1e9
        for suit in SUITS:
            card = first(narrow(kept, ~SPADES) & suit)
            cost = rank_of(card) + 0.5 * count(kept & suit) + 2 * (view.received & suit != 0)
            if card and cost < least:
                choice, least = card, cost
        kept ^= choice
    return view.legal ^ kept


def draw_worth(hand: Cards, card: Card) -> float:
    """What a card adds to a hand being drawn: any trump, then high cards in long suits."""
    if card & SPADES:
        return 9.5 + 0.6 * rank_of(card)
    return rank_of(card) + 0.25 * count(hand & suit_of(card))


def draw(view: View) -> Card:
    best = first(view.legal)
    for card in each(view.legal):
        if draw_worth(view.hand, card) > draw_worth(view.hand, best):
            best = card
    return (
        NO_CARD if view.rules.deal == DEAL_DRAW_ONE and draw_worth(view.hand, best) < 10.5 else best
    )
