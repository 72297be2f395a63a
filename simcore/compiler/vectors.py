"""Teaches numba the types of `lanes`, as LLVM vectors that become whatever SIMD the CPU has."""

import operator
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_cast, models, register_model

from simcore.compiler import lanes, primitives
from simcore.compiler.lanes import WIDTH
from simcore.compiler.lowering import WORD, implement, llvm_call
from simcore.compiler.numba_internals import cgutils, emit_raise

SHORTS, LONGS, BITS = (ir.VectorType(ir.IntType(size), WIDTH) for size in (16, 64, 1))
_INDEX = ir.IntType(32)
_LONGER = ir.VectorType(ir.IntType(32), WIDTH)
_SCALARS = (types.Integer, types.Boolean)
_B = ir.IRBuilder
_ARITHMETIC = {
    **dict.fromkeys((operator.add, operator.iadd), _B.add),
    **dict.fromkeys((operator.sub, operator.isub), _B.sub),
    **dict.fromkeys((operator.mul, operator.imul), _B.mul),
    operator.lshift: _B.shl,
    operator.rshift: _B.ashr,
}

# A value as a list of vectors: four for masks, one for the others.
Planes = list[Any]

# Whether the unit being compiled has `checks_lanes`.
CHECKS = SimpleNamespace(are_on=False)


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


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        emit_raise(context, builder, OverflowError)


@lower_cast(types.Integer, Vector)
@lower_cast(types.Boolean, Vector)
def _from_scalar(context: Any, builder: Any, source: Any, kind: Vector, value: Any) -> Any:
    word = context.cast(builder, value, source, types.int64)
    if CHECKS.are_on and kind == NUMBERS:
        kept = builder.sext(builder.trunc(word, SHORTS.element), WORD)
        fail_if(context, builder, builder.icmp_signed("!=", word, kept))
    parts = [builder.lshr(word, WORD(16 * plane)) for plane in range(kind.planes)]
    return join(builder, [_splat(builder, part, kind.vector) for part in parts])


@lower_cast(Vector, Vector)
def _from_vector(context: Any, builder: Any, source: Vector, kind: Vector, value: Any) -> Any:
    if (source, kind) == (WORDS, MASKS):
        return join(builder, from_words(builder, kind, split(builder, value)[0]))
    if (source, kind) != (FLAGS, NUMBERS):
        raise NotImplementedError(f"{source} cannot be used as {kind}")
    return join(builder, [builder.zext(split(builder, value)[0], SHORTS)])


def _overflows(builder: Any, function: Any, result: Any, *numbers: Any) -> Any:
    """The lanes in which an operation on 16-bit numbers has lost its true result."""
    if function is operator.neg:
        function, numbers = operator.sub, (constant(0), *numbers)
    wide = [builder.sext(each, _LONGER) for each in (*numbers, result)]
    differs = builder.icmp_signed("!=", _ARITHMETIC[function](builder, *wide[:2]), wide[2])
    if function not in (operator.lshift, operator.rshift):
        return differs
    is_too_far = builder.icmp_unsigned(">=", numbers[1], constant(16))
    return builder.select(is_too_far, is_too_far, differs)


def _define(function: Any, arity: int, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    """Compile `function` wherever an argument is a vector, by a generator(builder, *planes).

    `typer` gives the result's type and then each argument's, to which it is converted.
    """

    def signature(*kinds: Any) -> Any:
        found = typer(*kinds) if any(isinstance(kind, Vector) for kind in kinds) else None
        return found[0](*found[1:]) if found and all(found) else None

    def register(generate: Any) -> Any:
        def lower(context: Any, builder: Any, called: Any, args: Any) -> Any:
            values = [split(builder, arg) for arg in args]
            result = generate(builder, *values)
            can_overflow = function in _ARITHMETIC or function is operator.neg
            if CHECKS.are_on and can_overflow and called.return_type == NUMBERS:
                lost = _overflows(builder, function, result[0], *(each[0] for each in values))
                fail_if(context, builder, anywhere(builder, [lost]))
            return join(builder, result) if isinstance(called.return_type, Vector) else result

        implement(function, signature, *[types.Type] * arity, lowered_for=[[Vector] * arity])(lower)
        return generate

    return register


def fixed(function: Any, result: Any, *kinds: Any) -> Callable[[Any], Any]:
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


def each_plane(instruction: Callable[..., Any]) -> Callable[..., Planes]:
    return lambda builder, *values: [
        instruction(builder, *parts) for parts in zip(*values, strict=True)
    ]


def intrinsic(name: str) -> Callable[..., Any]:
    return lambda builder, *args: llvm_call(builder, f"llvm.{name}.v{WIDTH}i16", *args)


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
    ((min,), intrinsic("smin"), (NUMBERS,)),
    ((max,), intrinsic("smax"), (NUMBERS,)),
):
    for _function in _functions:
        _define(_function, 2, _alike(*_allowed))(each_plane(_instruction))
_define(operator.invert, 1, _alike(MASKS))(each_plane(_B.not_))
_define(operator.neg, 1, _alike(NUMBERS))(each_plane(lambda b, x: b.sub(constant(0), x)))
_define(primitives.multiply_add, 3, _alike(WORDS))(
    each_plane(lambda b, x, y, z: b.add(b.mul(x, y), z))
)


def merge(builder: Any, planes: Planes) -> Any:
    return planes[0] if len(planes) == 1 else builder.or_(planes[0], merge(builder, planes[1:]))


def is_set(builder: Any, vector: Any) -> Any:
    return builder.icmp_signed("!=", vector, vector.type(None))


def _comparison(symbol: str) -> None:
    def typer(*kinds: Any) -> Any:
        found = _alike(*((NUMBERS, MASKS) if symbol in ("==", "!=") else (NUMBERS,)))(*kinds)
        return found and (FLAGS, *found[1:])

    def generate(builder: Any, a: Planes, b: Planes) -> Planes:
        if len(a) > 1:
            a, b = [merge(builder, each_plane(_B.xor)(builder, a, b))], [constant(0)]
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


@fixed(primitives.keep_if, MASKS, FLAGS, MASKS)
def _keep_if(builder: Any, condition: Planes, bits: Planes) -> Planes:
    return [builder.select(condition[0], plane, constant(0)) for plane in bits]


@fixed(primitives.anywhere, types.boolean, FLAGS)
def anywhere(builder: Any, flags: Planes) -> Any:
    return is_set(builder, builder.bitcast(flags[0], ir.IntType(WIDTH)))


def to_words(builder: Any, kind: Vector, planes: Planes) -> Any:
    """One 64-bit number a lane."""
    if kind != MASKS:
        return planes[0] if kind == WORDS else builder.sext(planes[0], LONGS)
    wide = (builder.zext(plane, LONGS) for plane in planes)
    return merge(builder, [builder.shl(w, constant(16 * n, LONGS)) for n, w in enumerate(wide)])


def from_words(builder: Any, kind: Vector, words: Any) -> Planes:
    if kind == WORDS:
        return [words]
    shifted = (builder.lshr(words, constant(16 * plane, LONGS)) for plane in range(kind.planes))
    return [builder.trunc(part, SHORTS) for part in shifted]
