"""What the code is compiled for and with: the processor, and the versions of numba and llvmlite."""

import functools
import os
import re
from importlib import metadata

import llvmlite.binding as llvm

_SLOW_PDEP = ("bdver", "znver1", "znver2")


@functools.cache
def processor() -> tuple[str, str]:
    """LLVM's name for it, and its features. numba's two variables override them."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME")
    try:
        found = "" if name else llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        found = ""
    return name or llvm.get_host_cpu_name(), os.environ.get("NUMBA_CPU_FEATURES", found)


def has_feature(feature: str) -> bool:
    return f"+{feature}" in processor()[1].split(",")


def has_fast_pdep() -> bool:
    return has_feature("bmi2") and not processor()[0].startswith(_SLOW_PDEP)


def has_wide_vectors() -> bool:
    """Whether whole games are quicker in lanes. They give the same results either way."""
    return has_feature("avx2") or llvm.get_process_triple().startswith(("aarch64", "arm64"))


def machine() -> llvm.TargetMachine:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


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
