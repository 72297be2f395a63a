"""The network as it learns: its weights in 32-bit floats, its gradient and Adam's step.

All its weights are rows of one width, so that the optimiser treats them alike. Moves are scored by
the network in whole numbers, as in play. The gradient is summed in whole numbers too, so the order
of the sums makes no difference, and each thread can keep one of its own.
"""

from typing import Annotated

from simcore.compiler.primitives import (
    address_of,
    clear,
    each_bit,
    inline,
    like,
    local,
    lowest_index,
    record_at,
    scratch,
)
from simcore.compiler.rows import (
    Float32,
    Int32,
    Row,
    as_floats,
    load_row,
    positive_bits,
    square_roots,
    store_rounded,
    store_row,
    where_positive,
)
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.encoding import (
    CONTEXTS,
    FEATURE_ROWS,
    Encoding,
    Features,
    RowLister,
    Scores,
    Weighing,
    encode_standing,
)
from simcore.engine.state import Seat, Table
from simcore.learning.network import (
    DENSE_SCALE,
    NARROW,
    ROW_SCALE,
    WIDE,
    FirstLayers,
    Network,
    RowAdder,
    second_layer,
)

FloatRow = Annotated[Array[Float32], WIDE]
NarrowRow = Annotated[Array[Float32], NARROW]
SlopeRow = Annotated[Array[Int32], WIDE]

LAYER_ROWS = NARROW + 1
WEIGHT_ROWS = FEATURE_ROWS + CONTEXTS * LAYER_ROWS
_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.99, 1e-5
_TINY = 1e-18  # keeps the averages from fading into denormal numbers, which are slow


@struct
class FloatLayers(Struct):
    dense: Annotated[Array[FloatRow], NARROW]
    bias: NarrowRow  # this and the next make one more row
    output: NarrowRow


@struct
class Weights(Struct):
    rows: Annotated[Array[FloatRow], FEATURE_ROWS]
    layers: Annotated[Array[FloatLayers], CONTEXTS]


@struct
class WeightRows(Struct):
    """`Weights` again, as rows throughout."""

    rows: Annotated[Array[FloatRow], WEIGHT_ROWS]


@struct
class Model(Struct):
    weights: Weights
    network: Network  # the same weights, rounded
    means: WeightRows  # Adam's running averages of the gradient, and of its square
    squares: WeightRows


@struct
class Gradient(Struct):
    rows: Annotated[Array[SlopeRow], WEIGHT_ROWS]
    layers: Annotated[Array[FloatLayers], CONTEXTS]  # until `settle` moves them to `rows`
    is_touched: Annotated[Array[bool], WEIGHT_ROWS]  # the other rows are zero
    scale: float  # the whole number that stands for a slope of one
    activity_cost: float


@struct
class Scored(Struct):
    """A decision that a network has scored, with all that its gradient needs."""

    encoding: Encoding
    first_layers: FirstLayers
    weighing: Weighing


@struct
class Recorder(Struct):
    """The writer for training. It scores the moves as in play, and also lists their rows."""

    adder: RowAdder
    lister: RowLister

    @inline
    def start(self, model: Model, scored: Scored) -> None:
        self.adder.start(model.network, scored.weighing, scored.first_layers)
        self.lister.address = address_of(scored.encoding)

    @inline
    def add_row(self, row: int) -> None:
        self.adder.add_row(row)
        self.lister.add_row(row)

    @inline
    def end_position(self, context: int) -> None:
        self.adder.end_position(context)
        self.lister.end_position(context)

    @inline
    def start_suit(self) -> None:
        self.adder.start_suit()

    @inline
    def start_move(self, move: int) -> None:
        self.adder.start_move(move)
        self.lister.start_move(move)

    @inline
    def end_move(self) -> None:
        self.adder.end_move()
        self.lister.end_move()

    @inline
    def is_full(self) -> bool:
        return self.adder.is_full()


@struct
class _Slopes(Struct):
    """The slopes of the first layer's output: for a move, and summed over a suit and over all
    moves.
    """

    move: SlopeRow
    suit: SlopeRow
    position: SlopeRow
    narrow: NarrowRow  # of the second layer, for a move


def score_decision(model: Model, table: Table, own: Seat, decision: int, scored: Scored) -> None:
    writer = local(Recorder)
    writer.start(model, scored)
    scratch(like(table, Features)).encode(table, own, decision, writer)
    writer.adder.score_moves()


def score_standing(model: Model, table: Table, scored: Scored) -> None:
    writer = local(Recorder)
    writer.start(model, scored)
    encode_standing(table, writer)
    writer.adder.score_moves()


def score_hidden(model: Model, seen: Encoding, hidden: Encoding, scored: Scored) -> float:
    """Score a decision's position as one move, which has the rows of the hidden cards."""
    writer = local(Recorder)
    writer.start(model, scored)
    for index in range(seen.position_end):
        writer.add_row(seen.rows[index])
    writer.end_position(seen.context)
    writer.start_move(0)
    for index in range(hidden.position_end):
        writer.add_row(hidden.rows[index])
    writer.end_move()
    writer.adder.score_moves()
    return scored.weighing.scores.of[0]


def backward(model: Model, scored: Scored, slopes: Scores, gradient: Gradient) -> None:
    """Add the gradient of the sum of the scores, each times its slope."""
    sums, encoding = local(_Slopes), scored.encoding
    suit_has_slope = position_has_slope = False
    for move in range(encoding.move_count - 1, -1, -1):
        start = encoding.ends[move - 1] if move else encoding.position_end
        if slopes.of[move] != 0:
            slope = _through_layers(model, scored, move, slopes.of[move], gradient)
            store_rounded(sums.move, slope * gradient.scale)
            _spread(sums.move, encoding, encoding.suit_ends[move], encoding.ends[move], gradient)
            store_row(sums.suit, load_row(sums.suit) + load_row(sums.move))
            suit_has_slope = True
        if suit_has_slope and (move == 0 or encoding.suit_ends[move] > start):
            _spread(sums.suit, encoding, start, encoding.suit_ends[move], gradient)
            store_row(sums.position, load_row(sums.position) + load_row(sums.suit))
            clear(sums.suit)
            suit_has_slope, position_has_slope = False, True
    if position_has_slope:
        _spread(sums.position, encoding, 0, encoding.position_end, gradient)


@inline
def _through_layers(
    model: Model, scored: Scored, move: int, slope: float, gradient: Gradient
) -> Row:
    """Add the gradient of the upper layers, and return the slopes of the first layer's output."""
    context, first_layers = scored.encoding.context, scored.first_layers
    layers, wanted = model.weights.layers[context], gradient.layers[context]
    wide = as_floats(load_row(first_layers.outputs[move])) * (1 / ROW_SCALE)
    narrow = second_layer(model.network.layers[context], first_layers, move)
    narrow, narrow_slopes = narrow * (1 / ROW_SCALE / DENSE_SCALE), scratch(_Slopes).narrow
    gradient.is_touched[FEATURE_ROWS + context * LAYER_ROWS] = True
    store_row(wanted.output, load_row(wanted.output) + narrow * slope)
    store_row(narrow_slopes, where_positive(narrow, load_row(layers.output) * slope))
    store_row(wanted.bias, load_row(wanted.bias) + load_row(narrow_slopes))
    for bit in each_bit(positive_bits(narrow)):
        unit = lowest_index(bit)
        store_row(wanted.dense[unit], load_row(wanted.dense[unit]) + wide * narrow_slopes[unit])
    # Every active unit costs a little, since the fewer there are, the quicker the network plays.
    total = wide * 0 - abs(slope) * gradient.activity_cost
    for bit in each_bit(positive_bits(narrow)):
        total += load_row(layers.dense[lowest_index(bit)]) * narrow_slopes[lowest_index(bit)]
    return where_positive(wide, total)


def _spread(slope: SlopeRow, encoding: Encoding, start: int, end: int, gradient: Gradient) -> None:
    added = load_row(slope)
    for index in range(start, end):
        row = encoding.rows[index]
        gradient.is_touched[row] = True
        store_row(gradient.rows[row], load_row(gradient.rows[row]) + added)


def settle(gradient: Gradient) -> None:
    """Round the upper layers' gradient to whole numbers, and add it to `gradient.rows`. A sum of
    floats depends on its order, so this must be done at the end of every shard.
    """
    slope = scratch(_Slopes).move
    for context in range(CONTEXTS):
        first = FEATURE_ROWS + context * LAYER_ROWS
        sums = record_at(address_of(gradient.layers[context]), WeightRows).rows
        for place in range(LAYER_ROWS if gradient.is_touched[first] else 0):
            row = gradient.rows[first + place]
            store_rounded(slope, load_row(sums[place]) * gradient.scale)
            store_row(row, load_row(row) + load_row(slope))
            gradient.is_touched[first + place] = True
            clear(sums[place])


def climb(model: Model, row: int, slope: Row, rate: float, decay: float) -> None:
    """Take Adam's step for one row. The network's upper layers are left for the caller to round."""
    weights = record_at(address_of(model.weights), WeightRows).rows[row]
    mean = load_row(model.means.rows[row]) * _MOMENTUM + (slope * (1 - _MOMENTUM) + _TINY)
    square = load_row(model.squares.rows[row]) * _MEMORY + (slope * slope * (1 - _MEMORY) + _TINY)
    store_row(model.means.rows[row], mean)
    store_row(model.squares.rows[row], square)
    step = mean / (square_roots(square) + _EPSILON)
    store_row(weights, load_row(weights) * (1 - rate * decay) + step * rate)
    if row < FEATURE_ROWS:
        store_rounded(model.network.rows[row], load_row(weights) * ROW_SCALE)
