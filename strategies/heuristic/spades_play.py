"""Card play in Spades."""

from strategies.heuristic.odds import (
    Offer,
    chance_void,
    cheapest,
    height,
    is_master,
    masters,
    percent,
    total,
    weigh,
    within_reach,
)
from strategies.heuristic.spades_hands import TRICK_POINTS
from strategies.heuristic.spades_nils import attack, avoid_tricks, cover
from tricksim import (
    NEVER,
    NO_CARD,
    NOBODY,
    SPADES,
    Card,
    Cards,
    View,
    above,
    anywhere,
    contract_tricks,
    count,
    first,
    inline,
    is_last_to_play,
    is_nil,
    last,
    lowest,
    narrow,
    only_if,
    prefer,
    quotient,
    seat_to_left,
    unseen,
    where,
    winners,
    winning_card,
    winning_seat,
)


def play_spades(view: View) -> Card:
    rules, out = view.rules, unseen(view)
    friend = rival = NOBODY
    for seat in range(rules.players):
        is_live = is_nil(view.bids[seat]) & (view.tricks[seat] == 0)
        is_ours = rules.side_of[seat] == view.side
        friend = where(is_live & is_ours & (friend != view.seat), seat, friend)
        rival = where(is_live & (is_ours == 0), seat, rival)
    needed = view.contracts[view.side] - contract_tricks(view, view.side)
    plays_nil, card = friend == view.seat, NO_CARD

    covers = (friend != NOBODY) & (plays_nil == 0)
    if anywhere(covers):
        card = only_if(covers, cover(view, friend, out))
    attacks = (rival != NOBODY) & (plays_nil == 0)
    if anywhere(attacks):
        # Playing last under a nil that is winning sets it for certain, which is worth any trick.
        winner = max(winning_seat(view), 0)
        is_caught = is_nil(view.bids[winner]) & (view.tricks[winner] == 0) & is_last_to_play(view)
        is_caught &= (rules.side_of[winner] != view.side) & (winning_card(view) != NO_CARD)
        rival = where(is_caught, winner, rival)
        attacks &= is_caught | _can_spare_a_trick(view, needed, out)
        card = prefer(card, only_if(attacks, attack(view, rival, out)))

    wants = (needed > 0) & (is_nil(view.bids[view.seat]) == 0)
    if anywhere(wants == 0):
        wants = (wants | _wants_overtricks(view, -needed)) & (plays_nil == 0)
    if rules.overtrick_limit != NEVER:  # a lead or a forced card may still bring one more
        wants &= (
            (needed > 0) | (1 - needed < rules.overtrick_limit) | (view.contracts[view.side] == 0)
        )
    if rules.first_hand_bids_itself:
        wants |= _is_unbid(view)
    if anywhere(wants & (card == NO_CARD)):
        attempt = _lead_to_win(view, out) if view.leading else _follow_to_win(view, out)
        card = prefer(card, only_if(wants, attempt))
    if anywhere(card == NO_CARD):  # high cards are kept while a nil may need them
        card = prefer(card, where(covers, lowest(view.legal), avoid_tricks(view, out)))
    return card


def _is_unbid(view: View) -> bool:
    """By the bids, since lanes do not know the hand's number."""
    is_unbid = view.bids[0] == 0
    for seat in range(1, view.rules.players):
        is_unbid &= view.bids[seat] == 0
    return is_unbid


def _tricks_left(view: View) -> int:
    return view.rules.hand_size - view.trick_number


def _can_spare_a_trick(view: View, needed: int, out: Cards) -> bool:
    unsure = needed - count(masters(view.hand, out, SPADES))
    slack: int = view.params.attack_slack
    return percent(unsure, _tricks_left(view) - 1) <= slack


def _wants_overtricks(view: View, overtricks: int) -> bool:
    """When bags cost nothing, or another side can be set; for the leader it pays more bags."""
    rules, params, left, own = view.rules, view.params, _tricks_left(view), total(view, view.side)
    is_last_hand = own + TRICK_POINTS * view.contracts[view.side] >= within_reach(rules.target)
    is_last_hand |= rules.max_hands == 1
    stays_under = view.bags[view.side] + overtricks + (left + 1) // 2 < within_reach(
        rules.bag_limit
    )
    never_cost = rules.bag_penalty <= rules.bag_limit * rules.bag_points
    wants: bool = (
        (is_last_hand & stays_under & (rules.bag_points >= 0))
        | never_cost
        | (params.sees_bags == 0)
    )
    for side in range(rules.sides):
        needed = view.contracts[side] - contract_tricks(view, side)
        slack = params.set_slack + params.set_leader * (total(view, side) > own)
        is_shaky = (
            (needed > 0)
            & (needed <= left)
            & (10 * (left - needed) <= slack + params.set_early * left)
        )
        wants |= (side != view.side) & is_shaky
    return wants


def _ruffers(view: View) -> Cards:
    """The suits that a rival who is still to play is known to lack while it may hold trumps."""
    suits = NO_CARD
    for steps in range(1, view.rules.players - view.position):
        if steps != view.rules.sides and steps != 2 * view.rules.sides:
            seat = seat_to_left(view, steps)
            voids = view.voids[seat]
            suits |= only_if((voids & SPADES == 0) & (is_nil(view.bids[seat]) == 0), voids)
    return suits


def _lead_to_win(view: View, out: Cards) -> Card:
    return cheapest(_lead, view, view.legal, out, only_if(out & SPADES != 0, _ruffers(view)))[0]


@inline
def _lead(view: View, cards: Cards, out: Cards, suit: Cards, ruffed: Cards) -> Offer:
    params, others, top = view.params, view.rules.players - 1, last(cards)
    if suit == SPADES:
        excess = 10 * count(cards) - quotient(10 * count(out & SPADES), others)
        merit = quotient(params.lead_trumps * excess, 10) - params.lead_trump_cost
        merit += params.lead_master_trump * is_master(top, out)
        return where(is_master(top, out), top, first(cards)), -merit
    follows = 100 - chance_void(others, count(out & suit)) * (out & SPADES != 0)
    safety = where(ruffed & suit != 0, 0, weigh(follows, follows))
    merit = quotient(params.lead_short * (view.hand & SPADES != 0), count(cards))
    merit += weigh(params.lead_safe, safety)
    merit -= params.lead_from_king * (count(out & above(top)) == 1)
    if view.rules.team_size > 1:
        lacks = view.voids[seat_to_left(view, view.rules.sides)]
        merit += params.lead_to_ruff * ((lacks & suit != 0) & (lacks & SPADES == 0))
    cashes = is_master(top, out) & (safety > params.cash_safety)
    return where(cashes, top, first(cards)), -where(cashes, 2 * safety, merit)


def _follow_to_win(view: View, out: Cards) -> Card:
    rules, params, taking, best = view.rules, view.params, winners(view), winning_card(view)
    card, higher = first(taking), count(out & above(best))
    holds: bool = (best & view.suit_led == 0) | (10 * higher <= params.trust_partner)
    if is_last_to_play(view):
        holds |= True
    else:
        top = last(taking)
        holds |= (taking & view.suit_led != 0) & (count(out & above(top)) == higher)
        if rules.team_size > 1 and view.position + rules.sides < rules.players:
            is_near_top = 10 * count(out & above(top)) <= params.second_hand_high
            attempt = only_if(is_near_top, top)  # else low, and the partner may take it
        else:
            attempt = where(height(top, out) > params.third_hand_high, top, card)
        attempt = prefer(first(masters(taking, out, view.suit_led)), attempt)
        is_contest = (taking & view.suit_led != 0) & (_ruffers(view) & view.suit_led == 0)
        card = where(is_contest, attempt, card)
    winner = max(winning_seat(view), 0)
    is_ours = (best != 0) & (rules.side_of[winner] == view.side) & (is_nil(view.bids[winner]) == 0)
    card = only_if((is_ours & holds) == 0, card)
    spare = narrow(narrow(view.legal, ~taking), ~SPADES)
    if anywhere((card == NO_CARD) & (spare & view.suit_led == 0)):
        return prefer(card, cheapest(_throw_away, view, spare, out, 0)[0])
    return prefer(card, first(spare))


@inline
def _throw_away(view: View, cards: Cards, out: Cards, suit: Cards, _: int) -> Offer:
    """The card least likely to be missed: low, no guard of an honour, and toward a void."""
    worth = height(first(cards), out) + view.params.keep_length * count(cards)
    is_last_guard = count(cards) == count(out & above(last(cards))) + 1
    return first(cards), worth + view.params.keep_guard * is_last_guard
