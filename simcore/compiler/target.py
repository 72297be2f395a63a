"""The processor that code is compiled for."""

import functools
import os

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
