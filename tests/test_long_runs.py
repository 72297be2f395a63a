"""Long studies survive kills and full disks, with real processes."""

import random
import resource
import signal
import time
from pathlib import Path

import pytest

from tests.helpers import (
    SLOW,
    blocks_saved,
    cli,
    cli_json,
    cli_process,
    start,
    untimed,
    wait_until,
    write,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]


RUN = ("run", "-p", "slow.py", "-p", "heuristic", "--games", 240, "--seed", 1)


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
