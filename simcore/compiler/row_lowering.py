"""The compiled form of each function in `rows`, as LLVM vectors of any length."""

import ctypes
import operator
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from simcore.compiler import rows, target
from simcore.compiler.lowering import WORD, implement, llvm_call
from simcore.compiler.numba_internals import cgutils
from simcore.compiler.struct_types import Memory

_INDEX = ir.IntType(32)
_ELEMENTS = {
    ctypes.c_float: (types.float32, ir.FloatType()),
    ctypes.c_int16: (types.int16, ir.IntType(16)),
    ctypes.c_int32: (types.int32, ir.IntType(32)),
}


class RowType(types.Type):
    def __init__(self, item: Any, length: int) -> None:
        self.item, self.length = item, length
        self.number, element = _ELEMENTS[item]
        self.vector = ir.VectorType(element, length)
        self.is_float = item is ctypes.c_float
        super().__init__(f"row_{item.__name__}_{length}")


register_model(RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _row_in(array: Memory) -> RowType:
    return RowType(array.layout._type_, array.layout._length_)


def _shuffle(builder: Any, vector: Any, places: Iterable[int]) -> Any:
    listed = list(places)
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(listed))(listed))


def _repeat(builder: Any, number: Any, length: int) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, 1)(None), number, _INDEX(0))
    return _shuffle(builder, one, [0] * length)


def _is_positive(builder: Any, kind: RowType, row: Any) -> Any:
    compare = builder.fcmp_ordered if kind.is_float else builder.icmp_signed
    return compare(">", row, kind.vector(None))


def _as_word(builder: Any, flags: Any) -> Any:
    bits = builder.bitcast(flags, ir.IntType(flags.type.count))
    return bits if bits.type == WORD else builder.zext(bits, WORD)


@implement(rows.load_row, lambda array: _row_in(array)(array), Memory)
def _load(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.load(builder.bitcast(args[0], called.return_type.vector.as_pointer()), align=1)


@implement(rows.store_row, lambda array, _: types.none(array, _row_in(array)), Memory, RowType)
def _store(context: Any, builder: Any, called: Any, args: Any) -> Any:
    builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()), align=1)
    return context.get_dummy_value()


def _arithmetic(function: Any, on_floats: Any, on_integers: Any) -> None:
    def generate(context: Any, builder: Any, called: Any, args: Any) -> Any:
        kind, (left, right) = called.return_type, args
        if not isinstance(called.args[1], RowType):
            right = _repeat(builder, right, kind.length)
        return (on_floats if kind.is_float else on_integers)(builder, left, right)

    implement(function, lambda row, _: row(row, row), RowType, RowType)(generate)
    implement(function, lambda row, _: row(row, row.number), RowType, types.Number)(generate)


_B = ir.IRBuilder
for _functions, *_instructions in (
    ((operator.add, operator.iadd), _B.fadd, _B.add),
    ((operator.sub,), _B.fsub, _B.sub),
    ((operator.mul,), _B.fmul, _B.mul),
    ((operator.truediv,), _B.fdiv, _B.sdiv),
):
    for _function in _functions:
        _arithmetic(_function, *_instructions)


@implement(rows.where_positive, lambda gate, row: row(gate, row), RowType, RowType)
def _where_positive(context: Any, builder: Any, called: Any, args: Any) -> Any:
    is_open = _is_positive(builder, called.args[0], args[0])
    return builder.select(is_open, args[1], called.return_type.vector(None))


@implement(rows.square_roots, lambda row: row(row), RowType)
def _square_roots(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return llvm_call(builder, f"llvm.sqrt.v{called.return_type.length}f32", args[0])


@implement(rows.as_floats, lambda row: RowType(ctypes.c_float, row.length)(row), RowType)
def _as_floats(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.sitofp(args[0], called.return_type.vector)


@implement(rows.store_rounded, lambda array, row: types.none(array, row), Memory, RowType)
def _store_rounded(context: Any, builder: Any, called: Any, args: Any) -> Any:
    (array, row), kind = args, _row_in(called.args[0])
    limit = rows.rounding_limit(ctypes.sizeof(kind.item))
    for order, end in ((">", -limit), ("<", limit)):
        ends = _repeat(builder, row.type.element(end), kind.length)
        row = builder.select(builder.fcmp_ordered(order, row, ends), row, ends)
    whole = builder.fptosi(llvm_call(builder, f"llvm.rint.v{kind.length}f32", row), kind.vector)
    return _store(context, builder, called, [array, whole])


@implement(rows.row_total, lambda row: types.float64(row), RowType)
def _row_total(context: Any, builder: Any, called: Any, args: Any) -> Any:
    row = args[0]
    while (half := row.type.count // 2) > 0:
        halves = (_shuffle(builder, row, range(start, start + half)) for start in (0, half))
        row = builder.fadd(*halves)
    return builder.fpext(builder.extract_element(row, _INDEX(0)), ir.DoubleType())


@implement(rows.positive_bits, lambda row: types.int64(row), RowType)
def _positive_bits(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return _as_word(builder, _is_positive(builder, called.args[0], args[0]))


@implement(rows.pair_bits, lambda row: types.int64(row), RowType)
def _pair_bits(context: Any, builder: Any, called: Any, args: Any) -> Any:
    pairs = ir.VectorType(_INDEX, called.args[0].length // 2)
    return _as_word(
        builder, builder.icmp_signed("!=", builder.bitcast(args[0], pairs), pairs(None))
    )


def _pair_typing(weights: RowType, inputs: Memory, _pair: Any) -> Any:
    return RowType(ctypes.c_int32, weights.length // 2)(weights, inputs, types.int64)


@implement(rows.pair_products, _pair_typing, RowType, Memory, types.Integer)
def _pair_products(context: Any, builder: Any, called: Any, args: Any) -> Any:
    weights, inputs, pair = args
    length = weights.type.count
    both = builder.load(builder.gep(builder.bitcast(inputs, _INDEX.as_pointer()), [pair]), align=1)
    repeated = builder.bitcast(_repeat(builder, both, length // 2), weights.type)
    if target.has_feature("avx2"):
        return _with_pmaddwd(builder, weights, repeated)
    wide = ir.VectorType(_INDEX, length)
    products = builder.mul(builder.sext(weights, wide), builder.sext(repeated, wide))
    return builder.add(*(_shuffle(builder, products, range(odd, length, 2)) for odd in (0, 1)))


def _with_pmaddwd(builder: Any, weights: Any, repeated: Any) -> Any:
    """The one instruction that does it, which LLVM does not find for a repeated pair."""
    shorts = _shuffle(builder, repeated, range(16))
    shape = ir.FunctionType(ir.VectorType(_INDEX, 8), [shorts.type] * 2)
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.avx2.pmadd.wd")
    parts = [
        builder.call(function, [_shuffle(builder, weights, range(start, start + 16)), shorts])
        for start in range(0, weights.type.count, 16)
    ]
    while len(parts) > 1:
        size = 2 * parts[0].type.count
        both = ir.VectorType(_INDEX, size)(list(range(size)))
        parts = [
            builder.shuffle_vector(a, b, both) for a, b in zip(parts[::2], parts[1::2], strict=True)
        ]
    return parts[0]
