"""Fixed-layout records that Python and compiled code both read, declared by annotations."""

import ctypes
import inspect
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin

import numpy as np

Item = TypeVar("Item")
Part = TypeVar("Part", covariant=True)


class Array(Protocol[Item]):
    """Items in a row. `Annotated[Array[int], 6]` is six in place; a bare `Array` is a pointer."""

    def __getitem__(self, index: int, /) -> Item: ...

    def __setitem__(self, index: int, item: Item, /) -> None: ...


class Records(Protocol[Part]):
    """An `Array` of records, which a subclass may narrow to records with more fields."""

    def __getitem__(self, index: int, /) -> Part: ...


class Struct(ctypes.Structure):
    """The base of every record. Compiled code passes one by its address."""

    # The fields that stay writable where the record as a whole is read-only.
    _writable: ClassVar[tuple[str, ...]] = ()
    # Whether it stays the same through a run, so that specialised code may have it as a constant.
    _is_setting: ClassVar[bool] = False


Record = TypeVar("Record", bound=Struct)

_CACHE_LINE = 64
_IN_VECTORS = (ctypes.c_int16, ctypes.c_int32, ctypes.c_float)
_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def _ctype(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        array, length = get_args(annotation)
        return _ctype(get_args(array)[0]) * length
    if get_origin(annotation) in (Array, Records):
        return ctypes.POINTER(_ctype(get_args(annotation)[0]))
    return _SCALARS.get(annotation, annotation)


def _holds_vectors(kind: Any) -> bool:
    if issubclass(kind, Struct):
        return any(map(_holds_vectors, fields(kind).values()))
    is_array = issubclass(kind, ctypes.Array)
    return is_array and (kind._type_ in _IN_VECTORS or _holds_vectors(kind._type_))


def declared(cls: type[Struct]) -> dict[str, Any]:
    """The annotation of each field of a class and its bases, by name."""
    bases = [base for base in reversed(cls.__mro__) if Struct in base.__mro__[1:]]
    return dict(item for base in bases for item in inspect.get_annotations(base).items())


def struct(cls: type[Record]) -> type[Record]:
    """Lay out the annotated fields of a class in memory, those of its bases included.

    A base only declares fields, and is not laid out itself. A subclass may narrow a field's type.
    Those with vectors come first and fill whole cache lines, since a vector across two is slow.
    """
    parts = [(name, _ctype(kind)) for name, kind in declared(cls).items()]
    parts.sort(key=lambda part: not _holds_vectors(part[1]))
    if any(_holds_vectors(kind) for _, kind in parts):
        size = ctypes.sizeof(type("Unpadded", (Struct,), {"_fields_": parts}))
        parts.append(("padding", ctypes.c_bool * (-size % _CACHE_LINE)))
    cls._fields_ = parts
    return cls


def fields(cls: type[Struct]) -> dict[str, Any]:
    """The ctypes type of each field, by name."""
    return {field[0]: field[1] for field in cls._fields_}


def offsets(kind: Any, of: Any, path: str = "", start: int = 0) -> Iterator[tuple[str, int]]:
    """The dotted path, such as `bids.3.hits`, and the byte offset of every part of a type."""
    if kind is of:
        yield path.removesuffix("."), start
    elif issubclass(kind, Struct):
        for name, part in fields(kind).items():
            yield from offsets(part, of, f"{path}{name}.", start + getattr(kind, name).offset)
    elif issubclass(kind, ctypes.Array):
        item: Any = kind._type_
        for index in range(len(kind())):
            yield from offsets(item, of, f"{path}{index}.", start + index * ctypes.sizeof(item))


def words_at(address: int) -> Any:
    """The value of an `Array[int]` field that points here."""
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))


def pointer_to(array: Any) -> Any:
    """The value of an `Array` field that points at a numpy array, and keeps it alive."""
    return array.ctypes.data_as(ctypes.POINTER(np.ctypeslib.as_ctypes_type(array.dtype)))


def aligned(layout: type[Record]) -> Record:
    """A record of zeros that starts on a cache line, as vectors prefer."""
    memory = np.zeros(ctypes.sizeof(layout) + _CACHE_LINE, np.uint8)  # its pages come when touched
    start = memory.ctypes.data
    return layout.from_buffer(memory.data, -start % _CACHE_LINE)
