"""`resume` goes on only with the players and the rules that began a study."""

import importlib
import sys
import time
from pathlib import Path

import pytest

import tricksim
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import read_rules
from simcore.runs.identity import strategy_hash
from simcore.studies.comparing import selection
from simcore.studies.run import Run
from simcore.studies.saving.checkpoint import Checkpoint
from simcore.studies.strength import train, tune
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
from tricksim._strategies import expert

pytestmark = pytest.mark.usefixtures("without_charts")


READS_IN_PLAY = """
import functools, pathlib
import tricksim as ts
PARAMETERS = {"unused": ts.Parameter(0.5, 0, 1)}
@functools.cache
def model():
    return pathlib.Path("model.txt").read_text()
def play(view):
    return ts.lowest(view.legal) if model() == "low" else ts.highest(view.legal)
"""


def test_a_player_whose_data_has_changed_is_refused():
    bot, options = write("bot.py", READS_IN_PLAY), {"seed": 1, "python": True}
    write("model.txt", "low")
    tricksim.run(players=[bot, "random"], games=4, out="out", **options)
    saved = {path: path.read_bytes() for path in Path("out").glob("*.json")}
    write("model.txt", "high")
    with pytest.raises(tricksim.InputError, match="such as a model's file, has changed"):
        tricksim.resume("out", games=8)
    assert saved == {path: path.read_bytes() for path in saved}
    assert tricksim.resume("out").games == 4  # it is finished, so nothing is played
    write("model.txt", "low")
    whole = tricksim.run(players=[bot, "random"], games=8, **options)
    assert untimed(tricksim.resume("out", games=8)) == untimed(whole)


STAGED = {
    "tune": lambda bot: tricksim.tune(bot, against="low", hands=14, generations=2, out="out"),
    "want": lambda bot: tricksim.compare(
        players=bot, vary=["target=20,30"], want=["hands_per_game=2"], games=16, out="out"
    ),
    "train": lambda bot: tricksim.train(
        set={"max_hands": 1}, against=bot, hands=40, out="out", threads=1
    ),
}


@pytest.mark.parametrize("kind", STAGED)
def test_a_study_of_stages_notices_changed_data_too(kind, monkeypatch):
    def stop_after_a_stage(study, resources):
        prepare(study, resources)
        stages.append(study)
        if len(stages) == 2:
            resources.interrupted.set()

    study = {"tune": tune.Tune, "want": selection.Selection, "train": train.Train}[kind]
    prepare, stages = study.prepare, []
    monkeypatch.setattr(study, "prepare", stop_after_a_stage)
    write("model.txt", "low")
    with pytest.raises(tricksim.Interrupted):
        STAGED[kind](write("bot.py", READS_IN_PLAY))
    write("model.txt", "high")
    with pytest.raises(tricksim.InputError, match="no longer plays the same games"):
        tricksim.resume("out")
    write("model.txt", "low")
    assert tricksim.resume("out").complete


def test_a_player_with_chance_of_its_own_resumes_on_its_hash():
    source = "import random, tricksim as ts\ndef play(view):\n    return random.choice([*ts.each(view.legal)])"
    tricksim.run(players=write("bot.py", source), hands=10, out="out")
    assert tricksim.resume("out", hands=20).games == 20


def test_a_revision_concerns_only_its_own_game(monkeypatch):
    def hashes():
        return [strategy_hash(read_strategy("master"), {game}) for game in ("hearts", "oh_hell")]

    before = hashes()
    monkeypatch.setitem(expert.REVISION, "oh_hell", 99)
    assert [old == new for old, new in zip(before, hashes(), strict=True)] == [True, False]


RULE = """
RULES = {{"base": "hearts", "max_hands": 1}}
{}
def score(table, side, points): return points + {}
"""


CONSTANTS = {
    "data file": ("import json; PENALTY = json.load(open('house.json'))", "PENALTY"),
    "table": (
        "import json; HOUSE = {'penalty': json.load(open('house.json'))}",
        "HOUSE['penalty']",
    ),
    "object": (
        "import json\nclass House:\n    def __init__(self): self.penalty = json.load(open('house.json'))\nHOUSE = House()",
        "HOUSE.penalty",
    ),
}


@pytest.mark.parametrize("source", CONSTANTS)
def test_a_rule_file_is_known_by_its_constants(source):
    write("house.json", "5")
    write("house.py", RULE.format(*CONSTANTS[source]))
    first = tricksim.run("house.py", "low", games=4, out="out", python=True).data
    assert tricksim.resume("out", games=8).games == 8
    write("house.json", "50")
    assert tricksim.rules("house.py")["python"]["hash"] != first["rules"]["python"]["hash"]
    with pytest.raises(tricksim.InputError, match=r"house\.py has changed"):
        tricksim.resume("out", games=12)


def test_a_strategy_is_known_by_its_constants():
    write("risk.txt", "0")
    write(
        "bot.py",
        "import tricksim as ts\nRISK = int(open('risk.txt').read())\n"
        "def play(view): return ts.highest(view.legal) if RISK else ts.lowest(view.legal)",
    )
    tricksim.run(players="bot.py", hands=4, out="out", python=True)
    write("risk.txt", "1")
    with pytest.raises(tricksim.InputError, match=r"bot\.py has changed"):
        tricksim.resume("out", hands=8)


def test_a_helper_counts_whether_or_not_the_program_has_imported_it(monkeypatch):
    def stored_hash():
        return read_rules("house.py")["python"]["hash"]

    write("house.py", RULE.format("import fines", "fines.fine()"))
    write("fines.py", "def fine(): return 5 + 1\n")
    fresh = stored_hash()
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "fines", importlib.import_module("fines"))
    assert stored_hash() == fresh
    write("fines.py", "def fine(): return 50 + 1\n")
    edited_but_not_loaded = stored_hash()
    importlib.reload(sys.modules["fines"])
    assert stored_hash() not in (fresh, edited_but_not_loaded)
    del sys.modules["fines"]


def test_a_hash_does_not_depend_on_the_folder_or_on_comments():
    text = RULE.format("import os; HERE = os.path.dirname(__file__)", "(HERE != '')")
    files = write("one/house.py", text), write("two/house.py", f"# A comment.\n{text}")
    assert len({tricksim.rules(file)["python"]["hash"] for file in files}) == 1


def test_adapted_weights_go_by_the_constants_too(caplog, monkeypatch):
    monkeypatch.setenv("TRICKSIM_CACHE", str(Path("cache").absolute()))
    write("house.py", RULE.format(*CONSTANTS["data file"]))
    for penalty in ("5", "50"):
        write("house.json", penalty)
        tricksim.run("house.py", "expert:adapt=100", games=1, python=True)
    assert len(list(Path("cache").glob("*.player"))) == 2


@pytest.mark.slow
def test_a_checkpoint_that_cannot_be_saved_costs_no_games(monkeypatch, caplog, without_charts):
    def refuse(draft, target, replace=Path.replace):
        if target.name == "checkpoint.json" and target.exists():
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    tricksim.run(players="low", games=100, seed=1, out="out")
    assert "close any program that has it open" in caplog.text
    assert tricksim.load("out").games == 100


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_changed_strategy_is_refused_but_a_comment_is_not():
    tricksim.run(players=write("slow.py", SLOW), games=2, out="out")
    write("slow.py", SLOW + "# a thought\n")
    assert tricksim.resume("out", games=3).games == 3
    write("slow.py", SLOW.replace("random_card(view, ", "lowest("))
    with pytest.raises(tricksim.InputError, match=r"slow\.py has changed"):
        tricksim.resume("out", games=4)


@pytest.mark.slow
def test_a_changed_engine_must_repeat_the_first_games():
    tricksim.run(players="random", games=50, seed=1, out="out")
    for checksum, resumes in ((None, True), ("of other games", False)):
        checkpoint = Checkpoint.read(Path("out"))
        checkpoint.engine, checkpoint.progress.seconds = "another", 60  # so the witness stays
        checkpoint.witness["checksum"] = checksum or checkpoint.witness["checksum"]
        checkpoint.write(Path("out"), Run(checkpoint.request))
        done = cli("resume", "out", "--games", 60 + 10 * (not resumes))
        assert (done.returncode == 0, "no longer plays the same" in done.stderr) == (
            resumes,
            not resumes,
        )


@pytest.mark.slow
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


@pytest.mark.slow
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
