"""The compiler's process: reads a recipe a line, and answers each with a line of base64."""

import base64
import gc
import json
import os
import pkgutil
import sys

from simcore.native import images
from simcore.native.compiler import compile_unit


def serve() -> None:
    # A strategy file may print or read while it is imported.
    recipes, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.disable()  # the process is short-lived, and collecting takes a tenth of its time
    search_path = list(sys.path)
    for line in recipes:
        factory, *arguments = json.loads(line)
        result = compile_unit(pkgutil.resolve_name(factory)(*arguments))
        answers.write(base64.b64encode(images.encode(result)) + b"\n")
        answers.flush()
        sys.path[:] = search_path
