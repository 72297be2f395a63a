"""The rummy's rulebook, what every player knows, and what is counted and logged of a hand."""

from typing import TYPE_CHECKING, Annotated, Any

from simcore.cards.sets import JOKERS, NO_CARD, TWOS, Card, Cards, Holding, rank_of
from simcore.compiler.rows import Int32
from simcore.compiler.structs import Array
from simcore.engine.state import BySeat, Events, HandLog, HoldingBySeat, Rules, Seat, Table, View

MOST_PLAYERS = 4
MOST_CARDS = 108
# A hand has at most one draw, discard and laying move for each card. A take lays three cards, and
# brings one more discard.
MOST_MOVES = 3 * MOST_CARDS + MOST_CARDS // 3
SET_SIZE = 3
TWO, ACE = 2, 14  # as `rank_of` numbers them
WILD = TWOS | JOKERS

CardRow = Annotated[Array[Card], MOST_CARDS]
MoveRow = Annotated[Array[Int32], MOST_MOVES]
SetsByRank = Annotated[Array[Holding], ACE + 1]


class RummyRules(Rules):
    hand_size: int
    jokers: bool
    naturals: bool
    going_out: int
    card_points: Annotated[Array[int], 64]  # by `index_of`
    deck_size: int
    stock_size: int  # after the deal, with the card that is then turned up


class RummyTable(Table):
    _card_fields = "set_ranks pile top"

    rules: RummyRules
    has_drawn: bool  # whether the seat to move has drawn or taken the pile in this turn
    turn: int  # how many turns of this hand are over
    stock_size: int
    pile_size: int
    pile_points: int
    hand_sizes: BySeat
    laid_points: BySeat  # before any doubling
    set_ranks: BySeat  # all cards of the ranks of which a seat has a set
    known: HoldingBySeat  # the cards that a seat has taken with a pile, and must still hold
    shown: Holding  # the cards whose place everyone knows: laid, in the pile, or known
    sets: Annotated[Array[SetsByRank], MOST_PLAYERS]
    pile: CardRow  # from the bottom up
    move_count: int
    moves: MoveRow

    @property
    def top(self) -> Card:
        return self.pile[self.pile_size - 1] if self.pile_size else NO_CARD

    def kind_of(self, own: Seat, decision: int) -> int:
        return int(self.has_drawn)


if TYPE_CHECKING:

    class RummyView(RummyTable, Seat):
        """A table and a seat, whose fields are read as if they were one struct's."""

        params: Any
else:
    RummyView = View


class RummyEvents(Events):
    turns: int
    takes: int
    cards_taken: int
    stock_outs: int
    queen_hands: int  # those in which someone is caught with the queen of spades
    natural_sets: int
    natural_outs: int


class RummyLog(HandLog):
    dealt: HoldingBySeat
    held: HoldingBySeat  # when the hand was over
    held_points: BySeat
    laid_points: BySeat
    takes: BySeat
    turns: int
    stock: CardRow
    move_count: int
    moves: MoveRow


def cards_of_rank(rank: int) -> Cards:
    """Return the four cards of one rank. Ranks run from 2 for the two to 14 for the ace."""
    return TWOS << rank - TWO


def same_rank(card: Card) -> Cards:
    """Return the cards of this card's rank. The two jokers count as one rank."""
    return JOKERS if card & JOKERS else cards_of_rank(rank_of(card))
