"""What a hand of Spades is worth: the tricks it should take, and its chance to take none."""

import math

import numpy as np

from tricksim import (
    ACES,
    HIGH_DEUCE,
    JACKS,
    JOKERS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    SUITS,
    Card,
    Cards,
    View,
    above,
    below,
    count,
    each,
    first,
    last,
    only_if,
    option,
    suit_of,
    unseen,
)

TRICK_POINTS = 10
DEAL_ALL, IDENTICAL_CANCEL = option("deal", "all"), option("identical", "cancel")
_HONOURS_COUNTED = 4
_LOW_CARDS_COUNTED = 4


def _follows(holders: int, cards: int, rounds: int) -> float:
    """The chance that one of the holders has at least `rounds` of these cards."""
    share = 1 / max(holders, 1)
    ways = range(rounds, cards + 1)
    return sum(math.comb(cards, n) * share**n * (1 - share) ** (cards - n) for n in ways)


_SHAPE = (6, 27, 2 * _HONOURS_COUNTED + 1)
_FOLLOWS = np.array([_follows(*case) for case in np.ndindex(_SHAPE)]).reshape(_SHAPE)


def _hidden(view: View) -> Cards:
    """The cards that it is told to know nothing about."""
    return only_if(view.params.sees_jokers == 0, JOKERS | HIGH_DEUCE)


def _factor_if(condition: bool, factor: float) -> float:
    """Or else 1. It has no branch, since a processor cannot predict the cards."""
    return factor * condition + (not condition)


def _small_power(base: float, exponent: int) -> float:
    """For an exponent from 0 to 3."""
    return _factor_if(exponent & 1 != 0, base) * _factor_if(exponent & 2 != 0, base * base)


def expected_tricks(view: View, hand: Cards, twice: Cards) -> float:
    rules, params = view.rules, view.params
    deck, copies = rules.deck & ~_hidden(view), 2 if rules.deck_twice else 1
    holders = rules.players - 1 + 2 * (rules.deal != DEAL_ALL)  # the discards are two more hands
    rivals, trumps = rules.players - rules.team_size, count(hand & SPADES) + count(twice & SPADES)
    tricks = ruffs = 0.0
    for suit in SUITS:
        cards, length = hand & suit & deck, count(hand & suit) + count(twice & suit)
        outside = copies * count(deck & suit) - length
        for place in range(min(count(cards), _HONOURS_COUNTED)):
            card = last(cards)
            cards ^= card
            higher = copies * count(deck & above(card)) - place
            if higher >= min(length - place + 1, _HONOURS_COUNTED):
                break
            chance = _small_power(
                params.trump_finesse if suit == SPADES else params.finesse, higher
            )
            if suit != SPADES:
                follows = _FOLLOWS[holders, outside, place + higher // copies + 1]
                chance = chance * follows**rivals * params.side_cards
            chance *= _factor_if(length - place <= higher, params.unguarded)
            is_shared = copies == 2 and not card & twice and rules.identical == IDENTICAL_CANCEL
            tricks += chance * (0.8 if is_shared else 1.0)
        if suit != SPADES:
            ruffs += max(outside / holders - params.ruff_length - length, 0)
    usual = (copies * count(deck & SPADES) - trumps) / holders
    tricks += params.long_trumps * max(trumps - usual, 0) + params.each_trump * trumps
    tricks -= params.drawn_rival * (rules.deal != DEAL_ALL)
    return float(tricks + params.ruffs * min(ruffs, max(trumps - 1, 0)))


def sure_tricks(view: View) -> int:
    """The trumps that must win, even if one rival holds all the others."""
    trumps, others, sure = view.hand & SPADES, unseen(view) & SPADES & ~_hidden(view), 0
    for card in each(trumps):
        stoppers = count(others & ~below(card)) * (2 if view.rules.deck_twice else 1)
        sure = max(sure, count(trumps & ~below(card)) - stoppers)
    return sure


def possible_tricks(view: View) -> float:
    """Only trumps and honours are counted on. Low side cards win too seldom."""
    likely = SPADES | ACES | KINGS | QUEENS | JACKS
    return count(view.hand & likely) + count(view.twice & likely) + 0.1


def _card_risk(view: View, card: Card, hand: Cards) -> float:
    """How likely this card is to spoil a nil, given the lower ones that guard it."""
    params, deck = view.params, view.rules.deck & suit_of(card) & ~_hidden(view)
    guards = count(hand & below(card))
    exposure = (count(deck & below(card)) + 1) / count(deck)
    if card & SPADES:
        return float(params.nil_trump * exposure**6 + params.nil_trump_length * guards * guards)
    excess = max(exposure - params.nil_safe - params.nil_per_guard * guards, 0)
    return float(params.nil_side * excess * excess)


def _riskiest(view: View, hand: Cards) -> Card:
    """The top of the suit that most endangers a nil."""
    choice, most = NO_CARD, -1.0
    for suit in SUITS:
        risk = _suit_risk(view, hand & suit) + 0.01 / (1 + count(hand & suit))
        if hand & suit and risk > most:
            choice, most = last(hand & suit), risk
    return choice


def _suit_risk(view: View, cards: Cards) -> float:
    risk, rest = 0.0, cards
    for _ in range(count(cards) if cards & SPADES else min(count(cards), _LOW_CARDS_COUNTED)):
        risk += _card_risk(view, first(rest), cards)
        rest ^= first(rest)
    return risk


def nil_risk(view: View, hand: Cards) -> float:
    """The odds against making a nil with these cards."""
    risk = 0.0
    for suit in SUITS:
        risk += _suit_risk(view, hand & suit)
    return risk


def without_riskiest(view: View, hand: Cards, dropped: int) -> Cards:
    for _ in range(dropped):
        hand ^= _riskiest(view, hand)
    return hand
