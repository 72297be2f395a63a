"""Operations that compile to an instruction or two, each with its meaning in plain Python.

`lowering` holds the compiled form of every function here; a test keeps the two equal.
"""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from simcore.native.structs import Struct

Function = TypeVar("Function", bound=Callable[..., Any])

# What an entry point returns in place of an answer when it raised.
FAILED = -(2**63)

Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)

_WORD = 2**64 - 1


def inline(function: Function) -> Function:
    """Have the function copied into each caller, where constant arguments then simplify it."""
    function.__dict__["always_inline"] = True
    return function


def count_bits(bits: int) -> int:
    return (bits & _WORD).bit_count()


def lowest_index(bits: int) -> int:
    """The place of the lowest set bit; 64 if there is none."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def highest_bit(bits: int) -> int:
    """The highest set bit of a number that is not negative; 0 if there is none."""
    return 1 << bits.bit_length() >> 1


def nth_bit(bits: int, n: int) -> int:
    """The set bit that has `n` others below it; 0 if there are too few."""
    for _ in range(n):
        bits &= bits - 1
    return bits & -bits


def each_bit(bits: int) -> Iterator[int]:
    """The set bits, lowest first."""
    bits &= _WORD
    while bits:
        yield bits & -bits
        bits &= bits - 1


def multiply_add(a: int, b: int, c: int) -> int:
    """a * b + c, wrapped to a signed 64-bit number."""
    return ((a * b + c + 2**63) & _WORD) - 2**63


def shift_down(bits: int, places: int) -> int:
    """A right shift of 64 bits that fills with zeros."""
    return (bits & _WORD) >> places


def where(condition: int, then: int, otherwise: int) -> int:
    """A choice without a branch, for conditions that a processor cannot predict."""
    return then if condition else otherwise


def clear(memory: Any) -> None:
    """Fill a record or an array with zeros."""
    ctypes.memset(ctypes.addressof(memory), 0, ctypes.sizeof(memory))


def copy(target: Any, source: Any) -> None:
    """Copy a record or an array over another of its type."""
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), ctypes.sizeof(source))


def call(address: int, first: Struct, second: Struct) -> int:
    """Call the function at an address with two records."""
    return int(Callback(address)(ctypes.addressof(first), ctypes.addressof(second)))
