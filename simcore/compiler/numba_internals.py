"""Every name of numba's that is not in its public interface, and so may move in a new version."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numba.core import cgutils, config
from numba.core.codegen import JITCodeLibrary
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature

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

# Options of `numba.njit` that leave out the wrappers for Python and C, which we write ourselves.
NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

_DISCARDED_WORK = ("_optimize_functions", "_optimize_final_module", "_finalize_specific")


def skip_discarded_work() -> None:
    """numba would also optimise each function and make machine code of it, which nothing runs."""
    for name in (*_DISCARDED_WORK, "get_pointer_to_function", "_ensure_finalized"):
        getattr(JITCodeLibrary, name)  # fails if it has moved
    for name in _DISCARDED_WORK:
        setattr(JITCodeLibrary, name, lambda *_: None)
    JITCodeLibrary.get_pointer_to_function = lambda library, _: library._ensure_finalized() or 0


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
        return bool(self.result.library.has_dynamic_globals)

    @property
    def assembly(self) -> str:
        return str(self.result.library.get_llvm_str())

    def new_module(self, name: str) -> Any:
        return self.context.create_module(name)

    def emit_call(self, builder: Any, args: Sequence[Any]) -> tuple[Any, Any]:
        """Whether it raised, and its answer."""
        function = self.context.declare_function(builder.module, self.result.fndesc)
        status, answer = self.context.call_conv.call_function(
            builder, function, self.return_type, self.result.signature.args, args
        )
        return status.is_error, answer
