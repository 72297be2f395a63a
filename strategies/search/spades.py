"""What `search` assumes of Spades players, and how it imagines their bids and draws."""

from simcore.cards.sets import FIVES, FOURS, THREES
from simcore.cards.streams import draw_card, draw_cards
from simcore.games.layouts import Rulebook, State, Table
from simcore.games.spades.bidding import exchange_size, seat_in_turn, turn_of
from simcore.games.spades.layout import BID_MIRROR, BID_WHIZ
from simcore.games.spades.phases import is_misdeal
from simcore.tricks.seats import seat_after
from simcore.tricks.state import BID, BLIND
from strategies.heuristic.spades_bidding import DEAL_DRAW_ONE
from strategies.heuristic.spades_hands import DEAL_ALL
from strategies.search.choices import UNUSUAL, Choices, add
from tricksim import (
    ACES,
    BLIND_NIL,
    BLIND_SIX,
    JACKS,
    KINGS,
    NIL,
    NO_BID,
    NO_CARD,
    QUEENS,
    SPADES,
    TENS,
    TWOS,
    Card,
    Cards,
    View,
    above,
    below,
    count,
    first,
    is_nil,
    last,
    may_bid,
    only_if,
    suit_of,
)

_MISDEALT = 10.0  # the misfit of a hand that would have been dealt again


def hand_scale(rules: Rulebook) -> float:
    return 70.0 if rules.team_size > 1 else 45.0


def given_back(view: View) -> Cards:
    return only_if(is_nil(view.bids[view.seat]), view.received)


def bid_describes_hand(table: Table, seat: int, decision: int) -> bool:
    rules, bid, has_exchanged = table.rules, table.bids[seat], decision != BID and decision != BLIND
    if bid == BLIND_NIL:
        return has_exchanged and exchange_size(table, seat) > 0
    mate = seat_after(seat, rules.sides, rules.players)
    is_altered = (has_exchanged and exchange_size(table, mate) > 0) or table.bids[mate] == BLIND_SIX
    return bid == NIL or (bid > 0 and not is_altered and not rules.team_bidding)


def passed_over(card: Card, best: Card, plays_nil: bool) -> Cards:
    """A nil ducks as high as it can. The others lose, and ruff, as low as they can."""
    follows = card & suit_of(best) != 0
    if plays_nil:
        return above(card) & below(best) if follows else above(card)
    return only_if(card < best or not follows, below(card))


def _strength(rules: Rulebook, cards: Cards) -> int:
    """In tenths of a trick at the usual table."""
    sides = cards & ~SPADES
    honours = 10 * count(sides & ACES) + 6 * count(sides & KINGS) + 2 * count(sides & QUEENS)
    return honours + 5 * count(cards & SPADES) + 6 * count(cards & _top_trumps(rules))


def _top_trumps(rules: Rulebook) -> Cards:
    return rules.deck & SPADES & ~below(last(rules.deck & SPADES) >> 2 or first(SPADES))


def _appeal_when_drawn(cards: Cards) -> float:
    """The log of the odds that these were kept and not discarded."""
    sides = cards & ~SPADES
    high = 1.2 * count(sides & (ACES | KINGS | QUEENS))
    high += 0.8 * count(sides & (ACES | KINGS | JACKS | TENS))
    return 2.0 * count(cards & SPADES) + high - 1.2 * count(sides & (TWOS | THREES | FOURS | FIVES))


def misfit_before_play(view: View, seat: int, hand: Cards, hidden: Cards, bid_shown: bool) -> float:
    rules, params, bid = view.rules, view.params, view.bids[seat]
    misfit = (
        -_appeal_when_drawn(hidden) if rules.deal != DEAL_ALL else 0.0
    )  # it kept the better half
    if is_misdeal(rules, hand) and not view.passed | view.received:
        misfit += _MISDEALT
    if not bid_shown:
        return misfit
    tricks = _strength(rules, hand) * rules.hand_size / _strength(rules, rules.deck)
    trumps = count(hand & SPADES)
    if rules.bid_rule == BID_MIRROR or (rules.bid_rule == BID_WHIZ and bid > 0):
        return misfit + 4 * abs(trumps - max(bid, 0))
    if is_nil(bid):
        risk = 2.5 * count(hand & _top_trumps(rules)) + 1.2 * max(trumps - 2, 0)
        risk += 0.4 * count(hand & (ACES | KINGS | QUEENS)) - 0.3 * count(
            hand & (TWOS | THREES | FOURS)
        )
        return float(misfit + params.trust_bids * risk)
    error = tricks / (2 if rules.deck_twice else 1) - 0.4 - bid
    return float(
        misfit + params.trust_bids * error * error * (0.2 if rules.deal != DEAL_ALL else 0.9)
    )


def imagine_stock(view: View, state: State) -> None:
    """The cards that nobody holds are the rival's discards and the stock, at random."""
    rival = state.seats[1 - view.seat].hand
    loose = view.rules.deck & ~(view.hand | view.discarded | view.legal | rival)
    state.stock = loose ^ draw_cards(state.shuffle, loose, count(rival))
    state.second_card = last(view.legal)
    if view.rules.deal == DEAL_DRAW_ONE:
        state.second_card = draw_card(state.shuffle, state.stock)
        state.stock ^= state.second_card


def add_bids(view: View, decision: int, choices: Choices) -> None:
    """The moves worth trying in a decision that is neither a pass nor a card."""
    if decision == BID:
        for bid in range(NIL, view.max_bid + 1):
            if may_bid(view, bid):
                add(choices, bid, UNUSUAL)
    elif decision == BLIND:
        add(choices, NO_BID, UNUSUAL)
        add(choices, BLIND_NIL if view.may_blind_nil else NO_BID, UNUSUAL)
        add(choices, BLIND_SIX if view.may_blind_six else NO_BID, UNUSUAL)
    else:
        add(choices, first(view.legal), UNUSUAL)
        add(choices, NO_CARD if view.rules.deal == DEAL_DRAW_ONE else last(view.legal), UNUSUAL)


def take_back_bid(table: Table, seat: int) -> int:
    bid = table.bids[seat]
    for turn in range(turn_of(table, seat), table.rules.players):
        later = seat_in_turn(table, turn)
        if table.bids[later] >= 0 or table.bids[later] == NIL:
            table.contracts[table.rules.side_of[later]] -= max(table.bids[later], 0)
            table.bids[later] = NO_BID
    return bid
