"""Every name of numba's that is not in its public interface, and so may move in a new version."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numba.core import cgutils, config, ir, itanium_mangler, typed_passes, untyped_passes
from numba.core.analysis import dead_branch_prune
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, LoweringPass, PassManager, register_pass
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.ir_utils import build_definitions
from numba.core.types import Function
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.np import linalg

from simcore.machine import OUR_PACKAGES

__all__ = [
    "AbstractTemplate",
    "AttributeTemplate",
    "RefType",
    "cgutils",
    "config",
    "infer_global",
    "iternext_impl",
    "lower_constant",
    "signature",
]

# The `assumed` fields of the unit being compiled.
ASSUMED: dict[str, int] = {}


@register_pass(mutates_CFG=True, analysis_only=False)
class _Assume(FunctionPass):
    """Drops the branches that the assumed fields rule out, before their functions are compiled."""

    _name = "assume"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        steps = (step for block in code.blocks.values() for step in block.find_insts(ir.Assign))
        reads = [step for step in steps if getattr(step.value, "op", "") == "getattr"]
        assumed = [step for step in reads if step.value.attr in ASSUMED]
        for step in assumed:
            step.value = ir.Const(ASSUMED[step.value.attr], step.loc)
        if assumed:
            code._definitions = build_definitions(code.blocks)
            dead_branch_prune(code, state.args)
        return bool(assumed)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompileOurFunction(LoweringPass):
    """Runs only those of numba's passes that our own code needs, which is much quicker.

    So our compiled functions have no closures, comprehensions or `with`.
    """

    _name = "compile_our_function"

    def __init__(self) -> None:
        LoweringPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            _Assume,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
        ):
            step().run_pass(state)
        models = state.targetctx.data_model_manager
        if any(models[kind].contains_nrt_meminfo() for kind in set(state.typemap.values())):
            typed_passes.IRLegalization().run_pass(state)  # it releases counted references
        typed_passes.NativeLowering().run_pass(state)
        return bool(typed_passes.NoPythonBackend().run_pass(state))


class _Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        if self.state.func_id.modname.partition(".")[0] in OUR_PACKAGES:
            passes = PassManager("nopython")
            passes.add_pass(_CompileOurFunction)
        else:
            passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.finalize()
        return [passes]


# For `numba.njit`. They leave out the wrappers for Python and C, which we write ourselves.
OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": _Pipeline}


def skip_discarded_work() -> None:
    """Keep numba from work whose result is thrown away, or is known already.

    It would link each function with all that it calls, optimise that, and make machine code of it,
    which nothing runs. It would also type the same call again and again, and import scipy.
    """
    find_signature = Function.get_call_type
    recall_signature = functools.cache(lambda *call: find_signature(*call, {}))

    def get_call_type(function: Any, typing: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return find_signature(function, typing, args, keywords)
        return recall_signature(function, typing, tuple(args))

    def finalize(library: Any) -> None:
        library._finalize_dynamic_globals()
        library._finalized = True

    for owner, name, shortcut in (
        (JITCodeLibrary, "_optimize_functions", lambda *_: None),
        (JITCodeLibrary, "finalize", finalize),
        (JITCodeLibrary, "get_pointer_to_function", lambda own, _: own._ensure_finalized() or 0),
        (JITCPUCodegen, "set_env", lambda *_: None),
        (Function, "get_call_type", get_call_type),
        (linalg, "ensure_blas", lambda: None),
    ):
        getattr(owner, name)  # fails if it has moved
        setattr(owner, name, shortcut)


def symbol_prefix(function: Any) -> str:
    """Return the start of the LLVM name of every compiled form of this function."""
    mangled = itanium_mangler.mangle_identifier(f"{function.__module__}.{function.__qualname__}")
    return f"_Z{mangled.removesuffix('E')}B"


def signature_of(typing: Any, function: Any, args: Sequence[Any]) -> Any:
    """Return the signature with which a plain function is compiled for these argument types."""
    return typing.resolve_value_type(function).get_call_type(typing, tuple(args), {})


def emit_call(context: Any, builder: Any, function: Any, kinds: Any, args: Any) -> Any:
    """Emit a call of a plain function, with arguments of these types."""
    typing = context.typing_context
    called = context.get_function(
        typing.resolve_value_type(function), signature_of(typing, function, kinds)
    )
    context.add_linking_libs(getattr(called, "libs", ()))
    return called(builder, args)


def emit_raise(context: Any, builder: Any, error: type[Exception]) -> None:
    context.call_conv.return_user_exc(builder, error)


@dataclass(frozen=True)
class Lowered:
    """A function that numba has typed and turned into LLVM's language."""

    result: Any

    @classmethod
    def of(cls, dispatcher: Any) -> "Lowered":
        (result,) = dispatcher.overloads.values()
        return cls(result)

    @property
    def context(self) -> Any:
        return self.result.target_context

    @property
    def return_type(self) -> Any:
        return self.result.signature.return_type

    @property
    def reads_changing_globals(self) -> bool:
        return any(each.has_dynamic_globals for each in _libraries(self.result.library, set()))

    def modules(self, linked: set[Any]) -> Iterator[Any]:
        """Its code and all that it calls, but for what is in `linked`, which it adds to."""
        return (library._final_module for library in _libraries(self.result.library, linked))

    def new_module(self, name: str) -> Any:
        return self.context.create_module(name)

    def emit_call(self, builder: Any, args: Sequence[Any]) -> tuple[Any, Any]:
        """Whether it raised, and its answer."""
        function = self.context.declare_function(builder.module, self.result.fndesc)
        status, answer = self.context.call_conv.call_function(
            builder, function, self.return_type, self.result.signature.args, args
        )
        return status.is_error, answer


def _libraries(library: Any, seen: set[Any]) -> Iterator[Any]:
    if library not in seen:
        seen.add(library)
        yield library
        for called in library._linking_libraries:
            yield from _libraries(called, seen)
