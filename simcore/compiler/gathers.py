"""Arrays indexed by a different number in each lane, and moves between lanes and plain arrays."""

import ctypes
import operator
from typing import Any

from numba import types

from simcore.compiler import primitives, vectors
from simcore.compiler.lanes import WIDTH
from simcore.compiler.lowering import WORD, implement
from simcore.compiler.numba_internals import cgutils
from simcore.compiler.struct_types import Memory, load
from simcore.compiler.vectors import LONGS, MASKS, NUMBERS, SHORTS, WORDS, Vector

# These arrays go by seat or side. Places past the usual four are tried only when asked for.
_USUAL_PLACES = 4


def _item(kind: Memory) -> Any:
    is_array = issubclass(kind.layout, ctypes.Array)
    return kind.part(kind.layout._type_) if is_array else None


def _gathering(kind: Memory, index: Vector) -> Any:
    result = vectors.common_type(_item(kind))
    return result(kind, NUMBERS) if result and index == NUMBERS else None


@implement(operator.getitem, _gathering, Memory, Vector)
def _gather(context: Any, builder: Any, called: Any, args: Any) -> Any:
    """Without checks, a lane whose index is out of range gets 0."""
    (array, index), layout, kind = args, called.args[0].layout, called.return_type
    item, (wanted,) = _item(called.args[0]), vectors.split(builder, index)
    if vectors.CHECKS.are_on:
        wanted = _as_python_reads(context, builder, wanted, layout._length_)
    result = cgutils.alloca_once_value(builder, context.get_constant_null(kind))

    def take(places: range) -> None:
        for place in places:
            address = builder.gep(array, [WORD(place * ctypes.sizeof(layout._type_))])
            value = context.cast(builder, load(context, builder, address, item), item, kind)
            asking = [builder.icmp_signed("==", wanted, vectors.constant(place))]
            planes = (vectors.split(builder, each) for each in (value, builder.load(result)))
            builder.store(vectors.join(builder, vectors.select(builder, asking, *planes)), result)

    take(range(min(layout._length_, _USUAL_PLACES)))
    is_beyond = builder.icmp_signed(">=", wanted, vectors.constant(_USUAL_PLACES))
    with cgutils.if_unlikely(builder, vectors.anywhere(builder, [is_beyond])):
        take(range(_USUAL_PLACES, layout._length_))
    return builder.load(result)


def _as_python_reads(context: Any, builder: Any, index: Any, length: int) -> Any:
    """A negative index counts from the end, and one that is out of range fails."""
    is_negative = builder.icmp_signed("<", index, vectors.constant(0))
    index = builder.select(is_negative, builder.add(index, vectors.constant(length)), index)
    is_beyond = builder.icmp_unsigned(">=", index, vectors.constant(length))
    vectors.fail_if(context, builder, vectors.anywhere(builder, [is_beyond]))
    return index


@implement(
    primitives.in_lane, lambda kind, _: types.int64(kind, types.int64), Vector, types.Integer
)
def _in_lane(context: Any, builder: Any, called: Any, args: Any) -> Any:
    # The mask shows LLVM that the index is in range, so it loads one element and not the vector.
    lane = builder.and_(args[1], WORD(WIDTH - 1))
    parts = [builder.extract_element(plane, lane) for plane in vectors.split(builder, args[0])]
    if called.args[0] == NUMBERS:
        return builder.sext(parts[0], WORD)
    shifted = [builder.shl(builder.zext(part, WORD), WORD(16 * n)) for n, part in enumerate(parts)]
    return vectors.merge(builder, shifted)


def _holds_shorts(array: Memory) -> bool:
    return array.layout._type_ is ctypes.c_int16


@implement(primitives.unpack, types.none, Vector, Memory)
def _unpack(context: Any, builder: Any, called: Any, args: Any) -> Any:
    planes, is_short = vectors.split(builder, args[0]), _holds_shorts(called.args[1])
    stored = planes[0] if is_short else vectors.to_words(builder, called.args[0], planes)
    builder.store(stored, builder.bitcast(args[1], stored.type.as_pointer()), align=2)
    return context.get_dummy_value()


def _pack(context: Any, builder: Any, called: Any, args: Any) -> Any:
    is_short = _holds_shorts(called.args[0])
    address = builder.bitcast(args[0], (SHORTS if is_short else LONGS).as_pointer())
    loaded = builder.load(address, align=2)
    planes = [loaded] if is_short else vectors.from_words(builder, called.return_type, loaded)
    return vectors.join(builder, planes)


implement(primitives.pack_numbers, NUMBERS, Memory)(_pack)
implement(primitives.pack_masks, MASKS, Memory)(_pack)
implement(primitives.pack_words, WORDS, Memory)(_pack)
implement(
    primitives.in_every_lane, lambda _: NUMBERS(NUMBERS), types.Integer, lowered_for=[[Vector]]
)(lambda _context, _builder, _called, args: args[0])
