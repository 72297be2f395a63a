"""Machine code is used again only while all that it was made from is the same."""

import os
import subprocess
import tomllib

import pytest

import tricksim
from simcore.compiler import cache as compile_cache
from simcore.compiler import target
from simcore.engine import batches, kernel
from simcore.engine.family import GAMES
from simcore.learning import self_play
from tests.compiling import built_in_units
from tests.helpers import (
    COMMAND,
    ROOT,
    recorded,
    write,
)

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


def test_a_rule_file_with_both_kinds_of_view_compiles(caplog):
    write(
        "both.py",
        "import tricksim as ts\ndef allow_pass(view, cards): return cards & ~ts.SPADES\n"
        "def score(table, side, points): return points + (table.last_winner == side)\n",
    )
    counts = tricksim.run("both.py", "low", hands=40, seed=1).data["counts"]
    assert counts["python_score"] == 40
    assert counts["python_allow_pass"] > 0
    assert "plain Python" not in caplog.text


def test_only_the_marked_function_of_a_name_is_inlined():
    from simcore.compiler.numba_internals import symbol_prefix
    from simcore.games.hearts import scoring
    from simcore.games.spades import scoring as spades

    assert symbol_prefix(scoring._score) == "_ZN7simcore5games6hearts7scoring6_scoreB"
    assert symbol_prefix(spades._score) != symbol_prefix(scoring._score)


@pytest.mark.slow
def test_the_declared_versions_are_those_that_the_messages_name():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {target.requirement(name) for name in ("numba", "llvmlite")} <= set(declared)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_the_cache_key_has_the_version(name, monkeypatch):
    usual = compile_cache._toolchain.__wrapped__()
    monkeypatch.setitem(target.installed(), name, "0.99.0")
    assert compile_cache._toolchain.__wrapped__() != usual


@pytest.mark.slow
def test_a_numba_that_is_too_new_is_named():
    write("site/numba/__init__.py", "")
    write("site/numba-0.99.0.dist-info/METADATA", "Name: numba\nVersion: 0.99.0\n")
    env = os.environ | {"PYTHONPATH": "site"}
    done = subprocess.run([COMMAND, "run"], env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "cannot compile with numba 0.99.0; it works with 0.66 to 0.68" in done.stderr
