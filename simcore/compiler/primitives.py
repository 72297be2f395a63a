"""Operations that compile to an instruction or two, each with its meaning in plain Python.

`lowering` and `vector_primitives` hold the compiled forms; a test keeps all three equal.
"""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from simcore.compiler.structs import AnyStruct, Array, Struct, fields

Function = TypeVar("Function", bound=Callable[..., Any])

# What an entry point returns in place of an answer when it raised.
FAILED = -(2**63)

Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)

_WORD, LOW_HALF = 2**64 - 1, 2**32 - 1


def inline(function: Function) -> Function:
    """Have the function copied into each caller, where constant arguments then simplify it."""
    function.__dict__["always_inline"] = True
    return function


def out_of_line(function: Function) -> Function:
    """For what the usual rules never call: it is kept apart, so that it slows no caller."""
    function.__dict__["never_inline"] = True
    return function


def count_bits(bits: int) -> int:
    return (bits & _WORD).bit_count()


def is_one_bit(bits: int) -> bool:
    return count_bits(bits) == 1


def lowest_index(bits: int) -> int:
    """The place of the lowest set bit; 64 if there is none."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def lowest_bit(bits: int) -> int:
    return bits & -bits


def highest_bit(bits: int) -> int:
    """The highest set bit of a number that is not negative; 0 if there is none."""
    return 1 << bits.bit_length() >> 1


def nth_bit(bits: int, n: int) -> int:
    """The set bit that has `n` others below it; 0 if there are too few."""
    for _ in range(n):
        bits &= bits - 1
    return bits & -bits


def nth_counted_bit(bits: int, n: int, in_one: int, in_two: int, in_three: int) -> int:
    """Return `nth_bit(bits, n)`. The last three arguments count the set bits in the lowest 16, 32
    and 48 places, which saves the lanes that work. Unless `bits` is 0, it must have more than `n`
    set bits.
    """
    return nth_bit(bits, n)


def extract_bits(bits: int, mask: int) -> int:
    """The bits at the mask's places, moved down side by side."""
    return sum(1 << place for place, bit in enumerate(each_bit(mask)) if bits & bit)


def each_bit(bits: int) -> Iterator[int]:
    """The set bits, lowest first."""
    bits &= _WORD
    while bits:
        yield bits & -bits
        bits &= bits - 1


def fold_planes(bits: int) -> int:
    """The four 16-bit planes laid over each other, in the lowest."""
    return (bits | bits >> 16 | bits >> 32 | bits >> 48) & 0xFFFF


def repeat_plane(bits: int) -> int:
    """The lowest plane in all four."""
    return multiply_add(bits, 0x0001_0001_0001_0001, 0)


def drop_plane(bits: int) -> int:
    """Each plane moves down one, and the lowest is lost."""
    return shift_down(bits, 16)


def plane_of(bit: int) -> int:
    """The whole plane that holds a single bit; 0 for 0."""
    return multiply_add(0xFFFF, 1 << (lowest_index(bit) & 48), 0) if bit else 0


def lower_in_plane(bit: int) -> int:
    """The bits below a single bit, within its plane."""
    return plane_of(bit) & bit - 1


def scale_down(bits: int, limit: int) -> int:
    """The lower half of 64 bits, as a number from 0 to limit - 1."""
    return (bits & LOW_HALF) * limit >> 32


def multiply_carry(bits: int, factor: int) -> int:
    """The lower half times `factor << 16`, plus the upper half. The factor has 16 bits."""
    return multiply_add(bits & LOW_HALF, factor << 16, shift_down(bits, 32))


def multiply_add(a: int, b: int, c: int) -> int:
    """a * b + c, wrapped to a signed 64-bit number."""
    return ((a * b + c + 2**63) & _WORD) - 2**63


def shift_down(bits: int, places: int) -> int:
    """A right shift of 64 bits that fills with zeros."""
    return (bits & _WORD) >> places


def where(condition: int, then: int, otherwise: int) -> int:
    """A choice without a branch, for conditions that a processor cannot predict."""
    return then if condition else otherwise


def keep_if(condition: int, bits: int) -> int:
    return bits if condition else 0


def anywhere(condition: int) -> bool:
    """Whether the condition holds, in any lane if there are lanes. It lets work be skipped."""
    return bool(condition)


def quotient(dividend: int, divisor: int) -> int:
    """Rounded toward zero, for numbers of 16 bits. A divisor below 1 counts as 1."""
    return int(dividend / max(divisor, 1))


def _compiled_only(*_: Any) -> Any:
    raise NotImplementedError("lanes exist only in compiled code")


def in_every_lane(number: int) -> int:
    return int(_compiled_only())


def in_lane(lanes: int, lane: int) -> int:
    """Return one element of the vector `lanes` as an ordinary integer. `lane` is its index."""
    return int(_compiled_only())


def unpack(lanes: int, array: Array[int]) -> None:
    """Write each lane to its place in an array."""
    _compiled_only()


def pack_numbers(array: Array[int]) -> int:
    return int(_compiled_only())


def pack_masks(array: Array[int]) -> int:
    return int(_compiled_only())


def pack_words(array: Array[int]) -> int:
    return int(_compiled_only())


def local(layout: type[AnyStruct]) -> AnyStruct:
    """A struct of zeros that lasts until the calling function returns."""
    return layout()


def scratch(layout: type[AnyStruct]) -> AnyStruct:
    """As `local`, but its content is undefined, which spares the clearing."""
    return layout()


def like(known: Any, declared: type[AnyStruct]) -> type[AnyStruct]:
    """Return the class that stands for a declared one in the layouts of a known struct."""
    laid_out: type[AnyStruct] = known._layouts[declared]
    return laid_out


def address_of(record: Struct) -> int:
    return ctypes.addressof(record)


def record_at(address: int, layout: type[AnyStruct]) -> AnyStruct:
    return layout.from_address(address)


def part_of(view: Any, layout: type[AnyStruct]) -> AnyStruct:
    """One of the structs that a joined struct shows, without its guards. It is for our own code."""
    (name,) = (name for name, kind, *_ in view._fields_ if issubclass(kind, layout))
    part: AnyStruct = getattr(view, name)
    return part


def clear(memory: Any) -> None:
    """Fill a struct or an array with zeros."""
    ctypes.memset(ctypes.addressof(memory), 0, ctypes.sizeof(memory))


def copy(target: Any, source: Any) -> None:
    """Copy a struct or an array over another of its type, or from that part of a joined struct."""
    parts = [name for name, kind, *_ in getattr(source, "_fields_", ()) if kind is type(target)]
    source = getattr(source, parts[0]) if parts else source
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), ctypes.sizeof(target))


def add_record(target: Struct, source: Struct) -> None:
    """Add each number of a struct to that of another of its type."""
    for name in fields(type(target)):
        setattr(target, name, getattr(target, name) + getattr(source, name))


def call(address: int, first: Struct, second: Struct) -> int:
    """Call the function at an address with two structs."""
    return int(Callback(address)(ctypes.addressof(first), ctypes.addressof(second)))
