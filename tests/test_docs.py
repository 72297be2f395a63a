"""Every command and example in the docs and in `--help` is run."""

import io
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from simcore.players import networks
from tests.helpers import ROOT, cli, cli_process, write
from tricksim._cli import tricksim_command

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The docs' lengths give their figures; a few games show that the command works.
SHORT = {
    "--games": "28",
    "--hands": "28",
    "--generations": "1",
    "--precision": "0.2",
}


@pytest.fixture(autouse=True)
def short_adaptations(monkeypatch):
    adapted = networks.adapted
    monkeypatch.setattr(
        networks, "adapted", lambda weights, rules, _, *rest: adapted(weights, rules, 200, *rest)
    )


@pytest.fixture(autouse=True)
def leaves_at_once(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"quit\n" * 9)))


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    target = words.pop() if ">" in words else None
    words = [
        SHORT.get(before, word)
        for before, word in zip(["", *words], words, strict=False)
        if word != ">"
    ]
    if words[0] != "strategies":
        words = [f"{word}:samples=32" if word in ("search", "master") else word for word in words]
    if words[0] == "resume" and "--games" in words:
        words[words.index("--games") + 1] = "56"
    if words[0] in ("run", "compare", "duel", "tournament", "tune") and not {
        "--games",
        "--hands",
        "--precision",
        "--only-game",
    } & set(words):
        words += ["--games", "28"]
    if words[0] == "app":  # it would serve until it is stopped; test_app.py runs it
        tricksim_command.commands["app"].make_context("app", words[1:])
        return
    if words[0] == "rate":
        words += ["--hands", "4"]
    if words[0] in ("advise", "review"):
        words += ["--samples", "64"]
    if "--cluster" in words:  # a real scheduler is tried in test_long_runs.py
        words[words.index("--cluster") + 1] = "local:1"
    done = cli(*words)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    if target:
        write(target, done.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page):
    shutil.copytree(ROOT / "examples", "examples")
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if (named := re.match(r"# ([\w.]+\.(?:py|toml))\n", code)) or (
            named := re.search(
                r"`(\w+\.(?:json|csv))`[^`]*```(?:json|csv)\n" + re.escape(code), text
            )
        ):
            write(named[1], code)
        elif language == "python":
            subprocess.run([sys.executable, write("example.py", code)], check=True)
        elif language == "sh" and page.name != "findings.md":  # `make findings` has run those
            for line in code.replace("\\\n", "").splitlines():
                if line.startswith("tricksim ") and (
                    "exec:node" not in line or shutil.which("node")
                ):
                    run_command(line.replace("exec:python ", f"exec:{sys.executable} "))


def test_the_example_of_every_help():
    run_command("tricksim run --games 28 --out out --record games.jsonl")
    write("sheet.csv", "Ann,Bo,Cy,Di\n13,13,0,0\n")
    for command in (tricksim_command, *tricksim_command.commands.values()):
        (example,) = re.findall(r"Example: (.*)", command.help)
        run_command(example)


def test_help_lists_every_command_and_has_the_options_for_speed_last():
    listed = re.findall(r"^  (\w+)  ", cli("--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(tricksim_command.commands)
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", cli("run", "--help").stdout, re.MULTILINE)
    assert options[0] == "--player"
    assert options[-4:] == ["--threads", "--cluster", "--scalar", "--specialise"]
    assert len(options) == len(tricksim_command.commands["run"].params)  # --help in place of RULES


def test_help_imports_nothing_heavy():
    program = "import sys, cli; print({'numpy', 'numba', 'pandas', 'tricksim'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("tour", "tournament"), ("run spard", "spardame-norsk"), ("duel heu", "heuristic")],
)
def test_shell_completion(typed, offer):
    asked = {
        "_TRICKSIM_COMPLETE": "bash_complete",
        "COMP_WORDS": f"tricksim {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert f"plain,{offer}" in cli_process(env=asked).stdout.split()
