"""The versions of numba and llvmlite that the compiler is known to work with."""

import functools
import re
from importlib import metadata

# The first and the last minor version of each. `pyproject.toml` states the same bounds.
SUPPORTED = {"numba": ((0, 66), (0, 68)), "llvmlite": ((0, 48), (0, 50))}


@functools.cache
def installed() -> dict[str, str]:
    """Read from the packages' metadata, since importing numba takes long."""
    return {name: metadata.version(name) for name in SUPPORTED}


def requirement(name: str) -> str:
    first, last = SUPPORTED[name]
    return f"{name}>={first[0]}.{first[1]},<{last[0]}.{last[1] + 1}"


def mismatch() -> str | None:
    """What to say when compiling fails with a version outside the bounds."""
    for name, (first, last) in SUPPORTED.items():
        version = installed()[name]
        if not first <= tuple(map(int, re.findall(r"\d+", version)[:2])) <= last:
            return (
                f"tricksim cannot compile with {name} {version}; it works with "
                f'{first[0]}.{first[1]} to {last[0]}.{last[1]}: pip install "{requirement(name)}"'
            )
    return None
