"""The weaker levels: their order, the blunders that they never make, and their stored studies."""

import itertools
from pathlib import Path

import pytest

import tricksim
from benchmarks import blunders, findings, levels
from simcore.engine.routine import BLUNDER
from simcore.games.spades.routine import SpadesRoutine
from simcore.players import sources
from simcore.players.specs import Strategy
from simcore.tricks.codes import BID
from tests.helpers import cli_json, recorded, view_in


@pytest.mark.parametrize("rules", ["hearts", "spades-plain", "oh-hell", "queen-of-spades"])
def test_more_strength_is_stronger(rules):
    specs = [f"expert:strength={strength}" for strength in (0, 0.3, 0.5, 0.75)]
    duels = (tricksim.duel(spec, "expert", rules, hands=5000, seed=1) for spec in specs)
    edges = [duel.data["advantage"]["value"] for duel in duels]
    assert all(less < more for less, more in itertools.pairwise([*edges, 0]))


@pytest.mark.parametrize(("level", "strength"), [("novice", 0), ("casual", 0.5), ("expert", 1)])
def test_a_level_is_a_strength(level, strength):
    named, numbered = (
        recorded("hearts", s, games=1) for s in (level, f"expert:strength={strength}")
    )
    assert named[0]["hands"] == numbered[0]["hands"]


def counted(rules, spec):
    counts = blunders.count_blunders(recorded(rules, spec, games=40, set={"max_hands": 12}))
    return {blunder: made for blunder, (made, _) in counts.items()}


@pytest.mark.parametrize("rules", ["hearts", "spades-plain"])
def test_the_levels_make_none_of_the_blunders_that_noise_makes(rules):
    noisy = counted(rules, "expert:adapt=0,slips=3")
    noisy.pop(blunders.lets_the_leader_win, None)  # its chances are too rare for so few games
    assert noisy and all(noisy.values())
    # The noise stays, so that only the routine's bans can keep the blunders out.
    level = counted(rules, "novice:adapt=0,slips=3")
    assert {blunder: level[blunder] for blunder in noisy} == dict.fromkeys(noisy, 0)


@pytest.mark.parametrize(
    ("spades", "exchange", "is_hopeless"),
    [
        ("A32", 0, True),
        ("KQ2", 0, True),
        ("QJT", 0, True),
        ("K", 0, True),
        ("K32", 0, False),
        ("JT9", 0, False),
        ("A32", 1, False),
        ("AKQ", 1, True),
    ],
)
def test_a_nil_that_its_spades_rule_out(spades, exchange, is_hopeless):
    hand = f"{spades}.{'65432'[len(spades) - 1 :]}.5432.65432"[: 13 + 3]
    rules = {"base": "spades-plain", "nil_exchange": exchange}
    view, _ = view_in(rules=rules, hand=hand, bids="- - - -", seat=0, dealer=3, ask="bid")
    assert (SpadesRoutine().liking(view, view, BID, tricksim.NIL) == BLUNDER) == is_hopeless


@pytest.mark.parametrize("team_size", [2, 3])
def test_the_routine_bids_for_the_whole_side_under_team_bidding(team_size):
    def tricks_bid(bidding):
        rules = {"base": "spades-plain", "players": 2 * team_size, "team_size": team_size}
        rules |= {"bidding": bidding, "nil": "none", "blind_nil": "none", "min_bid": 0}
        metrics = tricksim.run(rules, "novice:adapt=0", hands=300, seed=1).data["metrics"]
        return metrics["tricks_bid_per_hand"]["value"]

    assert tricks_bid("team") == pytest.approx(tricks_bid("single"), abs=1)


@pytest.mark.parametrize("rules", ["spades-3p", "spades-6p", {"base": "spades-solo", "players": 5}])
def test_the_routine_bids_about_as_many_tricks_as_the_table_has(rules):
    metrics = tricksim.run(rules, "novice:adapt=0", hands=300, seed=1).data["metrics"]
    tricks = tricksim.Game(rules).view().rules.hand_size
    assert 0.7 * tricks < metrics["tricks_bid_per_hand"]["value"] <= tricks


def test_casual_follows_a_rule_without_becoming_an_expert():
    options = {"set": ["points.JD=-10"], "games": 1000, "seed": 1}
    assert tricksim.duel("casual", "expert", "hearts", **options).data["advantage"]["high"] < -2
    assert tricksim.duel("casual", "heuristic:sees_bonus=0", "hearts", **options).verdict == "a"


def test_a_study_of_the_earlier_casual_goes_on_with_that_player(without_charts, monkeypatch):
    """It stored `slips = 1` and no strength."""
    options, to_json = {"rules": "hearts", "seed": 1}, Strategy.to_json
    values = {"adapt": 300_000, "seed": 0, "slips": 1.0}
    with monkeypatch.context() as earlier:
        earlier.setitem(sources.styles(), "casual", (sources.built_in()["expert"], {"slips": 1.0}))
        earlier.setattr(Strategy, "to_json", lambda self: to_json(self) | {"values": values})
        tricksim.run(players="casual", games=20, out="out", **options)
    assert '"strength"' not in Path("out/checkpoint.json").read_text()
    resumed = cli_json("resume", "out", "--games", 40)["metrics"]
    assert resumed == tricksim.run(players="expert:slips=1", games=40, **options).data["metrics"]
    assert resumed != tricksim.run(players="casual", games=40, **options).data["metrics"]


def test_a_player_always_picks_its_own_recorded_card_and_another_does_not():
    records = recorded("hearts", "low", hands=4)
    (same, choices), (other, _) = (levels.same_cards(spec, records) for spec in ("low", "high"))
    assert other < choices / 4 and same == choices > 100


def test_the_findings_are_those_of_todays_players():
    assert findings.fingerprint() in findings.PAGE.read_text("utf-8"), "run `make findings`"
