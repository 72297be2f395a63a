"""Whatever our parsers are given, they accept it or raise one of our own errors."""

import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import tricksim
from simcore.cards.notation import STANDARD
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import read_rules
from simcore.rules.syntax import parse_setting, parse_variation
from simcore.text import parse_count
from tests.helpers import ROOT, RULE_KEYS

WORDS = [
    *RULE_KEYS,
    *"=,.:[]{}\"'#\n -",
    "none",
    "auto",
    "QS",
    "2C",
    "BJ",
    "♠",
    "10",
    "0",
    "2",
    "6",
    "-1",
    "1e9",
    "9" * 30,
    "true",
    "left",
    "nil",
    "base",
    "spades",
    "search",
    "samples",
    "heuristic",
    ".py",
    "k",
    "nan",
]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=8).map("".join)
SETTINGS = (
    st.tuples(
        st.sampled_from([*RULE_KEYS, "points.QS"]),
        TEXTS | st.sampled_from(["none", "2", "true"]),
    ).map("=".join)
    | TEXTS
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 15)
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2)
    ),
    max_leaves=6,
)
fuzz = settings(max_examples=150, suppress_health_check=list(HealthCheck))
RECORDS = [
    json.loads(line) for line in (ROOT / "tests/format1/games.jsonl").read_text().splitlines()
]
POSITIONS = [
    {
        "hand": ["3D", "4D", "4C", "6C", "8C", "2H", "4H", "6H", "3S", "5S", "7S", "QS"],
        "plays": [[0, "2C"], [1, "AC"], [2, "5C"], [3, "7C"], [1, "KS"]],
        "rules": {"base": "hearts"},
        "seat": 2,
        "dealer": 1,
        "totals": [1, 2, 3, 4],
        "pass": "left",
        "passed": ["AH", "KH", "AD"],
        "face_up": [[], ["AS"], [], []],
        "ask": "play",
        "seed": 1,
    },
    {
        "hand": ["2C", "5C", "KC", "3D", "9D", "AD", "4H", "7H", "QH", "3S", "8S", "TS", "KS"],
        "rules": {"base": "spades", "players": 4},
        "ask": "bid",
        "bids": [3, "blind_nil", None, None],
        "dealer": 3,
        "bags": [0, 9],
        "estimates": [0, 0, 0, 0],
        "discarded": [],
        "legal": [],
    },
]


@pytest.fixture
def attempt():
    """Counts what each parser accepts and refuses, and fails if one of them only ever did either."""
    outcomes = set()

    @contextlib.contextmanager
    def counted(parser):
        try:
            yield
        except tricksim.TricksimError:
            outcomes.add((parser, "refused"))
        else:
            outcomes.add((parser, "accepted"))

    yield counted
    assert outcomes
    assert outcomes == {(p, way) for p, _ in outcomes for way in ("accepted", "refused")}


@fuzz
@given(text=TEXTS | st.sampled_from(WORDS))
@example(text="low")
@example(text="QS")
@example(text="5k")
def test_cards_counts_and_specs(attempt, text):
    with attempt("cards"):
        assert all(tricksim.count(card) == 1 for card in STANDARD.parse_all(text or "x"))
    with attempt("count"):
        assert 1 <= parse_count(text, "--games", 10**12) <= 10**12
    with attempt("spec"):
        assert read_strategy(text).name


@fuzz
@given(base=st.sampled_from(["hearts", "spades"]), texts=st.lists(SETTINGS, min_size=1, max_size=3))
@example(base="hearts", texts=["moon=none"])
@example(base="hearts", texts=["moon"])
def test_settings_variations_and_files(attempt, base, texts):
    with attempt("settings"):
        assert read_rules(base).changed(map(parse_setting, texts)).checked().book.hand_size > 0
    with attempt("variations"):
        assert all(values for _, values in map(parse_variation, texts))
    Path("fuzz.toml").write_bytes("\n".join([f"base={base}", *texts]).encode())
    with attempt("file"):
        assert tricksim.rules("fuzz.toml")["game"] == base


def mutated(data, value):
    """With one part, at any depth, replaced or removed."""
    if not (isinstance(value, dict | list) and value and data.draw(st.integers(0, 5))):
        return data.draw(VALUES)
    value = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = mutated(data, value[key])
    if not data.draw(st.integers(0, 9)):
        del value[key]
    return value


@fuzz
@given(record=st.sampled_from(RECORDS), data=st.data())
def test_records(attempt, record, data):
    Path("fuzz.jsonl").write_text(json.dumps(mutated(data, record)))
    with attempt("record"):
        assert all("totals" in game for game in tricksim.replay("fuzz.jsonl"))


@pytest.mark.parametrize("position", POSITIONS, ids=["play", "bid"])
@fuzz
@given(data=st.data())
def test_positions(attempt, position, without_adapting, data):
    Path("fuzz.json").write_text(json.dumps(mutated(data, position)))
    with attempt("position"):
        assert tricksim.advise("fuzz.json", samples=1).data["choices"]
