"""Compiles a game when a test first needs it, silently, and once for all test processes."""

import contextlib
import functools
import multiprocessing
import multiprocessing.forkserver
import multiprocessing.reduction
import os
import pkgutil
import tempfile
from types import SimpleNamespace
from unittest import mock

import filelock

from simcore.compiler import loader
from simcore.engine import batches, kernel
from simcore.engine.family import GAMES, family_named
from simcore.files import cache_folder
from simcore.learning import self_play
from simcore.players import delegation, sources
from simcore.search.sampling import play_out_unit

_prepare = loader.prepare
_forks = multiprocessing.get_context("forkserver")


def built_in_units(game):
    """Return the unit of each built-in strategy that can play the game, by its origin."""
    origins = sources.built_in().values()
    return {
        origin: sources.unit(origin, game) for origin in origins if sources.decisions(origin, game)
    }


@functools.cache
def _batches_of(game):
    """One process compiles all the scalar code, since its units share most of their functions."""
    family, players = family_named(game), built_in_units(game)
    engines = [kernel, delegation, self_play, *([batches] if family.observation else [])]
    scalar = [*(each.unit(game) for each in engines), *players.values(), play_out_unit(game)]
    if not family.lanes:
        return [scalar]
    forms = [sources.lane_unit(each, game) for each in players if not sources.uses_policy(each)]
    return [scalar, [family.lanes.unit(game)], [unit for unit in forms if unit.entries]]


@functools.cache
def compile_game(game):
    cache_folder().mkdir(parents=True, exist_ok=True)
    other_processes = filelock.FileLock(cache_folder() / f"{game}.lock")
    with loader._lock, other_processes, mock.patch.object(loader, "notice"):
        for batch in _batches_of(game):
            _prepare([batch], "")


def _prepare_with_games(wanted, announcement):
    for game in {part for batch in wanted for unit in batch for part in unit.recipe} & {*GAMES}:
        compile_game(game)
    _prepare(wanted, announcement)


def _serve(*arguments):
    pkgutil.resolve_name("tests.warm_compiler:serve")(*arguments)


@contextlib.contextmanager
def _forked_compiler():
    """Starting numba takes longer than compiling a test's strategy."""
    (requests, to_child), (from_child, answers) = os.pipe(), os.pipe()
    with (
        tempfile.TemporaryFile() as errors,
        open(to_child, "wb", buffering=0) as stdin,
        open(from_child, "rb") as stdout,
    ):
        streams = list(map(multiprocessing.reduction.DupFd, (requests, answers, errors.fileno())))
        process = _forks.Process(target=_serve, args=(streams, dict(os.environ)))
        process.start()
        os.close(requests)
        os.close(answers)
        try:
            yield loader._Compiler(SimpleNamespace(stdin=stdin, stdout=stdout), errors.fileno())
        finally:
            process.kill()
            process.join()


def install():
    """This holds in the test's own process. A command that a test starts compiles as usual."""
    _forks.set_forkserver_preload(["tests.warm_compiler", __name__])
    multiprocessing.forkserver.ensure_running()
    loader.prepare, loader._Compiler.started = _prepare_with_games, _forked_compiler
