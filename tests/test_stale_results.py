"""An edit never meets old machine code, old weights or a study that played the old version."""

import importlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import tricksim
from simcore.engine import batches, kernel
from simcore.engine.family import GAMES
from simcore.learning import self_play
from simcore.rules.ruleset import read_rules
from tests.helpers import built_in_units, cli, cli_json, recorded, untimed, write
from tests.test_promises import unpack

pytestmark = pytest.mark.usefixtures("without_charts")

# Each strategy plays its lowest card if {} is 1, and its highest if it is 2. The value comes from
# a data file where it can, so that the strategy's own text stays the same.
EDITS = {
    "enum": """
import enum
class Style(enum.Enum):
    GENTLE = 1
    ROUGH = 2
STYLE = Style(VALUE)
def is_low(): return STYLE == Style.GENTLE
""",
    "vectorize": """
import numba
@numba.vectorize(["int64(int64)"])
def scaled(x): return x * VALUE
def is_low(): return scaled(1) == 1
""",
    "module under another name": """
import types
settings = types.ModuleType("settings")
settings.value = VALUE
def is_low():
    own = settings
    return own.value == 1
""",
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_value_gets_new_machine_code(edit, caplog):
    start = "import tricksim as ts\nVALUE = int(open('value.txt').read())\n"
    play = "def play(view): return ts.lowest(view.legal) if is_low() else ts.highest(view.legal)\n"
    write("bot.py", start + EDITS[edit] + play)
    for value, pick in ((1, "lowest"), (2, "highest")):
        write("value.txt", str(value))
        rules = {"base": "hearts", "pass_cards": 0}
        (edited,), (plain,) = (recorded(rules, p, hands=1) for p in ("bot.py", pick[:-3]))
        assert edited["hands"] == plain["hands"]
    assert "plain Python" not in caplog.text


def test_the_key_describes_all_of_our_own_code():
    units = [unit for game in GAMES for unit in built_in_units(game).values()]
    units += [engine.unit(game) for engine in (kernel, batches, self_play) for game in GAMES]
    assert {unit.nonce for unit in units} == {""}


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


@pytest.mark.parametrize("was_resumed", [False, True])
def test_a_study_with_the_first_hash_notices_changed_data(was_resumed):
    unpack("python-rules")
    if was_resumed:
        tricksim.resume("out", games=60, trust=True)
    write("house.json", '{"penalty": 50}')
    with pytest.raises(tricksim.InputError, match="has changed"):
        tricksim.resume("out", games=80, trust=True)


TUNING = ["tune", "heuristic", "--generations", 4, "--hands", 140, "--seed", 1]


@pytest.mark.slow
def test_a_tuning_is_the_same_with_any_linear_algebra():
    cores = ("Haswell", "Nehalem")
    one, other = (cli_json(*TUNING, env={"OPENBLAS_CORETYPE": core}) for core in cores)
    assert untimed(one) == untimed(other)


def test_a_resumed_tuning_goes_by_its_stored_candidates(monkeypatch):
    first = cli_json(*TUNING, "--out", "out")
    monkeypatch.setattr("cmaes.SepCMA.ask", lambda search: search.mean)
    assert untimed(tricksim.resume("out")) == untimed(first)


def test_a_tuning_without_stored_candidates_goes_on_only_with_the_same_ones(monkeypatch):
    stored = unpack("tuning").data
    with monkeypatch.context() as other_processor:
        other_processor.setattr("cmaes.CMA.ask", lambda search: search.mean * 0.9)
        with pytest.raises(tricksim.InputError, match="draws other ones"):
            tricksim.resume("out", trust=True)
    assert tricksim.load("out").data == stored
    # Whether this processor draws the stored candidates depends on its linear algebra.
    done = cli("resume", "out", "--trust")
    assert tricksim.load("out").data["generations"][:3] == stored["generations"]
    assert done.returncode == 0 or "draws other ones" in done.stderr


def test_a_duel_with_the_earlier_explanation_is_played_again(caplog):
    stored = unpack("explained").data
    resumed = tricksim.resume("out", games=stored["games"]).data
    assert "earlier method" in caplog.text
    assert resumed["advantage"]["value"] == stored["advantage"]["value"]
    parts = [part["value"] for part in resumed["explanation"].values()]
    assert sum(parts) == pytest.approx(resumed["advantage"]["value"])


KEY = ["variant", "block", "seating", "hand", "side"]


def test_the_table_of_a_search_for_a_wish_names_each_game_once():
    lengths = [1, 2, 3, 4, 5, 6]
    rules = {"base": "hearts", "target": "none"}
    wish = {"want": {"hands_per_game": 5}, "hands_table": "t", "record": "r", "games": 48}
    result = tricksim.compare(rules, "low", vary={"max_hands": lengths}, **wish).data
    table = pd.read_parquet("t")
    assert not table.duplicated(KEY).any()
    assert table.groupby("variant").hand.max().tolist() == lengths
    games = [each["run"]["games"] for each in result["variants"]]
    games[4] += result["confirmation"]["games"]
    assert table.groupby("variant").block.nunique().tolist() == games
    assert len(Path("r").read_text().splitlines()) == sum(games) < 6 * 48


def test_the_table_of_a_tuning_names_each_game_once():
    tricksim.tune("heuristic", only="shed", generations=2, hands=14, hands_table="t")
    assert not pd.read_parquet("t").duplicated(KEY).any()


@pytest.mark.slow
def test_a_large_block_of_decisions_takes_little_memory():
    program = (
        "import resource, tricksim\n"
        "tricksim.duel('random', 'low', 'cancellation-hearts', games=1, explain=True, seed=1,"
        " decisions_table='d.parquet')\n"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 900_000  # in kB
    games = pd.read_parquet("d.parquet", columns=KEY[:3]).drop_duplicates()
    assert games.to_numpy().tolist() == [[v, 0, n] for v in range(4) for n in range(62)]


def interrupted_training(monkeypatch, **options):
    def stop(study, progress):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        advance = tricksim._playing.Train.advance
        patch.setattr(
            "simcore.studies.train.Train.advance",
            lambda study, progress: (stop if len(progress.notes) == 8 else advance)(
                study, progress
            ),
        )
        tricksim.train(hands=1300, out="out", seed=1, **options)


def test_a_training_never_replaces_the_users_player_and_resumes_from_a_plain_copy(monkeypatch):
    write("out/player.npz", "mine")
    interrupted_training(monkeypatch, force=True)
    with pytest.raises(tricksim.InputError, match=r"player\.npz is not as tricksim wrote it"):
        tricksim.resume("out")
    assert Path("out/player.npz").read_text() == "mine"
    Path("out/player.npz").unlink()
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    assert untimed(tricksim.resume("copy"))["curve"] == untimed(tricksim.resume("out"))["curve"]
    player = Path("out/player.npz").read_bytes()
    assert Path("copy/player.npz").read_bytes() == player
    interrupted_training(monkeypatch, force=True)
    assert Path("out/player.npz").read_bytes() == player


def test_a_player_whose_rules_were_edited_by_hand_is_read_like_a_rule_file():
    import numpy as np

    with np.load(Path(__file__).with_name("format2") / "player.npz") as stored:
        arrays = dict(stored)
    about = json.loads(arrays["about"].tobytes())
    for rules, status in (({"base": "hearts", "MOON": "Subtract"}, 0), ({"moon": "add"}, 2)):
        text = json.dumps(about | {"rules": [rules]})
        np.savez("edited.npz", **arrays | {"about": np.frombuffer(text.encode(), np.uint8)})
        assert cli("run", "-p", "edited.npz", "--hands", 1).returncode == status
