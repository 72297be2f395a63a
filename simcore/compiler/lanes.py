"""Values that hold one number for each of many lanes, as they lie in memory.

Compiled code uses them with the operators and primitives of ordinary integers (see `vectors`),
so a function without branches on its data serves both. Plain Python only declares them.
"""

import ctypes
from typing import TYPE_CHECKING, TypeAlias

WIDTH = 32

if TYPE_CHECKING:
    Numbers: TypeAlias = int
    Masks: TypeAlias = int
    Words: TypeAlias = int
else:

    class Numbers(ctypes.c_int16 * WIDTH):
        """16-bit numbers."""

    class Masks(ctypes.c_int16 * (4 * WIDTH)):
        """64-bit sets, as four vectors of one 16-bit plane each."""

    class Words(ctypes.c_int64 * WIDTH):
        """64-bit numbers."""
