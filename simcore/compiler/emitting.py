"""From a unit's unoptimised LLVM code to an object file, with or without its settings fixed.

Compiled code reaches a setting or a function pointer through functions that it only
declares. They are defined here, so the same code serves in general and for one run alone.
"""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import llvmlite.binding as llvm

from simcore.compiler import target
from simcore.compiler.lanes import WIDTH

SETTING, CALL = "tricksim.setting.", "tricksim.call"

_FUNCTION = re.compile(r"^(define [^\n]*)( \{\n.*?^\})", re.MULTILINE | re.DOTALL)

# Loops here go round a handful of seats, so unrolling those of unknown length only costs.
llvm.set_option("tricksim", "-unroll-runtime=false")
# It would turn some of our choices back into branches, which cards make unpredictable.
if llvm.get_process_triple().startswith("x86"):
    llvm.set_option("tricksim", "-x86-cmov-converter=false")


@dataclass(frozen=True)
class Part:
    """A unit's packed code, the new names of those entries that are wanted, and its settings."""

    bitcode: bytes
    entries: Mapping[str, str]
    settings: Mapping[str, bytes]


def packed(module: llvm.ModuleRef) -> bytes:
    return zlib.compress(module.as_bitcode(), 1)


def optimise_in_general(module: llvm.ModuleRef, entries: Iterable[str]) -> None:
    _define_settings(module, {})
    _define_call(module, [])
    _optimise(module, set(entries))


def specialise(parts: Sequence[Part], inlined: Sequence[str]) -> bytes:
    """A call of the address n + 1 goes straight to `inlined[n]`. The other entries are exported."""
    whole = llvm.parse_assembly("")
    for part in parts:
        module = llvm.parse_bitcode(zlib.decompress(part.bitcode))
        for name, new_name in part.entries.items():
            module.get_function(name).name = new_name
        _define_settings(module, part.settings)
        # Before the calls are resolved, so that their addresses are known by then.
        _optimise(module, set(part.entries.values()))
        whole.link_in(module)
    _define_call(whole, inlined)
    for name in inlined:
        whole.get_function(name).add_function_attribute("alwaysinline")
    _optimise(whole, {name for part in parts for name in part.entries.values()} - set(inlined))
    return object_code(whole)


def _define_settings(module: llvm.ModuleRef, settings: Mapping[str, bytes]) -> None:
    texts = []
    for name in [each.name for each in module.functions if each.name.startswith(SETTING)]:
        found = "%given"
        if (content := settings.get(name.removeprefix(SETTING))) is not None:
            found, escaped = f'@"{name}.content"', "".join(f"\\{byte:02X}" for byte in content)
            texts.append(f'{found} = private constant [{len(content)} x i8] c"{escaped}", align 64')
        texts.append(f'define ptr @"{name}"(ptr %given) alwaysinline {{ ret ptr {found} }}')
    module.link_in(llvm.parse_assembly("\n".join(texts)))


def _define_call(module: llvm.ModuleRef, inlined: Sequence[str]) -> None:
    def call(label: str, function: str) -> str:
        answer = f"%{label}.answer"
        return f"{label}:\n{answer} = call i64 {function}(ptr %a, ptr %b)\nret i64 {answer}"

    cases = " ".join(f"i64 {n + 1}, label %direct{n}" for n in range(len(inlined)))
    lines = [
        *(f'declare i64 @"{name}"(ptr, ptr)' for name in inlined),
        f'define i64 @"{CALL}"(i64 %address, ptr %a, ptr %b) alwaysinline {{',
        "%pointer = inttoptr i64 %address to ptr",
        f"switch i64 %address, label %indirect [{cases}]",
        *(call(f"direct{n}", f'@"{name}"') for n, name in enumerate(inlined)),
        call("indirect", "%pointer"),
        "}",
    ]
    module.link_in(llvm.parse_assembly("\n".join(lines)))


def _optimise(module: llvm.ModuleRef, exported: set[str]) -> None:
    machine = target.machine()
    module.data_layout = str(machine.target_data)
    for symbol in (*module.functions, *module.global_variables):
        if not (
            symbol.is_declaration or symbol.name in exported or symbol.name.startswith("llvm.")
        ):
            symbol.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.inlining_threshold = 1000
    options.loop_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)


def object_code(module: llvm.ModuleRef) -> bytes:
    """LLVM aligns the vectors that it sets aside only in a function that has a frame pointer."""

    def mark(function: re.Match[str]) -> str:
        head, body = function.groups()
        return head + ' "frame-pointer"="all"' * (f"<{WIDTH} x i16>" in body) + body

    return bytes(
        target.machine().emit_object(llvm.parse_assembly(_FUNCTION.sub(mark, str(module))))
    )
