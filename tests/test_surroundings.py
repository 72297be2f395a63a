"""Odd streams, threads, scripts and versions get neither a traceback nor a silent wait."""

import os
import pickle
import shlex
import subprocess
import sys
import threading
import time
import tomllib
from pathlib import Path

import psutil
import pytest

import tricksim
from simcore.compiler import cache as compile_cache
from simcore.compiler import target
from tests.helpers import COMMAND, ROOT, cli_process, start, wait_until, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]

LOW = "import os, time\nimport tricksim as ts\ndef play(view):\n    return ts.lowest(view.legal)\n"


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


def test_closed_standard_streams():
    command = f"{shlex.quote(COMMAND)} run --games 4 --record games.jsonl <&- >&- 2>&-"
    assert subprocess.run(command, shell=True, check=False).returncode == 0
    assert len(list(tricksim.replay("games.jsonl"))) == 4


def test_no_standard_streams_in_python(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert "4 games" in str(tricksim.run(games=4))


def test_errors_and_results_survive_pickling():
    result = tricksim.run(games=4)
    assert pickle.loads(pickle.dumps(tricksim.Interrupted(result))).result.data == result.data
    with pytest.raises(tricksim.InputError) as refusal:
        tricksim.run(set={"moon": "never"})
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_a_local_cluster_in_a_script_without_a_main_guard():
    script = write(
        "study.py", "import tricksim\nprint(tricksim.run(games=4, cluster='local:1').games)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_a_strategy_that_kills_each_worker_is_named():
    killer = write("killer.py", LOW.replace("    return", "    os._exit(1)\n    return"))
    with pytest.raises(tricksim.StrategyError, match=r"every worker .* dies; killer\.py"):
        tricksim.run(players=killer, games=1, python=True, cluster="local:2")


def test_a_cluster_without_a_live_worker_says_so(monkeypatch, caplog):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("simcore.studies.runner.PATIENCE_SECONDS", 0.5)
    slow = LOW.replace(
        "    return", "    open('playing', 'w').close(); time.sleep(0.02)\n    return"
    )
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:

        def lose_the_worker_for_a_while():
            try:
                wait_until(Path("playing").exists)
                cluster.scale(0)
                wait_until(lambda: "no live worker" in caplog.text, 30)
            finally:
                cluster.scale(1)

        helper = threading.Thread(target=lose_the_worker_for_a_while)
        helper.start()
        address = cluster.scheduler_address
        tricksim.run(players=write("slow.py", slow), hands=3, python=True, cluster=address)
        helper.join()
    assert "The cluster has no live worker" in caplog.text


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


@pytest.mark.parametrize(
    ("then", "deed"),
    [("time.sleep(100)", "gave no answer in 1 s"), ("os._exit(3)", "exited with status 3")],
)
def test_the_move_timeout_holds_when_a_bots_child_keeps_its_output_open(then, deed):
    source = (
        "import os, time\nif not os.fork():\n    os.setsid()\n"
        f"    open(f'child{{os.getpid()}}', 'w').close()\n    time.sleep(100)\n{then}\n"
    )
    bot, started = "exec:" + shlex.join([sys.executable, write("bot.py", source)]), time.monotonic()
    try:
        with pytest.raises(tricksim.StrategyError, match=deed):
            tricksim.run(players=[bot, "low", "low", "low"], hands=1, move_timeout=1, threads=1)
    finally:
        for mark in Path().glob("child*"):
            psutil.Process(int(mark.name.removeprefix("child"))).kill()
    assert time.monotonic() - started < 90  # it did not wait for the child


@pytest.mark.parametrize("package", ["strategies", "simcore"])
def test_a_package_that_shadows_ours_is_named(package):
    write(f"{package}/__init__.py", "raise SystemExit('the wrong package')")
    env = os.environ | {"PYTHONPATH": "."}
    done = subprocess.run([COMMAND, "run"], env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"shadows tricksim's own package '{package}'" in done.stderr


def test_the_declared_versions_are_those_that_the_messages_name():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {target.requirement(name) for name in ("numba", "llvmlite")} <= set(declared)


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_the_cache_key_has_the_version(name, monkeypatch):
    usual = compile_cache._toolchain.__wrapped__()
    monkeypatch.setitem(target.installed(), name, "0.99.0")
    assert compile_cache._toolchain.__wrapped__() != usual


def test_a_numba_that_is_too_new_is_named():
    write("site/numba/__init__.py", "")
    write("site/numba-0.99.0.dist-info/METADATA", "Name: numba\nVersion: 0.99.0\n")
    env = os.environ | {"PYTHONPATH": "site"}
    done = subprocess.run([COMMAND, "run"], env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "cannot compile with numba 0.99.0; it works with 0.66 to 0.68" in done.stderr


def test_a_checkpoint_that_cannot_be_saved_costs_no_games(monkeypatch, caplog, without_charts):
    def refuse(draft, target, replace=Path.replace):
        if target.name == "checkpoint.json" and target.exists():
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    tricksim.run(players="low", games=100, seed=1, out="out")
    assert "close any program that has it open" in caplog.text
    assert tricksim.load("out").games == 100


def test_words_are_quoted_for_the_shells_of_windows():
    from simcore.machine import _quoted_for_windows

    words = ["bots\\a.py", "moon=add,none", "my bots\\", 'say "hi"', "a&b", ""]
    quoted = ["bots\\a.py", '"moon=add,none"', '"my bots\\\\"', '"say ""hi"""', '"a&b"', '""']
    assert list(map(_quoted_for_windows, words)) == quoted


def test_piped_text_is_utf_8_whatever_the_locale():
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert (
        "A♠" in cli_process("play", "hearts", "-p", "low", "--seed", 1, env=plain, input="").stdout
    )
