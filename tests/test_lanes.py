"""The vector lanes give the results of the scalar code, and a failure in them is never hidden."""

import pytest

import tricksim
from simcore.runs.worker import Worker, _Workspace
from simcore.tricks.lanes import games as lane_games
from tests.helpers import untimed, write

BOT = """import tricksim as ts
from simcore.compiler.primitives import where
def play(view):
{}
    return where(goes_high, ts.highest(view.legal), ts.lowest(view.legal))
def pass_cards(view):
    return ts.highest_cards(view.legal, view.count)
LANES = {{"play": play, "pass_cards": pass_cards}}
"""


def in_lanes_and_not(source, games=3000, **options):
    players = [write("bot.py", source), "low"]
    usual, scalar = (
        tricksim.run("spardame", players, games=games, seed=1, scalar=scalar, **options)
        for scalar in (False, True)
    )
    assert untimed(usual) == untimed(scalar)
    assert scalar.data["timing"]["path"] == "scalar"
    return usual.data["timing"]


def test_fields_read_in_a_nested_function_and_past_the_plays_are_right_in_lanes(caplog):
    body = """
    def length():
        return ts.count(view.hand & ts.SPADES)
    goes_high = (length() > 2) ^ (view.plays[51] != 0) ^ (view.bids[view.seat - 1] == ts.NO_BID)"""
    assert in_lanes_and_not(BOT.format(body), threads=7)["path"] == "lanes"
    assert "otherwise in lanes" not in caplog.text


def test_a_lane_form_that_overflows_is_not_used(caplog):
    source = BOT.format("    goes_high = 5000 * ts.count(view.hand) > 20000")
    assert in_lanes_and_not(source)["lane_games"] == 0
    assert caplog.text.count("bot.py plays otherwise in lanes") == 1


RARE = "ts.count(view.hand & ts.DIAMONDS) >= 10"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            BOT.format(f"    goes_high = {RARE}")
            + "def play(view):\n    return ts.lowest(view.legal)\n",
            "LANES lists another function for play",
        ),
        (BOT.format(f"    goes_high = ts.anywhere({RARE}) & (view.hand != 0)"), "anywhere()"),
    ],
    ids=["another function", "a test of other lanes"],
)
def test_a_lane_form_that_could_differ_too_rarely_for_a_trial_is_not_used(source, reason, caplog):
    assert in_lanes_and_not(source)["lane_games"] == 0
    assert caplog.text.count(f"bot.py runs without lanes, since {reason}") == 1


def test_an_overflow_too_rare_for_the_trial_changes_no_result(caplog):
    body = "    goes_high = 3300 * ts.count(view.hand & ts.SPADES) > 100"  # with ten spades
    timing = in_lanes_and_not(BOT.format(body), games="200k")
    assert 0 < timing["lane_games"] < 190_000
    assert "bot.py plays otherwise in lanes" in caplog.text


def test_broken_lanes_are_an_error(monkeypatch):
    monkeypatch.setattr(_Workspace, "play_in_lanes", lambda *_: False)
    with pytest.raises(tricksim.TricksimError, match=r"lanes failed.*--scalar"):
        tricksim.run(players="low", games=1000)
    assert tricksim.run(players="low", games=1000, scalar=True).games == 1000


def test_a_misspelt_lane_form_is_refused():
    source = BOT.format("    goes_high = view.seat > 1").replace('{"play"', '{"paly"')
    with pytest.raises(tricksim.InputError, match=r"LANES in .* must be like"):
        tricksim.run(players=write("bot.py", source), games=1)


@pytest.mark.parametrize(
    ("rules", "least_share"),
    [
        ({"base": "spardame"}, 0.8),
        ({"base": "omnibus", "moon": "choose", "tie": "play_on", "team_size": 2}, 0.3),
        ({"base": "spot-hearts", "players": 3, "pass_cycle": "left,none,right"}, 0.5),
        ({"base": "hearts", "target": "none", "max_hands": 90}, 0.8),  # longer than the backlog
        ({"base": "hearts", "target": 40_000, "points": {"QS": 1000, "H": 500, "JD": -900}}, 0.1),
        ({"base": "hearts", "doubler": "TC"}, 0),
    ],
)
def test_hands_that_are_scored_in_lanes_give_the_scalar_result(rules, least_share, monkeypatch):
    jobs, aligned = [], lane_games.aligned
    monkeypatch.setattr(lane_games, "aligned", lambda kind: jobs.append(aligned(kind)) or jobs[-1])
    counted = []
    monkeypatch.setattr(Worker, "play", noting(Worker.play, jobs, counted))
    usual, scalar = (
        tricksim.duel("heuristic", "random", rules, games=280, seed=1, threads=1, scalar=scalar)
        for scalar in (False, True)
    )
    assert untimed(usual) == untimed(scalar)
    assert sum(counted) > least_share * usual.hands if least_share else not any(counted)


def noting(play, jobs, counted):
    """Note after each chunk how many hands came out of the backlog."""

    def noted(*arguments):
        chunk = play(*arguments)
        counted.append(jobs[-1].backlog.hands_counted if chunk.lane_games else 0)
        return chunk

    return noted
