"""What a seat knows of the other hands, and what it suspects."""

from typing import Annotated

from simcore.engine.bidding import is_nil
from simcore.engine.cards import (
    ACES,
    ALL_CARDS,
    FIVES,
    FOURS,
    JACKS,
    KINGS,
    NO_CARD,
    QUEENS,
    SPADES,
    TENS,
    THREES,
    TWOS,
    Card,
    Cards,
    above,
    below,
    count,
    first,
    last,
    only_if,
    suit_of,
)
from simcore.engine.passing import exchange_size
from simcore.engine.rulebook import BID_MIRROR, BID_WHIZ, DEAL_ALL, MAX_SEATS, Rulebook
from simcore.engine.seats import seat_after
from simcore.engine.state import BID, BLIND
from simcore.engine.trick import locked_after, top_card
from simcore.engine.view import BLIND_NIL, BLIND_SIX, NIL, BySeat, Table, View
from simcore.native.structs import Array, Struct, struct
from simcore.players.kit import partner, seat_of_play, seat_to_left, unseen

DECKS = 2


@struct
class Knowledge(Struct):
    """By holder: the seats, and after a draw one more for the rival's discards."""

    holders: int
    pool: Annotated[Array[Cards], DECKS]  # the cards to share out, and their second copies
    room: BySeat  # how many of them each gets
    allowed: BySeat
    known: BySeat
    played: BySeat
    unlikely: BySeat  # a sensible player would have played these instead
    bid_shown: Annotated[Array[bool], MAX_SEATS]  # whether its bid describes its cards


def gather(view: View, table: Table, decision: int, facts: Knowledge) -> None:
    rules = view.rules
    facts.holders, facts.pool[0] = rules.players, unseen(view)
    facts.pool[1] = rules.deck_twice & ~(view.hand | view.played | view.trick)
    for seat in range(rules.players):
        is_hidden = seat != view.seat or decision == BLIND
        facts.room[seat] = rules.hand_size * is_hidden
        facts.allowed[seat] = ALL_CARDS & ~view.voids[seat]
        facts.bid_shown[seat] = rules.is_spades and _bid_describes_hand(table, seat, decision)
    _read_plays(view, facts)
    if view.count:  # in an exchange the partner may be short of what it has given
        own = count(view.hand) + count(view.twice)
        facts.room[partner(view) if rules.is_spades else seat_to_left(view, 1)] += (
            rules.hand_size - own
        )
    if rules.deal != DEAL_ALL:
        facts.holders += 1
        facts.allowed[rules.players] = ALL_CARDS
        facts.room[rules.players] = count(facts.pool[0]) - facts.room[1 - view.seat]
    receiver = partner(view) if rules.is_spades else seat_to_left(view, view.pass_offset)
    for seat in range(rules.players):
        cards = view.shown[seat] | only_if(seat == receiver, view.passed & ~_given_back(view))
        cards &= facts.pool[0] & facts.allowed[seat] & ~facts.played[seat]
        if count(cards) <= facts.room[seat]:
            facts.known[seat] = cards
            facts.room[seat] -= count(cards)
            facts.pool[0] ^= cards & ~facts.pool[1]
            facts.pool[1] &= ~cards


def _given_back(view: View) -> Cards:
    return only_if(view.rules.is_spades and is_nil(view.bids[view.seat]), view.received)


def _bid_describes_hand(table: Table, seat: int, decision: int) -> bool:
    rules, bid, has_exchanged = table.rules, table.bids[seat], decision != BID and decision != BLIND
    if bid == BLIND_NIL:
        return has_exchanged and exchange_size(table, seat) > 0
    mate = seat_after(seat, rules.sides, rules.players)
    is_altered = (has_exchanged and exchange_size(table, mate) > 0) or table.bids[mate] == BLIND_SIX
    return bid == NIL or (bid > 0 and not is_altered and not rules.team_bidding)


def _read_plays(view: View, facts: Knowledge) -> None:
    rules, earlier, trick, suit = view.rules, NO_CARD, NO_CARD, NO_CARD
    for index in range(view.play_count):
        card, seat, turn = view.plays[index], seat_of_play(view, index), index % rules.players
        if turn == 0:
            earlier, trick, suit = earlier | trick, NO_CARD, suit_of(card)
            locked = locked_after(rules, earlier)
            if card & locked and index:
                facts.allowed[seat] &= locked | rules.free_leads
        elif index < rules.players and card & rules.barred:
            facts.allowed[seat] &= rules.barred | only_if(card & suit, ~suit)
        best = top_card(rules, trick, suit)
        if not rules.is_spades:
            facts.unlikely[seat] |= _passed_over_in_hearts(rules, card, best, index < rules.players)
        elif turn:
            facts.unlikely[seat] |= _passed_over_in_spades(card, best, is_nil(view.bids[seat]))
        facts.played[seat] |= card
        facts.room[seat] -= seat != view.seat
        trick |= card


def _passed_over_in_hearts(rules: Rulebook, card: Card, best: Card, is_first_trick: bool) -> Cards:
    """Players lead low, duck as high as they can, and are rid of the queen at the first chance."""
    if best == NO_CARD:
        return only_if(not is_first_trick, below(card)) & ~rules.bonus_cards
    queens = only_if(not (is_first_trick or card & rules.heavy_cards), rules.heavy_cards)
    higher = only_if(not card & rules.heavy_cards, above(card) & ~rules.bonus_cards)
    if not card & suit_of(best):
        return queens | higher
    if is_first_trick and rules.barred:
        return higher
    return only_if(card < best, higher & below(best))


def _passed_over_in_spades(card: Card, best: Card, plays_nil: bool) -> Cards:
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


def surprise(view: View, facts: Knowledge, seat: int, cards: Cards) -> float:
    """How badly these cards fit what the holder did: minus the log of a likelihood."""
    rules, params = view.rules, view.params
    if seat >= rules.players:
        return 0.0
    doubts = cards & facts.unlikely[seat]
    misfit: float = params.inference * (count(doubts) + count(doubts & rules.heavy_cards))
    if not rules.is_spades:
        return misfit
    hand, bid = cards | facts.known[seat] | facts.played[seat], view.bids[seat]
    tricks = _strength(rules, hand) * rules.hand_size / _strength(rules, rules.deck)
    if rules.deal != DEAL_ALL:  # it kept the better half of what it saw
        misfit -= _appeal_when_drawn(cards)
    if not facts.bid_shown[seat]:
        return misfit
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
