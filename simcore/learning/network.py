"""The network as it plays: in whole numbers, which are quick and the same on every processor.

A move's score is the sum of its feature rows, then ReLU, a narrow layer, ReLU, and one number.
"""

from typing import Annotated, Any

from simcore.cards.streams import Stream, draw_below
from simcore.compiler.primitives import each_bit, inline, lowest_index, scratch, where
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
from simcore.games.features import FEATURE_ROWS
from simcore.tricks.encoding import CONTEXTS, MOST_MOVES, Encoding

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
class Scores(Struct):
    """By move: the log of its odds, up to a constant."""

    of: Annotated[Array[float], MOST_MOVES]


@struct
class _Activations(Struct):
    wide: WideRow


@inline
def add_rows(total: Row, rows: Any, encoding: Encoding, start: int, end: int) -> Row:
    for index in range(start, end):  # in plain Python, += would change the caller's row
        total = total + load_row(rows[encoding.rows[index]])
    return total


def score_moves(network: Network, encoding: Encoding, scores: Scores) -> None:
    layers, wide, start = (
        network.layers[encoding.context],
        scratch(_Activations).wide,
        encoding.position_end,
    )
    position = add_rows(load_row(network.rows[0]) * 0, network.rows, encoding, 0, start)
    with_suit = position
    for move in range(encoding.move_count):
        if encoding.suit_ends[move] > start:
            with_suit = add_rows(position, network.rows, encoding, start, encoding.suit_ends[move])
        start = encoding.ends[move]
        total = add_rows(with_suit, network.rows, encoding, encoding.suit_ends[move], start)
        active = where_positive(total, total)
        store_row(wide, active)
        narrow = load_row(layers.bias)
        for pair in each_bit(pair_bits(active)):  # most are zero
            place = lowest_index(pair)
            narrow += pair_products(load_row(layers.dense[place]), wide, place)
        scores.of[move] = row_total(
            as_floats(where_positive(narrow, narrow)) * load_row(layers.output)
        )


def exponential(x: float) -> float:
    """exp(x) for x <= 0. A library's could differ in the last bit from one computer to the next."""
    part = max(x, -40.0) / 64
    power = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part / 24)))
    for _ in range(6):
        power *= power
    return power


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


def draw_move(chances: Scores, size: int, stream: Stream) -> int:
    rest = (draw_below(stream, 1 << 24) + 0.5) / (1 << 24)
    for move in range(size - 1):
        rest -= chances.of[move]
        if rest < 0:
            return move
    return size - 1
