"""The command under Wine, under qemu and for a plain processor gives this machine's results.

`make test-windows`, `make test-arm` and `make test-generic` run these checks.
"""

import json
import os
import pty
import re
import select
import subprocess
import sys
import termios
import time
from pathlib import Path

import psutil
import pytest

from tests.helpers import GENERIC, ROOT, cli_json, wait_until, write

WINE = str(ROOT / "build/windows/wine")
WINDOWS_PYTHON = f"Z:{ROOT}/build/windows/venv/Scripts/python.exe"
WINDOWS = [WINE, str(ROOT / "build/windows/venv/Scripts/tricksim.exe")]
ARM = [str(ROOT / "build/arm/python"), "-m", "tricksim"]
PATIENCE_SECONDS = 480
LOW = "import tricksim as ts\ndef play(view): return ts.lowest(view.legal)\n"
BOT = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    legal = asked["legal"]
    print(json.dumps(legal[: asked["count"]] if asked["ask"] == "pass" else legal[0]), flush=True)
"""


def piped(system, *words, typed=""):
    done = subprocess.run(
        [*system, *map(str, words)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def result_on(system, *words):
    done = piped(system, *words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def comparable(result):
    """Floats may differ in their last digits, and each system quotes commands in its own way."""
    own = {key: value for key, value in result.items() if key not in ("timing", "command")}
    return json.loads(json.dumps(own), parse_float=lambda text: f"{float(text):.8g}")


class Console:
    """The command in a pseudo-terminal, which Wine turns into a Windows console."""

    def __init__(self, *words):
        self._terminal, own = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "--wait", *WINDOWS, *map(str, words)],
            stdin=own,
            stdout=own,
            stderr=own,
        )
        os.close(own)
        self._bytes = b""

    @property
    def raw(self):
        return self._bytes.decode(errors="replace")

    @property
    def text(self):
        spaced = re.sub(r"\x1b\[\d*C", " ", self.raw)
        return " ".join(re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", spaced).split())

    def read_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while select.select([self._terminal], [], [], 0.2)[0] or not condition():
            assert time.monotonic() < deadline, self.text
            try:
                if select.select([self._terminal], [], [], 0)[0]:
                    self._bytes += os.read(self._terminal, 65536)
            except OSError:  # the command has left
                return
            if condition() and self.process.poll() is None:
                return

    def is_reading(self):
        """Wine takes the terminal out of line mode when the command first asks for input."""
        return not termios.tcgetattr(self._terminal)[3] & termios.ICANON

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def finish(self):
        self.read_until(lambda: self.process.poll() is not None)
        assert "Traceback" not in self.text, self.text
        return self.process.wait()


COMMANDS = {
    "run": "run spardame -p heuristic -p random --games 2000",
    "expert": "run spades-plain -p expert --games 100",
    "tune": "tune heuristic --generations 4 --hands 280",
}
WINDOWS_COMMANDS = COMMANDS | {
    "search": "run hearts -p master:samples=32 -p search:samples=32 --hands 4",
    "specialised": "run hearts -p random --games 2000 --specialise always",
    "file": "duel bot.py random --hands 280",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_arm_gives_our_result(name):
    words = [*COMMANDS[name].split(), "--seed", 1]
    assert comparable(result_on(ARM, *words)) == comparable(cli_json(*words))


@pytest.mark.parametrize("name", WINDOWS_COMMANDS)
def test_windows_gives_our_result(name):
    write("bot.py", LOW)
    words = [*WINDOWS_COMMANDS[name].split(), "--seed", 1]
    assert comparable(result_on(WINDOWS, *words)) == comparable(cli_json(*words))


def test_windows_prints_a_result_in_a_console():
    console = Console("run", "-p", "low", "--games", 200, "--seed", 1)
    assert console.finish() == 0, console.text
    assert "Intervals are 95%." in console.text
    assert "±" in console.text


def test_windows_saves_and_resumes_while_another_program_reads_the_checkpoint():
    result_on(WINDOWS, "run", "-p", "low", "--games", 200, "--seed", 1, "--out", "out")
    assert "Made with tricksim" in Path("out/report.html").read_text("utf-8")
    holding = "file = open('out/checkpoint.json'); print(flush=True); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([WINE, WINDOWS_PYTHON, "-c", holding], **pipes) as reader:
        reader.stdout.readline()
        done = piped(WINDOWS, "resume", "out", "--games", 400, "--json")
        reader.communicate(b"\n")
    assert "left as it was" in done.stderr
    ours = cli_json("run", "-p", "low", "--games", 400, "--seed", 1)
    assert comparable(json.loads(done.stdout)) == comparable(ours)
    assert comparable(result_on(WINDOWS, "resume", "out", "--games", 400)) == comparable(ours)


def test_windows_expands_wildcards_and_suggests_a_command_that_cmd_repeats():
    write("my bots/one.py", LOW)
    write("my bots/two.py", LOW.replace("lowest", "highest"))
    words = ["tournament", "my bots/*.py", "--set", "pass_cycle=left,right", "--games", 14]
    result = result_on(WINDOWS, *words)
    assert len(result["ratings"]) == 2
    scripts = f"Z:{ROOT}/build/windows/venv/Scripts/".replace("/", "\\")
    write("again.bat", f"@{scripts}{result['command']} --json\n")
    again = piped([WINE, "cmd", "/c", "again.bat"])
    assert comparable(json.loads(again.stdout)) == comparable(result)


def test_windows_seats_a_program():
    write("bot.py", BOT)
    theirs = result_on(
        WINDOWS, "run", "-p", f"exec:{WINDOWS_PYTHON} bot.py", "--hands", 8, "--seed", 1
    )
    ours = cli_json("run", "-p", f"exec:{ROOT}/.venv/bin/python bot.py", "--hands", 8, "--seed", 1)
    assert theirs["distributions"]["winning_margin"] == ours["distributions"]["winning_margin"]


def test_windows_ends_a_program_that_hangs():
    name = write(f"hanging_{os.getpid()}.py", "import time; time.sleep(3600)")
    bot = f"exec:{WINDOWS_PYTHON} {name}"
    done = piped(WINDOWS, "run", "-p", bot, "--hands", 1, "--move-timeout", 3)
    assert (done.returncode, "gave no answer in 3 s" in done.stderr) == (1, True), done.stderr
    commands = lambda: [each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])]  # noqa: E731
    wait_until(lambda: not any(name in " ".join(each) for each in commands()), 10)


def test_windows_plays_on_a_local_cluster():
    write("bot.py", LOW)
    words = ["duel", "bot.py", "random", "--hands", 2800, "--seed", 1]
    theirs = result_on(WINDOWS, *words, "--cluster", "local:2")
    assert comparable(theirs) == comparable(cli_json(*words))


def test_windows_seats_a_person():
    console = Console("play", "hearts", "-p", "low", "--seed", 1)
    console.read_until(lambda: "Pass 3 cards" in console.text and console.is_reading())
    console.type("AS JS KD\r")
    console.read_until(lambda: "Hand 1, trick 1" in console.text)
    console.type("quit\r")
    assert console.finish() == 0, console.text
    assert "♠" in console.text
    # A colour code that the console does not know would show as text.
    assert re.search(r"\x1b\[[0-9;]*[39][1-4]m", console.raw)
    assert not re.search(r"\[\d+m", console.text)
    assert "♠" in piped(WINDOWS, "play", "hearts", "-p", "low", "--seed", 1, typed="quit\n").stdout


def test_windows_keeps_the_result_after_ctrl_c():
    console = Console("run", "-p", "low", "--games", "1G", "--seed", 1, "--out", "out")
    console.read_until(lambda: "playing: " in console.text)
    console.type("\x03")
    assert console.finish() == 130, console.text
    assert "Unfinished" in console.text
    assert json.loads(Path("out/result.json").read_text())["games"] > 0


def test_generic_code_with_bounds_checks_gives_the_same_games_and_weights():
    program = """if True:
        import hashlib, sys, tricksim
        from pathlib import Path
        for rules in ("spardame", "cancellation-hearts", {"base": "spades-jjd", "decks": 2}, "spades-2p"):
            for spec in ("search:samples=32", "search:samples=32,policy=expert:adapt=0"):
                result = tricksim.run(rules, [spec, "casual:adapt=200"], hands=2, seed=3)
                print(result.data["distributions"])
        result = tricksim.run("spardame", ["random", "casual:adapt=0"], games=20, seed=3, specialise="always")
        print(result.data["timing"]["specialised_games"] == 20 or sys.exit(1), result.data["distributions"])
        for rules in ("hearts", "spades"):
            out = Path(sys.argv[1], rules)
            tricksim.train(rules, out=out, start="scratch", hands=600, seed=1)
            print(hashlib.sha256((out / "player.npz").read_bytes()).hexdigest())
    """
    ours, generic = (
        subprocess.check_output([sys.executable, "-c", program, out], env=os.environ | env)
        for out, env in (("ours", {}), ("generic", GENERIC))
    )
    assert (len(ours.splitlines()), generic) == (11, ours)
