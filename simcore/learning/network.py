"""The network as it plays: in whole numbers, which are quick and the same on every processor.

A move's score is the sum of its feature rows, then ReLU, a narrow layer, ReLU, and one number.
"""

from typing import Annotated, Any

from simcore.cards.sets import NO_CARD
from simcore.cards.streams import Stream, draw_below
from simcore.compiler.primitives import (
    copy,
    each_bit,
    inline,
    like,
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
    WINNING,
    Encoding,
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
class _Activations(Struct):
    wide: WideRow


@inline
def add_rows(total: Row, rows: Any, encoding: Encoding, start: int, end: int) -> Row:
    for index in range(start, end):  # in plain Python, += would change the caller's row
        total = total + load_row(rows[encoding.rows[index]])
    return total


def score_moves(network: Network, encoding: Encoding, scores: Scores) -> None:
    layers = network.layers[encoding.context]
    wide = scratch(_Activations).wide
    start = encoding.position_end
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
    features = scratch(like(table, Features))
    only = features.only_move(table, own, decision)
    if only:
        return only
    encoding, scores = scratch(Encoding), scratch(Scores)
    features.encode(table, own, decision, encoding)
    score_moves(network, encoding, scores)
    if strength < 1:
        favour_routine(table, own, decision, encoding, scores, strength)
    if temperature == 0:
        return encoding.moves[best_move(scores, encoding.move_count)]
    softmax(scores, encoding.move_count, 1 / temperature, scores)
    return encoding.moves[draw_move(scores, encoding.move_count, own.stream)]


def weigh_moves(network: Network, table: Table, own: Seat) -> int:
    weighing, encoding = record_at(own.ratings_address, Weighing), scratch(Encoding)
    if weighing.decision == WINNING:
        encode_standing(table, encoding)
    else:
        scratch(like(table, Features)).encode(table, own, weighing.decision, encoding)
    score_moves(network, encoding, weighing.scores)
    copy(weighing.moves, encoding.moves)
    return encoding.move_count
