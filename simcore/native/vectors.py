"""Teaches numba the types of `lanes`, as LLVM vectors that become whatever SIMD the CPU has."""

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_cast, models, register_model

from simcore.native import lanes, primitives, target
from simcore.native.lanes import WIDTH
from simcore.native.lowering import WORD, llvm_call, teach

SHORTS, LONGS, BITS = (ir.VectorType(ir.IntType(size), WIDTH) for size in (16, 64, 1))
_BYTES, _INDEX = ir.VectorType(ir.IntType(8), 2 * WIDTH), ir.IntType(32)
_SCALARS = (types.Integer, types.Boolean)

# A value as a list of vectors: four for masks, one for the others.
Planes = list[Any]


class Vector(types.Type):
    def __init__(self, name: str, vector: Any, planes: int = 1) -> None:
        self.vector, self.planes = vector, planes
        super().__init__(name)

    def unify(self, _context: Any, other: Any) -> Any:
        return common_type(self, other)


NUMBERS, MASKS = Vector("numbers", SHORTS), Vector("masks", SHORTS, planes=4)
WORDS, FLAGS = Vector("words", LONGS), Vector("flags", BITS)
IN_MEMORY = {lanes.Numbers: NUMBERS, lanes.Masks: MASKS, lanes.Words: WORDS}


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.ArrayType(kind.vector, kind.planes))


def common_type(*kinds: Any) -> Any:
    """Scalars take on the vector's type, and flags count as 0 and 1 among numbers."""
    vectors = {kind for kind in kinds if isinstance(kind, Vector)}
    if not all(isinstance(kind, (Vector, *_SCALARS)) for kind in kinds):
        return None
    if vectors <= {FLAGS} and not any(isinstance(kind, types.Integer) for kind in kinds):
        return FLAGS
    if vectors <= {FLAGS, NUMBERS}:
        return NUMBERS
    return vectors.pop() if len(vectors) == 1 else None


def split(builder: Any, value: Any) -> Planes:
    return [builder.extract_value(value, plane) for plane in range(value.type.count)]


def join(builder: Any, planes: Planes) -> Any:
    return cgutils.pack_array(builder, planes)


def _splat(builder: Any, scalar: Any, vector: Any) -> Any:
    if scalar.type != vector.element:
        scalar = builder.trunc(scalar, vector.element)
    one = builder.insert_element(vector(None), scalar, _INDEX(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, WIDTH)(None))


def constant(number: int, vector: Any = SHORTS) -> Any:
    return vector([number] * WIDTH) if number else vector(None)


@lower_cast(types.Integer, Vector)
@lower_cast(types.Boolean, Vector)
def _from_scalar(context: Any, builder: Any, source: Any, kind: Vector, value: Any) -> Any:
    word = context.cast(builder, value, source, types.int64)
    parts = [builder.lshr(word, WORD(16 * plane)) for plane in range(kind.planes)]
    return join(builder, [_splat(builder, part, kind.vector) for part in parts])


@lower_cast(Vector, Vector)
def _from_vector(context: Any, builder: Any, source: Vector, kind: Vector, value: Any) -> Any:
    if (source, kind) == (WORDS, MASKS):
        return join(builder, from_words(builder, kind, split(builder, value)[0]))
    if (source, kind) != (FLAGS, NUMBERS):
        raise NotImplementedError(f"{source} cannot be used as {kind}")
    return join(builder, [builder.zext(split(builder, value)[0], SHORTS)])


def _define(function: Any, arity: int, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    """Compile `function` wherever an argument is a vector, by a generator(builder, *planes).

    `typer` gives the result's type and then each argument's, to which it is converted.
    """

    def signature(*kinds: Any) -> Any:
        found = typer(*kinds) if any(isinstance(kind, Vector) for kind in kinds) else None
        return found[0](*found[1:]) if found and all(found) else None

    def register(generate: Any) -> Any:
        def lower(_context: Any, builder: Any, called: Any, args: Any) -> Any:
            result = generate(builder, *(split(builder, arg) for arg in args))
            return join(builder, result) if isinstance(called.return_type, Vector) else result

        teach(function, signature, *[types.Type] * arity, lowered_for=[[Vector] * arity])(lower)
        return generate

    return register


def _fixed(function: Any, result: Any, *kinds: Any) -> Callable[[Any], Any]:
    def typer(*given: Any) -> Any:
        fits = all(common_type(a, b) == b for a, b in zip(given, kinds, strict=True))
        return (result, *kinds) if fits else None

    return _define(function, len(kinds), typer)


def _alike(*allowed: Any) -> Callable[..., Any]:
    def typer(*kinds: Any) -> Any:
        kind = common_type(*kinds)
        kind = NUMBERS if kind == FLAGS and FLAGS not in allowed else kind
        return (kind, *[kind] * len(kinds)) if kind in allowed else None

    return typer


def _each_plane(instruction: Callable[..., Any]) -> Callable[..., Planes]:
    return lambda builder, *values: [
        instruction(builder, *parts) for parts in zip(*values, strict=True)
    ]


def _intrinsic(name: str) -> Callable[..., Any]:
    return lambda builder, *args: llvm_call(builder, f"llvm.{name}.v{WIDTH}i16", *args)


_B = ir.IRBuilder
for _functions, _instruction, _allowed in (
    ((operator.and_, operator.iand), _B.and_, (NUMBERS, MASKS, FLAGS)),
    ((operator.or_, operator.ior), _B.or_, (NUMBERS, MASKS, FLAGS)),
    ((operator.xor, operator.ixor), _B.xor, (NUMBERS, MASKS, FLAGS, WORDS)),
    ((operator.add, operator.iadd), _B.add, (NUMBERS, WORDS)),
    ((operator.sub, operator.isub), _B.sub, (NUMBERS,)),
    ((operator.mul, operator.imul), _B.mul, (NUMBERS,)),
    ((operator.lshift,), _B.shl, (NUMBERS,)),
    ((operator.rshift,), _B.ashr, (NUMBERS,)),
    ((primitives.shift_down,), _B.lshr, (WORDS,)),
    ((min,), _intrinsic("smin"), (NUMBERS,)),
    ((max,), _intrinsic("smax"), (NUMBERS,)),
):
    for _function in _functions:
        _define(_function, 2, _alike(*_allowed))(_each_plane(_instruction))
_define(operator.invert, 1, _alike(MASKS))(_each_plane(_B.not_))
_define(operator.neg, 1, _alike(NUMBERS))(_each_plane(lambda b, x: b.sub(constant(0), x)))
_define(primitives.multiply_add, 3, _alike(WORDS))(
    _each_plane(lambda b, x, y, z: b.add(b.mul(x, y), z))
)
_define(primitives.hundredths, 1, _alike(NUMBERS))(
    _each_plane(lambda builder, x: builder.sdiv(x, constant(100)))
)


def _merged(builder: Any, planes: Planes) -> Any:
    return planes[0] if len(planes) == 1 else builder.or_(planes[0], _merged(builder, planes[1:]))


def _is_set(builder: Any, vector: Any) -> Any:
    return builder.icmp_signed("!=", vector, vector.type(None))


def _comparison(symbol: str) -> None:
    def typer(*kinds: Any) -> Any:
        found = _alike(*((NUMBERS, MASKS) if symbol in ("==", "!=") else (NUMBERS,)))(*kinds)
        return found and (FLAGS, *found[1:])

    def generate(builder: Any, a: Planes, b: Planes) -> Planes:
        if len(a) > 1:
            a, b = [_merged(builder, _each_plane(_B.xor)(builder, a, b))], [constant(0)]
        return [builder.icmp_signed(symbol, a[0], b[0])]

    names = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    _define(getattr(operator, names[symbol]), 2, typer)(generate)


for _symbol in ("==", "!=", "<", "<=", ">", ">="):
    _comparison(_symbol)


def _choice(condition: Any, *kinds: Any) -> Any:
    kind = common_type(*kinds)
    return (kind, FLAGS, kind, kind) if common_type(condition) == FLAGS else None


@_define(primitives.where, 3, _choice)
def select(builder: Any, condition: Planes, then: Planes, otherwise: Planes) -> Planes:
    return [builder.select(condition[0], *pair) for pair in zip(then, otherwise, strict=True)]


@_fixed(primitives.keep_if, MASKS, FLAGS, MASKS)
def _keep_if(builder: Any, condition: Planes, bits: Planes) -> Planes:
    return [builder.select(condition[0], plane, constant(0)) for plane in bits]


@_fixed(primitives.anywhere, types.boolean, FLAGS)
def anywhere(builder: Any, flags: Planes) -> Any:
    return _is_set(builder, builder.bitcast(flags[0], ir.IntType(WIDTH)))


def _count_by_byte(builder: Any, plane: Any) -> Any:
    counts = llvm_call(builder, f"llvm.ctpop.v{2 * WIDTH}i8", builder.bitcast(plane, _BYTES))
    return builder.bitcast(counts, SHORTS)


def _count(builder: Any, planes: Planes) -> Any:
    if target.has_feature("avx512bitalg"):
        return functools.reduce(builder.add, (_intrinsic("ctpop")(builder, x) for x in planes))
    # Other processors count by bytes, whose two halves are best added up only once.
    counts = functools.reduce(builder.add, (_count_by_byte(builder, x) for x in planes))
    return builder.lshr(builder.mul(counts, constant(0x0101)), constant(8))


_fixed(primitives.count_bits, NUMBERS, MASKS)(lambda builder, bits: [_count(builder, bits)])


@_fixed(primitives.is_one_bit, FLAGS, MASKS)
def _is_one_bit(builder: Any, bits: Planes) -> Planes:
    """Only for a single bit is the planes' sum the lowest bit of them all."""
    total = functools.reduce(functools.partial(_intrinsic("uadd.sat"), builder), bits)
    merged = _merged(builder, bits)
    is_lowest = builder.icmp_signed("==", total, _lowest(builder, merged))
    return [builder.and_(is_lowest, _is_set(builder, merged))]


def _lowest(builder: Any, plane: Any) -> Any:
    return builder.and_(plane, builder.sub(constant(0), plane))


def _in_first_plane(builder: Any, planes: Planes, pick: Callable[[Any], Any]) -> Planes:
    """The bit that `pick` takes from each lane's first plane that is not empty."""
    chosen, earlier, result = planes[-1], constant(0), []
    for plane in reversed(planes[:-1]):
        chosen = builder.select(_is_set(builder, plane), plane, chosen)
    bit = pick(chosen)
    for plane in planes:
        result.append(
            builder.select(_is_set(builder, earlier), constant(0), builder.and_(bit, plane))
        )
        earlier = builder.or_(earlier, plane)
    return result


@_fixed(primitives.lowest_bit, MASKS, MASKS)
def _lowest_bit(builder: Any, bits: Planes) -> Planes:
    return _in_first_plane(builder, bits, functools.partial(_lowest, builder))


@_fixed(primitives.highest_bit, MASKS, MASKS)
def _highest_bit(builder: Any, bits: Planes) -> Planes:
    def top(plane: Any) -> Any:
        for places in (1, 2, 4, 8):
            plane = builder.or_(plane, builder.lshr(plane, constant(places)))
        return builder.xor(plane, builder.lshr(plane, constant(1)))

    return _in_first_plane(builder, bits[::-1], top)[::-1]


@_fixed(primitives.nth_bit, MASKS, MASKS, NUMBERS)
def _nth_bit(builder: Any, bits: Planes, wanted: Planes) -> Planes:
    plane, passed, reached = bits[0], constant(0), [constant(1, BITS)]
    for place in range(1, len(bits)):
        before = _count(builder, bits[:place])
        reached.append(builder.icmp_signed(">=", wanted[0], before))
        plane = builder.select(reached[-1], bits[place], plane)
        passed = builder.select(reached[-1], before, passed)
    found = _nth_in_plane(builder, plane, builder.sub(wanted[0], passed))
    is_here = [builder.xor(a, b) for a, b in itertools.pairwise([*reached, constant(0, BITS)])]
    return [builder.select(here, found, constant(0)) for here in is_here]


def _nth_in_plane(builder: Any, plane: Any, n: Any) -> Any:
    """Keeps the byte that holds the bit, then its half, then drops the bits below."""
    for lower in (0x00FF, 0x0F0F):
        part = builder.and_(plane, constant(lower))
        below = _count_by_byte(builder, part) if lower == 0x00FF else _count(builder, [part])
        is_lower = builder.icmp_signed("<", n, below)
        plane = builder.select(is_lower, part, builder.xor(plane, part))
        n = builder.select(is_lower, n, builder.sub(n, below))
    for dropped in range(4):
        minus_one = builder.sext(builder.icmp_signed(">", n, constant(dropped)), SHORTS)
        plane = builder.and_(plane, builder.add(plane, minus_one))
    return _lowest(builder, plane)


_fixed(primitives.fold_planes, MASKS, MASKS)(lambda b, bits: [_merged(b, bits), *[constant(0)] * 3])
_fixed(primitives.repeat_plane, MASKS, MASKS)(lambda _, bits: [bits[0]] * 4)
_fixed(primitives.drop_plane, MASKS, MASKS)(lambda _, bits: [*bits[1:], constant(0)])
_fixed(primitives.plane_of, MASKS, MASKS)(_each_plane(lambda b, x: b.sext(_is_set(b, x), SHORTS)))
_fixed(primitives.lower_in_plane, MASKS, MASKS)(
    _each_plane(lambda builder, bit: _intrinsic("usub.sat")(builder, bit, constant(1)))
)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Planes:
    """The two planes of a * b + c, all without signs."""
    wide = ir.VectorType(ir.IntType(32), WIDTH)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    high = builder.trunc(builder.lshr(product, constant(16, wide)), SHORTS)
    low = builder.add(builder.mul(a, b), c)
    return [low, builder.add(high, builder.zext(builder.icmp_unsigned("<", low, c), SHORTS))]


@_fixed(primitives.scale_down, NUMBERS, MASKS, NUMBERS)
def _scale_down(builder: Any, bits: Planes, limit: Planes) -> Planes:
    _, carry = _multiply_add(builder, bits[0], limit[0], constant(0))
    return _multiply_add(builder, bits[1], limit[0], carry)[1:]


@_fixed(primitives.multiply_carry, MASKS, MASKS, NUMBERS)
def _multiply_carry(builder: Any, bits: Planes, factor: Planes) -> Planes:
    second, carry = _multiply_add(builder, bits[0], factor[0], bits[3])
    return [bits[2], second, *_multiply_add(builder, bits[1], factor[0], carry)]


@_fixed(primitives.quotient, NUMBERS, NUMBERS, NUMBERS)
def _quotient(builder: Any, dividend: Planes, divisor: Planes) -> Planes:
    """No processor divides vectors of integers, but for 16 bits floats give the same."""
    pairs, floats = (ir.VectorType(item, WIDTH // 2) for item in (_INDEX, ir.FloatType()))
    sixteen, upper = pairs([16] * pairs.count), pairs([-1 << 16] * pairs.count)

    def as_floats(numbers: Any) -> Planes:
        """Every second lane times 2**16, then the others: nothing moves across the vector."""
        both = builder.bitcast(numbers, pairs)
        return [
            builder.sitofp(x, floats)
            for x in (builder.shl(both, sixteen), builder.and_(both, upper))
        ]

    at_least_one = _intrinsic("smax")(builder, divisor[0], constant(1))
    low, high = (
        builder.fptosi(builder.fdiv(*pair), pairs)
        for pair in zip(as_floats(dividend[0]), as_floats(at_least_one), strict=True)
    )
    both = builder.or_(builder.and_(low, builder.not_(upper)), builder.shl(high, sixteen))
    return [builder.bitcast(both, SHORTS)]


def to_words(builder: Any, kind: Vector, planes: Planes) -> Any:
    """One 64-bit number a lane."""
    if kind != MASKS:
        return planes[0] if kind == WORDS else builder.sext(planes[0], LONGS)
    wide = (builder.zext(plane, LONGS) for plane in planes)
    return _merged(builder, [builder.shl(w, constant(16 * n, LONGS)) for n, w in enumerate(wide)])


def from_words(builder: Any, kind: Vector, words: Any) -> Planes:
    if kind == WORDS:
        return [words]
    shifted = (builder.lshr(words, constant(16 * plane, LONGS)) for plane in range(kind.planes))
    return [builder.trunc(part, SHORTS) for part in shifted]
