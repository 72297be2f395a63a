"""The form in lanes of each function in `primitives` that is more than an operator."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from simcore.compiler import primitives, target, vectors
from simcore.compiler.lanes import WIDTH
from simcore.compiler.lowering import llvm_call
from simcore.compiler.numba_internals import cgutils

_BYTES = ir.VectorType(ir.IntType(8), 2 * WIDTH)


def _count_by_byte(builder: Any, plane: Any) -> Any:
    counts = llvm_call(builder, f"llvm.ctpop.v{2 * WIDTH}i8", builder.bitcast(plane, _BYTES))
    return builder.bitcast(counts, vectors.SHORTS)


def _count(builder: Any, planes: vectors.Planes) -> Any:
    if target.has_feature("avx512bitalg"):
        return functools.reduce(
            builder.add, (vectors.intrinsic("ctpop")(builder, x) for x in planes)
        )
    # Other processors count by bytes, whose two halves are best added up only once.
    counts = functools.reduce(builder.add, (_count_by_byte(builder, x) for x in planes))
    return builder.lshr(builder.mul(counts, vectors.constant(0x0101)), vectors.constant(8))


vectors.fixed(primitives.count_bits, vectors.NUMBERS, vectors.MASKS)(
    lambda builder, bits: [_count(builder, bits)]
)


@vectors.fixed(primitives.is_one_bit, vectors.FLAGS, vectors.MASKS)
def _is_one_bit(builder: Any, bits: vectors.Planes) -> vectors.Planes:
    """Only for a single bit is the planes' sum the lowest bit of them all."""
    total = functools.reduce(functools.partial(vectors.intrinsic("uadd.sat"), builder), bits)
    merged = vectors.merge(builder, bits)
    is_lowest = builder.icmp_signed("==", total, _lowest(builder, merged))
    return [builder.and_(is_lowest, vectors.is_set(builder, merged))]


def _lowest(builder: Any, plane: Any) -> Any:
    return builder.and_(plane, builder.sub(vectors.constant(0), plane))


def _in_first_plane(
    builder: Any, planes: vectors.Planes, pick: Callable[[Any], Any]
) -> vectors.Planes:
    """The bit that `pick` takes from each lane's first plane that is not empty."""
    chosen, earlier, result = planes[-1], vectors.constant(0), []
    for plane in reversed(planes[:-1]):
        chosen = builder.select(vectors.is_set(builder, plane), plane, chosen)
    bit = pick(chosen)
    for plane in planes:
        result.append(
            builder.select(
                vectors.is_set(builder, earlier), vectors.constant(0), builder.and_(bit, plane)
            )
        )
        earlier = builder.or_(earlier, plane)
    return result


@vectors.fixed(primitives.lowest_bit, vectors.MASKS, vectors.MASKS)
def _lowest_bit(builder: Any, bits: vectors.Planes) -> vectors.Planes:
    return _in_first_plane(builder, bits, functools.partial(_lowest, builder))


@vectors.fixed(primitives.highest_bit, vectors.MASKS, vectors.MASKS)
def _highest_bit(builder: Any, bits: vectors.Planes) -> vectors.Planes:
    def top(plane: Any) -> Any:
        for places in (1, 2, 4, 8):
            plane = builder.or_(plane, builder.lshr(plane, vectors.constant(places)))
        return builder.xor(plane, builder.lshr(plane, vectors.constant(1)))

    return _in_first_plane(builder, bits[::-1], top)[::-1]


@vectors.fixed(primitives.nth_counted_bit, vectors.MASKS, vectors.MASKS, *[vectors.NUMBERS] * 4)
def _nth_bit(
    builder: Any, bits: vectors.Planes, wanted: vectors.Planes, *counts: vectors.Planes
) -> vectors.Planes:
    plane, passed, reached = bits[0], vectors.constant(0), [vectors.constant(1, vectors.BITS)]
    for place, (before,) in enumerate(counts, 1):
        reached.append(builder.icmp_signed(">=", wanted[0], before))
        plane = builder.select(reached[-1], bits[place], plane)
        passed = builder.select(reached[-1], before, passed)
    found = _nth_in_plane(builder, plane, builder.sub(wanted[0], passed))
    is_here = [
        builder.xor(a, b)
        for a, b in itertools.pairwise([*reached, vectors.constant(0, vectors.BITS)])
    ]
    return [builder.select(here, found, vectors.constant(0)) for here in is_here]


def _nth_in_plane(builder: Any, plane: Any, n: Any) -> Any:
    """Keeps the byte that holds the bit, then its half, then drops the bits below."""
    for lower in (0x00FF, 0x0F0F):
        part = builder.and_(plane, vectors.constant(lower))
        below = _count_by_byte(builder, part) if lower == 0x00FF else _count(builder, [part])
        is_lower = builder.icmp_signed("<", n, below)
        plane = builder.select(is_lower, part, builder.xor(plane, part))
        n = builder.select(is_lower, n, builder.sub(n, below))
    for dropped in range(3):
        minus_one = builder.sext(
            builder.icmp_signed(">", n, vectors.constant(dropped)), vectors.SHORTS
        )
        plane = builder.and_(plane, builder.add(plane, minus_one))
    return _lowest(builder, plane)


vectors.fixed(primitives.fold_planes, vectors.MASKS, vectors.MASKS)(
    lambda b, bits: [vectors.merge(b, bits), *[vectors.constant(0)] * 3]
)
vectors.fixed(primitives.repeat_plane, vectors.MASKS, vectors.MASKS)(lambda _, bits: [bits[0]] * 4)
vectors.fixed(primitives.drop_plane, vectors.MASKS, vectors.MASKS)(
    lambda _, bits: [*bits[1:], vectors.constant(0)]
)
vectors.fixed(primitives.plane_of, vectors.MASKS, vectors.MASKS)(
    vectors.each_plane(lambda b, x: b.sext(vectors.is_set(b, x), vectors.SHORTS))
)
vectors.fixed(primitives.lower_in_plane, vectors.MASKS, vectors.MASKS)(
    vectors.each_plane(
        lambda builder, bit: vectors.intrinsic("usub.sat")(builder, bit, vectors.constant(1))
    )
)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> vectors.Planes:
    """The two planes of a * b + c, all without signs."""
    wide = ir.VectorType(ir.IntType(32), WIDTH)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    high = builder.trunc(builder.lshr(product, vectors.constant(16, wide)), vectors.SHORTS)
    low = builder.add(builder.mul(a, b), c)
    return [
        low,
        builder.add(high, builder.zext(builder.icmp_unsigned("<", low, c), vectors.SHORTS)),
    ]


@vectors.fixed(primitives.scale_down, vectors.NUMBERS, vectors.MASKS, vectors.NUMBERS)
def _scale_down(builder: Any, bits: vectors.Planes, limit: vectors.Planes) -> vectors.Planes:
    _, carry = _multiply_add(builder, bits[0], limit[0], vectors.constant(0))
    return _multiply_add(builder, bits[1], limit[0], carry)[1:]


@vectors.fixed(primitives.multiply_carry, vectors.MASKS, vectors.MASKS, vectors.MASKS)
def _multiply_carry(builder: Any, bits: vectors.Planes, factor: vectors.Planes) -> vectors.Planes:
    second, carry = _multiply_add(builder, bits[0], factor[0], bits[3])
    return [bits[2], second, *_multiply_add(builder, bits[1], factor[0], carry)]


@vectors.fixed(primitives.quotient, vectors.NUMBERS, vectors.NUMBERS, vectors.NUMBERS)
def _quotient(builder: Any, dividend: vectors.Planes, divisor: vectors.Planes) -> vectors.Planes:
    """No processor divides vectors of integers, but for 16 bits floats give the same."""
    pairs, floats = (ir.VectorType(item, WIDTH // 2) for item in (ir.IntType(32), ir.FloatType()))
    sixteen, upper = pairs([16] * pairs.count), pairs([-1 << 16] * pairs.count)

    def as_floats(numbers: Any) -> vectors.Planes:
        """Every second lane times 2**16, then the others: nothing moves across the vector."""
        both = builder.bitcast(numbers, pairs)
        return [
            builder.sitofp(x, floats)
            for x in (builder.shl(both, sixteen), builder.and_(both, upper))
        ]

    at_least_one = vectors.intrinsic("smax")(builder, divisor[0], vectors.constant(1))
    low, high = (
        builder.fptosi(builder.fdiv(*pair), pairs)
        for pair in zip(as_floats(dividend[0]), as_floats(at_least_one), strict=True)
    )
    both = builder.or_(builder.and_(low, builder.not_(upper)), builder.shl(high, sixteen))
    # A constant divisor becomes a multiplication, which is quicker still.
    shape = ir.FunctionType(ir.IntType(1), [vectors.SHORTS])
    test = cgutils.get_or_insert_function(builder.module, shape, f"llvm.is.constant.v{WIDTH}i16")
    by_constant = builder.sdiv(dividend[0], at_least_one)
    return [
        builder.select(
            builder.call(test, divisor), by_constant, builder.bitcast(both, vectors.SHORTS)
        )
    ]
