"""Kills, signals, full disks and clusters, with real processes."""

import json
import os
import random
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import tricksim
from simcore.studies.checkpoint import Checkpoint
from simcore.studies.run import Run
from tests.helpers import (
    COMMAND,
    ROOT,
    cli,
    cli_json,
    cli_process,
    start,
    untimed,
    wait_until,
    write,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]

SLOW = "import time\nimport tricksim as ts\ndef play(view):\n    if view.trick_number == 0:\n        time.sleep(0.001)\n    return ts.random_card(view, view.legal)\n"
RUN = ("run", "-p", "slow.py", "-p", "heuristic", "--games", 240, "--seed", 1)


def blocks_saved(folder="out"):
    try:
        text = Path(folder, "checkpoint.json").read_text()
    except FileNotFoundError:
        return -1
    return json.loads(text)["state"]["progress"]["tally"]["blocks"]


@pytest.fixture
def whole():
    """The result and the record of a run that nothing disturbs. It takes a few seconds."""
    write("slow.py", SLOW)
    return untimed(cli_json(*RUN, "--record", "whole.jsonl")), Path("whole.jsonl").read_bytes()


def test_killed_at_random_moments_and_resumed(whole):
    chance, words = random.Random(1), (*RUN, "--out", "out", "--record", "games.jsonl")
    for moment in range(3):
        before, process = blocks_saved(), start(*words)
        wait_until(lambda before=before, p=process: blocks_saved() > before or p.poll() is not None)
        time.sleep(chance.uniform(0, 0.6))
        process.kill()
        process.communicate()
        assert moment or process.returncode == -signal.SIGKILL
        words = ("resume", "out")
    assert (untimed(cli_json(*words)), Path("games.jsonl").read_bytes()) == whole


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_search_and_saves_what_is_known(number):
    process = start("run", "-p", "search:samples=100000", "--games", "1M", "--out", "out", "--json")
    wait_until(lambda: blocks_saved() == 0)
    wait_until(lambda: '"threads":0' not in Path("out/checkpoint.json").read_text())  # it plays
    process.send_signal(number)
    output, errors = process.communicate(timeout=20)  # a game would take many minutes
    assert (process.returncode, json.loads(output)["complete"]) == (130, False)
    assert "Unfinished" in errors
    assert "Unfinished" in tricksim.report("out").read_text()


@pytest.mark.parametrize(
    "words",
    [
        ("duel", "slow.py", "random", "--max-games", 140),
        (
            "tune",
            "heuristic",
            "--against",
            "slow.py",
            "--only",
            "shed",
            "--generations",
            3,
            "--hands",
            40,
        ),
    ],
    ids=lambda words: words[0],
)
def test_other_studies_resume(words):
    write("slow.py", SLOW)
    process = start(*words, "--seed", 1, "--out", "out")
    wait_until(lambda: blocks_saved() >= 0)
    time.sleep(1.2)
    process.terminate()
    process.communicate()
    assert process.returncode == 130
    assert untimed(cli_json("resume", "out")) == untimed(cli_json(*words, "--seed", 1))


def test_a_study_is_extended():
    tricksim.run(players=["low", "random"], games=100, seed=1, out="out", record="games.jsonl.gz")
    longer = tricksim.resume("out", games=300)
    assert untimed(longer) == untimed(
        tricksim.run(players=["low", "random"], games=300, seed=1, record="whole.jsonl")
    )
    assert list(tricksim.replay("games.jsonl.gz")) == list(tricksim.replay("whole.jsonl"))
    with pytest.raises(tricksim.InputError, match="300 are played"):
        tricksim.resume("out", games=200)
    write("games.jsonl.gz", "something else that is not to be cut" * 10**4)
    with pytest.raises(tricksim.InputError, match="not this study's record"):
        tricksim.resume("out", games=400)


def test_a_changed_strategy_is_refused_but_a_comment_is_not():
    tricksim.run(players=write("slow.py", SLOW), games=2, out="out")
    write("slow.py", SLOW + "# a thought\n")
    assert tricksim.resume("out", games=3).games == 3
    write("slow.py", SLOW.replace("random_card(view, ", "lowest("))
    with pytest.raises(tricksim.InputError, match=r"slow\.py has changed"):
        tricksim.resume("out", games=4)


def test_a_changed_engine_must_repeat_the_first_games():
    tricksim.run(players="random", games=50, seed=1, out="out")
    for checksum, resumes in ((None, True), ("of other games", False)):
        checkpoint = Checkpoint.read(Path("out"))
        checkpoint.engine = "another"
        checkpoint.witness["checksum"] = checksum or checkpoint.witness["checksum"]
        checkpoint.write(Path("out"), Run(checkpoint.request))
        done = cli("resume", "out", "--games", 60 + 10 * (not resumes))
        assert (done.returncode == 0, "no longer plays the same" in done.stderr) == (
            resumes,
            not resumes,
        )


def test_a_strangers_study_runs_no_code():
    tricksim.run(
        players=write("bot.py", "open('ran', 'w').close()\n" + SLOW),
        games=2,
        out="out",
        record="games.jsonl",
    )
    Path("ran").unlink()
    stranger = {"XDG_STATE_HOME": str(Path("stranger").absolute())}
    assert (
        cli_process("report", "out", env=stranger).returncode
        == cli_process("replay", "games.jsonl", env=stranger).returncode
        == 0
    )
    if sys.platform == "linux":  # elsewhere the variable does not move the user's key
        assert "--trust" in cli_process("resume", "out", "--games", 3, env=stranger).stderr
    assert not Path("ran").exists()
    assert cli_json("resume", "out", "--games", 3, "--trust", env=stranger)["games"] == 3


def test_a_full_disk_loses_nothing(whole):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole[1]) * 3 // 4,) * 2)

    done = cli_process(*RUN, "--out", "out", "--record", "games.jsonl", preexec_fn=small_disk)
    assert (done.returncode, "cannot write games.jsonl" in done.stderr) == (2, True)
    assert (untimed(cli_json("resume", "out")), Path("games.jsonl").read_bytes()) == whole


@pytest.mark.parametrize(
    ("option", "path", "message"),
    [
        ("--out", "file/out", "cannot write"),
        ("--out", "file", "is a file"),
        ("--out", "taken", "already holds result.json"),
        ("--record", "file", "--force"),
        ("--record", "taken", "is a folder"),
        ("--record", "file/games.jsonl", "cannot write"),
        ("--hands-table", "file", "--force"),
    ],
)
def test_paths_are_checked_before_play(option, path, message):
    kept = [write("file", "mine"), write("taken/result.json", "mine")]
    done = cli("run", "--games", "1e12", option, path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert [Path(name).read_text() for name in kept] == ["mine", "mine"]


def test_two_runs_on_one_folder():
    first = start("run", "--games", "1e12", "--threads", 1, "--out", "out")
    try:
        wait_until(lambda: blocks_saved() >= 0)
        for words in (("run", "--out", "out", "--force"), ("resume", "out")):
            assert "another tricksim is using" in cli(*words).stderr
    finally:
        first.kill()
        first.communicate()


def test_an_interrupt_that_lands_in_a_finaliser_still_stops_the_run():
    bot = write(
        "bot.py",
        "import signal\n"
        "class Interrupting:\n"
        "    def __del__(self):\n"
        "        signal.raise_signal(signal.SIGTERM)\n"
        "Interrupting()\n"
        "def play(view):\n"
        "    return view.legal & -view.legal\n",
    )
    run = start("run", "-p", bot, "--python", "--games", "1e12")
    try:
        assert run.wait(timeout=60) == 130
    finally:
        run.kill()
        run.communicate()


@pytest.mark.parametrize(
    "damage", [lambda text: text[:999], lambda text: text.replace('"blocks":9', '"blocks":8', 1)]
)
def test_a_damaged_checkpoint(damage):
    tricksim.run(games=9, out="out")
    result = Path("out/result.json").read_bytes()
    write("out/checkpoint.json", damage(Path("out/checkpoint.json").read_text()))
    done = cli("resume", "out", "--games", 20)
    assert (done.returncode, "damaged" in done.stderr, Path("out/result.json").read_bytes()) == (
        2,
        True,
        result,
    )


def test_a_closed_pipe():
    tricksim.run(games=50, record="games.jsonl")
    process = start("replay", "games.jsonl")
    assert process.stdout.readline().startswith("Line 1")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def listening(process):
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    return {
        c.laddr.ip
        for each in family
        for c in each.net_connections()
        if c.status == psutil.CONN_LISTEN
    }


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
