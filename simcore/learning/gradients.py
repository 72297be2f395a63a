"""The network as it learns: in 32-bit floats, with its gradient and Adam's step.

All its weights are rows of one width, so that the optimiser treats them alike.
"""

from typing import Annotated, Any

from simcore.compiler.primitives import (
    address_of,
    clear,
    copy,
    each_bit,
    inline,
    local,
    lowest_index,
    record_at,
    scratch,
)
from simcore.compiler.rows import (
    Float32,
    Row,
    load_row,
    positive_bits,
    row_total,
    square_roots,
    store_row,
    where_positive,
)
from simcore.compiler.structs import Array, Struct, struct
from simcore.engine.encoding import CONTEXTS, FEATURE_ROWS, Encoding, Scores
from simcore.learning.network import NARROW, WIDE

FloatRow = Annotated[Array[Float32], WIDE]
NarrowRow = Annotated[Array[Float32], NARROW]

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
    columns: Annotated[Array[Annotated[Array[NarrowRow], WIDE]], CONTEXTS]  # `dense`, transposed
    means: WeightRows  # Adam's running averages of the gradient, and of its square
    squares: WeightRows


@struct
class Gradient(Struct):
    of: Weights
    is_touched: Annotated[Array[bool], WEIGHT_ROWS]  # rows that are not may hold anything
    activity_cost: float


@struct
class Activations(Struct):
    wide: FloatRow
    narrow: NarrowRow


@struct
class _Sums(Struct):
    """Those of a position, and of the position with one suit."""

    position: FloatRow
    suit: FloatRow


@inline
def add_rows(total: Row, rows: Any, encoding: Encoding, start: int, end: int) -> Row:
    for index in range(start, end):  # in plain Python, += would change the caller's row
        total = total + load_row(rows[encoding.rows[index]])
    return total


def forward(
    model: Model, encoding: Encoding, kept: Array[Activations], first_kept: int, scores: Scores
) -> None:
    """Each move's activations go to `kept`, from `first_kept` on."""
    rows, start = model.weights.rows, encoding.position_end
    layers = model.weights.layers[encoding.context]
    columns = model.columns[encoding.context]
    sums = local(_Sums)
    store_row(sums.position, add_rows(load_row(sums.suit), rows, encoding, 0, start))
    copy(sums.suit, sums.position)
    for move in range(encoding.move_count):
        own, middle = kept[first_kept + move], encoding.suit_ends[move]
        if middle > start:
            store_row(sums.suit, add_rows(load_row(sums.position), rows, encoding, start, middle))
        start = encoding.ends[move]
        total = add_rows(load_row(sums.suit), rows, encoding, middle, start)
        store_row(own.wide, where_positive(total, total))
        narrow = load_row(layers.bias)
        for bit in each_bit(positive_bits(total)):
            narrow += load_row(columns[lowest_index(bit)]) * own.wide[lowest_index(bit)]
        narrow = where_positive(narrow, narrow)
        store_row(own.narrow, narrow)
        scores.of[move] = row_total(narrow * load_row(layers.output))


def backward(
    model: Model,
    encoding: Encoding,
    kept: Array[Activations],
    first_kept: int,
    slopes: Scores,
    gradient: Gradient,
) -> None:
    """Add the gradient of the sum of the scores, each times its slope."""
    sums, of_move = local(_Sums), scratch(Activations)
    suit_has_slope = position_has_slope = False
    for move in range(encoding.move_count - 1, -1, -1):
        start = encoding.ends[move - 1] if move else encoding.position_end
        if slopes.of[move] != 0:
            _through_layers(
                model, encoding.context, kept[first_kept + move], slopes.of[move], gradient, of_move
            )
            _spread(of_move.wide, encoding, encoding.suit_ends[move], encoding.ends[move], gradient)
            store_row(sums.suit, load_row(sums.suit) + load_row(of_move.wide))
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
    model: Model,
    context: int,
    own: Activations,
    slope: float,
    gradient: Gradient,
    result: Activations,
) -> None:
    layers, wanted = model.weights.layers[context], gradient.of.layers[context]
    narrow = load_row(own.narrow)
    first_row = FEATURE_ROWS + context * LAYER_ROWS
    if not gradient.is_touched[first_row]:
        clear(wanted)
        for row in range(first_row, first_row + LAYER_ROWS):
            gradient.is_touched[row] = True
    store_row(wanted.output, load_row(wanted.output) + narrow * slope)
    store_row(result.narrow, where_positive(narrow, load_row(layers.output) * slope))
    store_row(wanted.bias, load_row(wanted.bias) + load_row(result.narrow))
    for bit in each_bit(positive_bits(narrow)):
        _add_times(wanted.dense[lowest_index(bit)], own.wide, result.narrow[lowest_index(bit)])
    # Every active unit costs a little, since the fewer there are, the quicker the network plays.
    total = load_row(own.wide) * 0 - abs(slope) * gradient.activity_cost
    for bit in each_bit(positive_bits(narrow)):
        total += load_row(layers.dense[lowest_index(bit)]) * result.narrow[lowest_index(bit)]
    store_row(result.wide, where_positive(load_row(own.wide), total))


@inline
def _add_times(target: FloatRow, row: FloatRow, factor: float) -> None:
    store_row(target, load_row(target) + load_row(row) * factor)


def _spread(slope: FloatRow, encoding: Encoding, start: int, end: int, gradient: Gradient) -> None:
    for index in range(start, end):
        row = encoding.rows[index]
        if gradient.is_touched[row]:
            store_row(gradient.of.rows[row], load_row(gradient.of.rows[row]) + load_row(slope))
        else:
            gradient.is_touched[row] = True
            copy(gradient.of.rows[row], slope)


def climb(model: Model, row: int, slope: Row, rate: float, decay: float) -> None:
    """Adam's step for one row. A row that no decision has used keeps still."""
    weights = record_at(address_of(model.weights), WeightRows).rows[row]
    mean = load_row(model.means.rows[row]) * _MOMENTUM + (slope * (1 - _MOMENTUM) + _TINY)
    square = load_row(model.squares.rows[row]) * _MEMORY + (slope * slope * (1 - _MEMORY) + _TINY)
    store_row(model.means.rows[row], mean)
    store_row(model.squares.rows[row], square)
    step = mean / (square_roots(square) + _EPSILON)
    store_row(weights, load_row(weights) * (1 - rate * decay) + step * rate)


def transpose(model: Model) -> None:
    for context in range(CONTEXTS):
        for unit in range(NARROW):
            for place in range(WIDE):
                model.columns[context][place][unit] = model.weights.layers[context].dense[unit][
                    place
                ]
