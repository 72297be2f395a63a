"""Arrays indexed by a different number in each lane, and moves between lanes and plain arrays."""

import ctypes
import operator
from collections.abc import Callable, Iterator
from typing import Any

from numba import types
from numba.core import cgutils

from simcore.native import primitives, vectors
from simcore.native.lowering import WORD, teach
from simcore.native.records import Memory, load, store
from simcore.native.vectors import LONGS, MASKS, NUMBERS, WORDS, Vector

# These arrays go by seat or side. Places past the usual four are tried only when asked for.
_USUAL_PLACES = 4


def _item(kind: Memory) -> Any:
    is_array = issubclass(kind.layout, ctypes.Array)
    return kind.part(kind.layout._type_) if is_array else None


def _each_place(
    builder: Any, kind: Memory, array: Any, index: Any, visit: Callable[[Any, Any], None]
) -> None:
    """Calls `visit` with each item's address and the lanes that ask for it."""
    (wanted,) = vectors.split(builder, index)

    def places(numbers: range) -> Iterator[tuple[Any, Any]]:
        for place in numbers:
            address = builder.gep(array, [WORD(place * ctypes.sizeof(kind.layout._type_))])
            yield address, [builder.icmp_signed("==", wanted, vectors.constant(place))]

    for place in places(range(min(kind.layout._length_, _USUAL_PLACES))):
        visit(*place)
    is_beyond = builder.icmp_signed(">=", wanted, vectors.constant(_USUAL_PLACES))
    with cgutils.if_unlikely(builder, vectors.anywhere(builder, [is_beyond])):
        for place in places(range(_USUAL_PLACES, kind.layout._length_)):
            visit(*place)


def _gathering(kind: Memory, index: Vector) -> Any:
    result = vectors.common_type(_item(kind))
    return result(kind, NUMBERS) if result and index == NUMBERS else None


@teach(operator.getitem, _gathering, Memory, Vector)
def _gather(context: Any, builder: Any, called: Any, args: Any) -> Any:
    """A lane whose index is out of range gets 0."""
    item, kind = _item(called.args[0]), called.return_type
    result = cgutils.alloca_once_value(builder, context.get_constant_null(kind))

    def take(address: Any, asking: Any) -> None:
        value = context.cast(builder, load(context, builder, address, item), item, kind)
        planes = (vectors.split(builder, each) for each in (value, builder.load(result)))
        builder.store(vectors.join(builder, vectors.select(builder, asking, *planes)), result)

    _each_place(builder, called.args[0], args[0], args[1], take)
    return builder.load(result)


def _scattering(kind: Memory, index: Vector, value: Any) -> Any:
    item = _item(kind)
    fits = kind.writable and index == NUMBERS and vectors.common_type(item, value) == item
    return types.none(kind, NUMBERS, item) if fits else None


@teach(operator.setitem, _scattering, Memory, Vector, types.Type)
def _scatter(context: Any, builder: Any, called: Any, args: Any) -> Any:
    item = called.args[2]

    def put(address: Any, asking: Any) -> None:
        old = load(context, builder, address, item)
        planes = (vectors.split(builder, each) for each in (args[2], old))
        store(
            context,
            builder,
            address,
            item,
            vectors.join(builder, vectors.select(builder, asking, *planes)),
        )

    _each_place(builder, called.args[0], args[0], args[1], put)
    return context.get_dummy_value()


@teach(primitives.unpack, types.none, Vector, Memory)
def _unpack(context: Any, builder: Any, called: Any, args: Any) -> Any:
    words = vectors.to_words(builder, called.args[0], vectors.split(builder, args[0]))
    builder.store(words, builder.bitcast(args[1], LONGS.as_pointer()), align=8)
    return context.get_dummy_value()


def _pack(context: Any, builder: Any, called: Any, args: Any) -> Any:
    words = builder.load(builder.bitcast(args[0], LONGS.as_pointer()), align=8)
    return vectors.join(builder, vectors.from_words(builder, called.return_type, words))


teach(primitives.pack_numbers, NUMBERS, Memory)(_pack)
teach(primitives.pack_masks, MASKS, Memory)(_pack)
teach(primitives.pack_words, WORDS, Memory)(_pack)
