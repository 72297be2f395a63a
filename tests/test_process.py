"""The command and the library as a process: streams, threads, pickling and shells."""

import pickle
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tricksim
from tests.helpers import COMMAND, cli_process, start, wait_until, write

pytestmark = pytest.mark.usefixtures("without_charts")


LOW = "import os, time\nimport tricksim as ts\ndef play(view):\n    return ts.lowest(view.legal)\n"


@pytest.mark.slow
def test_overlapping_runs_restore_standard_output():
    waits = LOW.replace(
        "    return",
        "    open(__file__ + '.started', 'w').close()\n"
        "    while not os.path.exists(__file__ + '.go'):\n        time.sleep(0.01)\n    return",
    )
    before, threads = sys.stdout, {}
    for name in ("one.py", "two.py"):
        options = {"players": write(name, waits), "hands": 1, "python": True}
        threads[name] = threading.Thread(target=tricksim.run, kwargs=options)
        threads[name].start()
        wait_until(Path(f"{name}.started").exists)
    for name, thread in threads.items():  # the first to start is the first to end
        write(f"{name}.go", "")
        thread.join()
    assert sys.stdout is before


@pytest.mark.slow
def test_closed_standard_streams():
    command = f"{shlex.quote(COMMAND)} run --games 4 --record games.jsonl <&- >&- 2>&-"
    assert subprocess.run(command, shell=True, check=False).returncode == 0
    assert len(list(tricksim.replay("games.jsonl"))) == 4


@pytest.mark.slow
def test_no_standard_streams_in_python(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert "4 games" in str(tricksim.run(games=4))


@pytest.mark.slow
def test_errors_and_results_survive_pickling():
    result = tricksim.run(games=4)
    assert pickle.loads(pickle.dumps(tricksim.Interrupted(result))).result.data == result.data
    with pytest.raises(tricksim.InputError) as refusal:
        tricksim.run(set={"moon": "never"})
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


@pytest.mark.slow
def test_a_strategy_that_loops_for_ever_is_named():
    loops = LOW.replace("    return", "    while view.legal:\n        time.sleep(1)\n    return")
    process = start("run", "-p", write("loops.py", loops), "-p", "low", "--python")
    try:
        line = next(line for line in process.stderr if line.startswith("Waiting"))
    finally:
        process.terminate()
        process.communicate()
    assert "loops.py is slow, or stuck in a loop" in line
    assert process.returncode == 130


@pytest.mark.slow
def test_words_are_quoted_for_the_shells_of_windows():
    from simcore.machine import _quoted_for_windows

    words = ["bots\\a.py", "moon=add,none", "my bots\\", 'say "hi"', "a&b", ""]
    quoted = ["bots\\a.py", '"moon=add,none"', '"my bots\\\\"', '"say ""hi"""', '"a&b"', '""']
    assert list(map(_quoted_for_windows, words)) == quoted


@pytest.mark.slow
def test_piped_text_is_utf_8_whatever_the_locale():
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert (
        "♠ A J 9 3"
        in cli_process("play", "hearts", "-p", "low", "--seed", 1, env=plain, input="").stdout
    )
