"""What a seat knows, as the flat array of numbers that machine learners take.

Seats are counted from the observer's own, to the left. docs/machine-learning.md has the table.
"""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from simcore.cards.sets import CLUBS, DIAMONDS, HEARTS, SPADES, Card, Cards, each, index_of
from simcore.compiler.primitives import inline
from simcore.compiler.rows import Float32, Int8
from simcore.compiler.structs import Array, Struct, struct
from simcore.tricks.rulebook import MIXER, SCATTER
from simcore.tricks.seats import seat_after
from simcore.tricks.state import FUNCTIONS, NO_DECISION
from simcore.tricks.view import TrickSeat, TrickTable

CARDS = 54
_SUITS = (CLUBS, DIAMONDS, HEARTS, SPADES)
_TOTAL_LIMIT = 10_000

# Where a field starts: at the first number, plus the second for each player.
Place: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Field:
    place: Place
    size: int
    by_seat: bool
    low: float
    high: float

    def span(self, players: int) -> slice:
        start = self.place[0] + self.place[1] * players
        return slice(start, start + self.size * (players if self.by_seat else 1))


class Layout:
    """Hands out places, each after the last."""

    def __init__(self, start: "Layout | None" = None) -> None:
        self.fields: dict[str, Field] = dict(start.fields) if start else {}

    def add(
        self, name: str, size: int = 1, by_seat: bool = False, low: float = 0, high: float = 1
    ) -> Place:
        fields = self.fields.values()
        place = (
            sum(field.size for field in fields if not field.by_seat),
            sum(field.size for field in fields if field.by_seat),
        )
        self.fields[name] = Field(place, size, by_seat, low, high)
        return place

    def size(self, players: int) -> int:
        return int(max(field.span(players).stop for field in self.fields.values()))


LAYOUT = Layout()
_HAND = LAYOUT.add("hand", CARDS, high=2)
_LEGAL = LAYOUT.add("legal", CARDS)
_PASSED = LAYOUT.add("passed", CARDS)
_RECEIVED = LAYOUT.add("received", CARDS)
_DISCARDED = LAYOUT.add("discarded", CARDS)
_TRICK = LAYOUT.add("trick", CARDS, by_seat=True)
_PLAYED = LAYOUT.add("played", CARDS, by_seat=True, high=2)
_WHEN = LAYOUT.add("when", CARDS)
_TAKEN = LAYOUT.add("taken", CARDS, by_seat=True, high=2)
_SHOWN = LAYOUT.add("shown", CARDS, by_seat=True)
_VOIDS = LAYOUT.add("voids", len(_SUITS), by_seat=True)
_ASK = LAYOUT.add("ask", len(FUNCTIONS))
_COUNT = LAYOUT.add("count", high=3)
_PASS_TO = LAYOUT.add("pass_to", by_seat=True)
_PASS_WAY = LAYOUT.add("pass_way", 2)
_LOCKED = LAYOUT.add("locked")
_LEADER = LAYOUT.add("leader", by_seat=True)
_DEALER = LAYOUT.add("dealer", by_seat=True)
_OWN_SIDE = LAYOUT.add("own_side", by_seat=True)
_TRICKS = LAYOUT.add("tricks", by_seat=True, high=3)
_TOTALS = LAYOUT.add("totals", by_seat=True, low=-100, high=100)
_HAND_NUMBER = LAYOUT.add("hand_number", high=100)


@struct
class CardOrder(Struct):
    """A card's number goes by its name, although its bit depends on the rules."""

    number_of: Annotated[Array[int], 64]  # by `index_of`
    card_of: Annotated[Array[Card], CARDS]


@struct
class Observations(Struct):
    """Rows of observations and of masks, which are zero until they are written."""

    numbers: Array[Float32]
    masks: Array[Int8]
    row_size: int
    order: CardOrder


# The rows, the index at which this one starts, and the number of players.
Row: TypeAlias = tuple[Observations, int, int]


@inline
def add(row: Row, place: Place, index: int, number: float) -> None:
    rows, start, players = row
    rows.numbers[start + place[0] + place[1] * players + index] += number


@inline
def _add_cards(row: Row, place: Place, steps: int, cards: Cards) -> None:
    for card in each(cards):
        add(row, place, steps * CARDS + row[0].order.number_of[index_of(card)], 1)


def observe_cards(row: Row, table: TrickTable, own: TrickSeat, decision: int) -> None:
    """`decision` is NO_DECISION for a seat that is not to move."""
    rules, players = table.rules, row[2]
    _add_cards(row, _HAND, 0, own.hand)
    _add_cards(row, _HAND, 0, own.twice)
    _add_cards(row, _PASSED, 0, own.passed)
    _add_cards(row, _RECEIVED, 0, own.received)
    _add_cards(row, _DISCARDED, 0, own.discarded)
    if decision != NO_DECISION:
        _add_cards(row, _LEGAL, 0, own.legal)
        add(row, _ASK, decision, 1)
        add(row, _COUNT, 0, own.count / 10)
    _add_plays(row, table, own.seat)
    for steps in range(players):
        seat = seat_after(own.seat, steps, players)
        _add_cards(row, _TAKEN, steps, table.taken[seat])
        _add_cards(row, _TAKEN, steps, table.taken_twice[seat])
        _add_cards(row, _SHOWN, steps, table.shown[seat])
        for suit in range(len(_SUITS)):
            add(row, _VOIDS, steps * len(_SUITS) + suit, table.voids[seat] & _SUITS[suit] != 0)
        has_lead = seat == table.leader and (table.leading or table.play_count > 0)
        total = min(max(table.totals[rules.side_of[seat]], -_TOTAL_LIMIT), _TOTAL_LIMIT)
        add(row, _LEADER, steps, has_lead)
        add(row, _DEALER, steps, seat == table.dealer)
        add(row, _OWN_SIDE, steps, rules.side_of[seat] == own.side)
        add(row, _TRICKS, steps, table.tricks[seat] / 10)
        add(row, _TOTALS, steps, total / 100)
    # In a scatter, `pass_offset` is that of the seat to move.
    if decision != NO_DECISION or table.pass_way != SCATTER:
        add(row, _PASS_TO, table.pass_offset, table.pass_offset != 0)
    add(row, _PASS_WAY, 0, table.pass_way == SCATTER)
    add(row, _PASS_WAY, 1, table.pass_way == MIXER)
    add(row, _LOCKED, 0, table.locked != 0)
    add(row, _HAND_NUMBER, 0, table.hand_number / 10)


@inline
def _add_plays(row: Row, table: TrickTable, observer: int) -> None:
    rows, start, players = row
    when = start + _WHEN[0] + _WHEN[1] * players
    for trick in range(table.trick_number + 1):
        first = trick * players
        turns = min(table.play_count - first, players)
        leader = seat_after(table.leaders[trick], players - observer, players)
        place, time = _PLAYED if turns == players else _TRICK, (trick + 1) / table.rules.hand_size
        for turn in range(turns):
            card = rows.order.number_of[index_of(table.plays[first + turn])]
            add(row, place, seat_after(leader, turn, players) * CARDS + card, 1)
            rows.numbers[when + card] = time
