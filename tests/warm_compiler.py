"""A process that has started numba once, and from which the tests' compilers are forked."""

import os

os.environ["NUMBA_OPT"] = "0"  # as in the compiler's own process; numba reads it on import

import numba

from simcore.compiler import build
from simcore.engine.family import GAMES, family_named

numba.njit(lambda: 0)()
for game in GAMES:
    family_named(game)


def serve(streams, environment):
    for number, stream in enumerate(streams):
        os.dup2(stream.detach(), number)
    os.environ.clear()
    os.environ.update(environment)
    build.serve()
