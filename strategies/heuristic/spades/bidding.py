"""What a hand of Spades is worth, and so its bid, its exchange after a nil, and its draw."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

import tricksim as ts

TRICK_POINTS = 10
DEAL_ALL, IDENTICAL_CANCEL = ts.option("deal", "all"), ts.option("identical", "cancel")
_HONOURS_COUNTED = 4
_LOW_CARDS_COUNTED = 4


def _follows(holders: int, cards: int, rounds: int) -> float:
    """The chance that one of the holders has at least `rounds` of these cards."""
    share = 1 / max(holders, 1)
    ways = range(rounds, cards + 1)
    return sum(math.comb(cards, n) * share**n * (1 - share) ** (cards - n) for n in ways)


_SHAPE = (6, 27, 2 * _HONOURS_COUNTED + 1)
_FOLLOWS = np.array([_follows(*case) for case in np.ndindex(_SHAPE)]).reshape(_SHAPE)


def _hidden(view: ts.View) -> ts.Cards:
    """The cards that it is told to know nothing about."""
    return ts.only_if(view.params.sees_jokers == 0, ts.JOKERS | ts.HIGH_DEUCE)


def _factor_if(condition: bool, factor: float) -> float:
    """Or else 1. It has no branch, since a processor cannot predict the cards."""
    return factor * condition + (not condition)


def _small_power(base: float, exponent: int) -> float:
    """For an exponent from 0 to 3."""
    return _factor_if(exponent & 1 != 0, base) * _factor_if(exponent & 2 != 0, base * base)


def _holders(view: ts.View) -> int:
    """Return the number of hands among which the cards that this seat lacks are spread.

    When two players draw their hands, half the deck is discarded, which counts as two more hands.
    """
    return view.rules.players - 1 + 2 * (view.rules.deal != DEAL_ALL)


def _honour_tricks(view: ts.View, suit: ts.Cards, hand: ts.Cards, twice: ts.Cards) -> float:
    """Return the tricks that the high cards of one suit are likely to take."""
    rules, params, tricks = view.rules, view.params, 0.0
    deck, copies = rules.deck & ~_hidden(view), 2 if rules.deck_twice else 1
    cards, length = hand & suit & deck, ts.count(hand & suit) + ts.count(twice & suit)
    outside, rivals = copies * ts.count(deck & suit) - length, rules.players - rules.team_size
    finesse = params.trump_finesse if suit == ts.SPADES else params.finesse
    for place in range(min(ts.count(cards), _HONOURS_COUNTED)):
        card = ts.last(cards)
        cards ^= card
        higher = copies * ts.count(deck & ts.above(card)) - place
        if higher >= min(length - place + 1, _HONOURS_COUNTED):
            break
        chance = _small_power(finesse, higher)
        if suit != ts.SPADES:
            follows = _FOLLOWS[_holders(view), outside, place + higher // copies + 1]
            chance = chance * follows**rivals * params.side_cards
        chance *= _factor_if(length - place <= higher, params.unguarded)
        is_shared = copies == 2 and not card & twice and rules.identical == IDENTICAL_CANCEL
        tricks += chance * (0.8 if is_shared else 1.0)
    return tricks


FINESSE, TRUMP_FINESSE, SIDE_CARDS, UNGUARDED = 0.753, 0.727, 0.657, 0.281
_USUAL_DECK = ts.ALL_CARDS & ~(ts.JOKERS | ts.HIGH_DEUCE)
_SMALL_RANKS, _HIGH_RANKS = 6, 7  # a card below the eight counts only for the suit's length


def _usual_honour_tricks(is_trump: int, high_cards: int, small_cards: int) -> float:
    suit = ts.SPADES if is_trump else ts.CLUBS
    hand = ts.first(suit) * (high_cards << _SMALL_RANKS | (1 << small_cards) - 1)
    return _honour_tricks(_USUAL_VIEW, suit, hand, ts.NO_CARD)


_USUAL_VIEW: Any = SimpleNamespace(
    rules=SimpleNamespace(deck=_USUAL_DECK, deck_twice=0, players=4, team_size=2, deal=DEAL_ALL),
    params=SimpleNamespace(
        finesse=FINESSE,
        trump_finesse=TRUMP_FINESSE,
        side_cards=SIDE_CARDS,
        unguarded=UNGUARDED,
        sees_jokers=1,
    ),
)
_HOLDINGS = (2, 2**_HIGH_RANKS, _SMALL_RANKS + 1)
_USUAL_TRICKS = np.reshape([_usual_honour_tricks(*n) for n in np.ndindex(_HOLDINGS)], _HOLDINGS)


def is_usual(view: ts.View) -> bool:
    """Whether the tricks of a suit's high cards can be looked up in the table `_USUAL_TRICKS`.

    That table holds for two teams of two, one standard deck, and the default parameters.
    """
    rules, params = view.rules, view.params
    weights = params.finesse, params.trump_finesse, params.side_cards, params.unguarded
    table = rules.deck, rules.deck_twice, rules.players, rules.team_size
    are_usual = weights == (FINESSE, TRUMP_FINESSE, SIDE_CARDS, UNGUARDED)
    return are_usual and table == (_USUAL_DECK, ts.NO_CARD, 4, 2)


def expected_tricks(view: ts.View, hand: ts.Cards, twice: ts.Cards) -> float:
    rules, params, holders = view.rules, view.params, _holders(view)
    deck, copies = rules.deck & ~_hidden(view), 2 if rules.deck_twice else 1
    trumps = ts.count(hand & ts.SPADES) + ts.count(twice & ts.SPADES)
    tricks = ruffs = 0.0
    for suit in ts.SUITS:
        length = ts.count(hand & suit) + ts.count(twice & suit)
        if is_usual(view):
            high = (hand & suit) >> ts.count(ts.first(suit) - 1) + _SMALL_RANKS
            tricks += _USUAL_TRICKS[int(suit == ts.SPADES), high, length - ts.count(high)]
        else:
            tricks += _honour_tricks(view, suit, hand, twice)
        if suit != ts.SPADES:
            outside = copies * ts.count(deck & suit) - length
            ruffs += max(outside / holders - params.ruff_length - length, 0)
    usual = (copies * ts.count(deck & ts.SPADES) - trumps) / holders
    tricks += params.long_trumps * max(trumps - usual, 0) + params.each_trump * trumps
    tricks -= params.drawn_rival * (rules.deal != DEAL_ALL)
    return float(tricks + params.ruffs * min(ruffs, max(trumps - 1, 0)))


def sure_tricks(view: ts.View) -> int:
    """The trumps that must win, even if one rival holds all the others."""
    trumps, others, sure = view.hand & ts.SPADES, ts.unseen(view) & ts.SPADES & ~_hidden(view), 0
    for card in ts.each(trumps):
        stoppers = ts.count(others & ~ts.below(card)) * (2 if view.rules.deck_twice else 1)
        sure = max(sure, ts.count(trumps & ~ts.below(card)) - stoppers)
    return sure


def possible_tricks(view: ts.View) -> float:
    """Only trumps and honours are counted on. Low side cards win too seldom."""
    likely = ts.SPADES | ts.ACES | ts.KINGS | ts.QUEENS | ts.JACKS
    return ts.count(view.hand & likely) + ts.count(view.twice & likely) + 0.1


def _card_risk(view: ts.View, card: ts.Card, hand: ts.Cards) -> float:
    """How likely this card is to spoil a nil, given the lower ones that guard it."""
    params, deck = view.params, view.rules.deck & ts.suit_of(card) & ~_hidden(view)
    guards = ts.count(hand & ts.below(card))
    exposure = (ts.count(deck & ts.below(card)) + 1) / ts.count(deck)
    if card & ts.SPADES:
        return float(params.nil_trump * exposure**6 + params.nil_trump_length * guards * guards)
    excess = max(exposure - params.nil_safe - params.nil_per_guard * guards, 0)
    return float(params.nil_side * excess * excess)


def _riskiest(view: ts.View, hand: ts.Cards) -> ts.Card:
    """The top of the suit that most endangers a nil."""
    choice, most = ts.NO_CARD, -1.0
    for suit in ts.SUITS:
        risk = _suit_risk(view, hand & suit) + 0.01 / (1 + ts.count(hand & suit))
        if hand & suit and risk > most:
            choice, most = ts.last(hand & suit), risk
    return choice


def _suit_risk(view: ts.View, cards: ts.Cards) -> float:
    risk, rest = 0.0, cards
    for _ in range(
        ts.count(cards) if cards & ts.SPADES else min(ts.count(cards), _LOW_CARDS_COUNTED)
    ):
        risk += _card_risk(view, ts.first(rest), cards)
        rest ^= ts.first(rest)
    return risk


def nil_risk(view: ts.View, hand: ts.Cards) -> float:
    """The odds against making a nil with these cards."""
    risk = 0.0
    for suit in ts.SUITS:
        risk += _suit_risk(view, hand & suit)
    return risk


def without_riskiest(view: ts.View, hand: ts.Cards, dropped: int) -> ts.Cards:
    for _ in range(dropped):
        hand ^= _riskiest(view, hand)
    return hand


BID_SUICIDE, SET_BID = ts.option("bid_rule", "suicide"), ts.option("set_penalty", "bid")
DEAL_DRAW_ONE = ts.option("deal", "draw_one")
BIG_CONTRACT = 10  # the tricks of ten_for_200
_LAST_LIFE = 0.5  # tricks fewer that it bids when one more set ends the game
_LEAN_LOW = 0.25  # of a trick: beside a barred bid, a bag is the lesser risk
_BLIND_SIX_CHANCE = 0.62  # that a side of two takes six of thirteen tricks


def deficit(view: ts.View) -> int:
    """How far this side trails the best other side."""
    best = -ts.NEVER
    for side in range(view.rules.sides):
        if side != view.side:
            best = max(best, view.totals[side])
    return best - view.totals[view.side]


def _urgency(view: ts.View) -> float:
    """From 1 when only a gamble can still win the game, to -1 when only a gamble can lose it."""
    behind, target = deficit(view), view.rules.target
    if target == ts.NEVER:
        return 0.0
    to_go = max(target - view.totals[view.side] - max(behind, 0), 0)
    return min(max(behind / (to_go + 150), -1.0), 1.0)


def bid(view: ts.View) -> int:
    rules, params, mate = view.rules, view.params, ts.partner(view)
    own = expected_tricks(view, view.hand, view.twice)
    tricks = min(own + params.boldness, possible_tricks(view)) + params.bid_urgency * _urgency(view)
    fair = rules.hand_size / rules.players
    for seat in range(rules.players):
        other = view.bids[seat] + view.estimates[seat]
        if ts.is_nil(other):
            swapped = rules.blind_exchange if other == ts.BLIND_NIL else rules.nil_exchange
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
        return ts.NIL
    tricks += params.bid_bags * _bag_pressure(view) + 0.3 * (rules.set_penalty != SET_BID)
    tricks += (
        params.overtrick_fear / (1 + rules.overtrick_limit) * (rules.overtrick_limit != ts.NEVER)
    )
    tricks -= _LAST_LIFE * (view.sets[view.side] + 1 == rules.set_limit)
    tricks = max(tricks, sure_tricks(view))
    if rules.team_bidding and ts.is_last_bidder(view, view.seat):
        for seat in range(view.side, rules.players, rules.sides):
            tricks += view.estimates[seat]
    number = int(tricks + 0.5)
    # One trick more can be worth 200.
    if rules.ten_for_200 and ts.is_last_bidder(view, view.seat):
        number += view.contracts[view.side] + number == BIG_CONTRACT - 1 and tricks > number
    if view.barred_bids and not ts.may_bid(view, number):
        number += 1 if tricks > number + _LEAN_LOW else -1
    return ts.nearest_bid(view, number)


def _bag_pressure(view: ts.View) -> float:
    """1 when the next bags cost dearly, 0 when bags are free."""
    rules = view.rules
    if rules.bag_limit == ts.NEVER or not rules.bag_penalty or not view.params.sees_bags:
        return 0.0
    return (view.bags[view.side] + 1) / rules.bag_limit


def _wants_nil(view: ts.View, tricks: float, mate: int) -> bool:
    rules = view.rules
    swapped = rules.nil_exchange * (rules.team_size == 2)
    if tricks > rules.hand_size / rules.players + swapped and rules.bid_rule != BID_SUICIDE:
        return view.min_bid > tricks + 2 and nil_risk(view, view.hand) < 1
    hand = without_riskiest(view, view.hand, swapped)
    top = ts.last(hand & ts.SPADES)  # it alone rules most nils out, which saves weighing the rest
    if top and not _nil_pays(view, tricks, mate, _card_risk(view, top, hand)):
        return False
    return _nil_pays(view, tricks, mate, nil_risk(view, hand))


def _nil_pays(view: ts.View, tricks: float, mate: int, risk_of_cards: float) -> bool:
    rules, params = view.rules, view.params
    risk = params.nil_base + risk_of_cards
    if mate == ts.NOBODY:
        risk *= params.nil_alone * (4 / rules.players) ** 2
    elif ts.is_nil(view.bids[mate]):
        risk *= 3
    elif view.bids[mate] > 0:
        risk *= 1 - params.nil_partner * (min(view.bids[mate], 7) - 3)
    if rules.bid_rule == BID_SUICIDE:  # one of the two must, and the partner's odds are 3 to 1
        return bool(risk < 2.5)
    gain = rules.nil * (1 - risk) / (1 + risk) + params.nil_urgency * _urgency(view)
    forced_too_high = max(view.min_bid - tricks - 0.5, 0)
    return bool(gain > TRICK_POINTS * (params.nil_margin + 0.5 * tricks - 4 * forced_too_high))


def blind(view: ts.View) -> int:
    """Only from behind, and only where the gamble pays or the game is lost without it."""
    rules, params, mate = view.rules, view.params, ts.partner(view)
    if deficit(view) < params.blind_trailing:
        return ts.NO_BID
    needed = params.blind_margin - params.blind_urgency * _urgency(view)
    if view.may_blind_nil and not (mate != ts.NOBODY and view.bids[mate] == ts.BLIND_NIL):
        swapped = min(rules.blind_exchange * (rules.team_size == 2), 5)
        chance = 1 - (1 - params.blind_chance) * params.blind_per_card ** (
            swapped * 13 / rules.hand_size
        )
        chance /= params.nil_alone if mate == ts.NOBODY else 1
        if rules.blind_nil * (2 * chance - 1) > needed:
            return ts.BLIND_NIL
    if view.may_blind_six:
        usual = rules.hand_size / rules.sides
        chance = min(max(_BLIND_SIX_CHANCE + 0.17 * (usual - rules.blind_tricks - 0.5), 0), 1)
        if rules.blind_six * (2 * chance - 1) - 6 * usual > needed:
            return ts.BLIND_SIX
    return ts.NO_BID


def pass_cards(view: ts.View) -> ts.Cards:
    """The nil bidder gives what endangers it, and the partner gives back its lowest cards."""
    mate_is_blind = view.bids[ts.partner(view)] == ts.BLIND_NIL
    if ts.is_nil(view.bids[view.seat]) and not mate_is_blind:
        return view.legal ^ without_riskiest(view, view.legal, view.count)
    kept = view.legal
    for _ in range(view.count):
        choice, least = ts.NO_CARD, 1e9
        for suit in ts.SUITS:
            card = ts.first(ts.narrow(kept, ~ts.SPADES) & suit)
            cost = ts.rank_of(card) + 0.5 * ts.count(kept & suit) + 2 * (view.received & suit != 0)
            if card and cost < least:
                choice, least = card, cost
        kept ^= choice
    return view.legal ^ kept


def draw_worth(hand: ts.Cards, card: ts.Card) -> float:
    """What a card adds to a hand being drawn: any trump, then high cards in long suits."""
    if card & ts.SPADES:
        return 9.5 + 0.6 * ts.rank_of(card)
    return ts.rank_of(card) + 0.25 * ts.count(hand & ts.suit_of(card))


def draw(view: ts.View) -> ts.Card:
    best = ts.first(view.legal)
    for card in ts.each(view.legal):
        if draw_worth(view.hand, card) > draw_worth(view.hand, best):
            best = card
    declines = view.rules.deal == DEAL_DRAW_ONE and draw_worth(view.hand, best) < 10.5
    return ts.NO_CARD if declines else best
