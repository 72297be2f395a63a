"""Input that cannot have its effect is refused or pointed out, and never dropped."""

import json
import shlex

import pytest
from hypothesis import HealthCheck, given, settings

import tricksim
from simcore.rules.ruleset import from_table, idle_keys
from tests.helpers import cli, recorded, write
from tests.test_referee import GAMBLER, rule_sets

pytestmark = pytest.mark.usefixtures("without_charts")


def test_games_in_a_loop_give_each_notice_once(caplog, without_adapting):
    for seed in range(3):
        tricksim.Game(set={"target": 77, "identical": "last"}, seed=seed).move_of("expert")
    assert len(caplog.messages) == len(set(caplog.messages)) > 0


HAND = "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare --vary target=50,100 --hands 200", "differ in target, which --hands overrides"),
        ("compare --vary max_hands=2,3 --hands 200", "differ in max_hands"),
        ("run --set exact_reset=50,100", "exact_reset: takes one number"),
        ("run --set target=50,100", "target: takes one number"),
        ("run -p heuristic:shed=1,shed=2", "shed is given twice"),
        ("run --set kitten=yes", "'kitten'; `tricksim rules hearts` lists them"),
        ("run -p beginner", "'beginner'; .*(lists them|choose from)"),
        ("run --seating shuffle", "'shuffle'; choose from rotate, all, fixed$"),
        (f"advise --hand '{HAND}' --totals '0 90 20 20'", "totals go by seat.*--seat"),
        (f"advise --hand '{HAND}' --bids '1 2 3 4'", "no bids"),
        (f"advise --rules spades --hand '{HAND}' --bids '1 2 3 4'", "bids go by seat.*--seat"),
        (f"advise --rules spades --hand '{HAND}' --bags '9 0'", "bags go by seat.*--seat"),
        (f"advise --rules spades --hand '{HAND}' --pass left", "no pass"),
        ("strategies low --new mine", "leave out the other name"),
    ],
)
def test_what_is_refused(words, message):
    import re

    done = cli(*shlex.split(words))
    assert done.returncode == 2
    assert re.search(message, done.stderr), done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            "compare spades --set bidding=team --vary nil=50,100 -p low",
            "nil has no effect, since team",
        ),
        ("run --set identical=last", "identical has no effect, since there is one deck"),
        ("run --set moon=none --set moon=add", "--set names moon more than once"),
        ("compare --set moon=none --vary moon=add,subtract -p low", "--set moon has no effect"),
        ("run -p heuristic:boldness=1", "boldness of heuristic has no effect"),
        ("run --move-timeout 3", "--move-timeout has no effect"),
        ("run --only-game 3.0", "--only-game plays one game"),
        ("duel low high --max-games 50", "--max-games has no effect"),
    ],
)
def test_what_is_pointed_out(words, message):
    done = cli(*words.split(), "--games", 14)
    assert (done.returncode, message in done.stderr) == (0, True), done.stderr


def test_single_hands_point_out_the_target(caplog):
    tricksim.run(set={"target": 50}, hands=4)
    assert caplog.messages == ["target has no effect, since --hands plays single hands."]


def test_keys_that_matter_get_no_notice(caplog):
    tricksim.compare(
        "spades", vary=["bidding=single,team", "nil=50,100"], games=2, players="heuristic"
    )
    tricksim.compare(["spardame", "spot-hearts"], hands=4, players="heuristic")
    tricksim.run(set={"target": "1,000"}, games=1)
    assert caplog.messages == []


OTHER_VALUES = {
    "identical": "first", "next_dealer": "last_trick", "tie": "play_on", "pass_cycle": ["right"],
    "sun": True, "queen_breaks": True, "lead_hearts_instead_of_queen": True, "moon": "subtract",
    "first_trick_points": True, "exact_reset": 7, "min_bid": 3, "min_team_bid": 5, "nil": 70,
    "blind_nil": 170, "blind_six": 110, "nil_exchange": 1, "blind_exchange": 2, "blind_deficit": 9,
    "failed_nil_tricks": "contract", "bag_penalty": 70, "bag_limit": 2, "blind_tricks": 1, "moon_points": 7,
    "queen_at_once": True, "uneven_bids": True,
}  # fmt: skip


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(rule_sets())
def test_a_key_that_is_called_idle_changes_no_game(rules):
    def games(changes):
        played = recorded(rules | changes, GAMBLER, games=6)
        return [(record["hands"], record["winners"]) for record in played]

    usual = games({})
    for key in sorted(idle_keys(from_table(rules)).keys() & OTHER_VALUES.keys() & rules.keys()):
        assert games({key: OTHER_VALUES[key]}) == usual, key


def test_a_view_takes_only_its_own_fields():
    assert tricksim.View(hand=3).hand == 3
    with pytest.raises(tricksim.InputError, match="did you mean 'hand'"):
        tricksim.View(hnad=3)


def test_a_records_unknown_field_is_kept_and_pointed_out(caplog):
    (record,) = recorded("spardame", hands=1)
    record["hands"][0]["scroes"] = record["hands"][0].pop("scores")
    (replayed,) = tricksim.replay(write("typo.jsonl", json.dumps(record)))
    assert replayed["hands"][0]["scroes"] == replayed["hands"][0]["scores"]
    assert "'scroes' is kept, but not checked" in caplog.text


def test_whole_games_are_not_extended_by_hands():
    tricksim.run(games=2, out="out")
    with pytest.raises(tricksim.InputError, match="whole games"):
        tricksim.resume("out", hands=50)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("review games.jsonl --rules spades --seat 0 --samples 32", "--rules has no effect"),
        ("compare --vary target=20,30 --levels -p heuristic --games 2", "-p heuristic has no"),
        ("train --from casual --hands 100 --out t", "strength of --from casual has no effect"),
        ("train --from expert:seed=3 --hands 100 --out t", "seed of --from expert:seed=3 has no"),
    ],
)
def test_what_has_no_effect_is_pointed_out(words, message, without_adapting, without_charts):
    recorded("hearts", hands=1)
    done = cli(*shlex.split(words))
    assert (done.returncode, message in done.stderr) == (0, True), done.stderr
