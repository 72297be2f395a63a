"""A beginner's rules of thumb in Spades: count honours, take tricks, and respect the partner."""

from simcore.cards.sets import NO_CARD, SPADES, Card, above, count, each, last, rank_of
from simcore.engine.routine import BLUNDER, Routine
from simcore.engine.state import seat_after
from simcore.games.spades.features import estimates_in_bid, has_live_nil, strength
from simcore.games.spades.state import SpadesTable
from simcore.tricks.codes import BID, BLIND, DRAW, NIL, NO_BID, PASS
from simcore.tricks.hand.bidding import is_nil
from simcore.tricks.hand.play import cards_that_win, trick_winner, winning_card
from simcore.tricks.view import TrickSeat

_USUAL_TRICKS = 13
_HIGH_SPADES = 3  # so many of the deck's top spades count as high
_NIL_QUARTERS = 5  # a hand that counts no more quarters of a trick looks like a nil


def _height(card: Card) -> int:
    """Return a number that grows with a card's power, with every spade above the other suits."""
    return rank_of(card) + 20 * (card & SPADES != 0)


def _is_nil_hopeless(table: SpadesTable, own: TrickSeat) -> bool:
    """Whether the spades that cannot be given away must take a trick, or are mostly high ones."""
    rules, spades = table.rules, own.hand & SPADES
    for _ in range(rules.nil_exchange if rules.team_size > 1 else 0):
        spades ^= last(spades)
    high = 0
    for card in each(spades):
        higher = rules.deck & above(card)
        others = count(higher & ~spades) + count(higher & rules.deck_twice & ~own.twice)
        if others <= count(spades & higher):  # each spade needs a higher one to fall under
            return True
        high += count(higher) < _HIGH_SPADES
    return high > count(spades) - high


def _has_nil_partner(table: SpadesTable, own: TrickSeat) -> bool:
    rules = table.rules
    return rules.team_size > 1 and has_live_nil(
        table, seat_after(own.seat, rules.sides, rules.players)
    )


def _liking_to_bid(table: SpadesTable, own: TrickSeat, bid: int) -> int:
    rules = table.rules
    quarters = strength(rules, own.hand, own.twice)
    if not rules.deck_twice:  # one deck's honours must be spread over the tricks of this table
        quarters = quarters * rules.hand_size // _USUAL_TRICKS
    if bid != NIL:
        return -abs(4 * (bid - estimates_in_bid(table, own.seat)) + 1 - quarters)
    if _is_nil_hopeless(table, own):
        return BLUNDER
    return 1 if quarters <= _NIL_QUARTERS and not _has_nil_partner(table, own) else -100


def _liking_to_lead(table: SpadesTable, own: TrickSeat, card: Card) -> int:
    if has_live_nil(table, own.seat):
        return -_height(card)
    is_top = above(card) & table.rules.deck & ~(own.hand | table.played) == 0
    if is_top or _has_nil_partner(table, own):
        return 100 + rank_of(card) - 20 * (card & SPADES != 0)
    return -_height(card)


def _liking_to_follow(table: SpadesTable, own: TrickSeat, card: Card) -> int:
    rules, winners = table.rules, cards_that_win(table)
    wins, can_duck, can_win = (
        card & winners != 0,
        own.legal & ~winners != 0,
        own.legal & winners != 0,
    )
    is_last = table.position == rules.players - 1
    if has_live_nil(table, own.seat):
        if wins and is_last and can_duck:
            return BLUNDER
        return -_height(card) if wins else 100 + _height(card)
    if winning_card(table) == NO_CARD:  # all cards so far have cancelled each other
        return -_height(card)
    winner = trick_winner(table, table.position, rules.players, rules.deck_twice != 0)
    is_ours, is_nils = rules.side_of[winner] == own.side, has_live_nil(table, winner)
    if is_ours and is_nils and is_last and can_win and not wins:
        return BLUNDER
    if is_ours != is_nils:  # the trick is left to the partner, or to a rival's nil
        is_needless_ruff = is_ours and wins and can_duck and not card & table.suit_led
        is_top = above(winning_card(table)) & rules.deck == 0
        if is_needless_ruff and (is_last or is_top):
            return BLUNDER
        return -_height(card) - 100 * wins
    if wins and not is_last and card & table.suit_led:
        return 100 + rank_of(card)
    return 100 * wins - _height(card)


class SpadesRoutine(Routine):
    def margins(self, table: SpadesTable, own: TrickSeat) -> tuple[float, float]:
        return 18.0, 11.0

    def vagueness(self, decision: int) -> int:
        return 5 if decision == BID else 10

    def liking(self, table: SpadesTable, own: TrickSeat, decision: int, move: int) -> int:
        if decision == BLIND:
            return int(move == NO_BID)
        if decision == BID:
            return _liking_to_bid(table, own, move)
        if decision == PASS:
            return _height(move) if is_nil(table.bids[own.seat]) else -_height(move)
        if decision == DRAW:
            return _height(move) if move else 11  # it keeps a spade, or a queen or better
        if table.leading:
            return _liking_to_lead(table, own, move)
        return _liking_to_follow(table, own, move)
