"""A signal or a closed pipe ends the command quietly, with its usual status."""

import os
import subprocess

import pytest

from tests.helpers import COMMAND, cli_process, write

SIGNAL_ON_IMPORT = """
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.{number})
            except KeyboardInterrupt:
                raise ImportError("as a compiled module reports it") from None
sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("module", ["click", "numpy", "strategies.low"])
def test_a_signal_during_an_import(module, number):
    write("site/sitecustomize.py", SIGNAL_ON_IMPORT.format(module=module, number=number))
    done = cli_process("run", "-p", "low", "--games", 1, env={"PYTHONPATH": "site"})
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize("words", ["", "--help", "run --help", "rules", "play hearts -p low"])
def test_a_closed_pipe_is_no_failed_strategy(words):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdin": subprocess.DEVNULL, "stdout": writer, "stderr": subprocess.PIPE}
    done = subprocess.run([COMMAND, *words.split()], check=False, **streams)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
