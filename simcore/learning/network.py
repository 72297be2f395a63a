"""The network as it plays: in whole numbers, which are quick and the same on every processor.

A move's score is the sum of its feature rows, then ReLU, a narrow layer, ReLU, and one number.
"""

from typing import Annotated

from simcore.cards.sets import NO_CARD
from simcore.cards.streams import Stream, draw_below
from simcore.compiler.primitives import (
    address_of,
    copy,
    each_bit,
    inline,
    like,
    local,
    lowest_index,
    record_at,
    scratch,
    where,
)
from simcore.compiler.rows import (
    Float32,
    Int16,
    Int32,
    Row,
    as_floats,
    load_row,
    pair_bits,
    pair_products,
    row_total,
    store_row,
    where_positive,
)
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.encoding import (
    CONTEXTS,
    FEATURE_ROWS,
    MOST_MOVES,
    WINNING,
    Features,
    Scores,
    Weighing,
    encode_standing,
    exponential,
)
from simcore.engine.routine import favour_routine
from simcore.engine.state import Seat, Table

WIDE, NARROW = 64, 32
ROW_SCALE, DENSE_SCALE = 1024, 1024  # the whole numbers that stand for a weight of one

# A bid's score is fitted to its advantage, and this turns that into the log of its odds.
BID_SHARPNESS = 50.0

WideRow = Annotated[Array[Int16], WIDE]


@struct
class UpperLayers(Struct):
    dense: Annotated[Array[Annotated[Array[Int16], 2 * NARROW]], WIDE // 2]  # by pair of inputs
    bias: Annotated[Array[Int32], NARROW]
    output: Annotated[Array[Float32], NARROW]


@struct
class Network(Struct):
    rows: Annotated[Array[WideRow], FEATURE_ROWS]
    layers: Annotated[Array[UpperLayers], CONTEXTS]


@struct
class FirstLayers(Struct):
    """The first layer's output for each move, with a bit for each pair of it that is not zero."""

    outputs: Annotated[Array[WideRow], MOST_MOVES]
    active_pairs: Annotated[Array[int], MOST_MOVES]


@struct
class RowAdder(Struct):
    """The writer for play, which adds each row as it is noted.

    The vector unit then adds while the next feature is worked out, and no list of rows is needed.
    """

    total: WideRow
    position: WideRow
    with_suit: WideRow  # the sum of the position and the suit
    network_address: int
    weighing_address: int
    first_layers_address: int
    context: int
    move_count: int

    @inline
    def start(self, network: Network, weighing: Weighing, first_layers: FirstLayers) -> None:
        self.network_address, self.weighing_address = address_of(network), address_of(weighing)
        self.first_layers_address = address_of(first_layers)

    @inline
    def add_row(self, row: int) -> None:
        weights = record_at(self.network_address, Network).rows[row]
        store_row(self.total, load_row(self.total) + load_row(weights))

    @inline
    def end_position(self, context: int) -> None:
        self.context = context
        store_row(self.position, load_row(self.total))

    @inline
    def start_suit(self) -> None:
        store_row(self.total, load_row(self.position))

    @inline
    def start_move(self, move: int) -> None:
        record_at(self.weighing_address, Weighing).moves[self.move_count] = move
        store_row(self.with_suit, load_row(self.total))

    @inline
    def end_move(self) -> None:
        first_layers = record_at(self.first_layers_address, FirstLayers)
        active = where_positive(load_row(self.total), load_row(self.total))
        store_row(first_layers.outputs[self.move_count], active)
        first_layers.active_pairs[self.move_count] = pair_bits(active)
        store_row(self.total, load_row(self.with_suit))
        self.move_count += 1

    @inline
    def is_full(self) -> bool:
        return self.move_count >= MOST_MOVES

    @inline
    def score_moves(self) -> None:
        """Take the moves that have been noted through the upper layers, and fill the weighing."""
        weighing = record_at(self.weighing_address, Weighing)
        first_layers = record_at(self.first_layers_address, FirstLayers)
        layers = record_at(self.network_address, Network).layers[self.context]
        weighing.count = self.move_count
        for move in range(self.move_count):
            narrow = second_layer(layers, first_layers, move)
            weighing.scores.of[move] = row_total(narrow * load_row(layers.output))


@inline
def second_layer(layers: UpperLayers, first_layers: FirstLayers, move: int) -> Row:
    """Return the narrow layer's output as floats, times ROW_SCALE * DENSE_SCALE."""
    narrow, wide = load_row(layers.bias), first_layers.outputs[move]
    for pair in each_bit(first_layers.active_pairs[move]):  # most are zero
        place = lowest_index(pair)
        narrow += pair_products(load_row(layers.dense[place]), wide, place)
    return as_floats(where_positive(narrow, narrow))


def _weigh_decision(network: Network, table: Table, own: Seat, weighing: Weighing) -> None:
    writer, first_layers = local(RowAdder), scratch(FirstLayers)
    writer.start(network, weighing, first_layers)
    scratch(like(table, Features)).encode(table, own, weighing.decision, writer)
    writer.score_moves()


def _weigh_standing(network: Network, table: Table, weighing: Weighing) -> None:
    writer, first_layers = local(RowAdder), scratch(FirstLayers)
    writer.start(network, weighing, first_layers)
    encode_standing(table, writer)
    writer.score_moves()


def softmax(scores: Scores, size: int, sharpness: float, chances: Scores) -> None:
    top, total = scores.of[best_move(scores, size)], 0.0
    for move in range(size):
        chances.of[move] = exponential(sharpness * (scores.of[move] - top))
        total += chances.of[move]
    for move in range(size):
        chances.of[move] /= total


def best_move(scores: Scores, size: int) -> int:
    best, top = 0, scores.of[0]
    for move in range(1, size):
        best, top = where(scores.of[move] > top, move, best), max(top, scores.of[move])
    return best


def draw_fraction(stream: Stream) -> float:
    """Return a number between 0 and 1."""
    return (draw_below(stream, 1 << 24) + 0.5) / (1 << 24)


def draw_move(chances: Scores, size: int, stream: Stream) -> int:
    rest = draw_fraction(stream)
    for move in range(size - 1):
        rest -= chances.of[move]
        if rest < 0:
            return move
    return size - 1


def choose_move(
    network: Network, table: Table, own: Seat, decision: int, strength: float, slips: float
) -> int:
    """Return the network's best move.

    Below a strength of 1 it favours a beginner's routine. With slips it also makes other moves by
    chance, the near-best most often.
    """
    one, two = scratch(like(table, Features)).slip_temperatures()
    temperature = one * slips if slips <= 1 else one + (two - one) * (slips - 1)
    if not table.picks_cards(decision):
        return _choose_one(network, table, own, decision, strength, temperature)
    picker, picked = scratch(like(table, Seat)), NO_CARD
    copy(picker, own)
    while picker.count:
        card = _choose_one(network, table, picker, decision, strength, temperature)
        table.pick_card(picker, card)
        picked |= card
    return picked


def _choose_one(
    network: Network, table: Table, own: Seat, decision: int, strength: float, temperature: float
) -> int:
    only = scratch(like(table, Features)).only_move(table, own, decision)
    if only:
        return only
    weighing = scratch(Weighing)
    weighing.decision, scores = decision, weighing.scores
    _weigh_decision(network, table, own, weighing)
    if strength < 1:
        favour_routine(table, own, weighing, strength)
    if temperature == 0:
        return weighing.moves[best_move(scores, weighing.count)]
    softmax(scores, weighing.count, 1 / temperature, scores)
    return weighing.moves[draw_move(scores, weighing.count, own.stream)]


def weigh_moves(network: Network, table: Table, own: Seat) -> int:
    weighing = record_at(own.ratings_address, Weighing)
    if weighing.decision == WINNING:
        _weigh_standing(network, table, weighing)
    else:
        _weigh_decision(network, table, own, weighing)
    return weighing.count
