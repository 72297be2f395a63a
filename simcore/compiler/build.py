"""The compiler's process: reads a recipe a line, and answers each with a line of base64."""

import base64
import gc
import json
import os
import pkgutil

from simcore.compiler import cache
from simcore.compiler.cache import CompileFailure
from simcore.compiler.numba_internals import skip_discarded_work
from simcore.compiler.pipeline import compile_unit
from simcore.errors import TricksimError


def serve() -> None:
    # A strategy file may print or read while it is imported.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.disable()  # collecting would take a tenth of the time, and frees little
    skip_discarded_work()
    for line in requests:
        fingerprint, factory, *arguments = json.loads(line)
        try:
            unit = pkgutil.resolve_name(factory)(*arguments)
        except TricksimError:
            unit = None
        if unit and unit.fingerprint == fingerprint:
            result = compile_unit(unit)
        else:
            result = CompileFailure(
                arguments[0] if arguments else factory, 1, cache.NOT_REPRODUCIBLE
            )
        answers.write(base64.b64encode(cache.encode(result)) + b"\n")
        answers.flush()
