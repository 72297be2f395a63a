"""Playing on a Dask cluster."""

import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import tricksim
from tests.helpers import COMMAND, ROOT, SLOW, cli, cli_json, start, untimed, wait_until, write

pytestmark = pytest.mark.usefixtures("without_charts")


LOW = "import os, time\nimport tricksim as ts\ndef play(view):\n    return ts.lowest(view.legal)\n"


@pytest.mark.slow
def test_a_local_cluster_in_a_script_without_a_main_guard():
    script = write(
        "study.py", "import tricksim\nprint(tricksim.run(games=4, cluster='local:1').games)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("4\n", "")


@pytest.mark.slow
def test_a_strategy_that_kills_each_worker_is_named():
    killer = write("killer.py", LOW.replace("    return", "    os._exit(1)\n    return"))
    with pytest.raises(tricksim.StrategyError, match=r"every worker .* dies; killer\.py"):
        tricksim.run(players=killer, games=1, python=True, cluster="local:2")


@pytest.mark.slow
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


RUN = ("run", "-p", "slow.py", "-p", "heuristic", "--games", 240, "--seed", 1)


@pytest.fixture
def whole():
    """The result and the record of a run that nothing disturbs. It takes a few seconds."""
    write("slow.py", SLOW)
    return untimed(cli_json(*RUN, "--record", "whole.jsonl")), Path("whole.jsonl").read_bytes()


def listening(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    return {
        c.laddr.ip
        for each in family
        for c in each.net_connections()
        if c.status == psutil.CONN_LISTEN
    }


@pytest.mark.slow
def test_a_local_cluster_survives_a_killed_worker(whole):
    write(
        "slow.py",
        SLOW.replace(
            "    if view", "    open(f'{FOLDER}/pid{os.getpid()}', 'w').close()\n    if view"
        )
        + f"import os\nFOLDER = {os.getcwd()!r}\n",
    )
    process = start(*RUN, "--cluster", "local:2", "--record", "games.jsonl", "--json")
    wait_until(
        lambda: (
            Path("games.jsonl").exists() and Path("games.jsonl").stat().st_size > len(whole[1]) // 4
        )
    )
    assert listening(process) == {"127.0.0.1"}
    family = {child.pid: child for child in psutil.Process(process.pid).children(recursive=True)}
    workers = [family[int(path.name[3:])] for path in Path().glob("pid*")]
    assert len(workers) == 2
    workers[0].kill()
    output, errors = process.communicate(timeout=200)
    assert (untimed(json.loads(output)), Path("games.jsonl").read_bytes()) == whole, errors
    assert not psutil.wait_procs(workers, timeout=10)[1]


@pytest.mark.slow
def test_files_travel_to_a_worker_and_another_version_is_refused():
    import shutil

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    dask, quiet = (
        str(Path(COMMAND).with_name("dask")),
        {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL},
    )
    private = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [
        dask,
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--no-nanny",
        "--nthreads",
        "2",
        *private,
    ]
    write("mine/picker.py", "import tricksim\npick = tricksim.lowest\n")
    bot = write(
        "mine/bot.py",
        "from picker import pick\nassert 'mine' in __file__ or 'tricksim-' in __file__\ndef play(view):\n    return pick(view.legal)\n",
    )
    for package in ("simcore", "strategies", "reports", "tricksim"):
        shutil.copytree(ROOT / package, f"other/{package}")
    write(
        "other/simcore/formats.py",
        (ROOT / "simcore/formats.py").read_text().replace('VERSION = "', 'VERSION = "9'),
    )
    words = ("run", "-p", bot, "-p", "random", "--games", 200, "--seed", 1)
    started = [
        subprocess.Popen([dask, "scheduler", "--host", address, *private], **quiet),
        subprocess.Popen(worker, **quiet),
    ]
    try:
        assert untimed(cli_json(*words, "--cluster", address)) == untimed(cli_json(*words))
        started.append(
            subprocess.Popen(
                worker, env=os.environ | {"PYTHONPATH": os.path.abspath("other")}, **quiet
            )
        )
        wait_until(lambda: "it has tricksim 9" in cli(*words, "--cluster", address).stderr)
    finally:
        for process in started:
            process.kill()
            process.wait()
