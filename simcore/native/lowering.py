"""The compiled form of each function in `primitives`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from simcore.native import primitives, target

BYTE, WORD = ir.IntType(8), ir.IntType(64)
ADDRESS = BYTE.as_pointer()
ZERO_IS_DEFINED = ir.IntType(1)(0)

Generator = Callable[..., Any]


def teach(
    function: Any, typer: Callable[..., Any], *kinds: Any
) -> Callable[[Generator], Generator]:
    """Compile calls of `function` on `kinds` by a generator(context, builder, signature, args).

    `typer` takes the argument types and gives the signature, or None. This emits the
    instructions in place, which compiles several times faster than numba's `overload`.
    """

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            fits = len(args) == len(kinds) and all(map(isinstance, args, kinds))
            return typer(*args) if fits and not keywords else None

    infer_global(function, types.Function(Template))

    def register(generate: Generator) -> Generator:
        lower_builtin(function, *kinds)(generate)
        return generate

    return register


def llvm_call(builder: Any, name: str, *args: Any) -> Any:
    """Call an LLVM intrinsic whose result has the type of its first argument."""
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def _on_words(function: Any) -> Callable[[Generator], None]:
    """As `teach`, for a generator(builder, *args) from integers to an integer."""
    arity = function.__code__.co_argcount

    def register(generate: Generator) -> None:
        words = signature(*[types.int64] * (arity + 1))
        teach(function, lambda *_: words, *[types.Integer] * arity)(
            lambda _context, builder, _signature, args: generate(builder, *args)
        )

    return register


def _count_bits(builder: Any, bits: Any) -> Any:
    return llvm_call(builder, "llvm.ctpop.i64", bits)


def _lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.neg(bits))


_on_words(primitives.count_bits)(_count_bits)
_on_words(primitives.shift_down)(lambda builder, bits, places: builder.lshr(bits, places))
_on_words(primitives.multiply_add)(lambda builder, a, b, c: builder.add(builder.mul(a, b), c))


@_on_words(primitives.lowest_index)
def _lowest_index(builder: Any, bits: Any) -> Any:
    return llvm_call(builder, "llvm.cttz.i64", bits, ZERO_IS_DEFINED)


@_on_words(primitives.highest_bit)
def _highest_bit(builder: Any, bits: Any) -> Any:
    zeros = builder.and_(llvm_call(builder, "llvm.ctlz.i64", bits, ZERO_IS_DEFINED), WORD(63))
    return builder.and_(bits, builder.lshr(WORD(1 << 63), zeros))


@_on_words(primitives.nth_bit)
def _nth_bit(builder: Any, bits: Any, n: Any) -> Any:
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


def _where(context: Any, builder: Any, called: Any, args: Any) -> Any:
    choice = builder.select(*args)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


_CHOICE = types.int64(types.boolean, types.int64, types.int64)
for _condition in (types.Boolean, types.Integer):
    teach(primitives.where, lambda *_: _CHOICE, _condition, types.Integer, types.Integer)(_where)


class _Bits(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", types.int64)


@register_model(_Bits)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Bits) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@teach(primitives.each_bit, lambda _: _Bits()(types.int64), types.Integer)
def _each_bit(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Bits)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, called: Any, args: Any, result: Any) -> None:
    rest = builder.load(args[0])
    result.set_valid(builder.icmp_signed("!=", rest, WORD(0)))
    result.yield_(_lowest_bit(builder, rest))
    builder.store(builder.and_(rest, builder.sub(rest, WORD(1))), args[0])
