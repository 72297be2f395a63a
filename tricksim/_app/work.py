"""Long work in the background: studies, and what games need before they can start."""

import json
import secrets
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flask import abort

from simcore.engine.family import GAMES
from simcore.engine.state import DEFAULT_GAME
from simcore.files import write_named_file
from simcore.formats import Json
from simcore.machine import ProcessTree, python_command
from simcore.players.networks import adapting_players
from simcore.players.specs import LEARNED, read_strategy
from simcore.rules.ruleset import RuleSet, preset
from tricksim._app import limits

_FOLDER = "answers"
WAITING, RUNNING, DONE, FAILED, STOPPED = "waiting", "running", "done", "failed", "stopped"


class Job:
    """One run of `worker.py`. `status` is what the browser is told of it."""

    def __init__(self, data: Path, task: str, options: Json) -> None:
        self._asked = {"folder": str(data), "task": task, "options": options}
        self._lock, self._tree = threading.Lock(), list[ProcessTree]()
        self.status: Json = {"state": WAITING, "stage": "", "done": None, "notices": []}

    @property
    def is_over(self) -> bool:
        return self.status["state"] not in (WAITING, RUNNING)

    def run(self) -> None:
        with self._lock:
            if self.is_over:
                return
            command = python_command("import tricksim._app.worker as worker; worker.main()")
            tree = ProcessTree(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            self._tree.append(tree)
            self.status |= {"state": RUNNING}
        too_long = (
            f"this took over {limits.STUDY_SECONDS // 60} minutes; use the command line for it"
        )
        timer = threading.Timer(limits.STUDY_SECONDS, self._end, [FAILED, {"error": too_long}])
        timer.daemon = True
        timer.start()
        with tree.process as process:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(json.dumps(self._asked).encode() + b"\n")
                for line in process.stdout:
                    self._note(json.loads(line))
            except (OSError, ValueError):  # it was stopped in the middle of a line
                pass
            self._end(FAILED, {"error": "the work ended without an answer; the terminal says why"})
        timer.cancel()

    def _note(self, message: Json) -> None:
        if "notice" in message:
            self.status["notices"].append(message["notice"])
        elif "stage" in message:
            self.status |= message
        else:
            self._end(FAILED if "error" in message else DONE, message)

    def stop(self) -> None:
        self._end(STOPPED, {})

    def _end(self, state: str, fields: Json) -> None:
        with self._lock:
            if not self.is_over:
                self.status |= {"state": state, **fields}
            while self._tree:
                self._tree.pop().close()


class Studies:
    """Runs one study at a time. Each writes its report to a folder of its own."""

    def __init__(self, data: Path) -> None:
        self._data, self._lock, self._line = data, threading.Lock(), ThreadPoolExecutor(1)
        self._jobs: dict[str, Job] = {}

    def start(self, task: str, options: Json, upload: tuple[str, bytes] | None = None) -> str:
        """Put a study in line, and return its name. An `upload` is a file's ending and content."""
        with self._lock:
            if sum(not job.is_over for job in self._jobs.values()) >= limits.STUDIES_IN_LINE:
                abort(429, f"{limits.STUDIES_IN_LINE} studies are in line. Wait, or stop one.")
            self._forget_old_ones()
            folder = f"{_FOLDER}/{(name := secrets.token_hex(6))}"
            if upload:
                options = options | {"file": f"{folder}/sheet{upload[0]}"}
                write_named_file(self._data / options["file"], upload[1])
            self._jobs[name] = Job(self._data, task, options | {"out": f"{folder}/report"})
            self._line.submit(self._jobs[name].run)
        return name

    def _forget_old_ones(self) -> None:
        folders = (self._data / _FOLDER).glob("[0-9a-f]" * 12)
        for folder in sorted(folders, key=lambda each: each.stat().st_mtime)[
            : 1 - limits.STUDIES_KEPT
        ]:
            shutil.rmtree(folder, ignore_errors=True)
        for name in [name for name, job in self._jobs.items() if job.is_over][
            : -limits.STUDIES_KEPT
        ]:
            del self._jobs[name]

    def job(self, name: str) -> Job:
        if name not in self._jobs:
            abort(404, "This study is no longer kept. Start it again.")
        return self._jobs[name]

    def page(self, name: str) -> str:
        path = self._data / _FOLDER / name / "report" / "report.html"
        if not (self.job(name).is_over and path.is_file()):
            abort(404, "This study has no report.")
        return path.read_text("utf-8")

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.stop()
        self._line.shutdown()


class NotReadyError(Exception):
    """The text says what a person is waiting for. The browser shows it, and asks again."""


class Preparations:
    """Compiles the games, and adapts the players to unusual rules, in other processes.

    The server then finds both in the cache, and so never makes one game wait for another.
    """

    def __init__(self, data: Path) -> None:
        self._data, self._lock, self._is_closed = data, threading.Lock(), False
        self._jobs: dict[str, tuple[Job, threading.Thread]] = {}

    def prepare_every_game(self) -> None:
        def in_turn() -> None:
            for game in sorted(GAMES, key=lambda game: game != DEFAULT_GAME):
                self._started(preset(game))[1].join()

        threading.Thread(target=in_turn, daemon=True).start()

    def check_ready(self, rules: RuleSet) -> None:
        compiling = (
            f"Getting {rules.family.title} ready. The first time, that takes a minute or two."
        )
        self._check(preset(rules["game"]), compiling)
        if adapting_players([read_strategy(LEARNED)], rules):
            busy = sum(not job.is_over for job, _ in list(self._jobs.values()))
            if busy >= limits.PREPARATIONS and _key_of(rules) not in self._jobs:
                abort(429, "The players are learning other rules. Try again in a minute.")
            self._check(rules, "The players are practising these rules. That is done once.")

    def _check(self, rules: RuleSet, text: str) -> None:
        job, _ = self._started(rules)
        if not job.is_over:
            done = job.status["done"]
            raise NotReadyError(f"{text} {done:.0%} is done." if done else text)
        if job.status["state"] != DONE:
            self._jobs.pop(_key_of(rules), None)
            abort(500, f"These rules could not be made ready: {job.status.get('error')}.")

    def _started(self, rules: RuleSet) -> tuple[Job, threading.Thread]:
        with self._lock:
            if (key := _key_of(rules)) not in self._jobs:
                job = Job(self._data, "prepare", {"rules": rules.as_table()})
                if self._is_closed:
                    job.stop()
                self._jobs[key] = job, threading.Thread(target=job.run, daemon=True)
                self._jobs[key][1].start()
            return self._jobs[key]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for job, _ in list(self._jobs.values()):
            job.stop()


def _key_of(rules: RuleSet) -> str:
    return json.dumps(rules.values)
