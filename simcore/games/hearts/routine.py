"""A beginner's rules of thumb in Hearts: shed high cards, drive the queen out, and duck."""

from simcore.cards.sets import Card, above, below, count, first, index_of, rank_of, suit_of
from simcore.compiler.primitives import count_bits
from simcore.engine.routine import BLUNDER, Routine
from simcore.games.hearts.state import HeartsTable
from simcore.tricks.codes import PASS
from simcore.tricks.hand.play import cards_that_win
from simcore.tricks.view import TrickSeat, points_in


def _may_catch_queen(table: HeartsTable, own: TrickSeat, card: Card) -> bool:
    """Whether this card is above a queen that another player may hold."""
    return below(card) & table.rules.heavy_cards & ~(table.played | own.hand) != 0


def _wish_to_shed(table: HeartsTable, own: TrickSeat, card: Card) -> int:
    rules = table.rules
    if card & rules.heavy_cards:
        return 60
    if card & rules.bonus_cards:
        return 0
    if _may_catch_queen(table, own, card):
        return 30 + rank_of(card)
    guards_queen = above(card) & rules.heavy_cards & ~table.played != 0
    return rank_of(card) + 4 * (card & rules.point_cards != 0) - 5 * guards_queen


def _sides_with_points(table: HeartsTable) -> int:
    """Return a bit for each side that has taken a point card."""
    rules, takers = table.rules, 0
    for seat in range(rules.players):
        takers |= (table.taken[seat] & rules.point_cards != 0) << rules.side_of[seat]
    return takers


def _looks_safe(table: HeartsTable, own: TrickSeat, card: Card) -> bool:
    """Whether the card may take a trick at no cost: the suit is new, and it is no point card."""
    rules = table.rules
    is_new = count(table.played & suit_of(card)) < rules.players
    return is_new and not (card & rules.point_cards or _may_catch_queen(table, own, card))


def _liking_to_lead(table: HeartsTable, own: TrickSeat, card: Card) -> int:
    queens, suit = table.rules.heavy_cards & ~table.played, suit_of(card)
    if card & (queens | table.rules.bonus_cards) or _may_catch_queen(table, own, card):
        return -40
    if above(card) & queens:  # it drives the queen out, unless it holds her or a higher card
        is_exposed = own.hand & suit & ~below(first(queens & suit)) != 0
        return -10 - rank_of(card) if is_exposed else 50 + rank_of(card)
    shortness = -count(own.hand & suit)
    if _looks_safe(table, own, card):
        return 30 + rank_of(card) + 3 * shortness
    return shortness - rank_of(card)


def _liking_to_follow(table: HeartsTable, own: TrickSeat, card: Card) -> int:
    rules, winners = table.rules, cards_that_win(table)
    if not card & winners:
        return 100 + _wish_to_shed(table, own, card)
    is_last, is_queen = table.position == rules.players - 1, card & rules.heavy_cards != 0
    is_free = points_in(rules, table.trick) + rules.values[index_of(card)] <= 0
    if is_free and (is_last or _looks_safe(table, own, card)):
        return 200 + rank_of(card) + 20 * (is_last and card & rules.bonus_cards != 0)
    takes_queen = is_last and (is_queen or table.trick & rules.heavy_cards != 0)
    if takes_queen and own.legal & ~winners and count_bits(_sides_with_points(table)) > 1:
        return BLUNDER
    return (rank_of(card) if is_last else -rank_of(card)) - 40 * is_queen


class HeartsRoutine(Routine):
    def margins(self, table: HeartsTable, own: TrickSeat) -> tuple[float, float]:
        """The margins are wide while the seat could still shoot the moon, which takes a plan."""
        return (13.7, 7.7) if _sides_with_points(table) & ~(1 << own.side) else (32.0, 16.0)

    def vagueness(self, decision: int) -> int:
        return 40 if decision == PASS else 19

    def liking(self, table: HeartsTable, own: TrickSeat, decision: int, move: int) -> int:
        if decision == PASS or not (table.leading or own.legal & table.suit_led):
            return _wish_to_shed(table, own, move)
        if table.leading:
            return _liking_to_lead(table, own, move)
        return _liking_to_follow(table, own, move)
