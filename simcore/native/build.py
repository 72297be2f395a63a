"""The compiler's process: reads a recipe a line, and answers each with a line of base64."""

import base64
import gc
import json
import os
import pkgutil

from numba.core.codegen import JITCodeLibrary

from simcore.errors import TricksimError
from simcore.native import images
from simcore.native.compiler import compile_unit
from simcore.native.images import Obstacle


def _skip_discarded_work() -> None:
    """numba would also optimise each function and make machine code of it, which nothing here
    runs. Should these private names change, compiling only gets slower."""
    for name in ("_optimize_functions", "_optimize_final_module", "_finalize_specific"):
        setattr(JITCodeLibrary, name, lambda *_: None)
    JITCodeLibrary.get_pointer_to_function = lambda library, _: library._ensure_finalized() or 0


def serve() -> None:
    # A strategy file may print or read while it is imported.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.set_threshold(100_000)  # collecting as often as usual takes a tenth of the time
    _skip_discarded_work()
    for line in requests:
        fingerprint, factory, *arguments = json.loads(line)
        try:
            unit = pkgutil.resolve_name(factory)(*arguments)
        except TricksimError:
            unit = None
        if unit and unit.fingerprint == fingerprint:
            result = compile_unit(unit)
        else:
            result = Obstacle(arguments[0] if arguments else factory, 1, images.UNSTEADY)
        answers.write(base64.b64encode(images.encode(result)) + b"\n")
        answers.flush()
