"""Whole arrays of numbers as single values, each operation with its meaning in plain Python.

Rows take +, -, * and / with a row or a number. Every operation rounds element by element and in a
fixed order, so its result is the same on any processor. `row_lowering` has the compiled forms.
"""

import ctypes
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

Row: TypeAlias = Any

if TYPE_CHECKING:
    Float32: TypeAlias = float
    Int8: TypeAlias = int
    Int16: TypeAlias = int
    Int32: TypeAlias = int
else:
    Float32, Int8, Int16, Int32 = ctypes.c_float, ctypes.c_int8, ctypes.c_int16, ctypes.c_int32


def load_row(array: Any) -> Row:
    return np.ctypeslib.as_array(array).copy()


def store_row(array: Any, row: Row) -> None:
    np.ctypeslib.as_array(array)[:] = row


def where_positive(gate: Row, row: Row) -> Row:
    """The row where the gate is above zero, and zero elsewhere."""
    return np.where(gate > 0, row, 0)


def square_roots(row: Row) -> Row:
    return np.sqrt(row)


def as_floats(row: Row) -> Row:
    return row.astype(np.float32)


def store_rounded(array: Any, row: Row) -> None:
    """Store floats in an array of whole numbers. Each is cut to the array's range, and rounded."""
    numbers = np.ctypeslib.as_array(array)
    limit = rounding_limit(numbers.itemsize)
    numbers[:] = np.rint(row.clip(-limit, limit))


def rounding_limit(size: int) -> int:
    """Return the largest signed integer of `size` bytes that a 32-bit float holds exactly."""
    return int(min(2 ** (8 * size - 1) - 1, 2**31 - 128))


def row_total(row: Row) -> float:
    """Adds the two halves until one number is left."""
    while len(row) > 1:
        row = row[: len(row) // 2] + row[len(row) // 2 :]
    return float(row[0])


def _as_bits(flags: Row) -> int:
    return int.from_bytes(
        np.packbits(flags, bitorder="little").tobytes().ljust(8, b"\0"), "little", signed=True
    )


def positive_bits(row: Row) -> int:
    """A bit for each of up to 64 numbers that is above zero."""
    return _as_bits(row > 0)


def pair_bits(row: Row) -> int:
    """A bit for each pair in a row of 16-bit numbers that is not two zeros."""
    return _as_bits(row.view(np.int32) != 0)


def pair_products(weights: Row, inputs: Any, pair: int) -> Row:
    """Each pair of 16-bit weights times one pair of an array, added up to 32 bits."""
    wide = weights.astype(np.int32)
    return wide[::2] * inputs[2 * pair] + wide[1::2] * inputs[2 * pair + 1]
