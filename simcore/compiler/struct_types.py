"""Teaches numba the structs of `structs`: plain addresses, with no reference counting."""

import ctypes
import functools
import inspect
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from simcore.compiler import emitting, primitives
from simcore.compiler.lowering import ADDRESS, WORD, implement, llvm_call
from simcore.compiler.numba_internals import (
    AbstractTemplate,
    AttributeTemplate,
    cgutils,
    config,
    emit_call,
    emit_raise,
    lower_constant,
    signature_of,
)
from simcore.compiler.structs import Struct, fields, members
from simcore.compiler.units import ReadOnly
from simcore.compiler.vectors import IN_MEMORY, Vector

# The ctypes types that are loaded as values; all others are handled by their address.
VALUES: dict[Any, Any] = {
    ctypes.c_int64: types.int64,
    ctypes.c_double: types.float64,
    ctypes.c_bool: types.boolean,
    ctypes.c_float: types.float32,
    ctypes.c_int8: types.int8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    **IN_MEMORY,
}


class Memory(types.Type):
    """The address of a struct, of an array, or of the first of any number of items."""

    def __init__(self, layout: Any, checked: bool = False, writable: bool = True) -> None:
        self.layout, self.checked, self.writable = layout, checked, writable
        super().__init__(f"{layout.__name__}_{id(layout):x}_{checked:d}{writable:d}")

    def part(self, layout: Any, name: str = "") -> Any:
        """The type of a field or an item."""
        writable = self.writable or name in getattr(self.layout, "_writable", ())
        return VALUES.get(layout) or Memory(layout, self.checked, writable)

    def field(self, name: str) -> Any:
        layout = fields(self.layout).get(name) if issubclass(self.layout, Struct) else None
        return layout and self.part(layout, name)

    def member(self, name: str) -> Any:
        """Return the method or the property of this name, or None."""
        return members(self.layout).get(name) if issubclass(self.layout, Struct) else None


class Joined(types.Type):
    """A `ReadOnly` argument: one address for each of its parts.

    Each unit has a type of its own, so that `read` gathers the fields that this unit's code reads.
    """

    def __init__(self, argument: ReadOnly, unit: str) -> None:
        self.read: set[str] = set()
        self.parts = [Memory(part, checked=True, writable=False) for part in argument.parts]
        self.links = {
            name: (source, Memory(layout, checked=True, writable=False))
            for name, source, layout in argument.links
        }
        # numba tells types apart by their names alone.
        layouts = [*self.parts, *(kind for _, kind in self.links.values())]
        super().__init__(f"view_{unit[:16]}_{'_'.join(f'{id(each.layout):x}' for each in layouts)}")

    def field(self, name: str) -> Any:
        if name in self.links:
            return self.links[name][1]
        return next(filter(None, (part.field(name) for part in self.parts)), None)

    def member(self, name: str) -> Any:
        return next(filter(None, (part.member(name) for part in self.parts)), None)

    def place_of(self, layout: type[Struct]) -> int:
        """Return which of the parts is a struct of this class."""
        return [issubclass(part.layout, layout) for part in self.parts].index(True)


@register_model(Memory)
class _MemoryModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Memory) -> None:
        super().__init__(manager, kind, ADDRESS)


@register_model(Joined)
class _JoinedModel(models.StructModel):
    def __init__(self, manager: Any, kind: Joined) -> None:
        super().__init__(manager, kind, [(f"part{n}", part) for n, part in enumerate(kind.parts)])


class _Fields(AttributeTemplate):
    def generic_resolve(self, kind: Memory | Joined, name: str) -> Any:
        if isinstance(kind, Joined):
            kind.read.add(name)
        member = kind.member(name)
        if isinstance(member, property):
            return signature_of(self.context, member.fget, [kind]).return_type
        return types.BoundFunction(_method_template(member), kind) if member else kind.field(name)


@functools.cache
def _method_template(function: Any) -> type[Any]:
    """Teach numba to call a method as the plain function that it is."""

    class Method(AbstractTemplate):
        key = "method", function

        def generic(self, args: Any, _keywords: Any) -> Any:
            called = signature_of(self.context, function, [self.this, *args])
            return called.replace(pysig=inspect.signature(function)).as_method()

    lower_builtin(Method.key, types.VarArg(types.Any))(
        lambda context, builder, called, args: emit_call(
            context, builder, function, called.args, args
        )
    )
    return Method


for _kind in (Memory, Joined):
    infer_getattr(type("Fields", (_Fields,), {"key": _kind}))


def _typed(context: Any, builder: Any, address: Any, kind: Any) -> Any:
    return builder.bitcast(address, context.get_data_type(kind).as_pointer())


def load(context: Any, builder: Any, address: Any, kind: Any) -> Any:
    if not isinstance(kind, Memory):
        return context.unpack_value(builder, kind, _typed(context, builder, address, kind), align=1)
    if issubclass(kind.layout, ctypes._Pointer):
        return builder.load(_typed(context, builder, address, kind))
    return address


def store(context: Any, builder: Any, address: Any, kind: Any, value: Any) -> None:
    context.pack_value(builder, kind, value, _typed(context, builder, address, kind), align=1)


def _field_address(builder: Any, kind: Memory, record: Any, name: str) -> Any:
    return builder.gep(record, [WORD(getattr(kind.layout, name).offset)], inbounds=True)


def _setting(builder: Any, name: str, address: Any) -> Any:
    return llvm_call(builder, emitting.SETTING + name, address)


@lower_getattr_generic(Memory)
def _get_field(context: Any, builder: Any, kind: Memory, record: Any, name: str) -> Any:
    if member := kind.member(name):
        return emit_call(context, builder, member.fget, [kind], [record])
    address, item = _field_address(builder, kind, record, name), kind.field(name)
    if isinstance(item, Memory) and getattr(item.layout, "_is_setting", False):
        return _setting(builder, name, address)
    return load(context, builder, address, item)


@lower_getattr_generic(Joined)
def _get_joined_field(context: Any, builder: Any, kind: Joined, view: Any, name: str) -> Any:
    if member := kind.member(name):
        return emit_call(context, builder, member.fget, [kind], [view])
    if name in kind.links:
        address = _get_joined_field(context, builder, kind, view, kind.links[name][0])
        return _setting(builder, name, builder.inttoptr(address, ADDRESS))
    index, part = next((n, part) for n, part in enumerate(kind.parts) if part.field(name))
    return _get_field(context, builder, part, builder.extract_value(view, index), name)


@lower_setattr_generic(Memory)
@lower_setattr_generic(Joined)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    wanted = kind.field(name)
    if isinstance(kind, Joined) or isinstance(wanted, Memory) or not kind.writable:
        raise NotImplementedError(f"{name} is read-only")
    value = context.cast(builder, args[1], given, wanted)
    store(context, builder, _field_address(builder, kind, args[0], name), wanted, value)


def _item_address(context: Any, builder: Any, kind: Memory, array: Any, index: Any) -> Any:
    length = getattr(kind.layout, "_length_", None)
    if length and (kind.checked or config.BOUNDSCHECK):
        given, block = index, builder.block
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, WORD(length))):
            from_end = builder.add(given, WORD(length))  # as Python reads a negative index
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", from_end, WORD(length))):
                emit_raise(context, builder, IndexError)
            wrapped = builder.block
        index = builder.phi(WORD)
        index.add_incoming(given, block)
        index.add_incoming(from_end, wrapped)
    offset = builder.mul(index, WORD(ctypes.sizeof(kind.layout._type_)), flags=["nsw"])
    return builder.gep(array, [offset], inbounds=True)


def _item_type(kind: Memory) -> Any:
    return None if issubclass(kind.layout, Struct) else kind.part(kind.layout._type_)


def _reading(kind: Memory, _index: Any) -> Any:
    item = _item_type(kind)
    return item and item(kind, types.int64)


def _writing(kind: Memory, _index: Any, value: Any) -> Any:
    item = _item_type(kind)
    loses_digits = isinstance(value, types.Float) and not isinstance(item, types.Float)
    if item in VALUES.values() and kind.writable and not loses_digits:
        return types.none(kind, types.int64, item)
    return None


@implement(operator.getitem, _reading, Memory, types.Integer)
def _get_item(context: Any, builder: Any, called: Any, args: Any) -> Any:
    address = _item_address(context, builder, called.args[0], *args)
    return load(context, builder, address, called.return_type)


def _set_item(context: Any, builder: Any, called: Any, args: Any) -> Any:
    address = _item_address(context, builder, called.args[0], *args[:2])
    store(context, builder, address, called.args[2], args[2])
    return context.get_dummy_value()


for _value in (types.Number, types.Boolean, Vector):
    implement(operator.setitem, _writing, Memory, types.Integer, _value)(_set_item)


@implement(primitives.clear, lambda kind: types.none(kind) if kind.writable else None, Memory)
def _clear(context: Any, builder: Any, called: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(ctypes.sizeof(called.args[0].layout)), 0)
    return context.get_dummy_value()


def _copying(to: Memory, source: Any) -> Any:
    parts = source.parts if isinstance(source, Joined) else [source]
    fits = any(to.layout is getattr(part, "layout", None) for part in parts)
    return types.none(to, source) if to.writable and fits else None


@implement(primitives.copy, _copying, Memory, types.Type)
def _copy(context: Any, builder: Any, called: Any, args: Any) -> Any:
    (to, kind), source = called.args, args[1]
    if isinstance(kind, Joined):
        source = builder.extract_value(source, kind.place_of(to.layout))
    cgutils.raw_memcpy(builder, args[0], source, WORD(ctypes.sizeof(to.layout)), 1)
    return context.get_dummy_value()


@implement(primitives.add_record, _copying, Memory, Memory)
def _add_record(context: Any, builder: Any, called: Any, args: Any) -> Any:
    words = ir.VectorType(WORD, ctypes.sizeof(called.args[0].layout) // 8).as_pointer()
    target, source = (builder.bitcast(address, words) for address in args)
    total = builder.add(builder.load(target, align=8), builder.load(source, align=8))
    builder.store(total, target, align=8)
    return context.get_dummy_value()


@implement(
    primitives.call, lambda _, *two: types.int64(types.int64, *two), types.Integer, Memory, Memory
)
def _call(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return llvm_call(builder, emitting.CALL, *args)


class _Layout(types.Opaque):
    """A struct's class, as the argument of `local`."""

    def __init__(self, layout: type[Struct]) -> None:
        self.layout = layout
        super().__init__(f"class_{id(layout):x}")


register_model(_Layout)(models.OpaqueModel)
lower_constant(_Layout)(lambda context, *_: context.get_dummy_value())
typeof_impl.register(type(Struct))(lambda layout, _: _Layout(layout))


@implement(primitives.scratch, lambda kind: Memory(kind.layout)(kind), _Layout)
def _scratch(context: Any, builder: Any, called: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        memory = builder.alloca(ir.IntType(8), ctypes.sizeof(called.args[0].layout))
    memory.align = 64
    return memory


@implement(primitives.local, lambda kind: Memory(kind.layout)(kind), _Layout)
def _local(context: Any, builder: Any, called: Any, args: Any) -> Any:
    memory = _scratch(context, builder, called, args)
    cgutils.memset(builder, memory, WORD(ctypes.sizeof(called.args[0].layout)), 0)
    return memory


def _typing_like(known: Any, declared: _Layout) -> Any:
    struct = known.parts[0] if isinstance(known, Joined) else known
    return _Layout(struct.layout._layouts[declared.layout])(known, declared)


implement(primitives.like, _typing_like, types.Type, _Layout)(
    lambda context, *_: context.get_dummy_value()
)


def _typing_part(view: Joined, kind: _Layout) -> Any:
    return Memory(view.parts[view.place_of(kind.layout)].layout)(view, kind)


@implement(primitives.part_of, _typing_part, Joined, _Layout)
def _part_of(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.extract_value(args[0], called.args[0].place_of(called.args[1].layout))


@implement(
    primitives.record_at,
    lambda _, kind: Memory(kind.layout)(types.int64, kind),
    types.Integer,
    _Layout,
)
def _record_at(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], ADDRESS)


@implement(primitives.address_of, lambda kind: types.int64(kind) if kind.writable else None, Memory)
def _address_of(context: Any, builder: Any, called: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0], WORD)
