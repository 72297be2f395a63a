"""The compiled form of each function in `primitives`."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from simcore.compiler import primitives, target
from simcore.compiler.numba_internals import (
    AbstractTemplate,
    RefType,
    cgutils,
    infer_global,
    iternext_impl,
    signature,
)

BYTE, WORD = ir.IntType(8), ir.IntType(64)
ADDRESS = BYTE.as_pointer()
ZERO_IS_DEFINED = ir.IntType(1)(0)

Generator = Callable[..., Any]


def implement(
    function: Any, typer: Callable[..., Any], *kinds: Any, lowered_for: Sequence[Any] = ()
) -> Callable[[Generator], Generator]:
    """Compile calls of `function` on `kinds` by a generator(context, builder, signature, args).

    `typer` takes the argument types and gives the signature, or None; `lowered_for` lists the
    kinds of those signatures if they are narrower. This emits the instructions in place, which
    compiles several times faster than numba's `overload`.
    """

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            fits = len(args) == len(kinds) and all(map(isinstance, args, kinds))
            return typer(*args) if fits and not keywords else None

    infer_global(function, types.Function(Template))

    def register(generate: Generator) -> Generator:
        for shape in lowered_for or [kinds]:
            lower_builtin(function, *shape)(generate)
        return generate

    return register


def llvm_call(builder: Any, name: str, *args: Any) -> Any:
    """Call an LLVM intrinsic whose result has the type of its first argument."""
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def _on_words(function: Any) -> Callable[[Generator], Generator]:
    """As `implement`, for a generator(builder, *args) from integers to an integer."""
    arity = function.__code__.co_argcount

    def register(generate: Generator) -> Generator:
        words = signature(*[types.int64] * (arity + 1))
        implement(function, lambda *_: words, *[types.Integer] * arity)(
            lambda _context, builder, _signature, args: generate(builder, *args)
        )
        return generate

    return register


def _count_bits(builder: Any, bits: Any) -> Any:
    return llvm_call(builder, "llvm.ctpop.i64", bits)


def _lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.neg(bits))


_on_words(primitives.count_bits)(_count_bits)
_on_words(primitives.shift_down)(lambda builder, bits, places: builder.lshr(bits, places))
_on_words(primitives.multiply_add)(lambda builder, a, b, c: builder.add(builder.mul(a, b), c))


_on_words(primitives.lowest_bit)(_lowest_bit)
_on_words(primitives.drop_plane)(lambda builder, bits: builder.lshr(bits, WORD(16)))
_on_words(primitives.repeat_plane)(
    lambda builder, bits: builder.mul(bits, WORD(0x0001_0001_0001_0001))
)


@implement(primitives.is_one_bit, lambda _: types.boolean(types.int64), types.Integer)
def _is_one_bit(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.icmp_signed("==", _count_bits(builder, args[0]), WORD(1))


@_on_words(primitives.fold_planes)
def _fold_planes(builder: Any, bits: Any) -> Any:
    for places in (32, 16):
        bits = builder.or_(bits, builder.lshr(bits, WORD(places)))
    return builder.and_(bits, WORD(0xFFFF))


@_on_words(primitives.plane_of)
def _plane_of(builder: Any, bit: Any) -> Any:
    plane = builder.shl(WORD(0xFFFF), builder.and_(_lowest_index(builder, bit), WORD(48)))
    return builder.select(builder.icmp_signed("==", bit, WORD(0)), WORD(0), plane)


@_on_words(primitives.lower_in_plane)
def _lower_in_plane(builder: Any, bit: Any) -> Any:
    return builder.and_(_plane_of(builder, bit), builder.sub(bit, WORD(1)))


@_on_words(primitives.quotient)
def _quotient(builder: Any, dividend: Any, divisor: Any) -> Any:
    at_least_one = llvm_call(builder, "llvm.smax.i64", divisor, WORD(1))
    halves = (builder.trunc(number, ir.IntType(32)) for number in (dividend, at_least_one))
    return builder.sext(builder.sdiv(*halves), WORD)


@_on_words(primitives.scale_down)
def _scale_down(builder: Any, bits: Any, limit: Any) -> Any:
    return builder.ashr(builder.mul(builder.and_(bits, WORD(primitives.LOW_HALF)), limit), WORD(32))


@_on_words(primitives.multiply_carry)
def _multiply_carry(builder: Any, bits: Any, factor: Any) -> Any:
    low, high = builder.and_(bits, WORD(primitives.LOW_HALF)), builder.lshr(bits, WORD(32))
    return builder.add(builder.mul(low, builder.shl(factor, WORD(16))), high)


@_on_words(primitives.lowest_index)
def _lowest_index(builder: Any, bits: Any) -> Any:
    return llvm_call(builder, "llvm.cttz.i64", bits, ZERO_IS_DEFINED)


@_on_words(primitives.highest_bit)
def _highest_bit(builder: Any, bits: Any) -> Any:
    zeros = builder.and_(llvm_call(builder, "llvm.ctlz.i64", bits, ZERO_IS_DEFINED), WORD(63))
    return builder.and_(bits, builder.lshr(WORD(1 << 63), zeros))


@_on_words(primitives.nth_bit)
@_on_words(primitives.nth_counted_bit)
def _nth_bit(builder: Any, bits: Any, n: Any, *_counts: Any) -> Any:
    if target.has_fast_pdep():
        chosen = builder.shl(WORD(1), builder.and_(n, WORD(63)))
        return llvm_call(builder, "llvm.x86.bmi.pdep.64", chosen, bits)
    place = WORD(0)
    for width in (32, 16, 8, 4, 2, 1):
        below = _count_bits(builder, builder.and_(builder.lshr(bits, place), WORD(2**width - 1)))
        is_above = builder.icmp_signed(">=", n, below)
        n = builder.select(is_above, builder.sub(n, below), n)
        place = builder.select(is_above, builder.add(place, WORD(width)), place)
    found = builder.and_(bits, builder.shl(WORD(1), place))
    return builder.select(builder.icmp_signed("==", n, WORD(0)), found, WORD(0))


@_on_words(primitives.extract_bits)
def _extract_bits(builder: Any, bits: Any, mask: Any) -> Any:
    if target.has_fast_pdep():
        return llvm_call(builder, "llvm.x86.bmi.pext.64", bits, mask)
    packed, wanted = cgutils.alloca_once_value(builder, WORD(0)), builder.and_(bits, mask)
    rest = cgutils.alloca_once_value(builder, wanted)
    with cgutils.for_range(builder, _count_bits(builder, wanted)):
        bit = _lowest_bit(builder, builder.load(rest))
        place = _count_bits(builder, builder.and_(mask, builder.sub(bit, WORD(1))))
        builder.store(builder.or_(builder.load(packed), builder.shl(WORD(1), place)), packed)
        builder.store(builder.xor(builder.load(rest), bit), rest)
    return builder.load(packed)


def _where(context: Any, builder: Any, called: Any, args: Any) -> Any:
    choice = builder.select(*args)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


_CHOICE = types.int64(types.boolean, types.int64, types.int64)
for _condition in (types.Boolean, types.Integer):
    implement(primitives.where, lambda *_: _CHOICE, _condition, types.Integer, types.Integer)(
        _where
    )
    implement(
        primitives.keep_if,
        lambda *_: types.int64(types.boolean, types.int64),
        _condition,
        types.Integer,
    )(lambda context, builder, called, args: _where(context, builder, called, [*args, WORD(0)]))


def _first_argument(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return args[0]


implement(primitives.anywhere, lambda _: types.boolean(types.boolean), types.Boolean)(
    _first_argument
)


class _BitIterator(types.SimpleIteratorType):
    """The address of the bits that are left."""


class _Bits(types.SimpleIterableType):
    """Held by value, so that a function can return one."""


_BITS = _Bits("bits", _BitIterator("bit_iterator", types.int64))
register_model(_Bits)(lambda *kind: models.PrimitiveModel(*kind, WORD))
register_model(_BitIterator)(lambda *kind: models.PrimitiveModel(*kind, WORD.as_pointer()))
implement(primitives.each_bit, lambda _: _BITS(types.int64), types.Integer)(_first_argument)


@lower_builtin("getiter", _Bits)
def _start_bits(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _BitIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, called: Any, args: Any, result: Any) -> None:
    rest = builder.load(args[0])
    result.set_valid(builder.icmp_signed("!=", rest, WORD(0)))
    result.yield_(_lowest_bit(builder, rest))
    builder.store(builder.and_(rest, builder.sub(rest, WORD(1))), args[0])
