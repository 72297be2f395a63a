from pathlib import Path

import pytest

import tricksim
from simcore.rules.printing import reference_page
from tests.helpers import PRESETS, ROOT, cli, write

CLEAN = '# Hytteregler, blåbær\nbase = "spardame"\nsun = true\nno_tricks_bonus = 5\n[points]\nTH = 3\nQS = 20\n'
EXPECTED = {"sun": True, "no_tricks_bonus": 5, "points": {"H": 1, "QS": 20, "TH": 3}}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_printed_rule_file_loads_again(preset):
    from tricksim._reports.listings import rule_set

    shows = {"face_up": 1} if "face_up" in tricksim.rules(preset) and preset != "spades-2p" else {}
    rules = tricksim.rules(preset, {"target": "none"} | shows)
    assert tricksim.rules(write("printed.toml", rule_set(rules, as_json=False))) == rules


def test_the_reference_page_is_current():
    assert (ROOT / "docs" / "rule-keys.md").read_text("utf-8") == reference_page(), (
        "run `make docs`"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_way_of_saving(encoding, line_end):
    Path("blå.toml").write_bytes(CLEAN.replace("\n", line_end).encode(encoding))
    assert tricksim.rules("blå.toml") == tricksim.rules("spardame") | EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "BASE = Spardame\nSun = Yes\nNo-Tricks-Bonus = 5\npoints.10H = 3\npoints.Q♠ = 20",
        "base = \u201cspardame\u201d\nsun = True # sol\nno_tricks_bonus = '5'\nPoints = {th = 3, SQ = 20}",
        "game = 'hearts'\nlocked-leads = POINTS\nqueen_breaks = on\nsun = ON\nno_tricks_bonus = +5\n"
        "pass_cycle = left right across none\n[Points]\n'10♥' = 3\nqs = 20",
    ],
)
def test_any_way_of_typing(text):
    assert (
        tricksim.rules(write("typed.toml", text)) | {"base": "spardame"}
        == tricksim.rules("spardame") | EXPECTED
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base = "hearts"\n\nmoom = "add"', "line 3: unknown rule key 'moom'; did you mean 'moon'"),
        ('base = "hearts"\nmoon = "substract"', "line 2: moon: .*did you mean 'subtract'"),
        ('base = "hearts"\ntarget = 1.000', "line 2: target: must be a whole number"),
        ('base = "hearts"\nsun = true\nSun = false', "sun is given twice"),
        ('base = "hearts"\nsun: true', "line 2: .* is not of the form"),
        ('base = "hearts"\nnil = 50', "line 2: nil is a key of spades"),
        ('base = "harts"', "line 1: .*did you mean 'hearts'"),
        ("sun = true", "add base"),
        ('format = 2\nbase = "hearts"', "newer than this tricksim"),
        ('base = "hearts"\nremove = ' + "[" * 500, "nested"),
        ("#" * 200_000, "at most"),
    ],
    ids=range(11),
)
def test_a_faulty_file_is_explained(text, message):
    with pytest.raises(tricksim.InputError, match=message):
        tricksim.rules(write("faulty.toml", text))


@pytest.mark.parametrize(
    ("base", "settings", "keys"),
    [
        ("spades", "players=3", "players team_size=1"),
        ("spades", "players=2 team_size=1", "players deal"),
        ("hearts", "players=2", "players"),
        ("hearts", "players=3 decks=2", "decks players"),
        ("hearts", "remove=2C", "remove players"),
        ("hearts", "remove=2C,2C,3C,4C", "remove decks"),
        ("hearts", "players=6 face_up=9", "face_up players"),
        ("hearts", "players=5 pass_cycle=across", "pass_cycle players"),
        ("hearts", "exact_reset=100", "exact_reset target"),
        ("spades", "deal=draw_one", "deal players"),
        ("spades-2p", "jokers=yes", "deal jokers"),
        ("spades-2p", "face_up=1", "deal face_up"),
        ("spades", "bid_rule=mirror nil=none", "bid_rule nil"),
        ("spades", "bid_rule=whiz bidding=team", "bid_rule bidding"),
        ("spades-solo", "bid_rule=suicide", "bid_rule team_size"),
        ("spades", "bid_rule=suicide min_team_bid=4", "bid_rule min_team_bid"),
        ("spades", "min_team_bid=14", "min_team_bid"),
    ],
)
def test_a_conflict_names_its_keys(base, settings, keys):
    with pytest.raises(tricksim.InputError) as refusal:
        tricksim.run(base, set=settings.split())
    assert all(key in str(refusal.value) for key in keys.split())


def test_a_key_without_effect_is_no_error():
    assert tricksim.rules("hearts", ["identical=last"])["identical"] == "last"


@pytest.mark.parametrize(
    ("words", "nearest"),
    [
        (["spardam"], "spardame"),
        (["-p", "heurstic"], "heuristic"),
        (["-p", "search:sample=3"], "samples"),
        (["--set", "mon=add"], "moon"),
        (["--set", "moon=ad"], "add"),
        (["--seating", "rotat"], "rotate"),
        (["--gmes", "5"], "--games"),
    ],
)
def test_an_unknown_name_gets_one_line_with_the_nearest(words, nearest):
    done = cli("run", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert nearest in done.stderr
