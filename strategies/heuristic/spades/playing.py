"""Card play in Spades: for a contract, for a nil, and against either."""

from typing import NamedTuple

import tricksim as ts
from tricksim._strategies.heuristic import odds
from tricksim._strategies.heuristic.spades.bidding import TRICK_POINTS


class Trick(NamedTuple):
    """The trick so far. `play` works these facts out once, since several of its rules need them."""

    best: ts.Card
    height: int  # of that card
    winner: int
    taking: ts.Cards  # the legal cards that beat it


def avoid_tricks(view: ts.View, trick: Trick, out: ts.Cards) -> ts.Card:
    if view.leading:
        return odds.cheapest(_lead_to_lose, view, view.legal, out, 0)[0]
    ducks, low = view.legal & ~trick.taking, ts.first(view.legal)
    card = ts.last(ducks)
    discards = (ducks != 0) & (ducks & view.suit_led == 0)
    if ts.anywhere(discards):
        card = ts.where(discards, odds.cheapest(_drop_risk, view, ducks, out, 0)[0], card)
    if ts.is_last_to_play(view):
        return ts.prefer(card, ts.last(view.legal))
    return ts.prefer(card, ts.where(odds.is_master(low, out), ts.last(view.legal), low))


@ts.inline
def _lead_to_lose(
    view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, _: int
) -> odds.Offer:
    card = ts.first(cards)
    chance = odds.chance_lead_wins(view.rules.players - 1, card, out)
    return card, 5 * chance + odds.height_in(suit, card, out)


@ts.inline
def _drop_risk(view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, _: int) -> odds.Offer:
    params, held = view.params, view.hand & suit
    risk = odds.weigh(params.risk_unguarded, odds.height_in(suit, ts.first(held), out))
    risk += odds.height_in(suit, ts.last(cards), out)
    risk += ts.quotient(params.risk_short, ts.count(held)) * (out & suit != 0)
    return ts.last(cards), -risk - params.risk_trump * (suit == ts.SPADES)


def _has_played(view: ts.View, seat: int) -> bool:
    steps = seat - view.leader
    return ts.where(steps < 0, steps + view.rules.players, steps) < view.position


def cover(view: ts.View, trick: Trick, friend: int, out: ts.Cards) -> ts.Card:
    """Play high before a partner's nil, and over it when it is winning."""
    lacks = view.voids[friend]
    if view.leading:
        return odds.cheapest(_lead_to_cover, view, view.legal, out, lacks)[0]
    taking = trick.taking
    rescue = ts.only_if(trick.winner == friend, ts.first(taking))
    is_exposed = (trick.height < view.params.cover_enough) & (
        trick.best & view.suit_led & ~lacks != 0
    )
    shield = ts.only_if(is_exposed, ts.prefer(ts.last(taking & view.suit_led), ts.first(taking)))
    return ts.where(_has_played(view, friend), rescue, shield)


@ts.inline
def _lead_to_cover(
    view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, lacks: ts.Cards
) -> odds.Offer:
    top, is_void = ts.last(cards), lacks & suit != 0
    safety = odds.height_in(suit, top, out) + view.params.cover_length * ts.count(cards)
    safety += view.params.cover_trumps * (suit == ts.SPADES)
    card = ts.where(is_void & (odds.is_master(top, out) == 0), ts.first(cards), top)
    return card, -ts.where(is_void, view.params.cover_void, safety)


def attack(view: ts.View, trick: Trick, rival: int, out: ts.Cards) -> ts.Card:
    """Stay under a rival's nil, and lead low in the suits that it must follow."""
    follows = ~view.voids[rival]
    if view.leading:
        card, cost = odds.cheapest(_lead_low, view, view.legal & follows, out, 0)
        return ts.only_if(cost < view.params.attack_lead, card)
    duck = ts.highest(ts.narrow(view.legal & ~trick.taking, ~ts.SPADES))
    is_low = (trick.best & view.suit_led & follows != 0) & (trick.height < view.params.attack_under)
    ahead = ts.only_if(is_low, ts.prefer(duck, ts.first(view.legal)))
    return ts.where(_has_played(view, rival), ts.only_if(trick.winner == rival, duck), ahead)


@ts.inline
def _lead_low(view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, _: int) -> odds.Offer:
    card = ts.first(cards)
    return ts.only_if(out & suit != 0, card), odds.height_in(suit, card, out)


def play(view: ts.View) -> ts.Card:
    if not ts.anywhere(ts.is_one_card(view.legal) == 0):
        return view.legal
    rules, out, best = view.rules, ts.unseen(view), ts.winning_card(view)
    trick = Trick(best, odds.height(best, out), ts.winning_seat(view), ts.winners(view))
    friend = rival = ts.NOBODY
    for seat in range(rules.players):
        is_live = ts.is_nil(view.bids[seat]) & (view.tricks[seat] == 0)
        is_ours = rules.side_of[seat] == view.side
        friend = ts.where(is_live & is_ours & (friend != view.seat), seat, friend)
        rival = ts.where(is_live & (is_ours == 0), seat, rival)
    needed = view.contracts[view.side] - ts.contract_tricks(view, view.side)
    plays_nil, card = friend == view.seat, ts.NO_CARD

    covers = (friend != ts.NOBODY) & (plays_nil == 0)
    if ts.anywhere(covers):
        card = ts.only_if(covers, cover(view, trick, friend, out))
    attacks = (rival != ts.NOBODY) & (plays_nil == 0)
    if ts.anywhere(attacks):
        # Playing last under a nil that is winning sets it for certain, which is worth any trick.
        winner = max(trick.winner, 0)
        is_caught = (
            ts.is_nil(view.bids[winner]) & (view.tricks[winner] == 0) & ts.is_last_to_play(view)
        )
        is_caught &= (rules.side_of[winner] != view.side) & (best != ts.NO_CARD)
        rival = ts.where(is_caught, winner, rival)
        attacks &= is_caught | _can_spare_a_trick(view, needed, out)
        card = ts.prefer(card, ts.only_if(attacks, attack(view, trick, rival, out)))

    wants = (needed > 0) & (ts.is_nil(view.bids[view.seat]) == 0)
    if ts.anywhere(wants == 0):
        wants = (wants | _wants_overtricks(view, -needed)) & (plays_nil == 0)
    if rules.overtrick_limit != ts.NEVER:  # a lead or a forced card may still bring one more
        wants &= (
            (needed > 0) | (1 - needed < rules.overtrick_limit) | (view.contracts[view.side] == 0)
        )
    if rules.first_hand_bids_itself:
        wants |= _is_unbid(view)
    if ts.anywhere(wants & (card == ts.NO_CARD)):
        attempt = _lead_to_win(view, out) if view.leading else _follow_to_win(view, trick, out)
        card = ts.prefer(card, ts.only_if(wants, attempt))
    if ts.anywhere(card == ts.NO_CARD):  # high cards are kept while a nil may need them
        card = ts.prefer(
            card, ts.where(covers, ts.lowest(view.legal), avoid_tricks(view, trick, out))
        )
    return card


def _is_unbid(view: ts.View) -> bool:
    """By the bids, since lanes do not know the hand's number."""
    is_unbid = view.bids[0] == 0
    for seat in range(1, view.rules.players):
        is_unbid &= view.bids[seat] == 0
    return is_unbid


def _tricks_left(view: ts.View) -> int:
    return view.rules.hand_size - view.trick_number


def _can_spare_a_trick(view: ts.View, needed: int, out: ts.Cards) -> bool:
    unsure = needed - ts.count(odds.masters(view.hand, out, ts.SPADES))
    slack: int = view.params.attack_slack
    return odds.percent(unsure, _tricks_left(view) - 1) <= slack


def _wants_overtricks(view: ts.View, overtricks: int) -> bool:
    """Return whether to take extra tricks: if bags are harmless, or a rival's contract may fail."""
    rules, params = view.rules, view.params
    left, own = _tricks_left(view), odds.total(view, view.side)
    is_last_hand = own + TRICK_POINTS * view.contracts[view.side] >= odds.within_reach(rules.target)
    is_last_hand |= rules.max_hands == 1
    stays_under = view.bags[view.side] + overtricks + (left + 1) // 2 < odds.within_reach(
        rules.bag_limit
    )
    never_cost = rules.bag_penalty <= rules.bag_limit * rules.bag_points
    is_harmless = (is_last_hand & stays_under & (rules.bag_points >= 0)) | never_cost
    wants: bool = is_harmless | (params.sees_bags == 0)
    for side in range(rules.sides):
        needed = view.contracts[side] - ts.contract_tricks(view, side)
        slack = params.set_slack + params.set_leader * (odds.total(view, side) > own)
        is_open = (needed > 0) & (needed <= left)
        is_shaky = is_open & (10 * (left - needed) <= slack + params.set_early * left)
        wants |= (side != view.side) & is_shaky
    return wants


def _ruffers(view: ts.View) -> ts.Cards:
    """The suits that a rival who is still to play is known to lack while it may hold trumps."""
    suits = ts.NO_CARD
    for steps in range(1, view.rules.players - view.position):
        if steps != view.rules.sides and steps != 2 * view.rules.sides:
            seat = ts.seat_to_left(view, steps)
            voids = view.voids[seat]
            suits |= ts.only_if((voids & ts.SPADES == 0) & (ts.is_nil(view.bids[seat]) == 0), voids)
    return suits


def _lead_to_win(view: ts.View, out: ts.Cards) -> ts.Card:
    return odds.cheapest(
        _lead, view, view.legal, out, ts.only_if(out & ts.SPADES != 0, _ruffers(view))
    )[0]


@ts.inline
def _lead(
    view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, ruffed: ts.Cards
) -> odds.Offer:
    params, others, top = view.params, view.rules.players - 1, ts.last(cards)
    if suit == ts.SPADES:
        excess = 10 * ts.count(cards) - ts.quotient(10 * ts.count(out & ts.SPADES), others)
        merit = ts.quotient(params.lead_trumps * excess, 10) - params.lead_trump_cost
        merit += params.lead_master_trump * odds.is_master(top, out)
        return ts.where(odds.is_master(top, out), top, ts.first(cards)), -merit
    follows = 100 - odds.chance_void(others, ts.count(out & suit)) * (out & ts.SPADES != 0)
    safety = ts.where(ruffed & suit != 0, 0, odds.weigh(follows, follows))
    merit = ts.quotient(params.lead_short * (view.hand & ts.SPADES != 0), ts.count(cards))
    merit += odds.weigh(params.lead_safe, safety)
    merit -= params.lead_from_king * (ts.count(out & ts.above(top)) == 1)
    if view.rules.team_size > 1:
        lacks = view.voids[ts.seat_to_left(view, view.rules.sides)]
        merit += params.lead_to_ruff * ((lacks & suit != 0) & (lacks & ts.SPADES == 0))
    cashes = odds.is_master(top, out) & (safety > params.cash_safety)
    return ts.where(cashes, top, ts.first(cards)), -ts.where(cashes, 2 * safety, merit)


def _follow_to_win(view: ts.View, trick: Trick, out: ts.Cards) -> ts.Card:
    rules, params, taking, best = view.rules, view.params, trick.taking, trick.best
    card, higher = ts.first(taking), ts.count(out & ts.above(best))
    holds: bool = (best & view.suit_led == 0) | (10 * higher <= params.trust_partner)
    if ts.is_last_to_play(view):
        holds |= True
    else:
        top = ts.last(taking)
        holds |= (taking & view.suit_led != 0) & (ts.count(out & ts.above(top)) == higher)
        if rules.team_size > 1 and view.position + rules.sides < rules.players:
            is_near_top = 10 * ts.count(out & ts.above(top)) <= params.second_hand_high
            attempt = ts.only_if(is_near_top, top)  # else low, and the partner may take it
        else:
            attempt = ts.where(odds.height(top, out) > params.third_hand_high, top, card)
        attempt = ts.prefer(ts.first(odds.masters(taking, out, view.suit_led)), attempt)
        is_contest = (taking & view.suit_led != 0) & (_ruffers(view) & view.suit_led == 0)
        card = ts.where(is_contest, attempt, card)
    winner = max(trick.winner, 0)
    is_ours = (
        (best != 0) & (rules.side_of[winner] == view.side) & (ts.is_nil(view.bids[winner]) == 0)
    )
    card = ts.only_if((is_ours & holds) == 0, card)
    spare = ts.narrow(ts.narrow(view.legal, ~taking), ~ts.SPADES)
    if ts.anywhere((card == ts.NO_CARD) & (spare & view.suit_led == 0)):
        return ts.prefer(card, odds.cheapest(_throw_away, view, spare, out, 0)[0])
    return ts.prefer(card, ts.first(spare))


@ts.inline
def _throw_away(
    view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, _: int
) -> odds.Offer:
    """The card least likely to be missed: low, no guard of an honour, and toward a void."""
    worth = odds.height_in(suit, ts.first(cards), out) + view.params.keep_length * ts.count(cards)
    is_last_guard = ts.count(cards) == ts.count(out & ts.above(ts.last(cards))) + 1
    return ts.first(cards), worth + view.params.keep_guard * is_last_guard
