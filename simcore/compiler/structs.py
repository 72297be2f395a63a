"""Fixed-layout structs that Python and compiled code both read, declared by annotations."""

import ctypes
import functools
import inspect
import pkgutil
import threading
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Protocol,
    Self,
    TypeVar,
    get_args,
    get_origin,
    overload,
)

import numpy as np

Item = TypeVar("Item")
Part = TypeVar("Part", covariant=True)


class Array(Protocol[Item]):
    """Items in a row. `Annotated[Array[int], 6]` is six in place; a bare `Array` is a pointer.

    A function may stand for the length. It is given the `capacity` of the struct's `Layouts`.
    """

    @overload
    def __getitem__(self, index: int, /) -> Item: ...

    @overload
    def __getitem__(self, index: slice, /) -> list[Item]: ...

    def __setitem__(self, index: int, item: Item, /) -> None: ...


class Structs(Protocol[Part]):
    """An `Array` of structs, which a subclass may narrow to structs with more fields."""

    def __getitem__(self, index: int, /) -> Part: ...


if TYPE_CHECKING:

    class _Kind(type):
        def __mul__(cls, length: int) -> Any: ...

        def __hash__(cls) -> int: ...

    class _Structure(ctypes._CData, metaclass=_Kind):
        """A ctypes structure without its `__getattr__`, which would let any misspelt field pass."""

        _fields_: ClassVar[Sequence[tuple[str, Any]]]

        def __init__(self, *values: Any, **named: Any) -> None: ...

        @classmethod
        def from_address(cls, address: int) -> Self: ...

        @classmethod
        def from_buffer(cls, memory: Any, offset: int = 0) -> Self: ...

        @classmethod
        def from_buffer_copy(cls, memory: Any) -> Self: ...

else:
    _Structure = ctypes.Structure


class Struct(_Structure):
    """The base of every struct. Compiled code passes one by its address.

    Compiled code can use a struct's methods and properties too. It calls those of the struct's own
    class directly, so a subclass that overrides one costs nothing at run time.
    """

    # The fields that stay writable where the struct as a whole is read-only.
    _writable: ClassVar[tuple[str, ...]] = ()
    # Whether it stays the same through a run, so that specialised code may have it as a constant.
    _is_setting: ClassVar[bool] = False
    # A joined struct has no fields of its own. It shows those of these parts, side by side.
    _parts: ClassVar[tuple[type["Struct"], ...]] = ()
    _card_fields: ClassVar[str] = ""  # those of a class's own fields that are printed as cards
    _layouts: ClassVar["Layouts"]  # those that laid it out, if any did

    def __reduce__(self) -> Any:
        """A class that `Layouts` made cannot be imported, so a pickle names the declared one."""
        if not hasattr(self, "_layouts"):
            return super().__reduce__()
        return _unpickled, (self._layouts.name, type(self).__bases__[0], bytes(self), vars(self))


AnyStruct = TypeVar("AnyStruct", bound=Struct)

_CACHE_LINE = 64
_IN_VECTORS = (ctypes.c_int16, ctypes.c_int32, ctypes.c_float)
_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def _ctype(annotation: Any, layouts: "Layouts | None") -> Any:
    if get_origin(annotation) is Annotated:
        array, length = get_args(annotation)
        if callable(length):
            assert layouts, "only `Layouts` can lay out an array whose length is a function"
            length = length(layouts.capacity)
        return _ctype(get_args(array)[0], layouts) * length
    if get_origin(annotation) in (Array, Structs):
        return ctypes.POINTER(_ctype(get_args(annotation)[0], layouts))
    if layouts and issubclass(annotation, Struct):
        return layouts[annotation]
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


def struct(cls: type[AnyStruct]) -> type[AnyStruct]:
    """Lay out the annotated fields of a class in memory, those of its bases included.

    A base only declares fields, and is not laid out itself. A subclass may narrow a field's type.
    Those with vectors come first and fill whole cache lines, since a vector across two is slow.
    """
    layouts = getattr(cls, "_layouts", None)
    parts = [(name, _ctype(kind, layouts)) for name, kind in declared(cls).items()]
    if layouts:  # the small fields of all the bases then share a few cache lines
        parts.sort(key=lambda part: ctypes.sizeof(part[1]) > _CACHE_LINE)
    parts.sort(key=lambda part: not _holds_vectors(part[1]))
    if any(_holds_vectors(kind) for _, kind in parts):
        size = ctypes.sizeof(type("Unpadded", (Struct,), {"_fields_": parts}))
        parts.append(("padding", ctypes.c_bool * (-size % _CACHE_LINE)))
    cls._fields_ = parts
    return cls


class Layouts:
    """Lays out declared structs for one family of subclasses, such as those of one game.

    Generic code declares a struct without `@struct`, and gives its fields the types of base
    classes. `layouts[Declared]` is that struct in memory, with the most derived of the given
    classes in place of every base. A module stands for all the structs that it defines. `name` says
    where to import these layouts from.
    """

    def __init__(self, name: str, *given: type[Struct] | ModuleType, capacity: int) -> None:
        self.capacity = capacity
        modules = [each for each in given if isinstance(each, ModuleType)]
        own = (c for m in modules for c in vars(m).values() if inspect.getmodule(c) is m)
        self.name, self._classes = name, [each for each in (*given, *own) if isinstance(each, type)]
        self._made: dict[type[Struct], Any] = {}
        self._lock = threading.RLock()

    def __getitem__(self, declared: type[AnyStruct]) -> type[AnyStruct]:
        if declared not in self._made:
            with self._lock:
                self._made[declared] = self._made.get(declared) or self._lay_out(declared)
        made: type[AnyStruct] = self._made[declared]
        return made

    def _most_derived(self, declared: type[Struct]) -> type[Struct]:
        subclasses = (each for each in self._classes if issubclass(each, declared))
        return max(subclasses, key=lambda each: len(each.__mro__), default=declared)

    def _lay_out(self, declared: type[Struct]) -> type[Struct]:
        if hasattr(declared, "_fields_"):
            return declared
        if (chosen := self._most_derived(declared)) is not declared:
            return self[chosen]
        body: dict[str, Any] = {"_layouts": self}
        if not declared._parts:
            return struct(type(declared.__name__, (declared,), body))
        parts = {f"_part{place}": self[part] for place, part in enumerate(declared._parts)}
        for part in parts.values():
            body |= members(part)
        body |= {"_anonymous_": tuple(parts), "_fields_": tuple(parts.items())}
        return type(declared.__name__, (declared,), body)


def _unpickled(layouts: str, declared: type[Struct], content: bytes, extra: Any) -> Struct:
    restored: Struct = pkgutil.resolve_name(layouts)[declared].from_buffer_copy(content)
    vars(restored).update(extra)
    return restored


@functools.cache
def members(cls: type[Struct]) -> dict[str, FunctionType | property]:
    """Return the methods and properties of a struct that is laid out, by name."""
    bases = [base for base in reversed(cls.__mro__) if Struct in base.__mro__[1:]]
    found = {name: value for base in bases for name, value in vars(base).items()}
    public = {name: value for name, value in found.items() if not name.startswith("__")}
    return {
        name: each for name, each in public.items() if isinstance(each, FunctionType | property)
    }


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


def aligned(layout: type[AnyStruct]) -> AnyStruct:
    """A struct of zeros that starts on a cache line, as vectors prefer."""
    memory = np.zeros(ctypes.sizeof(layout) + _CACHE_LINE, np.uint8)  # its pages come when touched
    start = memory.ctypes.data
    return layout.from_buffer(memory.data, -start % _CACHE_LINE)
